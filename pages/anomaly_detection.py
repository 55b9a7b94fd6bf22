from mlviz.ui import page

page.show("anomaly-detection")
