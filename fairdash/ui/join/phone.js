// Who this phone is, and what it has yet to hear back about. A screen moves on only when told to.
const main = document.querySelector("main"), problem = document.getElementById("problem");
const address = new URLSearchParams(location.search);
const codeIn = (text) => (text ?? "").replace(/[^a-z0-9]/gi, "").toUpperCase().slice(0, 20);
const who = { room: codeIn(address.get("room")), pass: (address.get("pass") ?? "").slice(0, 99), me: (address.get("me") ?? "").slice(0, 99) };
let screen, tapped, slow, refusal = "";

// Storage may be switched off, and then only this tab's history says who this is.
function stored(name, value, place = "localStorage") {
  try {
    if (value !== undefined) window[place].setItem(`fairdash ${name}`, value);
    return window[place].getItem(`fairdash ${name}`) ?? "";
  } catch {
    return "";
  }
}
const token = (value) => stored(`me ${who.room}`, value);
const draft = (value) => stored(`comment ${who.me} ${screen.step} ${screen.round}`, value, "sessionStorage");

// An address can be copied to a friend. A tab's history and a browser's storage stay behind.
let isOwn = !who.me || who.me === history.state?.me;

const send = openLine(onReply, onSilence, look);

function look() {
  who.me ||= token();
  if (!tapped) send(who);
}

function act(button, message) {
  if (tapped) return;
  [tapped, refusal] = [button, ""];
  main.classList.add("sending");
  button.classList.add("tapped");
  slow = setTimeout(onSilence, 2500);
  send({ ...who, ...message });
}

const acts = {
  draft: () => draft(),
  keepDraft: draft,
  answer: (button, value, comment) => act(button, { answer: { step: screen.step, round: screen.round, value, comment } }),
  // The token is stored before it is sent, so that a lost reply cannot make a second person.
  start(button) {
    who.me ||= token() || [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    if (!token()) token(who.me);
    act(button, { start: true });
  },
  enter(code) {
    Object.assign(who, { room: codeIn(code), pass: "" });
    refusal = "";
    acts.leaveThem();
  },
  beThem() {
    isOwn = true;
    if (!token()) token(who.me);
    look();
  },
  leaveThem() {
    [who.me, isOwn] = ["", true];
    look();
  },
};

// What to show when the token came in the address, and may be somebody else's.
function askingWho(theirs) {
  who.room = theirs.code ?? who.room;
  isOwn = who.me === token();
  if (isOwn || !theirs.code) return theirs;
  if (!theirs.person) {
    acts.leaveThem(); // Nobody has joined with it, so there is nothing to continue.
    return null;
  }
  const other = token() ? "Go back to my own answers" : "Join as someone new";
  const text = `This link belongs to ${theirs.person}. If somebody sent it to you, choose “${other}”.`;
  return { kind: "who", code: theirs.code, heading: "Continue, or join as someone new?", text, person: theirs.person, other };
}

function onSilence() {
  setText(problem, tapped ? "Not saved yet: the server does not answer. Keep this page open, and it will be sent." : "No connection to the server. Trying again…");
}

function onReply(reply) {
  const wasTapped = Boolean(tapped);
  if (reply.screen && !isOwn) reply.screen = askingWho(reply.screen);
  clearTimeout(slow);
  if (!reply.retry) {
    tapped?.classList.remove("tapped");
    main.classList.remove("sending");
    tapped = null;
  }
  if (reply.screen && JSON.stringify(reply.screen) !== JSON.stringify(screen)) {
    [screen, refusal] = [reply.screen, ""];
    drawScreen(main, screen, acts);
  }
  if (!screen) main.replaceChildren();
  if (reply.screen) keepInAddress();
  // "Not saved" stays until the next tap or screen, even if all is well again.
  if (wasTapped && !reply.retry) refusal = reply.problem;
  setText(problem, reply.retry ? "The server cannot reach its database, so nothing is saved yet. Trying again…" : reply.problem || refusal);
}

function keepInAddress() {
  who.room = screen.code ?? who.room;
  const kept = screen.kind === "code" ? [] : Object.entries(who).filter(([, value]) => value);
  const query = kept.length ? `?${new URLSearchParams(kept)}` : "";
  const me = isOwn ? who.me : "";
  if (query !== location.search || me !== history.state?.me) history.replaceState({ me }, "", location.pathname + query);
}

const lookIfIdle = () => document.hidden || screen?.kind === "code" || look();
document.addEventListener("visibilitychange", lookIfIdle);
addEventListener("pageshow", ({ persisted }) => persisted && look());
setInterval(lookIfIdle, 25_000);
