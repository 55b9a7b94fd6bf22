from mlviz.ui import page

page.show("logistic-regression")
