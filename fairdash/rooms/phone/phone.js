// The phone's state: who it is, and which tap the server has yet to confirm. The screen changes
// only when the server sends a new one.
const SLOW_REPLY_MS = 2500;
const REFRESH_MS = 25_000;

const main = document.querySelector("main");
const problem = document.getElementById("problem");
const query = new URLSearchParams(location.search);

// These are sent with every message, and are kept in the address. `me` is the participant's token.
const identity = {
  room: normalisedCode(query.get("room") ?? ""),
  pass: (query.get("pass") ?? "").slice(0, 99),
  me: (query.get("me") ?? "").slice(0, 99),
};
// An address can be copied to a friend, but a tab's history and a browser's storage stay behind.
let isOwnToken = !identity.me || identity.me === history.state?.me;
let screen;
let tappedButton = null;
let slowReplyTimer;
let refusal = ""; // Why the last tap was not saved.

const send = openSocket(onReply, showUnreachable, requestScreen);

function normalisedCode(text) {
  return text.replace(/[^a-z0-9]/gi, "").toUpperCase().slice(0, 20);
}

// Storage may be switched off, and then only this tab's history says who this is.
function readStored(storage, name) {
  try {
    return window[storage].getItem(`fairdash ${name}`) ?? "";
  } catch {
    return "";
  }
}

function writeStored(storage, name, value) {
  try {
    window[storage].setItem(`fairdash ${name}`, value);
  } catch {}
}

function storedToken() {
  return readStored("localStorage", `me ${identity.room}`);
}

// A browser remembers the first token that it used in each room.
function rememberToken() {
  if (!storedToken()) writeStored("localStorage", `me ${identity.room}`, identity.me);
}

function newToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

function draftName() {
  return `comment ${identity.me} ${screen.step} ${screen.round}`;
}

function requestScreen() {
  identity.me ||= storedToken();
  if (!tappedButton) send(identity);
}

// Further taps are ignored until the server has answered this one.
function sendTap(button, message) {
  if (tappedButton) return;
  tappedButton = button;
  refusal = "";
  main.classList.add("sending");
  button.classList.add("tapped");
  slowReplyTimer = setTimeout(showUnreachable, SLOW_REPLY_MS);
  send({ ...identity, ...message });
}

// What the controls in screens.js do.
const actions = {
  readDraft: () => readStored("sessionStorage", draftName()),
  saveDraft: (comment) => writeStored("sessionStorage", draftName(), comment),
  answer(button, value, comment) {
    sendTap(button, { answer: { step: screen.step, round: screen.round, value, comment } });
  },
  // The token is stored before it is sent, so that a lost reply cannot make a second participant.
  start(button) {
    identity.me ||= storedToken() || newToken();
    rememberToken();
    sendTap(button, { start: true });
  },
  enterCode(code) {
    identity.room = normalisedCode(code);
    identity.pass = "";
    refusal = "";
    actions.dropToken();
  },
  adoptToken() {
    isOwnToken = true;
    rememberToken();
    requestScreen();
  },
  dropToken() {
    identity.me = "";
    isOwnToken = true;
    requestScreen();
  },
};

// The token came in the address, and may be somebody else's. This returns what to show in place
// of the screen that the server sent for that token, or null to wait for the next one.
function screenForCopiedToken(sent) {
  identity.room = sent.code ?? identity.room;
  isOwnToken = identity.me === storedToken();
  if (isOwnToken || !sent.code) return sent;
  if (!sent.person) {
    actions.dropToken(); // Nobody has joined with it, so there is nothing to continue.
    return null;
  }
  const other = storedToken() ? "Go back to my own answers" : "Join as someone new";
  return {
    kind: "who",
    code: sent.code,
    heading: "Continue, or join as someone new?",
    text: `This link belongs to ${sent.person}. If somebody sent it to you, choose “${other}”.`,
    person: sent.person,
    other,
  };
}

function showUnreachable() {
  const text = tappedButton
    ? "Not saved yet: the server does not answer. Keep this page open, and it will be sent."
    : "No connection to the server. Trying again…";
  setText(problem, text);
}

function onReply(reply) {
  const answersATap = Boolean(tappedButton);
  const next = reply.screen && !isOwnToken ? screenForCopiedToken(reply.screen) : reply.screen;
  clearTimeout(slowReplyTimer);
  if (!reply.retry) {
    tappedButton?.classList.remove("tapped");
    main.classList.remove("sending");
    tappedButton = null;
  }
  if (next && JSON.stringify(next) !== JSON.stringify(screen)) {
    screen = next;
    refusal = "";
    drawScreen(main, screen, actions);
  }
  if (!screen) main.replaceChildren();
  if (next) updateAddress();
  if (reply.retry) {
    setText(problem, "The server cannot reach its database, so nothing is saved yet. Trying again…");
    return;
  }
  // "Not saved" stays until the next tap or screen, even if all is well again.
  if (answersATap) refusal = reply.problem;
  setText(problem, reply.problem || refusal);
}

// The address holds the room and the token, so that a reload resumes.
function updateAddress() {
  identity.room = screen.code ?? identity.room;
  const entries = screen.kind === "code" ? [] : Object.entries(identity).filter(([, value]) => value);
  const search = entries.length ? `?${new URLSearchParams(entries)}` : "";
  const me = isOwnToken ? identity.me : "";
  if (search !== location.search || me !== history.state?.me) {
    history.replaceState({ me }, "", location.pathname + search);
  }
}

function refreshIfVisible() {
  if (!document.hidden && screen?.kind !== "code") requestScreen();
}

document.addEventListener("visibilitychange", refreshIfVisible);
setInterval(refreshIfVisible, REFRESH_MS);
addEventListener("pageshow", (event) => {
  if (event.persisted) requestScreen(); // The page has come back from the browser's history cache.
});
