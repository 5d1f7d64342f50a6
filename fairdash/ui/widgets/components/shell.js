// An invisible component that is on every page. It sends the server the reports with which a new
// session recovers what the tab's last one held (see ui/session/recovery.py), handles clicks in
// the menu, and scrolls to where a link or the Back button leads.
const TOKEN = "fairdash token";
// This is set in sessionStorage while the page is open. A reload clears it first, but a duplicated
// tab inherits it, which is how the two are told apart.
const IN_USE = "fairdash in use";
const PLACE_PATIENCE_MS = 8000;
const places = new Map(); // How far down each address was when a link led away from it.
let scrolling; // The timer of a scroll that waits for its page to be drawn.

// Streamlit calls this whenever the data changes or another page opens.
export default function ({ data, parentElement, setStateValue }) {
  const isFirstCall = !window.fairdashShell;
  if (isFirstCall) window.fairdashShell = startShell(data.plotlyAddress);
  const shell = window.fairdashShell;
  const isNewPage = shell.element !== parentElement;
  if (isNewPage) scrollWhenThere(linkedPlace);
  shell.element = parentElement;
  shell.setStateValue = setStateValue;

  if (shell.awaited && shell.awaited === data.lastReportId) {
    shell.answered = shell.awaited;
    shell.awaited = null;
  }
  if (shell.awaited) {
    // Streamlit forgets a component's state when the page changes, so the report is sent again.
    if (isNewPage) sendReport(shell);
    return;
  }
  const hasStoredSomething = shell.token || Object.keys(storedKeys()).length > 0;
  const serverLacksKeys = data.needsKeys && !data.lastReportId;
  if ((isFirstCall && hasStoredSomething) || serverLacksKeys) {
    sendReport(shell);
    return;
  }
  // The session's token is stored only when no report is outstanding. Otherwise a second reload
  // could bring a token under which nothing is held yet.
  shell.token = data.token;
  shell.isDuplicate = false;
  tryStorage(() => sessionStorage.setItem(TOKEN, data.token));
}

// Sets up what lasts as long as the tab does, and returns the tab's state.
function startShell(plotlyAddress) {
  const shell = {
    token: tryStorage(() => sessionStorage.getItem(TOKEN)),
    isDuplicate: Boolean(tryStorage(() => sessionStorage.getItem(IN_USE))),
    awaited: null, // The id of the report that the server has yet to confirm.
    answered: null, // The id of the last report that it confirmed.
  };
  const markInUse = () => tryStorage(() => sessionStorage.setItem(IN_USE, "yes"));
  markInUse();
  addEventListener("pageshow", markInUse);
  addEventListener("pagehide", () => tryStorage(() => sessionStorage.removeItem(IN_USE)));
  // keyring.js sends this event when the browser has other keys than the server knows of.
  addEventListener("fairdash-keys", () => {
    if (JSON.stringify(storedKeys()) !== JSON.stringify(shell.reportedKeys)) sendReport(shell);
  });
  watchConnection(() => sendReport(shell));
  addEventListener("click", onMenuClick, true);
  addEventListener("click", rememberPlace, true);
  addEventListener("click", startAtTheTop, true);
  addEventListener("popstate", returnToPlace);
  // Nearly every page has a chart, or is one click from one. If this fails, the chart will say so.
  loadPlotly(plotlyAddress).catch(() => {});
  return shell;
}

function sendReport(shell) {
  shell.awaited = `${Date.now()} ${Math.random()}`;
  shell.reportedKeys = storedKeys();
  const { token, isDuplicate } = shell;
  shell.setStateValue("report", { id: shell.awaited, token, isDuplicate, keys: shell.reportedKeys });
}

// The keys to studies and rooms that keyring.js has stored, each kind as JSON text.
function storedKeys() {
  const keys = {};
  for (const kind of ["studies", "rooms"]) {
    const text = tryStorage(() => localStorage.getItem(`fairdash ${kind}`));
    if (text) keys[kind] = text;
  }
  return keys;
}

// The classes here come from the keys of the containers in menu.py and frame.py.
function onMenuClick(event) {
  const link = event.target.closest?.(".st-key-menu a");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!link || opensElsewhere) return;
  // The open page's own link may be out of date, and following it would undo the visitor's choices.
  if (link.closest(".st-key-this-page")) {
    event.preventDefault();
    event.stopPropagation();
  }
  // On a phone the menu covers the page, and a tap beside it closes it. This makes that tap. On a
  // wider screen it does nothing.
  document.querySelector(".st-key-page")?.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
}

function rememberPlace(event) {
  const page = document.querySelector(".st-key-page");
  if (!page || !event.target.closest?.("a")) return;
  places.set(location.pathname + location.search + location.hash, scrollingParent(page).scrollTop);
}

function returnToPlace() {
  const top = places.get(location.pathname + location.search + location.hash);
  if (top) scrollWhenThere(() => top, true);
}

// The button that ends a long form is in a container whose key is "last-step". What takes the form's
// place is read from its top. If the form stays, with a problem to mend, nothing moves.
function startAtTheTop(event) {
  if (!event.target.closest?.(".st-key-last-step button")) return;
  const page = scrollingParent(event.target.closest(".st-key-page"));
  const observer = new MutationObserver(() => {
    if (document.querySelector(".st-key-last-step")) return;
    observer.disconnect();
    page.scrollTop = 0;
  });
  observer.observe(page, { childList: true, subtree: true, attributeFilter: ["class"] });
}

// A page marks the part that its address asks for, with a container whose key is "linked".
function linkedPlace(page) {
  const { top } = document.querySelector(".st-key-linked")?.getBoundingClientRect() ?? {};
  if (top === undefined || (page.scrollTop === 0 && top < innerHeight / 2)) return null;
  // The playground's readouts stay at the top of a phone's screen, and would cover that part.
  const covered = document.querySelector(".st-key-readouts")?.offsetHeight ?? 0;
  return page.scrollTop + top - covered - 70;
}

// A page is drawn piece by piece, so this keeps it at `wanted(page)` until the visitor takes over.
function scrollWhenThere(wanted, isGoingBack = false) {
  if (scrolling?.isGoingBack && !isGoingBack) return;
  scrolling?.stop();
  const timer = setInterval(() => {
    const content = document.querySelector(".st-key-page");
    const page = content && scrollingParent(content);
    const top = page && wanted(page);
    if (top !== null && Math.abs(page.scrollTop - top) > 2) page.scrollTop = top;
  }, 100);
  const limit = setTimeout(stop, PLACE_PATIENCE_MS);
  const takingOver = ["wheel", "touchstart", "pointerdown", "keydown"];
  for (const name of takingOver) addEventListener(name, stop, true);
  scrolling = { stop, isGoingBack };

  function stop() {
    clearInterval(timer);
    clearTimeout(limit);
    for (const name of takingOver) removeEventListener(name, stop, true);
    scrolling = null;
  }
}
