// An invisible component that moves through a talk with the left and right arrow keys, or with the
// Page Up and Page Down that a presenter's clicker sends. Quick presses add up before Python answers.
// Escape leaves the talk. A clicker cannot scroll, so a slide that is too tall is made smaller.
const STEPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
const SMALLEST_FIT = 0.5;
const PHONE_WIDTH = 900; // Up to here the columns are stacked, and a finger scrolls.
const slideWatcher = new ResizeObserver(() => requestAnimationFrame(shrinkToFit));
const talk = {
  shown: null, // The stop that is on the screen.
  wanted: null, // The stop that the presses so far lead to.
  element: null, // The element of the newest instance of this component.
  goTo: null, // The function that asks Python for a stop.
  leave: null, // The function that asks Python to end the talk.
};

// A press that was made while the server was away is sent once the page takes input again.
addEventListener("fairdash-live", () => {
  if (talk.wanted !== talk.shown) talk.goTo?.(talk.wanted);
});

export default function ({ parentElement, data, setTriggerValue }) {
  const hasPressesOutstanding = talk.wanted !== talk.shown;
  if (!hasPressesOutstanding) talk.wanted = data.stop;
  if (talk.shown !== data.stop) fitAfresh();
  talk.shown = data.stop;
  talk.element = parentElement;
  talk.goTo = (stop) => setTriggerValue("go", stop);
  talk.leave = () => setTriggerValue("leave", true);
  // This listens before any open menu does, which would be gone by the time that the key bubbled up.
  addEventListener("keydown", onEscape, true);
  addEventListener("resize", fitAfresh);
  document.onkeydown = (event) => onKey(event, data.stops);
  // An option that was clicked would keep the focus, and with it the arrow keys.
  document.onpointerup = ({ target }) => setTimeout(() => target.closest("[role=radio]")?.blur());
  return whenRemoved(parentElement, () => {
    if (talk.element !== parentElement) return;
    removeEventListener("keydown", onEscape, true);
    removeEventListener("resize", fitAfresh);
    slideWatcher.disconnect();
    document.documentElement.style.removeProperty("--fit");
    document.onkeydown = null;
    document.onpointerup = null;
    Object.assign(talk, { shown: null, wanted: null, goTo: null, leave: null });
  });
}

function fitAfresh() {
  document.documentElement.style.removeProperty("--fit");
  slideWatcher.disconnect();
  slideWatcher.observe(document.querySelector(".st-key-page"));
}

// Each step changes the slide's size, which brings the next step if one is needed.
function shrinkToFit() {
  const slide = document.querySelector(".st-key-page");
  const root = document.documentElement.style;
  const fit = Number(root.getPropertyValue("--fit") || 1);
  if (!slide || talk.shown === null || innerWidth <= PHONE_WIDTH || fit <= SMALLEST_FIT) return;
  // The last slide's parts stay on the page for a moment, and must not count.
  if (slide.querySelector('[data-stale="true"]')) {
    setTimeout(shrinkToFit, 100);
    return;
  }
  const page = scrollingParent(slide);
  if (page.scrollHeight > page.clientHeight + 1) root.setProperty("--fit", fit - 0.04);
}

function onEscape(event) {
  const closesAMenu = document.querySelector('[aria-haspopup][aria-expanded="true"]');
  if (event.key === "Escape" && !closesAMenu) talk.leave();
}

function onKey(event, lastStop) {
  const step = STEPS[event.key];
  const isForAControl = event.key.startsWith("Arrow") && event.target.closest("input, textarea, [role=slider], [role=radio]");
  if (!step || isForAControl || event.altKey || event.metaKey) return;
  event.preventDefault();
  // While the server is away, a presenter presses again because nothing happened. So those presses
  // count as one.
  const from = isWaiting() ? talk.shown : talk.wanted;
  talk.wanted = Math.max(1, Math.min(lastStop, from + step));
  if (!isWaiting()) talk.goTo(talk.wanted);
}
