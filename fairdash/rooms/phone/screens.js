// Draws a screen from screens.py. `actions`, from phone.js, says what its controls do.
function drawScreen(main, screen, actions) {
  main.replaceChildren();
  main.className = screen.kind;
  const heading = add(main, "h1", "", screen.heading);
  if (screen.kind === "question") {
    const progress = add(main, "div", "progress");
    progress.style.setProperty("--done", `${(100 * screen.step) / screen.of}%`);
  }
  if (screen.text) add(main, "p", "", screen.text);
  if (screen.subheading) add(main, "h2", "", screen.subheading);
  if (screen.aside) add(main, "div", "small").innerHTML = screen.aside;
  if (screen.html) add(main, "div", "written").innerHTML = screen.html;
  if (screen.table) drawTable(main, screen.table);
  if (screen.board) drawBoard(main, screen.board);
  if (screen.kind === "question") drawQuestion(main, screen, actions);
  if (screen.kind === "code") drawCodeForm(main, actions);
  if (screen.kind === "welcome") addButton(main, "Start", actions.start);
  if (screen.kind === "who") {
    addButton(main, screen.other, actions.dropToken);
    addButton(main, `Continue as ${screen.person}`, actions.adoptToken).className = "second";
  }
  if (screen.kind === "deleted") addButton(main, "Join another room", () => actions.enterCode(""));
  if (screen.small) add(main, "p", "small", screen.small);
  // Moving the focus makes a screen reader announce the new screen.
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function addButton(parent, label, onClick) {
  const button = add(parent, "button", "", label);
  button.onclick = () => onClick(button);
  return button;
}

function drawTable(main, { heading, rows, totals }) {
  const table = add(main, "table", totals ? "awards" : "");
  for (const cells of [heading, ...rows]) {
    const row = add(table, "tr", "");
    for (const cell of cells) add(row, cells === heading ? "th" : "td", "", cell);
  }
  if (totals) add(main, "p", "", totals);
}

function drawQuestion(main, screen, actions) {
  const asked = add(main, "div", "asked");
  asked.innerHTML = screen.question;
  asked.id = "asked";
  let comment;
  if (screen.comment) {
    const label = add(main, "label", "", "Why? (optional; write before you answer)");
    comment = add(label, "textarea", "");
    Object.assign(comment, { rows: 1, maxLength: screen.comment, value: actions.readDraft() });
    comment.oninput = () => actions.saveDraft(comment.value);
  }
  const answer = (button, value) => actions.answer(button, value, comment?.value ?? "");
  const ends = add(main, "div", "ends");
  for (const end of screen.ends ?? []) add(ends, "span", "", end);
  if (screen.slider) drawSlider(main, screen.slider, ends, answer);
  else drawChoices(main, screen, ends, answer);
}

// The slider has no thumb until it is touched, so that no starting point sways the answer.
function drawSlider(main, values, ends, answer) {
  const track = add(main, "div", "slider unset");
  const input = add(track, "input", "");
  const last = values.length - 1;
  Object.assign(input, { type: "range", min: 0, max: last, value: Math.round(last / 2) });
  ends.id = "ends";
  input.setAttribute("aria-labelledby", "asked");
  input.setAttribute("aria-describedby", "ends");
  input.setAttribute("aria-valuetext", "No answer yet");
  const readout = add(main, "p", "readout", "Touch the line to answer.");
  const button = addButton(add(main, "div", "choices"), "Send", () => answer(button, values[input.value]));
  button.disabled = true;

  function showValue() {
    track.classList.remove("unset");
    input.setAttribute("aria-valuetext", values[input.value]);
    readout.textContent = values[input.value];
    button.disabled = false;
  }

  // The pointer is followed here, because on an iPhone a range moves only if its thumb is dragged.
  function follow(event) {
    if (!track.hasPointerCapture(event.pointerId)) return;
    const { left, width, height: thumb } = input.getBoundingClientRect();
    input.value = Math.round((last * (event.clientX - left - thumb / 2)) / (width - thumb));
    showValue();
  }

  input.oninput = showValue;
  track.onpointermove = follow;
  track.onpointerdown = (event) => {
    track.setPointerCapture(event.pointerId);
    follow(event);
  };
  track.onclick = () => input.focus({ preventScroll: true });
}

function drawChoices(main, screen, ends, answer) {
  const choices = add(main, "div", `choices ${screen.layout}`);
  const count = screen.choices.length;
  choices.setAttribute("role", "group");
  choices.setAttribute("aria-labelledby", "asked");
  // A finger needs 44 pixels, so a long scale takes two rows, and each end's words stay by its button.
  const fits = count * 48 <= choices.clientWidth + 4;
  choices.style.setProperty("--across", fits ? count : Math.ceil(count / 2));
  if (!fits && ends.children[1]) add(main, "div", "ends below").append(ends.children[1]);
  for (const [value, label, note] of screen.choices) {
    const button = addButton(choices, label, () => answer(button, value));
    if (note) add(button, "span", "", note);
  }
}

function drawCodeForm(main, actions) {
  const form = add(main, "form", "");
  const label = add(form, "label", "", "The code on the screen");
  const code = add(label, "input", "");
  Object.assign(code, { maxLength: 12, required: true, autocomplete: "off", autocapitalize: "characters", spellcheck: false });
  add(form, "button", "", "Join");
  form.onsubmit = (event) => {
    event.preventDefault();
    actions.enterCode(code.value);
  };
}
