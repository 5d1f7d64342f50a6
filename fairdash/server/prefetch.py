"""Names the scripts of Streamlit's controls, for the browser to fetch before a click needs them."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

# Those that a click can bring onto a page that did not have them; the largest comes last.
CONTROLS = [
    *("Selectbox", "Checkbox", "Multiselect", "Slider", "NumberInput"),
    *("Metric", "Progress", "DownloadButton", "DataFrame"),
]


@cache
def scripts() -> list[list[str]]:
    """For each control, its own script, and then those it needs that no earlier one did."""
    manifest = json.loads((files("streamlit") / "static" / "manifest.json").read_bytes())
    keys = {chunk.get("name"): key for key, chunk in manifest.items()}
    seen: set[str] = set()
    _unseen(manifest, "index.html", seen)
    return [_unseen(manifest, keys[name], seen) for name in CONTROLS]


def _unseen(manifest: dict[str, Any], key: str, seen: set[str]) -> list[str]:
    if key in seen:
        return []
    seen.add(key)
    chunk = manifest[key]
    needed = [file for other in chunk.get("imports", []) for file in _unseen(manifest, other, seen)]
    return [chunk["file"], *chunk.get("css", []), *needed]
