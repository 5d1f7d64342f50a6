import streamlit as st

from fairdash.charts.palette import colours
from fairdash.escaping import for_markdown
from fairdash.ranking.candidates import linear_awards, read_out
from fairdash.ranking.scenarios import GRADES, OTHER_GROUP, SCENARIOS, SPLITS, Scenario
from fairdash.ui import controls, view
from fairdash.ui.components.sortable import sortable
from fairdash.ui.frame import page
from fairdash.wording.glossary import GLOSSARY
from fairdash.wording.numbers import fixed, percent

with page("Playground", "Rank the students yourself"):
    with st.container(horizontal=True):
        groups = {group: f"{group} over {other}" for group, other in OTHER_GROUP.items()}
        scenario = Scenario(
            controls.select("Scenario", "scenario", SCENARIOS, "Both Unfair", resets=["order"]),
            controls.select("Split", "split", SPLITS, resets=["order"], help=GLOSSARY["Split"]),
            controls.select("Grades", "grades", list(GRADES), "dissimilar"),
            controls.select("Advantage", "advantage", groups, "purple"),
        )
    order = list(scenario.order)
    if sorted(view.get("order")) == [str(at) for at in range(len(order))]:
        order = [int(at) for at in view.get("order")]
    awards = linear_awards(len(order))
    readout = read_out(scenario.students.reordered(order), awards)

    left, right = st.columns(2, gap="large")
    with left:
        sortable(
            scenario.students,
            order,
            awards,
            colours(sorted(set(scenario.students.groups))),
            lambda new: view.change("order", map(str, new)),
        )
    with right:
        for term, value in {
            "NDKL": fixed(readout.ndkl),
            "Scaled NDKL": fixed(readout.ndkl_scaled or 0),
            "ARP": fixed(readout.arp),
            "Pairs out of score order": f"{readout.distance} of {readout.pairs}",
        }.items():
            st.markdown(f"**{term}: {value}**  \n{GLOSSARY[term]}")
        for award in readout.awards:
            st.markdown(
                for_markdown(
                    f"{award.group}: {percent(award.share_of_awards)} of the awards, for "
                    f"{percent(award.share_of_people)} of the students"
                )
            )
