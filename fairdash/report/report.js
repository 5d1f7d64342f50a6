for (const figure of document.querySelectorAll("figure")) {
  const plot = figure.querySelector(".plot");
  plot.style.height = `${JSON.parse(figure.dataset.figure).layout.height}px`;
  const draw = () => drawFigure(plot, JSON.parse(figure.dataset.figure), { ...ON_PAPER, width: figure.clientWidth });
  new ResizeObserver(draw).observe(figure);
  addSaving(figure.querySelector("figcaption"), () => ({ ...JSON.parse(figure.dataset.about), figure: figure.dataset.figure }));
}
