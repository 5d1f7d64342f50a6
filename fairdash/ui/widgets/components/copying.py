"""Text to copy. Streamlit's own button shows only on hover, and needs HTTPS or localhost."""

from fairdash.ui.widgets.components import mount


def copyable(label: str, text: str) -> None:
    mount("copying", key=f"copy {label}", data={"label": label, "text": text})
