// Saves a chart as a picture, with its words and source inside. Put after draw_figure.js.
// A file cannot use the page's font, so the chart is laid out afresh in one that every viewer has.
const ON_PAPER = { font: "Arial, Helvetica, sans-serif", paper: "#fff", ink: "#1d2733", key: true };
const WIDTHS = { "A page": 800, "A paper's column": 440, "A slide": 1200 };

// Adds the buttons to `footer`. `current` gives the chart's `about`, with its figure as JSON.
function addSaving(footer, current) {
  const add = (parent, tag, more) => parent.appendChild(Object.assign(document.createElement(tag), more));
  for (const format of ["PNG", "SVG"]) {
    const onclick = () => savePicture(current(), format, WIDTHS[size.value], headline.checked);
    add(footer, "button", { textContent: format, ariaLabel: `Save as ${format}`, onclick });
  }
  const toggle = add(footer, "button", { textContent: "Size…", ariaLabel: "Saved picture's size and headline", ariaExpanded: false });
  const options = add(footer, "div", { className: "saving", hidden: true });
  toggle.onclick = () => (toggle.ariaExpanded = !(options.hidden = !options.hidden));
  const size = add(add(options, "label", { textContent: "As wide as " }), "select");
  for (const name in WIDTHS) size.add(new Option(name.toLowerCase(), name));
  const headline = add(add(options, "label", { textContent: "With the headline " }), "input", { type: "checkbox", checked: true });
}

async function savePicture(about, format, width, withHeadline) {
  const { paper, ink, font } = ON_PAPER, margin = 16, plotWidth = width - 2 * margin;
  const plot = document.body.appendChild(document.createElement("div"));
  plot.style.cssText = "position: fixed; left: -9999px";
  await drawFigure(plot, JSON.parse(about.figure), { ...ON_PAPER, width: plotWidth });
  const layers = [...plot.querySelectorAll("svg.main-svg")].map((layer) => layer.cloneNode(true));
  const plotHeight = plot.layout.height;
  Plotly.purge(plot);
  plot.remove();
  const picture = addSvg(null, "svg", { width });
  addSvg(picture, "rect", { width: "100%", height: "100%", fill: paper });

  let y = margin / 2;
  function write(text, size, weight) {
    ruler.font = `${weight} ${size}px ${font}`;
    const lines = [""];
    for (const word of text.split(" ")) {
      if (lines.at(-1) && ruler.measureText(lines.at(-1) + word).width > plotWidth) lines.push("");
      lines[lines.length - 1] += `${word} `;
    }
    for (const line of lines) {
      y += 1.3 * size;
      addSvg(picture, "text", { x: margin, y, fill: ink, style: `font: ${ruler.font}` }).textContent = line;
    }
    y += 6;
  }
  if (withHeadline) write(about.title, 18, 700);
  write(about.subtitle, 13, 400);
  // Another viewer's letters may be a little wider.
  for (const legend of layers.flatMap((layer) => [...layer.querySelectorAll(".legend [clip-path]")])) legend.removeAttribute("clip-path");
  for (const layer of layers) {
    for (const line of layer.querySelectorAll("[style*=vector-effect]")) line.style.vectorEffect = ""; // or a PNG thins it
    const holder = addSvg(picture, "g", { transform: `translate(${margin} ${y})` });
    holder.appendChild(layer).style.overflow = "visible";
  }
  y += plotHeight;
  write(`${about.source} · fairdash`, 12, 400);
  const height = Math.ceil(y + margin);
  picture.setAttribute("height", height);

  let file = new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
  if (format === "PNG") {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 3 * width, height: 3 * height });
    canvas.getContext("2d").drawImage(image, 0, 0, 3 * width, 3 * height);
    file = await new Promise((resolve) => canvas.toBlob(resolve));
  }
  const download = `${about.file}-${width}${withHeadline ? "" : "-plain"}.${format.toLowerCase()}`;
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
}
