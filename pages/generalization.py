from mlviz.ui import page

page.show("generalization")
