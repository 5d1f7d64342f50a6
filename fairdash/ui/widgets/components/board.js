// Ten people and two algorithms' predictions, on a page or on a room's phone.
function drawBoard(parent, data, onFlip) {
  const board = add(parent, "div", "board");
  const truth = data.rows[0].labels;

  const heading = add(board, "div", "line names");
  heading.ariaHidden = "true";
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
        const wrong = row.labels[person] !== truth[person];
        const token = add(box, onFlip ? "button" : "span", "person");
        add(token, "span", `label ${word}`, word);
        if (row.part !== "truth") add(token, "span", "mark", wrong ? "×" : "");
        token.classList.toggle("wrong", wrong);
        token.ariaLabel = `${row.name}, ${group}, person ${person + 1}: ${word}${wrong ? ", wrong" : ""}`;
        token.id = `${row.part}-${person}`;
        if (onFlip) token.onclick = () => onFlip({ part: row.part, person });
        else token.role = "img";
      }
    }
  }
  add(board, "div", "key", "Each column is one person. A square with × is a wrong prediction.");
}
