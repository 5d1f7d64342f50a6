"""The labels with which the Data page and the Study page ask for a design."""

VARIED = "What was varied"
VARIED_HELP = (
    "The things that you set and want to compare, such as the condition or the scenario. Leave out "
    "the order of trials, counterbalancing lists, and people's other answers."
)
SAMPLED = "What was sampled"
SAMPLED_HELP = (
    "Items that stand for others like them, such as vignettes. The tests then ask whether a result "
    "would hold for new items too."
)
