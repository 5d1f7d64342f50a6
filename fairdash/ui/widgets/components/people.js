// Puts the board of board.js on a page. See people.py.
export default function ({ parentElement, data, setTriggerValue }) {
  // The board is drawn anew each time, so the focus has to be put back on the same person.
  const focusedId = parentElement.activeElement?.id;
  parentElement.querySelector(".board")?.remove();
  const onFlip = data.editable ? (flip) => setTriggerValue("flip", flip) : null;
  drawBoard(parentElement, data, onFlip);
  if (focusedId) parentElement.getElementById(focusedId)?.focus();
}
