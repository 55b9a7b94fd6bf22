from mlviz.ui import page

page.show("neural-network")
