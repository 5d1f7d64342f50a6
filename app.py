from fairdash.ui.findings.body import body
from fairdash.ui.shell.frame import page

with page("Findings", "") as heading:
    body(heading)
