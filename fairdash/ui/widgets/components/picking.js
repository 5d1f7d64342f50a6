// The arrow keys move between a chart's points, and Enter picks one, as a click would.
function pickByKeyboard(frame, plot, announcement, pick) {
  const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
  const curve = () => plot.data.findIndex((trace) => trace.name === "points");
  let current = null, chosen = 0;
  announcement.role = "status";

  function neighbour([right, up]) {
    const { x, y } = plot.data[curve()];
    const [width, height] = [plot.layout.xaxis, plot.layout.yaxis].map(({ range }) => range[1] - range[0]);
    const costs = x.map((_, at) => {
      const [dx, dy] = [(x[at] - x[current]) / width, (y[at] - y[current]) / height];
      const ahead = dx * right + dy * up;
      return ahead > 1e-9 ? ahead + 3 * Math.abs(dx * up + dy * right) : Infinity;
    });
    const least = Math.min(...costs);
    return least === Infinity ? current : costs.indexOf(least);
  }

  function onKey(event) {
    if (!plot.data || event.altKey || event.ctrlKey || event.metaKey) return;
    const { hovertext } = plot.data[curve()];
    if (current === null || current >= hovertext.length) current = chosen;
    if (event.key === "Enter" || event.key === " ") pick(current);
    else if (event.key in STEPS) current = neighbour(STEPS[event.key]);
    else return;
    event.preventDefault();
    // Otherwise a resting mouse brings its own tip back.
    plot.querySelector(".nsewdrag").dispatchEvent(new MouseEvent("mouseout"));
    Plotly.Fx.hover(plot, [{ curveNumber: curve(), pointNumber: current }]);
    const tip = new DOMParser().parseFromString(hovertext[current].replaceAll("<br>", " "), "text/html");
    announcement.textContent = tip.body.textContent;
  }

  frame.onblur = () => {
    current = null;
    if (plot.data) Plotly.Fx.unhover(plot);
  };

  function update(on, newChosen) {
    if (newChosen !== chosen) [chosen, current] = [newChosen, null];
    frame.role = on ? "application" : "img";
    frame.ariaDescription = on ? "The arrow keys move between points, and Enter chooses one." : null;
    frame.onkeydown = on ? onKey : null;
    if (on) frame.tabIndex = 0;
    else frame.removeAttribute("tabindex");
  }

  return { update };
}
