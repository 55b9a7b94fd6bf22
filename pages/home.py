import streamlit as st

from mlviz.ui import gallery

st.title("Watch machine learning work", anchor=False)
st.markdown(
    "Pick a topic, change a setting, drag a point. Or take the **short course**: "
    "each lecture is one file that plays offline."
)
gallery.course()
gallery.topics()
