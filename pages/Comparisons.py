from functools import partial

from fairdash.ui.shell.explorer import explore
from fairdash.ui.shell.frame import quick_page

quick_page("Comparisons", "Which differences are clear?", partial(explore, "Comparisons"))
