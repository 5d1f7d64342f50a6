// Who this phone is, and what it has yet to hear back about. A screen moves on only when told to.
const main = document.querySelector("main"), problem = document.getElementById("problem");
const address = new URLSearchParams(location.search);
const codeIn = (text) => (text ?? "").replace(/[^a-z0-9]/gi, "").toUpperCase().slice(0, 20);
const who = { room: codeIn(address.get("room")), pass: (address.get("pass") ?? "").slice(0, 99), me: (address.get("me") ?? "").slice(0, 99) };
let screen, tapped, slow, refusal = "";

// Storage may be switched off, and then only the address says who this is.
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
  // It is stored only here: one that came in an address may have been forwarded by its owner.
  start(button) {
    who.me ||= token() || [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    if (!token()) token(who.me);
    act(button, { start: true });
  },
  enter(code) {
    Object.assign(who, { room: codeIn(code), pass: "", me: "" });
    refusal = "";
    look();
  },
};

function onSilence() {
  setText(problem, tapped ? "Not saved yet: the server does not answer. Keep this page open, and it will be sent." : "No connection to the server. Trying again…");
}

function onReply(reply) {
  const wasTapped = Boolean(tapped);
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
  if (query !== location.search) history.replaceState(null, "", location.pathname + query);
}

const lookIfIdle = () => document.hidden || screen?.kind === "code" || look();
document.addEventListener("visibilitychange", lookIfIdle);
addEventListener("pageshow", ({ persisted }) => persisted && look());
setInterval(lookIfIdle, 25_000);
