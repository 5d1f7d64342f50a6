"""The study that the host or the command named. Its author is whoever has the token."""

import json
import os
from dataclasses import replace
from pathlib import Path

import streamlit as st

from fairdash import hosting
from fairdash.findings.drafting import outline
from fairdash.findings.readers_copy.study_copy import readers_copy
from fairdash.findings.study import LONGEST, Study
from fairdash.findings.study_file.reading import as_asked, study_among
from fairdash.importing.reading import read_ratings
from fairdash.launcher import FILE_VARIABLE, OPTIONS_VARIABLE
from fairdash.server import author_token
from fairdash.storage.keys import new_secret
from fairdash.ui.session.sources import Opened


def hosts_file() -> Opened:
    """The whole study for its author, and the readers' copy for everybody else."""
    default_options = json.dumps({"settings": hosting.setting("FILE_SETTINGS")})
    paths = os.environ[FILE_VARIABLE]
    study, identity = _read(
        paths,
        tuple(map(_time_and_size, paths.split(os.pathsep))),
        os.environ.get(OPTIONS_VARIABLE, default_options),
        hosting.setting("TITLE"),
        hosting.is_on("DOWNLOADS"),
    )
    if author_token.is_in_cookies(st.context.cookies):
        return Opened(study, identity)
    return Opened(readers_copy(study), f"{identity} for readers", is_reader=True)


def _time_and_size(path: str) -> tuple[int, int] | None:
    try:
        status = Path(path).stat()
    except OSError:  # Reading the file will say what is wrong.
        return None
    return status.st_mtime_ns, status.st_size


@st.cache_resource(max_entries=1, show_spinner="Reading the file…")
def _read(
    paths: str, version: object, options: str, title: str, can_download: bool
) -> tuple[Study, str]:
    """Read the files for the whole server, and return the study with its identity.

    They are read again when `version` changes, as it does when a host commits a new file.
    """
    arguments = json.loads(options)
    if study := study_among(paths.split(os.pathsep)):
        study = as_asked(study, arguments)
    else:
        ratings = read_ratings(paths.split(os.pathsep), **arguments)
        study = Study(
            ratings, title=title[: LONGEST["title"]], findings=outline(ratings), is_outline=True
        )
    study = replace(study, readers_download=study.readers_download or can_download)
    return study, f"file {new_secret()}"
