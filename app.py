"""mlviz. Start it with `streamlit run app.py`."""

import streamlit as st
from threadpoolctl import threadpool_limits

from mlviz.ui import assets, navigation

# On matrices this small, BLAS threads only fight each other and the browser.
threadpool_limits(1)


def main() -> None:
    navigation.run()


app = st.App(main, routes=assets.routes())
