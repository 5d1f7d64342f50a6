// Saves a chart as a picture that includes its title, subtitle and source. It needs draw_figure.js.

// A file cannot use the page's font, so the chart is laid out afresh in one that every viewer has.
const PAPER_LOOK = { font: "Arial, Helvetica, sans-serif", background: "#fff", textColour: "#1d2733", hasColourKey: true };
const PICTURE_WIDTHS = { "A page": 800, "A paper's column": 440, "A slide": 1200 };
const PICTURE_MARGIN = 16;
const PNG_SCALE = 3;

// Adds the buttons to `footer`. `currentChart` returns the fields of `Chart.about`, together with
// the `figure` as JSON.
function addSaveButtons(footer, currentChart) {
  for (const format of ["PNG", "SVG"]) {
    const onclick = () => savePicture(currentChart(), format, PICTURE_WIDTHS[size.value], headline.checked);
    addElement(footer, "button", { textContent: format, ariaLabel: `Save as ${format}`, onclick });
  }
  const toggle = addElement(footer, "button", { textContent: "Options…", ariaLabel: "Options for the saved picture's size and headline", ariaExpanded: false });
  const options = addElement(footer, "div", { className: "saving", hidden: true });
  toggle.onclick = () => {
    options.hidden = !options.hidden;
    toggle.ariaExpanded = !options.hidden;
  };
  const sizeLabel = addElement(options, "label", { textContent: "As wide as " });
  const size = addElement(sizeLabel, "select");
  for (const name of Object.keys(PICTURE_WIDTHS)) size.add(new Option(name.toLowerCase(), name));
  const headlineLabel = addElement(options, "label", { textContent: "With the headline " });
  const headline = addElement(headlineLabel, "input", { type: "checkbox", checked: true });
}

async function savePicture(chart, format, width, withHeadline) {
  const picture = await composePicture(chart, width, withHeadline);
  const svg = new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
  const file = format === "PNG" ? await svgToPng(svg) : svg;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = `${chart.file}-${width}${withHeadline ? "" : "-plain"}.${format.toLowerCase()}`;
  link.click();
}

// Returns an <svg> element with the headline, the subtitle, the plot and the source, in that order.
async function composePicture(chart, width, withHeadline) {
  const innerWidth = width - 2 * PICTURE_MARGIN;
  const picture = svgElement("svg", { width });
  picture.append(svgElement("rect", { width: "100%", height: "100%", fill: PAPER_LOOK.background }));
  let y = PICTURE_MARGIN / 2;

  function addParagraph(text, size, weight) {
    const font = `${weight} ${size}px ${PAPER_LOOK.font}`;
    for (const line of wrapText(text, font, innerWidth)) {
      y += 1.3 * size;
      const element = svgElement("text", { x: PICTURE_MARGIN, y, fill: PAPER_LOOK.textColour, style: `font: ${font}` });
      element.textContent = line;
      picture.append(element);
    }
    y += 6;
  }

  if (withHeadline) addParagraph(chart.title, 18, 700);
  addParagraph(chart.subtitle, 13, 400);
  const figure = fitFigure(JSON.parse(chart.figure), { ...PAPER_LOOK, width: innerWidth });
  const holder = svgElement("g", { transform: `translate(${PICTURE_MARGIN} ${y})` });
  holder.append(await plotAsSvg(figure));
  picture.append(holder);
  y += figure.layout.height;
  addParagraph(`${chart.source} · fairdash`, 12, 400);
  picture.setAttribute("height", Math.ceil(y + PICTURE_MARGIN));
  return picture;
}

async function plotAsSvg(figure) {
  const { width, height } = figure.layout;
  const text = await Plotly.toImage(figure, { format: "svg", width, height, imageDataOnly: true });
  const plot = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  // Another viewer's letters may be a little wider, so nothing is clipped to the width measured here.
  plot.style.overflow = "visible";
  for (const legend of plot.querySelectorAll(".legend [clip-path]")) legend.removeAttribute("clip-path");
  // Lines that do not scale would come out too thin in the enlarged PNG.
  for (const line of plot.querySelectorAll("[style*=vector-effect]")) line.style.vectorEffect = "";
  return plot;
}

function wrapText(text, font, width) {
  ruler.font = font;
  const lines = [];
  let line = "";
  for (const word of text.split(" ")) {
    if (line && ruler.measureText(line + word).width > width) {
      lines.push(line);
      line = "";
    }
    line += `${word} `;
  }
  return [...lines, line];
}

async function svgToPng(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = PNG_SCALE * image.width;
  canvas.height = PNG_SCALE * image.height;
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

function addElement(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function svgElement(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}
