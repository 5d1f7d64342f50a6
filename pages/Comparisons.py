"""The Comparisons page: models and tests of the open study's ratings."""

from functools import partial

from fairdash.ui.widgets.explorer import explore
from fairdash.ui.widgets.frame import quick_page

quick_page("Comparisons", "Which differences are clear?", partial(explore, "Comparisons"))
