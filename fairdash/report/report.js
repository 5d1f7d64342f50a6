const [paper, ink] = ["#fff", "#1d2733"];
for (const figure of document.querySelectorAll("figure")) {
  const plot = figure.querySelector(".plot");
  const spec = JSON.parse(figure.dataset.figure);
  plot.style.height = `${spec.layout.height}px`;
  const draw = () => drawFigure(plot, spec, { font: "system-ui, sans-serif", paper, ink, width: figure.clientWidth });
  new ResizeObserver(draw).observe(figure);
  for (const button of figure.querySelectorAll("button")) {
    button.onclick = () => savePicture(plot, JSON.parse(figure.dataset.about), button.textContent, paper, ink);
  }
}
