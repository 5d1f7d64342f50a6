"""Opens a saved study. The file may come from anybody, so everything in it is checked."""

import codecs
import io
import json
import os
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd
from pydantic import ValidationError
from pydantic_core import from_json

from fairdash.analyses.analysis import Analysis
from fairdash.analyses.registry import kinds_with_view
from fairdash.errors import InputError, quoted
from fairdash.findings.bundled import bundled_studies
from fairdash.findings.finding import Finding
from fairdash.findings.measures import whole_design
from fairdash.findings.scenarios import Scenario
from fairdash.findings.study import Study
from fairdash.findings.study_file import csv_files, descriptor, measure_tables, sizes, versions
from fairdash.findings.study_file.descriptor import (
    Measure,
    Package,
    Resource,
    StoredFinding,
    damaged,
)
from fairdash.importing.design.design_proposal import with_design
from fairdash.importing.files import archives
from fairdash.importing.files.loading import read_file
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings.design import Design
from fairdash.ratings.former_names import FormerNames
from fairdash.ratings.table import Ratings
from fairdash.tables import limits

_NOT_A_STUDY = "This is not a fairdash study, which is a zip file with our datapackage.json in it."


def read_study(path: str | os.PathLike[str]) -> Study:
    """Open a study that `Study.save` or the dashboard wrote."""
    return study_from_bytes(read_file(Path(path)))


def is_study(name: str, content: bytes) -> bool:
    """Whether a file is a study. Its name decides, or its contents if it has been renamed."""
    if name.casefold().endswith(descriptor.SUFFIX):
        return True
    if not content.startswith(archives.START) or not zipfile.is_zipfile(io.BytesIO(content)):
        return False
    with archives.opened(content) as archive:
        return any(
            b'"fairdash"' in _descriptor(archive, member) for member in _descriptors(archive)
        )


def study_among(paths: Sequence[str]) -> Study | None:
    """Open the study among these paths, or return None if they are all ratings files."""
    for path in map(Path, paths):
        if path.suffix.casefold() not in (descriptor.SUFFIX, ".zip"):
            continue
        content = read_file(path)
        if is_study(path.name, content):
            if len(paths) > 1:
                raise InputError(f"“{path.name}” is a whole study. Name it alone.")
            return study_from_bytes(content)
    return None


def as_asked(study: Study, options: Mapping[str, Any]) -> Study:
    """The study with the `measure`, `design` and `sampled` from a command's flags, if any."""
    ratings = study.ratings
    if not ratings:
        return study
    if options.get("measure") not in (None, ratings.measure):
        ratings = ratings.measuring(options["measure"])
    varied, sampled = options.get("design"), options.get("sampled")
    if varied is None and sampled is not None and ratings.design.is_stated:
        varied = [name for name in whole_design(ratings).varied if name not in sampled]
    if varied is not None or sampled is not None:
        ratings = with_design(ratings, varied, sampled)
    return replace(study, ratings=ratings)


def study_from_bytes(content: bytes, findings_about: Ratings | None = None) -> Study:
    """Open a study from the bytes of its file.

    For a file that has findings but no ratings, `findings_about` gives the ratings that they are
    about. Those decide which kind of analysis each finding gets.
    """
    limits.require_file_size(len(content))
    if not content.startswith(archives.START):
        raise InputError(f"{_NOT_A_STUDY} For ratings, use the name that the file came with.")
    with archives.opened(content, "study") as archive:
        descriptors = _descriptors(archive)
        if len(descriptors) != 1:
            raise InputError(_NOT_A_STUDY)
        folder = descriptors[0].removesuffix(descriptor.NAME)
        package = _package(_descriptor(archive, descriptors[0]))
        sizes.require_small_tables(package, archive)
        resources = {resource.name: resource for resource in package.resources}

        def read_table(name: str) -> tuple[pd.DataFrame, Resource]:
            if name not in resources:
                raise damaged(f"it has no table {quoted([name])}")
            # Each table is read only once, so a small file cannot fill memory by repeating one.
            resource = resources.pop(name)
            return csv_files.read(archive, folder, resource), resource

        section = package.fairdash
        ratings = _ratings(section.measures, section.measure, read_table)
        scenarios = _scenarios(read_table("scenarios")[0])
        comments = read_table("comments")[0] if "comments" in resources else None
    if comments is not None and list(comments.columns[:2]) != ["participant", "rating"]:
        raise damaged("its comments do not say whose they are")
    if ratings:
        names = FormerNames(section.former_names.factors, section.former_names.levels)
        # Whatever ids the file has were chosen when it was saved.
        ratings = _with_stored_design(ratings, section).for_each_measure(
            lambda measure: replace(
                measure, former_names=names, keeps_ids=True, released=section.released
            )
        )
    settings = json.dumps(section.import_settings).encode()
    return Study(
        ratings,
        title=package.title,
        authors=[contributor.title for contributor in package.contributors or ()],
        summary=package.description,
        citation=section.citation,
        question=section.question,
        scenarios=scenarios,
        findings=[_finding(stored, ratings or findings_about) for stored in section.findings],
        people=section.people,
        is_draft=section.is_draft,
        is_outline=section.is_outline,
        settings=ImportSettings.from_json(settings) if section.import_settings else None,
        comments=comments,
        record=section.record,
        readers_download=section.readers_download,
        readers_see_comments=section.readers_see_comments,
    )


def _descriptors(archive: zipfile.ZipFile) -> list[str]:
    """The members that could be the descriptor. Zipping a study again may put it in a folder."""
    return [name for name in archive.namelist() if PurePosixPath(name).name == descriptor.NAME]


def _descriptor(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > descriptor.MOST_MEGABYTES * 2**20:
        raise InputError(
            f"{descriptor.NAME} is larger than the limit of {descriptor.MOST_MEGABYTES} MB."
        )
    return archives.read(archive, name)


def _package(content: bytes) -> Package:
    """Parse the descriptor, convert it from an older version, and validate it."""
    entries = sizes.count_entries(content)
    try:
        stored = from_json(content.removeprefix(codecs.BOM_UTF8))
    except ValueError as error:
        raise damaged(f"{descriptor.NAME} is not JSON") from error
    if not isinstance(stored, dict) or not isinstance(stored.get("fairdash"), dict):
        raise InputError(_NOT_A_STUDY)
    stored["fairdash"] = versions.in_current_version(stored["fairdash"])
    sizes.require_short_lists(stored, entries)
    try:
        return Package.model_validate(stored)
    except ValidationError as error:
        place = ".".join(map(str, error.errors(include_url=False)[0]["loc"]))
        raise damaged(f"{quoted([place])} in {descriptor.NAME} is missing or wrong") from error


def _ratings(
    measures: Sequence[Measure], opens_on: str, read_table: measure_tables.ReadTable
) -> Ratings | None:
    """Read every measure, and return the one that the study opens on."""
    by_measure: dict[str, Ratings] = {}
    for measure in measures:
        ratings = measure_tables.read(measure, read_table)
        origin = ratings.origin
        if _claims_a_reserved_origin(ratings):
            origin = replace(origin, name=f"from the {origin.name}")
        by_measure[measure.name] = replace(
            ratings, origin=origin, siblings=by_measure if len(measures) > 1 else {}
        )
    if by_measure and opens_on not in by_measure:
        raise damaged(f"it has no measure {quoted([opens_on])}")
    return by_measure.get(opens_on)


def _with_stored_design(ratings: Ratings, section: descriptor.FairdashSection) -> Ratings:
    """A study that was saved without a design gets a proposal, which its author is asked about."""
    if section.design is None:
        return with_design(ratings)
    shared = _design(section.design, ratings)
    own = {measure.name: measure.design for measure in section.measures}

    def with_its_design(measure: Ratings) -> Ratings:
        stored = own[measure.measure]
        design = _design(stored, measure) if stored else shared.within(measure.factors)
        return replace(measure, design=design)

    return ratings.for_each_measure(with_its_design)


def _design(stored: descriptor.StoredDesign, ratings: Ratings) -> Design:
    try:
        ratings.require([*stored.varied, *stored.sampled])
    except InputError as error:
        raise damaged("its design does not match its factors") from error
    return Design(stored.varied, stored.sampled, is_stated=True)


def _claims_a_reserved_origin(ratings: Ratings) -> bool:
    """Whether these ratings have a bundled sample's origin, but not its rows.

    Pages label some of that sample's shares as published, so no other ratings may pass for it.
    """
    for bundled in bundled_studies().values():
        reserved = bundled.reserved_ratings() if bundled.reserved_ratings else None
        if reserved and reserved.origin == ratings.origin:
            return not ratings.frame.astype(str).equals(reserved.frame.astype(str))
    return False


def _scenarios(table: pd.DataFrame) -> list[Scenario]:
    scenarios = []
    for *cells, text in table.itertuples(index=False, name=None):
        named = zip(table.columns[:-1], cells, strict=True)
        levels = {factor: str(level) for factor, level in named if pd.notna(level)}
        if levels:
            scenarios.append(Scenario(levels, "" if pd.isna(text) else str(text)))
    return scenarios


def _analysis(stored: descriptor.StoredView, claim: str, ratings: Ratings | None) -> Analysis:
    """The first kind of analysis with the stored view that accepts the stored fields."""
    if ratings:
        ratings = ratings.siblings.get(stored.measure, ratings)
    for kind in kinds_with_view(stored.view, ratings):
        with suppress(ValidationError):
            return kind.model_validate(stored.analysis)
    raise InputError(
        f"The finding {quoted([claim])} has an analysis that this fairdash does not "
        "know. The study is damaged, or needs a newer fairdash."
    )


def _finding(stored: StoredFinding, ratings: Ratings | None) -> Finding:
    return Finding(
        _analysis(stored, stored.claim, ratings),
        stored.claim,
        stored.how_sure,
        stored.limits,
        frozenset(stored.rewritten),
        stored.measure,
        tuple(stored.term),
        {str(key): value for key, value in stored.shown.items()},
        stored.flag,
        tuple(
            Finding(
                _analysis(view, stored.claim, ratings), measure=view.measure, term=tuple(view.term)
            )
            for view in stored.pooled or ()
        ),
    )
