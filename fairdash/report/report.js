for (const figure of document.querySelectorAll("figure")) {
  const { data, layout } = JSON.parse(figure.dataset.figure);
  const plot = figure.querySelector(".plot");
  layout.font = { family: "system-ui, sans-serif", color: "#3c4753" };
  plot.style.height = `${layout.height}px`;
  Plotly.newPlot(plot, data, layout, { displayModeBar: false, responsive: true });
  for (const button of figure.querySelectorAll("button")) {
    button.onclick = () => savePicture(plot, JSON.parse(figure.dataset.about), button.textContent, "#fff", "#1d2733");
  }
}
