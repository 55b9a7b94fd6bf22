from mlviz.ui import page

page.show("linear-regression")
