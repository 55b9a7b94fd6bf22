"""The Plotly figure and the history under the player."""

import json

from streamlit.testing.v1 import AppTest


def page():
    from dataclasses import replace

    import streamlit as st

    import mlviz
    from mlviz.ui import figures

    def scene():
        st.session_state.built = True
        history = {"step": [0, 1], "=<b>": [3.0, 2.0], "word": ["=1+1", "b"]}
        return replace(mlviz.run("gradient-descent?steps=8"), history=history)

    figures.show(scene, 3, screen_width=1366)


def opened(*sections):
    app = AppTest.from_function(page, default_timeout=60)
    for section in sections:
        app.session_state[section] = True
    assert not app.run().exception
    return app


def test_nothing_is_built_until_a_section_is_opened():
    assert "built" not in opened().session_state


def test_the_figure_saves_as_svg():
    (chart,) = opened("figure").get("plotly_chart")
    assert json.loads(chart.proto.config)["toImageButtonOptions"]["format"] == "svg"
    assert "scatter" in {trace["type"] for trace in json.loads(chart.proto.spec)["data"]}


def test_the_history_shows_the_chosen_columns_as_text():
    app = opened("history")
    app.multiselect[0].select("word")
    app.session_state["history"] = True
    table = app.run().dataframe[0].value
    assert list(table) == ["step", "'=<b>", "word"] and list(table["word"]) == ["'=1+1", "b"]
    (line,) = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
    assert line["name"] == "=&lt;b&gt;"
