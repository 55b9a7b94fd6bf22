import streamlit as st

from mlviz.ui import gallery

st.html(
    '<h1>Watch machine learning work</h1><p class="welcome">Pick a topic, change a setting, drag a '
    "point. Or take the <b>short course</b>: each lecture is one file that plays offline.</p>"
)
gallery.course()
gallery.topics()
