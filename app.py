"""mlviz. Start it with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware
from threadpoolctl import threadpool_limits

from mlviz.ui import assets, navigation, own_data

# On matrices this small, BLAS threads only fight each other and the browser.
threadpool_limits(1)
own_data.keep_uploads_in_memory()


def main() -> None:
    navigation.run()


app = st.App(main, routes=assets.routes(), middleware=[Middleware(assets.Preload)])
