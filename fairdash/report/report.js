// Draws a report's charts. Each <figure> holds its chart as JSON, and is drawn when it is first seen.
// It needs charts/draw_figure.js and charts/save_picture.js.
const PRINTED_WIDTH = 680;
const chartOf = new WeakMap(); // Each figure's chart, with its `figure` as JSON text.
const darkMode = matchMedia("(prefers-color-scheme: dark)");
const sizeWatcher = new ResizeObserver((entries) => {
  for (const { target } of entries) drawSoon(target);
});
let isPrinting = false;

function setChart(figure, chart, chosen = null) {
  chartOf.set(figure, { ...chart, figure: JSON.stringify(chart.figure), chosen });
}

function draw(figure) {
  const chart = chartOf.get(figure);
  if (!chart || !figure.checkVisibility()) return;
  const style = getComputedStyle(document.body);
  // A heatmap that follows the menus has no key, as in the dashboard. It is slow to draw again.
  const hasColourKey = figure.clientWidth > 500 && !figure.matches(".live");
  const screenLook = { font: style.fontFamily, background: style.backgroundColor, textColour: style.color, hasColourKey };
  const look = isPrinting ? { ...PAPER_LOOK, width: PRINTED_WIDTH } : { ...screenLook, width: figure.clientWidth };
  look.chosen = chart.chosen;
  const wanted = JSON.stringify(look) + chart.figure;
  if (figure.lastDrawn === wanted) return;
  figure.lastDrawn = wanted;
  drawFigure(figure.querySelector(".plot"), JSON.parse(chart.figure), look);
}

// A chart on the screen is drawn at once. Any other waits, so that the first is not held up.
function drawSoon(figure) {
  if (figure.getBoundingClientRect().top < innerHeight) requestAnimationFrame(() => draw(figure));
  else setTimeout(() => draw(figure), 30);
}

function drawAll() {
  for (const figure of document.querySelectorAll("figure")) draw(figure);
}

for (const figure of document.querySelectorAll("figure")) {
  const stored = figure.querySelector("script");
  if (stored) {
    const chart = JSON.parse(stored.textContent);
    setChart(figure, chart);
    figure.querySelector(".plot").style.minHeight = `${chart.figure.layout.height}px`;
  }
  addSaveButtons(figure.querySelector("figcaption"), () => chartOf.get(figure));
  sizeWatcher.observe(figure);
}
darkMode.onchange = drawAll;
addEventListener("toggle", drawAll, true);
addEventListener("beforeprint", () => {
  isPrinting = true;
  for (const section of document.querySelectorAll("details.printed")) section.open = true;
  drawAll();
});
addEventListener("afterprint", () => {
  isPrinting = false;
  drawAll();
});
