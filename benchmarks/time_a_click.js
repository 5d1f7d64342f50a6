// Clicks `target`, or moves a <select> to its next option, and
// returns the seconds until the frame after the last change on the screen.
// The page counts as finished when its script has ended and nothing has changed for half a second.
async (target) => {
  const QUIET_MS = 500;
  const changedNodes = new Set();
  const observer = new MutationObserver((records) => {
    for (const record of records) changedNodes.add(record.target);
  });
  const main = document.querySelector("[data-testid=stMain], main");
  const hasAServer = Boolean(document.querySelector("[data-test-script-state]"));
  const shadowRoots = [...main.querySelectorAll("*")].flatMap((element) => element.shadowRoot ?? []);
  for (const root of [main, ...shadowRoots]) {
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ["d", "transform"] });
  }

  function isOnScreen(node) {
    const element = node instanceof Element ? node : (node.host ?? node.parentElement);
    // Elements inside a canvas are only for screen readers.
    if (!element?.isConnected || element.closest("canvas")) return false;
    const whole = element.closest(".js-plotly-plot") ?? element;
    return whole.getBoundingClientRect().top < innerHeight;
  }

  const started = performance.now();
  let lastBusy = started;
  let lastChange = null;
  const isChart = target.role === "application";
  if (isChart) target.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  else if (target instanceof HTMLSelectElement) {
    target.selectedIndex = (target.selectedIndex + 1) % target.length;
    target.dispatchEvent(new Event("change"));
  } else target.click();
  while (performance.now() - lastBusy < QUIET_MS) {
    await new Promise(requestAnimationFrame);
    const now = performance.now();
    const hasChanged = [...changedNodes].some(isOnScreen);
    const isRunning = hasAServer && !document.querySelector("[data-test-script-state=notRunning]");
    if (hasChanged) lastChange = now;
    if (hasChanged || isRunning) lastBusy = now;
    changedNodes.clear();
  }
  observer.disconnect();
  if (lastChange === null) throw new Error("nothing changed");
  return (lastChange - started) / 1000;
}
