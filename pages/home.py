from mlviz.ui import gallery

gallery.welcome()
gallery.course()
gallery.topics()
