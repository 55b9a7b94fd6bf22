from mlviz.ui import page

page.show("precision-recall")
