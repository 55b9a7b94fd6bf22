from mlviz.ui import page

page.show("bias-variance")
