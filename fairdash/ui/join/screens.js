// Draws a screen from screens.py. `acts` has what its controls do.
function drawScreen(main, screen, acts) {
  main.replaceChildren();
  main.className = screen.kind;
  const heading = add(main, "h1", "", screen.heading);
  if (screen.kind === "question") add(main, "div", "progress").style.setProperty("--done", `${(100 * screen.step) / screen.of}%`);
  if (screen.text) add(main, "p", "", screen.text);
  if (screen.subheading) add(main, "h2", "", screen.subheading);
  if (screen.aside) add(main, "div", "small").innerHTML = screen.aside;
  if (screen.html) add(main, "div", "written").innerHTML = screen.html;
  if (screen.table) drawTable(main, screen.table);
  if (screen.board) drawBoard(main, screen.board);
  if (screen.kind === "question") drawQuestion(main, screen, acts);
  if (screen.kind === "code") drawCodeForm(main, acts);
  if (screen.kind === "welcome") addButton(main, "Start", acts.start);
  if (screen.kind === "who") {
    addButton(main, screen.other, acts.leaveThem);
    addButton(main, `Continue as ${screen.person}`, acts.beThem).className = "second";
  }
  if (screen.kind === "deleted") addButton(main, "Join another room", () => acts.enter(""));
  if (screen.small) add(main, "p", "small", screen.small);
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function addButton(parent, label, act) {
  const button = add(parent, "button", "", label);
  button.onclick = () => act(button);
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

function drawQuestion(main, screen, acts) {
  const asked = add(main, "div", "asked");
  asked.innerHTML = screen.question;
  asked.id = "asked";
  let comment;
  if (screen.comment) {
    comment = add(add(main, "label", "", "Why? (optional; write before you tap)"), "textarea", "");
    Object.assign(comment, { rows: 1, maxLength: screen.comment, value: acts.draft() });
    comment.oninput = () => acts.keepDraft(comment.value);
  }
  const ends = add(main, "div", "ends");
  for (const end of screen.ends ?? []) add(ends, "span", "", end);
  const choices = add(main, "div", `choices ${screen.layout}`), count = screen.choices.length;
  choices.setAttribute("role", "group");
  choices.setAttribute("aria-labelledby", "asked");
  // A finger needs 44 pixels, so a long scale takes two rows, and each end's words stay by its button.
  const fits = count * 48 <= choices.clientWidth + 4;
  choices.style.setProperty("--across", fits ? count : Math.ceil(count / 2));
  if (!fits && ends.children[1]) add(main, "div", "ends below").append(ends.children[1]);
  for (const [value, label, note] of screen.choices) {
    const button = addButton(choices, label, () => acts.answer(button, value, comment?.value ?? ""));
    if (note) add(button, "span", "", note);
  }
}

function drawCodeForm(main, acts) {
  const form = add(main, "form", "");
  const code = add(add(form, "label", "", "The code on the screen"), "input", "");
  Object.assign(code, { maxLength: 12, required: true, autocomplete: "off", autocapitalize: "characters", spellcheck: false });
  add(form, "button", "", "Join");
  form.onsubmit = (event) => {
    event.preventDefault();
    acts.enter(code.value);
  };
}
