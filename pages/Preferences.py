from fairdash.ui.preferences.body import body
from fairdash.ui.shell.frame import quick_page

quick_page("Preferences", "What people preferred", body)
