export default function ({ parentElement, data, setTriggerValue }) {
  const focused = parentElement.activeElement?.id;
  parentElement.querySelector(".board")?.remove();
  drawBoard(parentElement, data, data.editable && ((flip) => setTriggerValue("flip", flip)));
  if (focused) parentElement.getElementById(focused)?.focus();
}
