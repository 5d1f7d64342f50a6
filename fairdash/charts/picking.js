// Lets the arrow keys move between a chart's points, and Enter or Space pick one as a click would.
// `frame` takes the focus, and `announcement` gives a screen reader the current point's tooltip.
function pickByKeyboard(frame, plot, announcement, pick) {
  const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
  let chosen = 0; // The point that was picked last.
  let current = null; // The point that the keys have moved to, if they have been used since.
  announcement.role = "status";

  function traceIndex() {
    return plot.data.findIndex((trace) => trace.name === "points");
  }

  // The nearest point in a direction. A step to the side counts three times as much as one ahead.
  function nextPoint([right, up]) {
    const { x, y } = plot.data[traceIndex()];
    const [width, height] = [plot.layout.xaxis, plot.layout.yaxis].map(({ range }) => range[1] - range[0]);
    const distances = x.map((_, index) => {
      const dx = (x[index] - x[current]) / width;
      const dy = (y[index] - y[current]) / height;
      const ahead = dx * right + dy * up;
      const aside = Math.abs(dx * up + dy * right);
      return ahead > 1e-9 ? ahead + 3 * aside : Infinity;
    });
    const shortest = Math.min(...distances);
    return shortest === Infinity ? current : distances.indexOf(shortest);
  }

  function onKey(event) {
    if (!plot.data || event.altKey || event.ctrlKey || event.metaKey) return;
    const { hovertext } = plot.data[traceIndex()];
    if (current === null || current >= hovertext.length) current = chosen;
    const isAPick = event.key === "Enter" || event.key === " ";
    if (event.key in DIRECTIONS) current = nextPoint(DIRECTIONS[event.key]);
    else if (!isAPick) return;
    event.preventDefault();
    showTooltip(hovertext[current]);
    if (isAPick) pick(current); // This comes last, because it may call `update` at once.
  }

  function showTooltip(html) {
    // A mouse that rests on the chart would bring its own tooltip back, so plotly is made to
    // believe that the mouse has left.
    plot.querySelector(".nsewdrag")?.dispatchEvent(new MouseEvent("mouseout"));
    Plotly.Fx.hover(plot, [{ curveNumber: traceIndex(), pointNumber: current }]);
    const tooltip = new DOMParser().parseFromString(html.replaceAll("<br>", " "), "text/html");
    announcement.textContent = tooltip.body.textContent;
  }

  frame.onblur = () => {
    current = null;
    if (plot.data) Plotly.Fx.unhover(plot);
  };

  function update(isPickable, newChosen) {
    if (newChosen !== chosen) {
      chosen = newChosen;
      current = null;
    }
    frame.role = isPickable ? "application" : "img";
    frame.ariaDescription = isPickable ? "The arrow keys move between points, and Enter chooses one." : null;
    frame.onkeydown = isPickable ? onKey : null;
    if (isPickable) frame.tabIndex = 0;
    else frame.removeAttribute("tabindex");
  }

  return { update };
}
