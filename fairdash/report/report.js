for (const figure of document.querySelectorAll("figure")) {
  const plot = figure.querySelector(".plot");
  const draw = () => drawFigure(plot, JSON.parse(figure.dataset.figure), { ...ON_PAPER, width: figure.clientWidth });
  draw();
  addEventListener("resize", () => plot.layout.width === figure.clientWidth || draw());
  addSaving(figure.querySelector("figcaption"), () => ({ ...JSON.parse(figure.dataset.about), figure: figure.dataset.figure }));
}
