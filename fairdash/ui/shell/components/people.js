export default function ({ parentElement, data, setTriggerValue }) {
  const focused = parentElement.activeElement?.id;
  parentElement.querySelector(".board")?.remove();
  const board = add(parentElement, "div", "board");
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
        const token = add(box, data.editable ? "button" : "span", "person");
        add(token, "span", `label ${word}`, word);
        if (row.part !== "truth") add(token, "span", "mark", wrong ? "✗" : "");
        token.classList.toggle("wrong", wrong);
        token.ariaLabel = `${row.name}, ${group}, person ${person + 1}: ${word}${wrong ? ", wrong" : ""}`;
        token.id = `${row.part}-${person}`;
        if (data.editable) token.onclick = () => setTriggerValue("flip", { part: row.part, person });
        else token.role = "img";
      }
    }
  }
  add(board, "div", "key", "Each column is one person. A square with ✗ is a wrong prediction.");
  if (focused) parentElement.getElementById(focused)?.focus();
}
