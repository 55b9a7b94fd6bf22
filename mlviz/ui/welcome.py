"""Telling the user where the app is.

Streamlit's own greeting is turned off in .streamlit/config.toml. On a wildcard address it asks a
web service for the machine's public address, and does so before it has imported the app.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from streamlit import net_util

WILDCARDS = ("", "0.0.0.0", "::")


@asynccontextmanager
async def greeting(app: object) -> AsyncIterator[None]:
    """Print the app's addresses as the server starts."""
    print("\n  mlviz is running. Open it in your browser:\n")
    for url in addresses():
        print(f"  {url}")
    print(flush=True)
    yield


def addresses() -> list[str]:
    """List the app's addresses: on this machine and, if it listens there, on the local network."""
    listening_on = st.get_option("server.address") or ""
    public_name = st.get_option("browser.serverAddress")
    if public_name != "localhost":
        return [_url(public_name)]
    if listening_on not in WILDCARDS:
        return [_url(listening_on)]
    on_network = net_util.get_internal_ip()  # from the routing table; no packet is sent
    return [_url(host) for host in ("localhost", on_network) if host]


def _url(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    if ":" in host:
        host = f"[{host}]"
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"{scheme}://{host}:{st.get_option('server.port')}/{path}".removesuffix("/")
