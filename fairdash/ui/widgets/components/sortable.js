// The list moves at once in the browser, and Python hears of it afterwards. Each move has a serial
// number, so that an answer to an earlier move cannot undo a later one.
const lists = new WeakMap();

export default function ({ parentElement, data, setStateValue }) {
  if (!lists.has(parentElement)) lists.set(parentElement, createList(parentElement));
  lists.get(parentElement).update(data, (move) => setStateValue("move", move));
}

function createList(root) {
  const heading = add(root, "div", "row heading");
  heading.ariaHidden = "true";
  for (const text of ["", "", "Student", "Group", "Grade", "Award", ""]) add(heading, "span", "", text);
  const list = add(root, "ol", "");
  list.ariaLabel = "The ranking, top first. Focus a student and use the arrow keys to move them.";
  const announcement = add(root, "div", "unseen");
  announcement.role = "status";
  let data, report, rows = [], order = [], roster = "", serial = 0, dragging = false;

  function update(newData, newReport) {
    [data, report] = [newData, newReport];
    const newRoster = JSON.stringify(data.students);
    if (newRoster !== roster) {
      roster = newRoster;
      list.replaceChildren();
      rows = data.students.map(createRow);
    } else if (dragging || data.seen < serial) {
      return;
    }
    serial = data.seen;
    order = [...data.order];
    draw();
  }

  function createRow(student, id) {
    const row = add(list, "li", "row");
    row.tabIndex = 0;
    row.style.setProperty("--group", student.colour);
    add(row, "span", "grip", "⠿").ariaHidden = "true";
    add(row, "span", "rank");
    for (const part of ["name", "group", "grade"]) add(row, "span", part, student[part]);
    add(row, "span", "award");
    const buttons = add(row, "span", "buttons");
    for (const [arrow, word, step] of [["↑", "up", -1], ["↓", "down", 1]]) {
      const button = add(buttons, "button", "", arrow);
      button.ariaLabel = `Move ${student.name} ${word}`;
      button.tabIndex = -1;
      button.onclick = () => place(id, order.indexOf(id) + step) && commit(id);
    }
    row.onkeydown = (event) => {
      const at = order.indexOf(id);
      const target = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: order.length }[event.key];
      if (target === undefined) return;
      event.preventDefault();
      if (place(id, target)) commit(id);
    };
    row.onpointerdown = (event) => {
      // A finger drags by the grip only, so that the rest of the list still scrolls the page.
      const scrolls = event.pointerType === "touch" && !event.target.closest(".grip, .rank");
      if (!scrolls && event.button === 0 && !event.target.closest("button")) drag(id, event);
    };
    return row;
  }

  function drag(id, start) {
    const from = order.indexOf(id);
    dragging = true;
    rows[id].classList.add("dragged");
    rows[id].setPointerCapture(start.pointerId);
    rows[id].onpointermove = (event) => {
      const box = list.getBoundingClientRect();
      place(id, Math.floor(((event.clientY - box.top) / box.height) * order.length), rows[id]);
    };
    rows[id].onlostpointercapture = () => {
      dragging = false;
      rows[id].onpointermove = null;
      rows[id].classList.remove("dragged");
      if (order.indexOf(id) !== from) commit(id);
    };
  }

  function place(id, target, still = root.activeElement?.closest("li")) {
    const from = order.indexOf(id);
    const to = Math.max(0, Math.min(order.length - 1, target));
    if (from === to) return false;
    order.splice(to, 0, ...order.splice(from, 1));
    draw(still);
    return true;
  }

  function commit(id) {
    announcement.textContent = `${data.students[id].name} is now number ${order.indexOf(id) + 1}`;
    report({ order: [...order], serial: ++serial });
  }

  // The other rows move around `still`, which would lose its focus or pointer if it moved itself.
  function draw(still = root.activeElement?.closest("li")) {
    const moved = order.some((id, at) => list.children[at] !== rows[id]);
    let above = Boolean(still);
    order.forEach((id, at) => {
      const row = rows[id];
      row.querySelector(".rank").textContent = at + 1;
      row.querySelector(".award").textContent = data.awards[at];
      if (row === still) above = false;
      else if (moved) list.insertBefore(row, above ? still : null);
    });
  }

  return { update };
}
