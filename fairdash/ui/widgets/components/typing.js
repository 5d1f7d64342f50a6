// An invisible component that saves text as it is typed. See ui/widgets/text_boxes.py.
//
// Streamlit sends a box's text only when the author leaves the box, so this sends it at each pause.
// Until the server confirms the text with a receipt, "Saved" is hidden and the tab keeps a copy,
// which is put back after a reload or a restart. It uses server/text_fields.js.
const UNSENT = "fairdash unsent";
const PAUSE_MS = 600;
const LONGEST_WAIT_MS = 4000; // Text is sent this often even if the author never pauses.
const RETRY_AFTER_MS = 3000;
const MOST_RETRIES = 3;

export default function ({ data, setTriggerValue }) {
  window.fairdashTyping ??= startWatching();
  const state = window.fairdashTyping;
  const knownKeys = Object.values(state.boxes).map(({ key }) => key);
  state.boxes = data.boxes;
  state.receipts = data.receipts;
  state.warnOnLeaving = data.warn;
  state.askForARun = () => setTriggerValue("again", true);
  for (const receipt of data.receipts) applyReceipt(state, receipt);
  for (const [name, box] of Object.entries(data.boxes)) {
    if (!knownKeys.includes(box.key) && !state.unsent[name]) catchUp(state, box);
  }
  checkUnsent(state);
}

// A box is drawn before the run ends and tells of it, so the author may have typed in it already.
function catchUp(state, box) {
  const field = fieldOf(box);
  if (field !== document.activeElement) return;
  if (normalizeSpaces(field.value) !== normalizeSpaces(box.text)) onInput(state, field);
}

// Sets up what lasts as long as the tab does, and returns the tab's state.
function startWatching() {
  const state = {
    boxes: {}, // By name: each box's key, the text that the server has, and whether it `isLive`.
    // By name: the `text` that was typed, the server's text `before` it, and the ids of the
    // `receipts` that are too old to be about it.
    unsent: tryStorage(() => JSON.parse(sessionStorage.getItem(UNSENT))) ?? {},
    receipts: [],
    unsubmittedFields: new Set(), // Boxes in forms, which are sent only with their form.
  };
  // Listening on the window lets React go first, which takes back whatever is over a box's limit.
  addEventListener("input", (event) => onInput(state, event.target));
  const onSubmit = (event) => {
    const form = formSubmittedBy(event);
    for (const field of state.unsubmittedFields) {
      if (form?.contains(field)) state.unsubmittedFields.delete(field);
    }
  };
  addEventListener("click", onSubmit, true);
  addEventListener("keydown", onSubmit, true);
  addEventListener("beforeunload", (event) => {
    // This makes the browser ask whether to leave.
    if (checkUnsent(state) || state.warnOnLeaving) event.preventDefault();
  });
  setInterval(() => checkUnsent(state), 300);
  return state;
}

function applyReceipt(state, { name, text, id }) {
  const entry = state.unsent[name];
  if (!entry || entry.receipts.includes(id)) return;
  if (entry.text === text) {
    delete state.unsent[name];
  } else {
    // The author has typed more since this text was sent.
    entry.before = text;
    entry.receipts.push(id);
  }
}

function onInput(state, field) {
  const name = Object.keys(state.boxes).find((candidate) => fieldOf(state.boxes[candidate]) === field);
  if (name) {
    const before = state.unsent[name]?.before ?? state.boxes[name].text;
    const receipts = state.receipts.map(({ id }) => id);
    state.unsent[name] = { text: field.value, before, receipts, time: Date.now(), retries: 0 };
    if (state.boxes[name].isLive) sendAtAPause(state, field);
  } else if (isFormField(field)) {
    state.unsubmittedFields.add(field);
  }
  checkUnsent(state);
}

function sendAtAPause(state, field) {
  state.typingSince ??= Date.now();
  const timeLeft = Math.max(0, state.typingSince + LONGEST_WAIT_MS - Date.now());
  clearTimeout(state.timer);
  state.timer = setTimeout(() => sendNow(state, field), Math.min(PAUSE_MS, timeLeft));
}

function sendNow(state, field) {
  state.typingSince = null;
  sendField(field);
}

// Follows up all unsent text, and returns whether any on this page has yet to reach the server.
function checkUnsent(state) {
  let isPending = false;
  for (const name of Object.keys(state.unsent)) {
    if (followUp(state, name)) isPending = true;
  }
  for (const field of state.unsubmittedFields) {
    if (field.isConnected && field.value) isPending = true;
    else state.unsubmittedFields.delete(field);
  }
  document.documentElement.classList.toggle("typing", isPending); // common.css hides "Saved".
  const json = JSON.stringify(state.unsent);
  if (json !== state.storedJson) {
    state.storedJson = json;
    tryStorage(() => sessionStorage.setItem(UNSENT, json));
  }
  return isPending;
}

// Forgets, restores or resends one box's unsent text, and returns whether it is still pending.
function followUp(state, name) {
  const entry = state.unsent[name];
  const box = state.boxes[name];
  const field = box && fieldOf(box);
  if (!field) return false; // The box is on another page.
  const wasRedrawn = field.value !== entry.text;
  // The server's text has changed in some other way, such as by Undo, and that change wins.
  const isOverruled = wasRedrawn && normalizeSpaces(box.text) !== normalizeSpaces(entry.before);
  if (entry.text === box.text || isOverruled) {
    delete state.unsent[name];
    return false;
  }
  if (field.disabled || isWaiting()) return true;
  if (wasRedrawn) setTimeout(() => restoreText(state, name, entry, field));
  else if (box.isLive) retryIfUnanswered(state, field, entry);
  return true;
}

function retryIfUnanswered(state, field, entry) {
  const isRunning = document.documentElement.classList.contains("running"); // See reconnection.js.
  if (isRunning || entry.retries >= MOST_RETRIES || Date.now() - entry.time < RETRY_AFTER_MS) return;
  entry.time = Date.now();
  entry.retries += 1;
  sendNow(state, field);
  state.askForARun(); // Streamlit sends nothing if it believes that it has sent this text already.
}

function restoreText(state, name, entry, field) {
  if (state.unsent[name] !== entry) return;
  setFieldText(field, entry.text);
  // A box that is not live is saved when it is left, so the author has to be in it.
  if (!state.boxes[name].isLive) field.focus();
}

function fieldOf(box) {
  return document.querySelector(`.st-key-${box.key} :is(textarea, input)`);
}

function normalizeSpaces(text) {
  return text.trim().replace(/\s+/g, " ");
}
