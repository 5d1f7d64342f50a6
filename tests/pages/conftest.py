import importlib.metadata

import pytest


@pytest.fixture(autouse=True)
def no_search_for_installed_components(monkeypatch):
    """Each new `AppTest` reads every installed package's metadata, which takes about 0.2 s.

    It is looking for packaged Streamlit components, and fairdash uses none.
    """
    monkeypatch.setattr(importlib.metadata, "distributions", lambda: iter(()))
