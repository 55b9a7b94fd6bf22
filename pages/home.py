from mlviz.ui import gallery

gallery.show()
