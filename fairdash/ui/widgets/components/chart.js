// Streamlit's own chart element starts afresh on every change and draws two or three times. This one
// keeps its plot, and leaves plotly to redraw what differs.
const charts = new WeakMap();
const NO_LIBRARY = "The chart cannot be drawn, as plotly.js did not load. Reload the page, or open the table below.";

export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  if (!charts.has(parentElement)) charts.set(parentElement, createChart(parentElement));
  const chart = charts.get(parentElement);
  chart.update(data, { showTable: (on) => setStateValue("table", on), pick: (at) => setTriggerValue("pick", at) });
  return whenRemoved(parentElement, chart.dispose);
}

function createChart(root) {
  const box = add(root, "figure", "chart");
  const heading = add(box, "h3", "");
  const [title, badge] = [add(heading, "span", ""), add(heading, "span", "")];
  const line = add(box, "p", ""), subtitle = add(line, "span", "");
  const frame = add(box, "div", "frame");
  const waiting = add(frame, "div", "loading", "Still loading the chart.");
  const plot = add(frame, "div", "plot");
  const footer = add(box, "figcaption", "");
  const source = add(footer, "span", "");
  const tableButton = add(footer, "button", "", "Table");
  tableButton.onclick = () => tell.showTable(!data.table);
  addSaving(footer, () => data);
  const picker = pickByKeyboard(frame, plot, add(box, "div", "unseen"), pick);
  let data, tell, drawn = "", timer;

  function update(newData, newTell) {
    if (data && newData.table && !data.table) {
      setTimeout(() => footer.scrollIntoView({ block: "center", behavior: "smooth" }), 200);
    }
    [data, tell] = [newData, newTell];
    setText(title, `${data.title} `);
    setText(badge, data.kind);
    heading.hidden = !data.titled;
    if (badge.parentElement !== (data.titled ? heading : line)) data.titled ? heading.append(badge) : line.prepend(badge);
    badge.className = `origin ${data.kind}`;
    setText(subtitle, data.pickable ? `${data.subtitle} Click to choose one.` : data.subtitle);
    setText(source, data.label);
    tableButton.ariaExpanded = data.table;
    box.classList.toggle("with-table", data.table);
    frame.ariaLabel = `${data.title}. ${data.subtitle}`;
    if (!drawn) frame.style.height = `${data.height / 16}rem`;
    picker.update(data.pickable, data.chosen ?? 0);
    schedule();
  }

  // What is said of the chosen point must be in view: below the chart on a phone, or else beside it.
  function pick(at) {
    tell.pick(at);
    const row = box.closest(".stHorizontalBlock"), panel = row?.querySelector("[class*=st-key-chosen]");
    if (!panel) return;
    const { top, left, height } = panel.getBoundingClientRect();
    // It sticks to the top of the screen only as far as its row reaches.
    if (left > frame.getBoundingClientRect().right) row.style.minHeight = `${height + 70 - row.getBoundingClientRect().top}px`;
    else if (top > innerHeight - 120) panel.scrollIntoView({ block: "start", behavior: "smooth" });
  }

  // What is on the screen comes first; the rest is drawn once the page has had time to answer.
  function schedule() {
    clearTimeout(timer);
    const { top, bottom } = frame.getBoundingClientRect();
    if (!data) return;
    if (!window.Plotly) loadPlotly(data.library).then(schedule, () => Object.assign(waiting, { textContent: NO_LIBRARY, role: "alert" }));
    else if (top < innerHeight && bottom > 0) draw();
    else timer = setTimeout(() => (window.requestIdleCallback ?? setTimeout)(draw, { timeout: 2000 }), 300); // idle may never come
  }

  function look() {
    const style = getComputedStyle(box);
    const [paper, ink] = ["background", "text"].map((part) => style.getPropertyValue(`--st-${part}-color`));
    // A chart grows with the page's type, as on a projector.
    const zoom = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    return { font: style.fontFamily, paper, ink, zoom, chosen: data.pickable ? data.chosen : null, width: Math.floor(frame.clientWidth / zoom) };
  }

  function draw() {
    const now = look();
    const wanted = JSON.stringify(now) + data.figure;
    if (wanted === drawn || now.width < 50) return;
    plot.style.transform = now.zoom === 1 ? "" : `scale(${now.zoom})`;
    waiting.remove();
    drawFigure(plot, JSON.parse(data.figure), now);
    frame.style.height = `${plot.layout.height / 16}rem`;
    if (!drawn) plot.on("plotly_click", ({ points }) => data.pickable && pick(points[0].pointIndex));
    drawn = wanted;
  }

  const watchers = [new ResizeObserver(schedule), new IntersectionObserver(schedule)];
  for (const watcher of watchers) watcher.observe(frame);

  function dispose() {
    clearTimeout(timer);
    for (const watcher of watchers) watcher.disconnect();
    window.Plotly?.purge(plot);
  }

  return { update, dispose };
}
