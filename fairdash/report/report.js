// Draws the report's charts, each of which is stored as JSON on its <figure> element.
// It needs charts/draw_figure.js and charts/save_picture.js.
for (const figure of document.querySelectorAll("figure")) {
  const plot = figure.querySelector(".plot");
  const draw = () => drawFigure(plot, JSON.parse(figure.dataset.figure), { ...PAPER_LOOK, width: figure.clientWidth });
  draw();
  addEventListener("resize", () => {
    if (plot.layout.width !== figure.clientWidth) draw();
  });
  const chart = { ...JSON.parse(figure.dataset.about), figure: figure.dataset.figure };
  addSaveButtons(figure.querySelector("figcaption"), () => chart);
}
