from mlviz.ui import page

page.show("nearest-neighbors")
