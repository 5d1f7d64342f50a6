from fairdash.ui.comparisons.body import body
from fairdash.ui.shell.frame import quick_page

quick_page("Comparisons", "Which differences are clear?", body)
