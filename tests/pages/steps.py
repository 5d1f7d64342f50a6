"""Runs the pages without a browser."""

import html
import json
import re
from xml.etree import ElementTree

import pandas as pd
import plotly.graph_objects as go
from streamlit.testing.v1 import AppTest

from fairdash.storage.keys import id_of
from tests.made_up import ROOT


def open_page(name, app=None, /, **settings):
    if app is None:
        app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
    app.switch_page("app.py" if name == "Findings" else f"pages/{name}.py")
    app.query_params.clear()
    app.query_params.update(settings)
    return run(app)


def run(app):
    app = app.run()
    while not app.exception and "s so far" in text(app):  # a long job, which a browser would poll
        app.session_state["job"].ticket.wait(60)
        app = app.run()
    assert not app.exception, app.exception[0].value
    figures(app)
    return app


def _components(app, name):
    protos = (element.proto for element in app.get("bidi_component"))
    return [json.loads(one.json or one.mixed.json) for one in protos if one.component_name == name]


def charts(app):
    return _components(app, "chart")


def figures(app):
    """Every chart on the page, through the validation that the dashboard skips for speed."""
    return [go.Figure(json.loads(chart["figure"])) for chart in charts(app)]


def origins(app):
    return [chart["kind"] for chart in charts(app)]


def small_tables(app):
    bodies = [element.proto.body for element in app.get("html")]
    tables = [ElementTree.fromstring(body)[0] for body in bodies if "<table" in body]
    rows = [[[cell.text for cell in row] for row in table] for table in tables]
    return [pd.DataFrame(body, columns=heading) for heading, *body in rows]


def text(app):
    kinds = ("title", "header", "subheader", "markdown", "caption", "info", "warning", "error")
    lines = [element.value for kind in kinds for element in app.get(kind)]
    bodies = [element.proto.body for element in app.get("html")]
    lines += [html.unescape(re.sub("<[^>]*>", "", b)) for b in bodies if 'class="prose"' in b]
    lines += [chart[part] for chart in charts(app) for part in ("title", "subtitle", "source")]
    return "\n".join(lines).replace(":red[]", "").replace("\\", "").replace("\u00a0", " ")


def add_file(content, name="study.csv", app=None):
    app = open_page("Data", app)
    app.file_uploader[0].set_value([(name, content, "text/csv")])
    return run(app)


def upload(content, name="study.csv", app=None):
    """Add a file, and accept it as it is proposed."""
    return press(add_file(content, name, app), "se these ratings")


def press(app, label):
    next(button for button in app.button if label in button.label).click()
    return run(app)


def draft(app):
    """Open the first page of fresh ratings, and accept the words that it proposes."""
    return press(open_page("Findings", app), "Draft the findings")


def working_copy(app):
    """Returns the working copy of the study that is open in this tab."""
    copy = app.session_state["last working copy"]
    assert app.session_state["open"].active == f"kept-{id_of(copy.secret)}"
    return copy


def browser_with(app=None):
    """Opens a new tab, whose browser has reported the study keys that `app` was given."""
    keys = app.session_state["new keys studies"] if app else {}
    tab = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
    known = {key: title for key, title in keys.items() if title is not None}
    tab.session_state["report"] = {"id": "first", "keys": {"studies": json.dumps(known)}}
    return tab


def to_copy(app):
    """The texts with a Copy button, by their labels."""
    found = _components(app, "copying")
    return {one["label"]: one["text"] for one in found}
