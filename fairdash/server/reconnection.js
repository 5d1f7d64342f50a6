// A workaround for Streamlit: it tells a component neither that the connection to the server was
// lost, nor that the page's script is running.
//
// fairdash needs to know both. After a sleep or a restart, the browser connects to a new session.
// That session has lost the visitor's uploads, and ignores clicks until the whole page has run
// again. So the tab must ask for its state back (see ui/session/recovery.py), and take no input
// until it has it. A page must also not say "Saved" while a change is still being saved.
//
// Streamlit writes both states into attributes that are meant for its own tests. This file reads
// them, and passes them on as the classes `waiting` and `running` of the <html> element.
//
// If an upgrade breaks it, tests/system/test_workarounds.py and test_recovery.py fail.

// A long job keeps the page running, and must not lock its own Stop button for longer than this.
const LONGEST_LOCK_MS = 20_000;

// Calls `onReconnect` each time that the connection comes back. Sends the event "fairdash-live"
// when the page takes input again.
function watchConnection(onReconnect) {
  const app = document.querySelector("[data-testid=stApp]");
  if (!app) return;
  const { classList } = document.documentElement;
  let isDisconnected = false;
  let hasRunSinceReconnecting = false;
  let timer;

  function setWaiting(waiting) {
    clearTimeout(timer);
    // While the server is away, Streamlit disables the controls, and the visitor may still scroll.
    const main = document.querySelector("[data-testid=stMain]");
    if (main) main.inert = waiting && !isDisconnected;
    classList.toggle("waiting", waiting);
    if (!waiting) dispatchEvent(new Event("fairdash-live"));
  }

  function onChange() {
    const { testConnectionState: connection, testScriptState: script } = app.dataset;
    classList.toggle("running", script !== "notRunning");
    if (connection !== "CONNECTED") {
      isDisconnected = true;
      setWaiting(true);
    } else if (isDisconnected) {
      isDisconnected = false;
      hasRunSinceReconnecting = false;
      setWaiting(true);
      onReconnect();
      timer = setTimeout(() => setWaiting(false), LONGEST_LOCK_MS);
    } else if (script !== "notRunning") {
      hasRunSinceReconnecting = true;
    } else if (hasRunSinceReconnecting && classList.contains("waiting")) {
      setWaiting(false);
    }
  }

  classList.toggle("running", app.dataset.testScriptState !== "notRunning");
  const attributeFilter = ["data-test-connection-state", "data-test-script-state"];
  new MutationObserver(onChange).observe(app, { attributeFilter });
}
