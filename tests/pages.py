"""Runs the pages without a browser."""

import json

import plotly.graph_objects as go
from streamlit.testing.v1 import AppTest

from tests.made_up import ROOT


def open_page(name, app=None, /, **settings):
    app = app or AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
    app.switch_page("app.py" if name == "Findings" else f"pages/{name}.py")
    app.query_params.clear()
    app.query_params.update(settings)
    return run(app)


def run(app):
    app = app.run()
    assert not app.exception, app.exception[0].value
    figures(app)
    return app


def figures(app):
    """Every chart on the page, through the validation that the dashboard skips for speed."""
    return [go.Figure(json.loads(chart.proto.spec)) for chart in app.get("plotly_chart")]


def text(app):
    kinds = ("title", "header", "subheader", "markdown", "caption", "info", "warning", "error")
    joined = "\n".join(element.value for kind in kinds for element in app.get(kind))
    return joined.replace("\\", "").replace("\u2060", "")


def upload(content, name="study.csv", app=None):
    app = open_page("Data", app)
    app.file_uploader[0].set_value([(name, content, "text/csv")])
    return run(app)


def press(app, label):
    next(button for button in app.button if label in button.label).click()
    return run(app)
