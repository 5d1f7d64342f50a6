// Draws a plotly figure in `plot`, or changes the one that is there. `look` has the page's font,
// ink and paper, the width to fill, and whether to draw a colour key or outline a `chosen` cell.
async function drawFigure(plot, { data, layout }, look) {
  const font = { family: look.font, size: 12, color: look.ink };
  const axis = { tickfont: font, title: { font } };
  const template = {
    layout: {
      font,
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      margin: { pad: 6 },
      hoverlabel: { font, bgcolor: look.paper, bordercolor: "#8b949e" },
      xaxis: { ...axis, showgrid: false },
      yaxis: axis,
    },
  };
  // If plotly has to widen a margin itself, it draws everything a second time.
  const side = layout.yaxis;
  const labels = side.visible === false ? 0 : widestLine(side.ticktext ?? ["100%"], font) + 12;
  const margin = { ...layout.margin, l: Math.ceil(labels) + (side.title ? 30 : 4) };
  const whole = { ...layout, template, margin, width: look.width, autosize: false };
  // These labels are measured already. Plotly would lay out the whole page to measure each again.
  if (!side.title && (side.ticktext || side.visible === false)) whole.yaxis = { ...side, automargin: false };
  const cells = data.find((trace) => trace.meta === "cells");
  if (cells && look.chosen != null) {
    const [x, y] = [cells.x[look.chosen], cells.y[look.chosen]];
    whole.shapes = [{ type: "rect", x0: x - 0.5, x1: x + 0.5, y0: y - 0.5, y1: y + 0.5, line: { color: "#e8590c", width: 3 } }];
  }
  if (cells) fitHeadings(whole, font, look.key ? 70 : 0);
  if (cells && look.key) data[0].showscale = true;
  // Plotly takes a new object for a changed one, so each unchanged part keeps its old object.
  const before = partsDrawn.get(plot), now = new Map();
  const kept = (part, name) => {
    const text = `${name} ${JSON.stringify(part)}`;
    return now.set(text, before?.get(text) ?? part).get(text);
  };
  for (const name in whole) whole[name] = kept(whole[name], name);
  partsDrawn.set(plot, now);
  const traces = data.map((trace) => (trace === cells ? { ...trace, mode: "none", hoveron: "points" } : trace));
  await Plotly.react(plot, traces.map(kept), whole, { displayModeBar: false, doubleClick: false });
  labelCells(plot, cells, whole, font, look.paper);
  // This lets a print style shrink it to the paper.
  for (const layer of plot.querySelectorAll(".main-svg")) {
    layer.setAttribute("viewBox", `0 0 ${look.width} ${whole.height}`);
  }
}

// Headings too wide for their columns stand upright, in a taller chart. Plotly would clip them.
function fitHeadings(layout, font, keyWidth) {
  const { ticktext } = layout.xaxis;
  const column = (layout.width - layout.margin.l - layout.margin.r - keyWidth) / ticktext.length;
  layout.xaxis = { ...layout.xaxis, tickangle: 0, automargin: false };
  if (widestLine(ticktext, font) < column - 2) return;
  const fits = ticktext.every((text) => 1.3 * font.size * text.split("<br>").length < column);
  Object.assign(layout.xaxis, { tickangle: -90, ticktext: fits ? ticktext : ticktext.map((text) => text.replaceAll("<br>", " ")) });
  const top = Math.ceil(widestLine(layout.xaxis.ticktext, font)) + 16;
  layout.height += top - layout.margin.t;
  layout.margin.t = top;
}

// Plotly spends longer on a heatmap's labels and gaps than on all the rest, so they are drawn here.
function labelCells(plot, cells, layout, font, paper) {
  plot.querySelector(".cells")?.remove();
  if (!cells) return;
  const area = plot.querySelector(".nsewdrag");
  const [left, top, width, height] = ["x", "y", "width", "height"].map((name) => Number(area.getAttribute(name)));
  const [columns, rows] = [layout.xaxis, layout.yaxis].map(({ range }) => Math.abs(range[1] - range[0]));
  const x = (column) => left + (width * column) / columns;
  const y = (row) => top + (height * row) / rows;
  const size = Math.max(6, font.size * Math.min(1, (width / columns - 7) / widestLine(cells.text, font)));
  const style = `font: ${size}px ${font.family}; text-anchor: middle; pointer-events: none`;
  const layer = addSvg(null, "g", { class: "cells", style });
  const gaps = cells.y.map((row, at) => `M${x(cells.x[at])} ${y(row)}h${width / columns}V${y(row + 1)}H${x(cells.x[at])}Z`);
  addSvg(layer, "path", { d: gaps.join(""), fill: "none", stroke: paper, "stroke-width": 2 });
  const { color, weight } = cells.textfont;
  cells.text.forEach((text, at) => {
    const place = { x: x(cells.x[at] + 0.5), y: y(cells.y[at] + 0.5) + size / 3 };
    addSvg(layer, "text", { ...place, fill: color[at], "font-weight": weight[at] }).textContent = text;
  });
  plot.querySelector(".main-svg > .layer-above").before(layer);
}

function addSvg(parent, tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return parent ? parent.appendChild(made) : made;
}

const partsDrawn = new WeakMap();
const ruler = document.createElement("canvas").getContext("2d");

function widestLine(labels, font) {
  ruler.font = `${font.size}px ${font.family}`;
  const lines = labels.flatMap((label) => label.split("<br>"));
  return Math.max(0, ...lines.map((line) => ruler.measureText(line).width));
}
