// A chart with its title, source line and buttons. See chart.py for its data.
//
// `st.plotly_chart` starts afresh on every change, and cannot be used by keyboard. This component
// keeps one plot, and lets plotly redraw what differs. It draws with charts/draw_figure.js, as
// reports and saved pictures do.
const charts = new WeakMap();
const NO_LIBRARY = "The chart cannot be drawn, as plotly.js did not load. Reload the page, or open the table below.";
const CHOSEN_PANEL = "[class*=st-key-chosen]"; // A container whose key starts with "chosen".

export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  if (!charts.has(parentElement)) charts.set(parentElement, createChart(parentElement));
  const chart = charts.get(parentElement);
  chart.update(data, {
    showTable: (isShown) => setStateValue("table", isShown),
    pick: (index) => setTriggerValue("pick", index),
  });
  return whenRemoved(parentElement, chart.dispose);
}

function createChart(root) {
  const figure = add(root, "figure", "chart");
  const heading = add(figure, "h3", "");
  const title = add(heading, "span", "");
  const badge = add(heading, "span", "");
  const subtitleLine = add(figure, "p", "");
  const subtitle = add(subtitleLine, "span", "");
  const frame = add(figure, "div", "frame");
  const loadingMessage = add(frame, "div", "loading", "Still loading the chart.");
  const plot = add(frame, "div", "plot");
  const footer = add(figure, "figcaption", "");
  const source = add(footer, "span", "");
  const tableButton = add(footer, "button", "", "Table");
  const announcement = add(figure, "div", "unseen");

  let data; // What Python sent last.
  let server; // The functions that send something back.
  let lastDrawn = ""; // The figure and its look as JSON, so that the same one is not drawn twice.
  let timer;

  tableButton.onclick = () => server.showTable(!data.table);
  addSaveButtons(footer, () => data);
  const keyboard = pickByKeyboard(frame, plot, announcement, pick);
  const observers = [new ResizeObserver(scheduleDrawing), new IntersectionObserver(scheduleDrawing)];
  for (const observer of observers) observer.observe(frame);

  function update(newData, newServer) {
    const tableHasOpened = data && !data.table && newData.table;
    if (tableHasOpened) setTimeout(() => footer.scrollIntoView({ block: "center", behavior: "smooth" }), 200);
    data = newData;
    server = newServer;
    updateText();
    tableButton.ariaExpanded = data.table;
    figure.classList.toggle("with-table", data.table);
    if (!lastDrawn) frame.style.height = `${data.height / 16}rem`;
    keyboard.update(data.pickable, data.chosen ?? 0);
    scheduleDrawing();
  }

  function updateText() {
    setText(title, `${data.title} `);
    heading.hidden = !data.titled;
    setText(badge, data.kind);
    badge.className = `origin ${data.kind}`;
    // The origin's badge follows the title. If there is no title, it opens the subtitle.
    if (data.titled && badge.parentElement !== heading) heading.append(badge);
    if (!data.titled && badge.parentElement !== subtitleLine) subtitleLine.prepend(badge);
    setText(subtitle, data.pickable ? `${data.subtitle} Click to choose one.` : data.subtitle);
    setText(source, data.label);
    frame.ariaLabel = `${data.title}. ${data.subtitle}`;
  }

  function pick(index) {
    server.pick(index);
    revealChosenPanel(frame);
  }

  // A chart on the screen is drawn at once. Any other waits until the browser has nothing to do.
  function scheduleDrawing() {
    clearTimeout(timer);
    if (!data) return;
    if (!window.Plotly) {
      loadPlotly(data.plotlyAddress).then(scheduleDrawing, showLoadingError);
      return;
    }
    const { top, bottom } = frame.getBoundingClientRect();
    if (top < innerHeight && bottom > 0) draw();
    else timer = setTimeout(drawWhenIdle, 300);
  }

  function drawWhenIdle() {
    if (window.requestIdleCallback) requestIdleCallback(draw, { timeout: 2000 });
    else draw();
  }

  function showLoadingError() {
    loadingMessage.textContent = NO_LIBRARY;
    loadingMessage.role = "alert";
  }

  function currentLook() {
    const style = getComputedStyle(figure);
    // A chart grows with the page's text, which is larger on a projector.
    const zoom = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    return {
      font: style.fontFamily,
      background: style.getPropertyValue("--st-background-color"),
      textColour: style.getPropertyValue("--st-text-color"),
      width: Math.floor(frame.clientWidth / zoom),
      chosen: data.pickable ? data.chosen : null,
      zoom,
    };
  }

  function draw() {
    const look = currentLook();
    const wanted = JSON.stringify(look) + data.figure;
    const isHidden = look.width < 50;
    if (wanted === lastDrawn || isHidden) return;
    plot.style.transform = look.zoom === 1 ? "" : `scale(${look.zoom})`;
    loadingMessage.remove();
    drawFigure(plot, JSON.parse(data.figure), look);
    frame.style.height = `${plot.layout.height / 16}rem`;
    if (!lastDrawn) plot.on("plotly_click", onPlotClick);
    lastDrawn = wanted;
  }

  function onPlotClick({ points }) {
    if (data.pickable) pick(points[0].pointIndex);
  }

  function dispose() {
    clearTimeout(timer);
    for (const observer of observers) observer.disconnect();
    window.Plotly?.purge(plot);
  }

  return { update, dispose };
}

// Keeps the panel about the chosen point in view. It is beside the chart, or below it on a phone.
function revealChosenPanel(frame) {
  const row = frame.closest(`:has(${CHOSEN_PANEL})`); // The nearest element that holds them both.
  if (!row) return;
  const panel = row.querySelector(CHOSEN_PANEL);
  const { top, left, height } = panel.getBoundingClientRect();
  const isBeside = left > frame.getBoundingClientRect().right;
  if (isBeside) {
    // The panel sticks to the top of the screen only as far down as its row reaches.
    row.style.minHeight = `${height + 70 - row.getBoundingClientRect().top}px`;
  } else if (top > innerHeight - 120) {
    panel.scrollIntoView({ block: "start", behavior: "smooth" });
  }
}
