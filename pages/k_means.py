from mlviz.ui import page

page.show("k-means")
