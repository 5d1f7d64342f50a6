// Put into every tab before its own scripts. It tells `settle` in steps.py when a page is at rest.
//
// Streamlit marks on the page whether a script is running, but only once the server says so. To
// cover the gap after a click, this notes that the tab has sent something. It never reads a message.
(() => {
  // A request may start no run that the page shows: it may ask for a download, interrupt another
  // run, or end before the page is next drawn. Such a request is over after this much silence.
  const SILENCE_MS = 500;
  let requests = 0;
  let isAwaitingRun = true;
  let lastReplyTime = null;

  const scriptState = () => document.querySelector("[data-testid=stApp]")?.dataset.testScriptState;
  const nextFrame = () => new Promise(requestAnimationFrame);
  const pause = () => new Promise((resume) => setTimeout(resume, 30));

  function noteReply() {
    lastReplyTime = performance.now();
  }

  // A room's console asks for a run on a timer. Nobody waits for those runs, or on a busy machine
  // the next one would always come before the page was found to be at rest.
  let isOnTimer = false;
  const setInterval = window.setInterval;
  window.setInterval = (callback, ...timing) => setInterval((...given) => {
    isOnTimer = true;
    try {
      callback(...given);
    } finally {
      isOnTimer = false;
    }
  }, ...timing);

  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    const isStreamlits = this.url.endsWith("/stream"); // A phone in a room has another socket.
    if (isStreamlits && !isOnTimer) {
      requests += 1;
      isAwaitingRun = true;
      lastReplyTime = null;
      this.addEventListener("message", noteReply);
    }
    return send.call(this, message);
  };

  new MutationObserver((changes) => {
    const hasBeenRunning = scriptState() === "running" || changes.slice(1).some((change) => change.oldValue === "running");
    if (hasBeenRunning && lastReplyTime !== null) isAwaitingRun = false;
  }).observe(document, { subtree: true, attributeFilter: ["data-test-script-state"], attributeOldValue: true });

  function isAnswered() {
    const isSilent = lastReplyTime !== null && performance.now() - lastReplyTime > SILENCE_MS;
    if (scriptState() !== "notRunning") return false;
    if (isSilent) isAwaitingRun = false;
    return !isAwaitingRun;
  }

  function isDrawn() {
    if (document.querySelector("[data-testid=stSkeleton], html.waiting, .st-key-job")) return false;
    // A chart below the bottom of the window is not drawn until it is scrolled to.
    const undrawnCharts = [...document.querySelectorAll(".chart .loading:not([role])")];
    return undrawnCharts.every((chart) => chart.getBoundingClientRect().top >= innerHeight);
  }

  // A control may send its value a frame or two late, so the page has to stay at rest for a few.
  async function staysAtRest() {
    for (let frame = 0; frame < 4; frame++) {
      if (!isAnswered() || !isDrawn()) return false;
      await nextFrame();
    }
    return isAnswered() && isDrawn();
  }

  async function settles(timeoutMs) {
    const deadline = performance.now() + timeoutMs;
    while (performance.now() < deadline) {
      if (await staysAtRest()) return true;
      await pause();
    }
    return false;
  }

  window.testRuns = { settles, requests: () => requests };
})();
