"""Links that people may hold. Each must go on showing what it showed: add lines, never edit."""

from urllib.parse import parse_qs

import pytest

from tests.made_up import ROOT
from tests.pages.steps import open_page, text

FILES = sorted((ROOT / "tests" / "stored").glob("links*.txt"))
LINES = [line for file in FILES for line in file.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize(("link", "shown"), [line.split("\t") for line in LINES])
def test_a_link_shows_its_view(link, shown):
    name, query = link.split("?")
    app = open_page(name, **parse_qs(query))
    assert not app.error
    assert "does not apply" not in text(app)
    assert shown in text(app)
