"""The Preferences page: charts that describe the open study's ratings."""

from fairdash.ui.preferences.body import body
from fairdash.ui.widgets.frame import quick_page

quick_page("Preferences", "What people preferred", body)
