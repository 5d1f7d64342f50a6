// Saves a drawn plotly chart as "PNG" or "SVG", with its title, subtitle and source inside.
// Put after draw_figure.js.
async function savePicture(plot, about, format, paper, ink) {
  const layers = [...plot.querySelectorAll("svg.main-svg")];
  const { width: plotWidth, height: plotHeight } = plot.layout;
  // The file cannot use the page's font, and a wider stand-in needs room to spill into.
  const margin = 40, width = Math.ceil(plotWidth) + 2 * margin;
  const picture = addSvg(null, "svg", { width });
  addSvg(picture, "rect", { width: "100%", height: "100%", fill: paper });

  let y = margin;
  function write(text, size, weight) {
    ruler.font = `${weight} ${size}px sans-serif`;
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
  write(about.title, 18, 700);
  write(about.subtitle, 13, 400);
  for (const layer of layers) {
    const holder = addSvg(picture, "g", { transform: `translate(${margin} ${y})` });
    holder.appendChild(layer.cloneNode(true)).style.overflow = "visible";
  }
  // A heatmap's only shape is the outline of the chosen cell, which means nothing in a picture.
  if (picture.querySelector(".cells")) picture.querySelector(".layer-above .shapelayer").remove();
  y += plotHeight;
  write(`${about.source} · fairdash`, 12, 400);
  const height = Math.ceil(y + margin);
  picture.setAttribute("height", height);

  let file = new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
  if (format === "PNG") {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 2 * width, height: 2 * height });
    canvas.getContext("2d").drawImage(image, 0, 0, 2 * width, 2 * height);
    file = await new Promise((resolve) => canvas.toBlob(resolve));
  }
  const words = [about.source.split(":")[0], ...(about.title.match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, 8)];
  const download = `${words.join("-")}.${format}`.toLowerCase();
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
}
