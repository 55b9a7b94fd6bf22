from mlviz.ui import page

page.show("boosting")
