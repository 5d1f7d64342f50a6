"""A line of text with a Copy button.

The button of `st.code` shows only under a mouse, and works only on HTTPS or localhost.
"""

from fairdash.ui.widgets.components import mount


def copyable(label: str, text: str) -> None:
    mount("copying", key=f"copy {label}", data={"label": label, "text": text})
