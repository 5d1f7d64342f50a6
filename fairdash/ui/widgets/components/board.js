// Draws ten people and two algorithms' predictions, on a page or on a participant's phone. The first
// row of `data` is what really happened. With `onFlip`, each person is a button that calls it.
function drawBoard(parent, data, onFlip) {
  const board = add(parent, "div", "board");
  const truth = data.rows[0].labels;

  const heading = add(board, "div", "line names");
  heading.ariaHidden = "true";
  heading.classList.toggle("long", data.groups.some(([group]) => /\p{L}{7}/u.test(group)));
  for (const [group] of data.groups) add(heading, "div", "", group);

  for (const row of data.rows) {
    const title = add(board, "div", "title");
    add(title, "b", "", row.name);
    add(title, "span", "", row.ask);
    const line = add(board, "div", `line ${row.part}`);
    for (const [group, members] of data.groups) {
      const box = add(line, "div", "group");
      for (const person of members) {
        const word = row.labels[person] ? "Yes" : "No";
        const isWrong = row.labels[person] !== truth[person];
        const element = add(box, onFlip ? "button" : "span", "person");
        add(element, "span", `label ${word}`, word);
        if (row.part !== "truth") add(element, "span", "mark", isWrong ? "×" : "");
        element.classList.toggle("wrong", isWrong);
        element.ariaLabel = `${row.name}, ${group}, person ${person + 1}: ${word}${isWrong ? ", wrong" : ""}`;
        element.id = `${row.part}-${person}`;
        if (onFlip) element.onclick = () => onFlip({ part: row.part, person });
        else element.role = "img";
      }
    }
  }
  add(board, "div", "key", "Each column is one person. A square with × is a wrong prediction.");
}
