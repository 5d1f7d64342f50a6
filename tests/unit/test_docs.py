import re
import shlex

import pytest

from fairdash.cli import main
from fairdash.locations import EXAMPLE_STUDY
from fairdash.ui.session.link_keys import LINK_KEYS, is_known
from tests.made_up import BALANCED, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    pattern = rf"```{language}\n(.*?)```"
    return [block for page in PAGES for block in re.findall(pattern, page.read_text(), re.DOTALL)]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ratings.csv").write_bytes(BALANCED.read_bytes())
    (tmp_path / "my.fairdash").write_bytes(EXAMPLE_STUDY.read_bytes())


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.split()[1])
def test_python_examples(code, files):
    assert "assert" in code, "an example should show its result"
    exec(code, {})


@pytest.mark.parametrize(
    "line", re.findall(r"^fairdash (?:analyze|report).*", "".join(blocks("sh")), re.M)
)
def test_command_examples(line, files):
    assert main(shlex.split(line, comments=True)[1:]) == 0


def test_links_between_pages():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)


@pytest.mark.parametrize("page", [page for page, keys in LINK_KEYS.items() if keys])
def test_the_documented_link_keys_are_the_real_ones(page):
    documented = set()
    for section in (ROOT / "docs" / "links.md").read_text().split("\n## "):
        for keys, rest in re.findall(r"^\| (`.*?) \|(.*)", section, re.M):
            if section.startswith(f"/{page}\n") or f"/{page}" in rest:
                documented |= set(re.findall(r"`(.*?)`", keys))
    assert documented == set(LINK_KEYS[page])
    assert not is_known(page, "nonsense")
