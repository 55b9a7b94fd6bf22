from mlviz.ui import page

page.show("gradient-descent")
