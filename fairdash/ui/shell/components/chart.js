// Streamlit's own chart element starts afresh on every change and draws two or three times. This one
// keeps its plot, and leaves plotly to redraw what differs.
const charts = new WeakMap();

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
  const subtitle = add(box, "p", "");
  const frame = add(box, "div", "frame");
  const waiting = add(frame, "div", "waiting", "Still loading the chart. If it does not come, reload, or open its table.");
  const plot = add(frame, "div", "plot");
  const footer = add(box, "figcaption", "");
  const source = add(footer, "span", "");
  const tableButton = add(footer, "button", "", "Table");
  tableButton.onclick = () => tell.showTable(!data.table);
  for (const format of ["PNG", "SVG"]) {
    const button = add(footer, "button", "", format);
    button.ariaLabel = `Save as ${format}`;
    button.onclick = () => savePicture(plot, data, format, look().paper, look().ink);
  }
  const picker = pickByKeyboard(frame, plot, add(box, "div", "unseen"), (at) => tell.pick(at));
  let data, tell, drawn = "", timer;

  function update(newData, newTell) {
    if (data && newData.table && !data.table) {
      setTimeout(() => footer.scrollIntoView({ block: "center", behavior: "smooth" }), 200);
    }
    [data, tell] = [newData, newTell];
    setText(title, `${data.title} `);
    setText(badge, data.kind);
    badge.className = `origin ${data.kind}`;
    setText(subtitle, data.pickable ? `${data.subtitle} Click to choose one.` : data.subtitle);
    setText(source, data.source);
    tableButton.ariaExpanded = data.table;
    box.classList.toggle("with-table", data.table);
    frame.ariaLabel = `${data.title}. ${data.subtitle}`;
    frame.style.height = `${data.height / 16}rem`;
    picker.update(data.pickable, data.chosen ?? 0);
    schedule();
  }

  // What is on the screen comes first; the rest is drawn once the page has had time to answer.
  function schedule() {
    clearTimeout(timer);
    const { top, bottom } = frame.getBoundingClientRect();
    if (!window.Plotly) timer = setTimeout(schedule, 20);
    else if (top < innerHeight && bottom > 0) draw();
    else timer = setTimeout(() => (window.requestIdleCallback ?? setTimeout)(draw), 300);
  }

  function look() {
    const style = getComputedStyle(box);
    const [paper, ink] = ["background", "text"].map((part) => style.getPropertyValue(`--st-${part}-color`));
    // A chart grows with the page's type, as on a projector.
    const zoom = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    return { font: style.fontFamily, paper, ink, zoom, width: Math.floor(frame.clientWidth / zoom) };
  }

  function draw() {
    const now = look();
    const wanted = JSON.stringify(now) + data.figure;
    if (wanted === drawn || now.width < 50) return;
    plot.style.transform = now.zoom === 1 ? "" : `scale(${now.zoom})`;
    waiting.remove();
    drawFigure(plot, JSON.parse(data.figure), now);
    if (!drawn) plot.on("plotly_click", ({ points }) => data.pickable && tell.pick(points[0].pointIndex));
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
