export default function ({ parentElement, data }) {
  parentElement.querySelector("div")?.remove();
  const row = add(parentElement, "div", "");
  for (const format of ["PNG", "SVG"]) {
    add(row, "button", "", `Save as ${format}`).onclick = () => {
      const theme = getComputedStyle(row);
      const [paper, ink] = ["background", "text"].map((part) => theme.getPropertyValue(`--st-${part}-color`));
      savePicture(document.querySelector(`.st-key-${data.key}`), data, format, paper, ink);
    };
  }
}
