// Streamlit fetches a control's code when it first draws one, and the click waits. See prefetch.py.
async function prefetch(controls) {
  if (navigator.connection?.saveData) return;
  for (const files of controls) {
    await idle();
    // Some browsers never retry a failed import, so this imports only what is already in its cache.
    const arrived = async (file) => {
      const answer = await fetch(onServer(file), { priority: "low" });
      await answer.blob();
      return answer.ok;
    };
    if ((await Promise.all(files.map(arrived))).includes(false)) return;
    await import(onServer(files[0]));
  }
}

// A browser compiles each part of plotly as it is first used, which takes longer than drawing does.
async function rehearse() {
  const plot = document.createElement("div"); // never on the page
  const marks = [
    { type: "bar", orientation: "h", textposition: "inside" },
    { type: "scatter", mode: "lines+markers+text", error_x: { array: [1, 1] } },
    { type: "heatmap", z: [[0, 1], [1, 0]], texttemplate: "%{z}", showscale: false },
  ];
  for (const [at, mark] of [...marks, ...marks].entries()) {
    await idle();
    const points = { x: [1, 2 + at], y: [0, 1], text: ["a", "b"] };
    const shapes = [{ type: "line", x0: 0, x1: at, y0: 0, y1: 1 }];
    const xaxis = { title: { text: "x" }, automargin: true };
    const layout = { width: 300, height: 200 + at, showlegend: true, shapes, xaxis };
    await Plotly.react(plot, [{ ...mark, ...points }], layout, { displayModeBar: false });
  }
  Plotly.purge(plot);
}

const idle = () => new Promise((then) => (window.requestIdleCallback ?? setTimeout)(then));
