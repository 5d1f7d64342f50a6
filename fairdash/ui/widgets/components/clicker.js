// Left and right, or a clicker's Page Up and Page Down. Quick presses add up before Python answers.
const position = { shown: null, wanted: null, owner: null, send: null };
const onLive = () => position.send?.();
addEventListener("fairdash-live", onLive);

export default function ({ parentElement, data, setTriggerValue }) {
  if (position.shown === position.wanted || data.stop === position.wanted) position.wanted = data.stop;
  position.shown = data.stop;
  document.onkeydown = (event) => {
    const step = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
    const typing = event.key.startsWith("Arrow") && event.target.closest("input, textarea, [role=slider], [role=radio]");
    if (!step || typing || event.altKey || event.metaKey) return;
    event.preventDefault();
    // Presses at a page that cannot answer count as one, once it can.
    position.wanted = Math.max(1, Math.min(data.stops, (isWaiting() ? position.shown : position.wanted) + step));
    if (!isWaiting()) setTriggerValue("go", position.wanted);
  };
  position.send = () => position.wanted === position.shown || setTriggerValue("go", position.wanted);
  // A clicked option would keep the focus, and with it the arrow keys.
  document.onpointerup = ({ target }) => setTimeout(() => target.closest("[role=radio]")?.blur());
  position.owner = parentElement;
  return whenRemoved(parentElement, () => {
    if (position.owner !== parentElement) return;
    document.onkeydown = document.onpointerup = position.shown = position.wanted = position.send = null;
  });
}
