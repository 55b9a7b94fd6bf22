"""mlviz. Start it with `streamlit run app.py`."""

import gc

import streamlit as st
from starlette.middleware import Middleware
from threadpoolctl import threadpool_limits

from mlviz.ui import assets, guards, navigation, socket, welcome

# On matrices this small, BLAS threads only fight each other and the browser.
threadpool_limits(1)
guards.keep_to_the_machine()
# Else each full collection walks all that is imported, which is a visible pause under a slider.
gc.freeze()


def main() -> None:
    navigation.run()


app = st.App(
    main,
    lifespan=welcome.greeting,
    routes=[socket.route(), *assets.routes()],
    middleware=[Middleware(guards.Guard), Middleware(assets.Preload)],
)
