from mlviz.ui import page

page.show("decision-tree")
