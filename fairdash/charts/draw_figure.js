// Draws the figures that this package's Python makes, for pages, reports and saved pictures alike.
//
// A `look` has what only the browser knows:
//   font, textColour, background   the page's own
//   width                          in pixels
//   hasColourKey                   whether a heatmap gets a key to its colours
//   chosen                         the index of the heatmap's cell to outline, if any
const COLOUR_KEY_WIDTH = 70;
const partsByPlot = new WeakMap();
const ruler = document.createElement("canvas").getContext("2d"); // It only measures text.

// Draws a figure in the element `plot`, or changes the figure that is there into this one.
async function drawFigure(plot, figure, look) {
  const { data, layout } = reuseUnchangedParts(plot, fitFigure(figure, look));
  await Plotly.react(plot, data, layout, { displayModeBar: false, doubleClick: false });
  // With a viewBox, the style sheet for printing can shrink the chart to the paper.
  for (const layer of plot.querySelectorAll(".main-svg")) {
    layer.setAttribute("viewBox", `0 0 ${layout.width} ${layout.height}`);
  }
}

// Gives a figure its look, and margins that fit its labels. It changes the figure, and returns it.
function fitFigure(figure, look) {
  const font = { family: look.font, size: 12, color: look.textColour };
  Object.assign(figure.layout, { template: template(font, look.background), width: look.width, autosize: false });
  fitLeftMargin(figure.layout, font);
  const cellLabels = figure.data.find((trace) => trace.uid === "cells"); // See heatmap.py.
  if (cellLabels) fitHeatmap(figure, cellLabels, font, look);
  return figure;
}

function template(font, background) {
  const axis = { tickfont: font, title: { font } };
  return {
    layout: {
      font,
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      margin: { pad: 6 },
      hoverlabel: { font, bgcolor: background, bordercolor: "#8b949e" },
      xaxis: { ...axis, showgrid: false },
      yaxis: axis,
    },
  };
}

// Plotly can widen a margin by itself, but it then draws everything a second time.
function fitLeftMargin({ yaxis, margin }, font) {
  const isHidden = yaxis.visible === false;
  const labelWidth = isHidden ? 0 : widestLine(yaxis.ticktext ?? ["100%"], font) + 12;
  margin.l = Math.ceil(labelWidth) + (yaxis.title ? 30 : 4);
  const isMeasuredExactly = !yaxis.title && (isHidden || yaxis.ticktext);
  if (isMeasuredExactly) yaxis.automargin = false;
}

function fitHeatmap({ data, layout }, cellLabels, font, look) {
  if (look.hasColourKey) data.find((trace) => trace.type === "heatmap").showscale = true;
  const keyWidth = look.hasColourKey ? COLOUR_KEY_WIDTH : 0;
  const gridWidth = layout.width - layout.margin.l - layout.margin.r - keyWidth;
  const columnWidth = gridWidth / layout.xaxis.ticktext.length;
  fitColumnHeadings(layout, columnWidth, font);
  // In narrow columns, as on a phone, the labels shrink until the widest one fits.
  const fittingSize = (font.size * (columnWidth - 7)) / widestLine(cellLabels.text, font);
  cellLabels.textfont.size = fittingSize < font.size ? Math.max(6, fittingSize) : font.size;
  if (Number.isInteger(look.chosen)) {
    const x = cellLabels.x[look.chosen];
    const y = cellLabels.y[look.chosen];
    const line = { color: "#e8590c", width: 3 };
    layout.shapes = [{ type: "rect", x0: x - 0.5, x1: x + 0.5, y0: y - 0.5, y1: y + 0.5, line }];
  }
}

// Headings that are too wide for their columns are turned upright, and the chart grows to hold them.
function fitColumnHeadings(layout, columnWidth, font) {
  const { xaxis } = layout;
  xaxis.automargin = false;
  xaxis.tickangle = 0;
  if (widestLine(xaxis.ticktext, font) < columnWidth - 2) return;
  xaxis.tickangle = -90;
  const mostLines = Math.max(...xaxis.ticktext.map((text) => text.split("<br>").length));
  if (1.3 * font.size * mostLines >= columnWidth) {
    xaxis.ticktext = xaxis.ticktext.map((text) => text.replaceAll("<br>", " "));
  }
  const topMargin = Math.ceil(widestLine(xaxis.ticktext, font)) + 16;
  layout.height += topMargin - layout.margin.t;
  layout.margin.t = topMargin;
}

// `Plotly.react` takes any new array for a changed one. So each trace, and each part of the layout,
// that is the same as in this plot's last figure is replaced with the object that was used then.
function reuseUnchangedParts(plot, { data, layout }) {
  const previousParts = partsByPlot.get(plot) ?? new Map();
  const parts = new Map();
  partsByPlot.set(plot, parts);

  function reuse(name, part) {
    const key = `${name} ${JSON.stringify(part)}`;
    parts.set(key, previousParts.get(key) ?? part);
    return parts.get(key);
  }

  return {
    data: data.map((trace, index) => reuse(index, trace)),
    layout: Object.fromEntries(Object.entries(layout).map(([name, part]) => [name, reuse(name, part)])),
  };
}

// The width in pixels of the longest line in any of these labels.
function widestLine(labels, font) {
  ruler.font = `${font.size}px ${font.family}`;
  const lines = labels.flatMap((label) => label.split("<br>"));
  return Math.max(0, ...lines.map((line) => ruler.measureText(line).width));
}
