// Asks for each step of ahead.py in a quiet moment: a run asked for just after a click could undo it.
export default function ({ parentElement, data, setTriggerValue }) {
  const ahead = (window.fairdashAhead ??= listen());
  clearInterval(ahead.timer);
  ahead.element = parentElement;
  ahead.timer = setInterval(() => {
    const isIdle = document.querySelector("[data-test-script-state=notRunning]") && !isWaiting();
    if (!isIdle || performance.now() - ahead.touched < 1500) return;
    clearInterval(ahead.timer);
    setTriggerValue("step", data.next);
  }, data.next === "draw" ? 600 : 100);
  return whenRemoved(parentElement, () => ahead.element === parentElement && clearInterval(ahead.timer));
}

function listen() {
  const ahead = { touched: -Infinity };
  for (const kind of ["pointerdown", "click", "keydown", "input", "popstate"]) {
    addEventListener(kind, () => (ahead.touched = performance.now()), true);
  }
  return ahead;
}
