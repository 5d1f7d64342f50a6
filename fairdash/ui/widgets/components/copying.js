// A read-only text box with a Copy button. See copying.py.
export default function ({ parentElement, data }) {
  if (parentElement.querySelector("input")?.value === data.text) return;
  parentElement.querySelector(".copying")?.remove();
  const box = add(parentElement, "div", "copying");
  const field = add(add(box, "label", "", data.label), "input", "");
  Object.assign(field, { value: data.text, readOnly: true, onfocus: () => field.select() });
  const button = add(box, "button", "", "Copy");
  button.ariaLive = "polite";
  button.onclick = () => {
    field.select();
    // `navigator.clipboard` is missing on plain HTTP, which a workshop's local network often uses.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    setTimeout(() => (button.textContent = "Copy"), 2500);
  };
}
