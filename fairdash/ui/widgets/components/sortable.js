// A ranking that can be reordered by mouse, touch or keyboard. See sortable.py.
//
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
  let data; // What Python sent last.
  let sendMove;
  let rows = []; // Each student's element, by id. A student's id is their index in `data.students`.
  let order = []; // The ids, from the top down.
  let studentsJson = "";
  let serial = 0;
  let dragging = false;

  function update(newData, newSendMove) {
    data = newData;
    sendMove = newSendMove;
    if (JSON.stringify(data.students) !== studentsJson) {
      studentsJson = JSON.stringify(data.students);
      list.replaceChildren();
      rows = data.students.map(createRow);
    } else if (dragging || data.lastSerial < serial) {
      return;
    }
    serial = data.lastSerial;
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
      button.onclick = () => {
        if (moveTo(id, order.indexOf(id) + step)) commit(id);
      };
    }
    row.onkeydown = (event) => {
      const index = order.indexOf(id);
      const target = { ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: order.length }[event.key];
      if (target === undefined) return;
      event.preventDefault();
      if (moveTo(id, target)) commit(id);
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
      moveTo(id, Math.floor(((event.clientY - box.top) / box.height) * order.length), rows[id]);
    };
    rows[id].onlostpointercapture = () => {
      dragging = false;
      rows[id].onpointermove = null;
      rows[id].classList.remove("dragged");
      if (order.indexOf(id) !== from) commit(id);
    };
  }

  // Moves a student to an index in the list, and returns whether that changed the order.
  function moveTo(id, target, activeRow = root.activeElement?.closest("li")) {
    const from = order.indexOf(id);
    const to = Math.max(0, Math.min(order.length - 1, target));
    if (from === to) return false;
    order.splice(to, 0, ...order.splice(from, 1));
    draw(activeRow);
    return true;
  }

  // Reports a finished move to Python and to a screen reader.
  function commit(id) {
    announcement.textContent = `${data.students[id].name} is now number ${order.indexOf(id) + 1}`;
    serial += 1;
    sendMove({ order: [...order], serial });
  }

  // The other rows move around `activeRow`, the row in use. If it were moved itself, it would lose the
  // focus or the pointer.
  function draw(activeRow = root.activeElement?.closest("li")) {
    const moved = order.some((id, index) => list.children[index] !== rows[id]);
    let isAboveActiveRow = Boolean(activeRow);
    order.forEach((id, index) => {
      const row = rows[id];
      row.querySelector(".rank").textContent = index + 1;
      row.querySelector(".award").textContent = data.awards[index];
      if (row === activeRow) isAboveActiveRow = false;
      else if (moved) list.insertBefore(row, isAboveActiveRow ? activeRow : null);
    });
  }

  return { update };
}
