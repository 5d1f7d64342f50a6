"""A copy of a table has what the page shows."""

import re
from urllib.parse import unquote

from streamlit.testing.v1 import AppTest


def long_table():
    import pandas as pd

    from fairdash.origin import Origin
    from fairdash.ui.session import address
    from fairdash.ui.widgets import show

    address.begin("Workshop")
    table = pd.DataFrame({"se": [1.0] * 2000 + [0.0625, None], "p": 0.0004, "differs": True})
    show.table(table, Origin("Observed", "a file").about(filter="some"), "long")


def copied_lines(app):
    (menu,) = app.get("popover")
    app.session_state[menu.key] = True
    (buttons,) = app.run().get("html")
    return unquote(re.search('data-text="(.*?)"', buttons.proto.body)[1]).splitlines()


def test_a_long_table_is_copied_a_page_at_a_time():
    app = AppTest.from_function(long_table).run()
    assert not app.get("html")
    lines = copied_lines(app)
    assert len(lines) == 2003 and lines[1] == "1.000\t< 0.001\tyes"
    app.session_state["page of 2 of long"] = 2
    assert copied_lines(app) == [
        "Standard error\tp\tDiffers",
        "0.063\t< 0.001\tyes",
        "–\t< 0.001\tyes",
        "",
        "Observed: a file · Filter: some · Rows 2,001 to 2,002 of 2,002",
    ]
