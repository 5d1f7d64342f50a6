// On every page: recovery (see recovery.py), and two things that Streamlit's menu gets wrong.
const TOKEN = "fairdash token";
const IN_USE = "fairdash in use"; // A reload clears this first, but a duplicated tab inherits it.

export default function ({ data, parentElement, setStateValue }) {
  const isFirst = !window.fairdashShell;
  const shell = (window.fairdashShell ??= start(data));
  const isNewPage = shell.element !== parentElement;
  shell.element = parentElement;
  shell.report = () => {
    shell.awaited = `${Date.now()} ${Math.random()}`;
    shell.keys = storedKeys();
    const { awaited: id, token, isDuplicate, keys } = shell;
    setStateValue("report", { id, token, isDuplicate, keys });
  };
  if (shell.awaited && data.heard === shell.awaited) {
    shell.awaited = null;
    shell.answered = data.heard;
  }
  if (shell.awaited) {
    if (isNewPage) shell.report(); // Streamlit forgets a component's state with its page.
    return;
  }
  const hasStored = shell.token || Object.keys(storedKeys()).length;
  if ((isFirst && hasStored) || (data.insist && !data.heard)) return shell.report();
  // Only now, or a second reload would bring a token under which nothing is held yet.
  Object.assign(shell, { token: data.token, isDuplicate: false });
  attempt(() => sessionStorage.setItem(TOKEN, data.token));
}

function storedKeys() {
  const rings = ["studies", "rooms"].map((ring) => [ring, attempt(() => localStorage.getItem(`fairdash ${ring}`))]);
  return Object.fromEntries(rings.filter(([, text]) => text));
}

function start({ packing, library, controls }) {
  unpackBursts(packing);
  // The page's own charts come first.
  loadPlotly(library).then(() => setTimeout(() => prefetch(controls).then(rehearse).catch(() => {}), 300), () => {});
  const shell = {
    token: attempt(() => sessionStorage.getItem(TOKEN)),
    isDuplicate: Boolean(attempt(() => sessionStorage.getItem(IN_USE))),
  };
  const markInUse = () => attempt(() => sessionStorage.setItem(IN_USE, "yes"));
  markInUse();
  addEventListener("pageshow", markInUse);
  addEventListener("pagehide", () => attempt(() => sessionStorage.removeItem(IN_USE)));
  addEventListener("fairdash-keys", () => JSON.stringify(storedKeys()) === JSON.stringify(shell.keys) || shell.report());
  const app = document.querySelector("[data-testid=stApp]");
  let away = false, ran = false, timer;
  const setWaiting = (on) => {
    clearTimeout(timer);
    // While the server is away, the reader may still scroll and read.
    document.querySelector("[data-testid=stMain]").inert = on && !away;
    document.documentElement.classList.toggle("waiting", on);
    if (!on) dispatchEvent(new Event("fairdash-live"));
  };
  new MutationObserver(() => {
    const { testConnectionState, testScriptState } = app.dataset;
    if (testConnectionState !== "CONNECTED") {
      away = true;
      setWaiting(true);
    } else if (away) {
      away = ran = false;
      setWaiting(true);
      shell.report();
      timer = setTimeout(setWaiting, 20_000, false); // a long job must not lock its own Stop button
    } else if (testScriptState !== "notRunning") ran = true;
    else if (ran && isWaiting()) setWaiting(false);
  }).observe(app, { attributeFilter: ["data-test-connection-state", "data-test-script-state"] });
  addEventListener("click", onMenuClick, true);
  return shell;
}

function onMenuClick(event) {
  const entry = event.target.closest?.("[data-testid=stSidebar] [data-testid=stPageLink-NavLink]");
  if (!entry || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // Following it would put the page back as it was at its last whole run.
  if (entry.closest(".st-key-this-page")) {
    event.preventDefault();
    event.stopPropagation();
  }
  const [menu, main] = ["stSidebar", "stMain"].map((id) => document.querySelector(`[data-testid=${id}]`));
  const covers = menu.getBoundingClientRect().right > main.getBoundingClientRect().left + 10;
  if (covers) setTimeout(() => menu.querySelector("[data-testid=stSidebarCollapseButton] button")?.click());
}

// Storage may be switched off, and then nothing outlasts a reload.
function attempt(action) {
  try {
    return action();
  } catch {}
}
