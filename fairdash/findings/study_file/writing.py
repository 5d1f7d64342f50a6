"""A study as a zip file in the Data Package standard."""

import io
import json
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

import pandas as pd

from fairdash.analyses.analysis import Analysis
from fairdash.errors import InputError, quoted
from fairdash.findings.finding import Finding
from fairdash.findings.scenarios import Scenario
from fairdash.findings.study import Study
from fairdash.findings.study_file import csv_files, descriptor, measure_tables, sizes
from fairdash.findings.study_file.descriptor import (
    Contributor,
    FairdashSection,
    Package,
    Resource,
)
from fairdash.importing.building.held_columns import with_ids_replaced
from fairdash.importing.roles.privacy import names_someone
from fairdash.ratings.design import Design
from fairdash.ratings.structure import is_about_people
from fairdash.ratings.table import Ratings
from fairdash.tables import limits
from fairdash.tables.table import distinct


def file_stem(study: Study) -> str:
    """A file name, without an extension, from the first words of the study's title."""
    return "-".join(re.findall(r"[a-z0-9]+", study.title.casefold())[:8]) or "study"


def study_to_bytes(study: Study) -> bytes:
    """The bytes of a study's file. The same study always gives the same bytes."""
    files = []
    measures = []
    personal: set[str] = set()
    numbered, ids = with_ids_replaced(study.ratings) if study.ratings else (None, {})
    each_measure = numbered.each_measure() if numbered else {}
    design = _stated_design(study.ratings)
    for number, ratings in enumerate(each_measure.values(), 1):
        columns = personal_columns(ratings)
        personal.update(columns)
        ratings = _without(ratings, columns)
        measure, its_files = measure_tables.written(ratings, number)
        measure.design = _own_design(ratings, design)
        measures.append(measure)
        files += its_files
    files.append(csv_files.written("scenarios", _scenario_table(study.scenarios)))
    if study.comments is not None:
        files.append(_comments_file(study.comments, personal, ids))
    section = FairdashSection(
        version=descriptor.VERSION,
        citation=study.citation,
        question=study.question,
        people=study.people,
        is_draft=study.is_draft,
        is_outline=study.is_outline,
        readers_download=study.readers_download,
        readers_see_comments=study.readers_see_comments,
        measure=study.ratings.measure if study.ratings else "",
        measures=measures,
        released=list(numbered.released) if numbered else [],
        former_names=descriptor.StoredNames(**asdict(numbered.former_names) if numbered else {}),
        design=design,
        findings=list(map(_stored, study.findings)),
        record=study.record,
        import_settings=json.loads(study.settings.to_json()) if study.settings else None,
    )
    package = Package.model_construct(
        name=file_stem(study),
        title=study.title,
        description=study.summary,
        contributors=[Contributor(title=author) for author in study.authors] or None,
        resources=[resource for resource, _ in files],
        fairdash=section,
    )
    about = package.model_dump(by_alias=True, exclude_none=True)
    text = json.dumps(about, indent=1, ensure_ascii=False).encode(errors="replace")
    content = _zipped({descriptor.NAME: text} | {resource.path: data for resource, data in files})
    # Refuse to write a study that is past a limit, because it could never be opened again.
    sizes.require_short_lists(about, sizes.count_entries(text))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        sizes.require_small_tables(package, archive)
    return content


def _comments_file(
    comments: pd.DataFrame, personal: set[str], ids: Mapping[str, str]
) -> tuple[Resource, bytes]:
    comments = comments.drop(columns=list(personal), errors="ignore")
    if ids:
        comments = comments.assign(participant=comments["participant"].astype(str).map(ids))
    as_text = dict.fromkeys(comments.select_dtypes(exclude="number"), object)
    return csv_files.written("comments", comments.astype(as_text))


def _stated_design(ratings: Ratings | None) -> descriptor.StoredDesign | None:
    if not ratings or not ratings.design.is_stated:
        return None
    design = ratings.design.within(set(ratings.factors) - set(personal_columns(ratings)))
    return descriptor.StoredDesign(varied=design.varied, sampled=design.sampled)


def _own_design(
    ratings: Ratings, shared: descriptor.StoredDesign | None
) -> descriptor.StoredDesign | None:
    """A measure's design, if it is not simply its part of the study's."""
    if shared is None:
        return None
    own = ratings.design.within(ratings.factors)
    part = Design(shared.varied, shared.sampled).within(ratings.factors)
    if (own.varied, own.sampled) == (part.varied, part.sampled):
        return None
    return descriptor.StoredDesign(varied=own.varied, sampled=own.sampled)


def personal_columns(ratings: Ratings) -> list[str]:
    """The columns that could identify someone, which are never saved.

    The importer normally leaves them out, but its settings can make it read them.
    """
    return [
        name
        for name in [*ratings.factors, *ratings.covariates]
        if (name in ratings.traits or is_about_people(ratings, name))
        and names_someone(name, ratings.levels(name) if name in ratings.factors else [])
    ]


def _without(ratings: Ratings, columns: Sequence[str]) -> Ratings:
    if not columns:
        return ratings
    note = f"Left out of the saved study, as they could identify someone: {quoted(columns)}."
    return replace(ratings, frame=ratings.frame.drop(columns=columns), notes=[*ratings.notes, note])


def _scenario_table(scenarios: Sequence[Scenario]) -> pd.DataFrame:
    """A row for each scenario, with a column for each factor and the text last."""
    factors = list(dict.fromkeys(f for s in scenarios for f in s.levels)) or ["scenario"]
    rows = [[*(s.levels.get(factor) for factor in factors), s.text or None] for s in scenarios]
    return pd.DataFrame(rows, columns=distinct([*factors, "text"]), dtype=object)


def _stored(finding: Finding) -> descriptor.StoredFinding:
    if not isinstance(finding.evidence, Analysis):
        raise InputError("A finding from a published table cannot be saved.")
    return descriptor.StoredFinding.model_validate(
        vars(finding)
        | {
            "rewritten": sorted(finding.rewritten),
            "pooled": [_stored(member).model_dump() for member in finding.pooled] or None,
            "view": finding.evidence.view,
            "analysis": finding.evidence.model_dump(mode="json", exclude_unset=True),
        }
    )


def _zipped(files: dict[str, bytes]) -> bytes:
    limits.require_unpacked_size(sum(map(len, files.values())))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    limits.require_file_size(content.tell())
    return content.getvalue()
