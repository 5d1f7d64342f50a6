// On every page: recovery (see recovery.py), and two things that Streamlit's menu gets wrong.
const STORED = "fairdash token";

export default function ({ data, setTriggerValue }) {
  const shell = (window.fairdashShell ??= start(data));
  shell.tell = (token) => setTriggerValue("back", token);
  const beforeReload = !shell.token && attempt(() => sessionStorage.getItem(STORED));
  shell.token = data.token;
  attempt(() => sessionStorage.setItem(STORED, data.token));
  if (beforeReload) shell.tell(beforeReload);
}

function start({ packing, library, controls }) {
  unpackBursts(packing);
  // The page's own charts come first.
  loadPlotly(library).then(() => setTimeout(() => prefetch(controls).then(rehearse).catch(() => {}), 300), () => {});
  const shell = {}, app = document.querySelector("[data-testid=stApp]");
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
      shell.tell(shell.token);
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
