import os
from pathlib import Path

import pytest
from hypothesis import settings

# Each core has its own worker, so numpy's threads would only fight over them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Puts the files that take longest first, so that no worker ends long after the others."""
    files_with_slow_tests = {item.path for item in items if item.get_closest_marker("slow")}

    def turn(item):
        if item.path.name == "test_scripts.py":
            return 0
        if item.path.parent.name == "system":
            return 1
        if item.path.parent.name == "pages" or item.path in files_with_slow_tests:
            return 2
        return 3

    items.sort(key=turn)


@pytest.fixture(scope="session", autouse=True)
def no_rooms_in_the_users_own_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAIRDASH_DATABASE_URL", f"sqlite:///{tmp_path_factory.mktemp('db')}/rooms.db")
        yield


@pytest.fixture
def public_data():
    folder = os.environ.get("FAIRDASH_PUBLIC_DATA")
    if not folder:
        pytest.skip("FAIRDASH_PUBLIC_DATA is not set, so other people's data is not at hand")
    return Path(folder)


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="ratings.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file
