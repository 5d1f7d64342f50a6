// See text_boxes.py. Streamlit sends a box's text only once the box is left, so this sends it at
// each pause. Until the server has it, "Saved" is hidden and the tab holds a copy of the text.
const UNSENT = "fairdash unsent";
const PAUSE = 600, LONGEST_WAIT = 4000; // milliseconds
const RETRY_AFTER = 3000, RETRIES = 3;

export default function ({ data, setTriggerValue }) {
  const typing = (window.fairdashTyping ??= start());
  Object.assign(typing, data, { askForARun: () => setTriggerValue("again", true) });
  for (const { name, text, id } of data.receipts) {
    const entry = typing.unsent[name];
    if (!entry || entry.receipts.includes(id)) continue;
    if (entry.text === text) delete typing.unsent[name];
    else Object.assign(entry, { before: text, receipts: [...entry.receipts, id] });
  }
  check(typing);
}

function start() {
  const typing = { unsent: {}, boxes: {}, receipts: [], inForms: new Set() };
  try {
    typing.unsent = JSON.parse(sessionStorage.getItem(UNSENT)) ?? {};
  } catch {}
  // After React has seen it, as React takes back whatever is over a box's limit.
  addEventListener("input", (event) => note(typing, event.target));
  const submitted = (event) => {
    const isSubmit = event.type === "click"
      ? event.target.closest?.("[data-testid=stFormSubmitButton]")
      : event.key === "Enter" && event.target.matches?.("input");
    if (!isSubmit) return;
    const form = event.target.closest("[data-testid=stForm]");
    for (const field of typing.inForms) if (form?.contains(field)) typing.inForms.delete(field);
  };
  addEventListener("click", submitted, true);
  addEventListener("keydown", submitted, true);
  addEventListener("beforeunload", (event) => {
    if (check(typing) || typing.warn) event.preventDefault();
  });
  setInterval(() => check(typing), 300);
  return typing;
}

function note(typing, field) {
  const name = Object.keys(typing.boxes).find((one) => fieldOf(typing.boxes[one]) === field);
  if (name) {
    const before = typing.unsent[name]?.before ?? typing.boxes[name].text;
    const receipts = typing.receipts.map(({ id }) => id);
    typing.unsent[name] = { text: field.value, before, receipts, at: Date.now(), retries: 0 };
    if (typing.boxes[name].isLive) sendAtAPause(typing, field);
  } else if (field.matches?.("[data-testid=stForm] :is(textarea, input[type=text]:not([role=combobox]))")) {
    typing.inForms.add(field);
  }
  check(typing);
}

function sendAtAPause(typing, field) {
  typing.since ??= Date.now();
  clearTimeout(typing.timer);
  const wait = Math.min(PAUSE, typing.since + LONGEST_WAIT - Date.now());
  typing.timer = setTimeout(() => send(typing, field), Math.max(wait, 0));
}

// Ctrl and Enter is Streamlit's own way to send a box without leaving it.
function send(typing, field) {
  typing.since = null;
  const keys = { key: "Enter", code: "Enter", keyCode: 13, charCode: 13, ctrlKey: true, bubbles: true };
  for (const type of ["keydown", "keypress"]) field.dispatchEvent(new KeyboardEvent(type, keys));
}

// Returns whether any text on the page has yet to reach the server.
function check(typing) {
  let isPending = false;
  for (const [name, entry] of Object.entries(typing.unsent)) {
    const box = typing.boxes[name], field = box && fieldOf(box);
    if (!field) continue;
    const isDrawnAgain = field.value !== entry.text;
    const isOverruled = isDrawnAgain && squashed(box.text) !== squashed(entry.before);
    if (entry.text === box.text || isOverruled) delete typing.unsent[name];
    else {
      isPending = true;
      if (field.disabled || isWaiting()) continue;
      if (isDrawnAgain) setTimeout(fillIn, 0, field, entry, typing, name);
      else if (box.isLive) retryIfUnanswered(typing, field, entry);
    }
  }
  for (const field of typing.inForms) {
    if (field.isConnected && field.value) isPending = true;
    else typing.inForms.delete(field);
  }
  document.documentElement.classList.toggle("typing", isPending);
  const text = JSON.stringify(typing.unsent);
  try {
    if (text !== typing.stored) sessionStorage.setItem(UNSENT, (typing.stored = text));
  } catch {}
  return isPending;
}

function retryIfUnanswered(typing, field, entry) {
  const isIdle = document.querySelector("[data-test-script-state=notRunning]");
  if (!isIdle || entry.retries >= RETRIES || Date.now() - entry.at < RETRY_AFTER) return;
  Object.assign(entry, { at: Date.now(), retries: entry.retries + 1 });
  send(typing, field);
  typing.askForARun(); // Streamlit sends nothing if it takes the text to be sent already.
}

// After a reload or a restart. React ignores a value that is set in the plain way.
function fillIn(field, entry, typing, name) {
  if (typing.unsent[name] !== entry) return;
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, entry.text);
  field.dispatchEvent(new Event("input", { bubbles: true }));
  if (!typing.boxes[name].isLive) field.focus(); // so that leaving it saves it
}

const fieldOf = (box) => document.querySelector(`.st-key-${box.key} :is(textarea, input)`);
const squashed = (text) => text.trim().replace(/\s+/g, " ");
