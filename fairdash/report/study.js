// Shows the page and the view that the address names. Every view was worked out beforehand by
// views.py, and is stored in the file as JSON. Nothing is calculated here. It needs report.js.
const SLIDE_STEPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
const SLIDE_WIDTH = 1100;
const PRINTED_HEIGHT = 930; // What fits on an A4 or a US Letter page, with a little to spare.
const PRINTED_TEXT = "14px"; // As in report.css.
const pages = Object.fromEntries([...document.querySelectorAll("[data-page]")].map((page) => [page.dataset.page, page]));
const slides = [...document.querySelectorAll(".slide")];
const scrollPlaces = new Map();
let views = [];
let shown = {}; // The page that is on the screen, with its view or its slide.
let nextNotice = "";

function stored(number) {
  return JSON.parse(document.getElementById(`data-${number}`).textContent);
}

function followAddress() {
  const [name, query = ""] = location.hash.slice(1).split("?");
  const page = Object.hasOwn(pages, name) ? name : "findings";
  const isNewPage = page !== shown.page;
  if (isNewPage) {
    scrollPlaces.set(shown.page, scrollY);
    for (const [other, section] of Object.entries(pages)) section.hidden = other !== page;
    for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${page}` ? "page" : null;
    document.body.className = page;
    shown = { page };
  }
  if (page === "present") showSlide(new URLSearchParams(query));
  else if (page !== "findings") showView(pages[page], new URLSearchParams(query));
  if (!isNewPage) return;
  if (page === "findings" && scrollPlaces.has(page)) scrollTo(0, scrollPlaces.get(page));
  else if (page === "findings") document.getElementById(name)?.scrollIntoView();
  else scrollTo(0, 0);
}

// The first view whose address has every one of these settings.
function viewWith(page, settings) {
  const wanted = [...settings].filter(([key]) => key !== "cell");
  const candidates = views.filter((view) => view.page === page);
  const matching = candidates.filter((view) => wanted.every(([key, value]) => view.settings.getAll(key).includes(value)));
  const view = matching.find(({ settings: own }) => [...own].length === wanted.length) ?? matching[0];
  if (!view) nextNotice = "This file does not have the view that the address asks for, so its first view is shown.";
  return view ?? candidates[0];
}

function showView(section, settings) {
  const view = viewWith(section.dataset.page, settings);
  const figure = section.querySelector("figure.main");
  if (view !== shown.view) {
    shown.view = view;
    shown.data = stored(view.data);
    fillMenus(section.querySelector(".menus"), view);
    section.querySelector(".warnings").innerHTML = shown.data.warnings;
    section.querySelector(".under").innerHTML = shown.data.under;
  }
  section.querySelector(".notice").textContent = nextNotice;
  nextNotice = "";
  const { chart, cells, panels, first } = shown.data;
  const chosen = cells?.includes(settings.get("cell")) ? cells.indexOf(settings.get("cell")) : first;
  showChart(figure, chart, chosen ?? null);
  makePickable(figure, chosen);
  const card = section.querySelector(".chosen");
  if (card) card.hidden = !cells;
  if (!cells) return;
  const panel = stored(panels[chosen]);
  card.querySelector(".words").innerHTML = panel.words + ("read" in panel ? stored(panel.read) : "");
  showChart(card.querySelector("figure"), stored(panel.chart));
}

function showChart(figure, chart, chosen = null) {
  figure.hidden = !chart;
  if (!chart) return;
  figure.querySelector("h3").textContent = chart.title;
  figure.querySelector("p").textContent = chosen === null ? chart.subtitle : `${chart.subtitle} Click to choose one.`;
  figure.querySelector("figcaption span").textContent = chart.source;
  figure.querySelector(".frame").ariaLabel = `${chart.title}. ${chart.subtitle}`;
  setChart(figure, chart, chosen);
  draw(figure);
}

function makePickable(figure, chosen) {
  const plot = figure.querySelector(".plot");
  if (!figure.keyboard && plot.on) {
    figure.keyboard = pickByKeyboard(figure.querySelector(".frame"), plot, figure.querySelector(".unseen"), pickCell);
    plot.on("plotly_click", ({ points }) => pickCell(points[0].pointIndex));
  }
  figure.keyboard?.update(chosen !== undefined, chosen ?? 0);
}

function pickCell(index) {
  if (!shown.data.cells) return;
  go(`${shown.view.address}&${new URLSearchParams({ cell: shown.data.cells[index] })}`);
  const card = pages[shown.page].querySelector(".chosen");
  if (card.getBoundingClientRect().top > innerHeight - 120) card.scrollIntoView({ block: "center", behavior: "smooth" });
}

function fillMenus(form, view) {
  const onThisPage = views.filter(({ page }) => page === view.page);
  const ofThisMeasure = onThisPage.filter(({ choices }) => choices["Rated for"] === view.choices["Rated for"]);
  for (const [position, [label, chosen]] of Object.entries(view.choices).entries()) {
    if (!form.children[position]) {
      const select = addElement(addElement(form, "label", { textContent: label }), "select");
      select.onchange = () => choose(label, select.value);
    }
    const options = new Set((position === 0 ? onThisPage : ofThisMeasure).map(({ choices }) => choices[label]));
    form.children[position].hidden = options.size < 2;
    form.children[position].lastChild.replaceChildren(...[...options].map((text) => new Option(text, text, false, text === chosen)));
  }
}

// Goes to the view with this option that keeps the most of the other choices.
function choose(label, option) {
  const before = shown.view.choices;
  const lost = (view) => Object.keys(before).filter((name) => name !== label && view.choices[name] !== before[name]);
  const cost = (view) => lost(view).length + (lost(view).includes("Rated for") ? 10 : 0);
  const candidates = views.filter((view) => view.page === shown.page && view.choices[label] === option);
  const view = candidates.reduce((best, other) => (cost(other) < cost(best) ? other : best));
  if (lost(view).length) nextNotice = `This file does not have that combination, so “${lost(view).join("” and “")}” changed too.`;
  const cell = new URLSearchParams(location.hash.split("?")[1]).get("cell");
  go(cell ? `${view.address}&${new URLSearchParams({ cell })}` : view.address);
}

// The address's own event comes a moment later, so the view is shown without waiting for it.
function go(address) {
  location.hash = address;
  shown.address = location.hash;
  followAddress();
}

function slideAddress(slide) {
  return `#present?stop=${slide.dataset.stop}${slide.dataset.part === "1" ? "" : `&part=${slide.dataset.part}`}`;
}

function showSlide(settings) {
  const isNamed = ({ dataset }) => dataset.stop === settings.get("stop") && dataset.part === (settings.get("part") ?? "1");
  shown.slide = Math.max(0, slides.findIndex(isNamed));
  for (const [position, slide] of slides.entries()) slide.hidden = position !== shown.slide;
  pages.present.querySelector(".back").href = slideAddress(slides[Math.max(shown.slide - 1, 0)]);
  pages.present.querySelector(".next").href = slideAddress(slides[Math.min(shown.slide + 1, slides.length - 1)]);
  fitSlide();
}

// A slide is laid out at one width, and then scaled to the window. On a phone it is left to scroll.
function fitSlide() {
  const slide = slides[shown.slide];
  if (!slide) return;
  for (const figure of slide.querySelectorAll("figure")) draw(figure);
  const height = slide.offsetHeight + 1; // The browser may have rounded it down.
  const scale = Math.min(innerWidth / SLIDE_WIDTH, innerHeight / height);
  slide.style.setProperty("--scale", scale);
}

function onKey(event) {
  if (shown.page !== "present" || event.altKey || event.metaKey) return;
  const slide = slides[shown.slide + SLIDE_STEPS[event.key]];
  if (event.key in SLIDE_STEPS) event.preventDefault();
  if (event.key === "Escape") go("findings");
  else if (slide) go(slideAddress(slide));
}

// The summary is made smaller if it would not fit on the first printed page.
function fitFirstPage() {
  const first = document.querySelector(".first-page");
  const heightAt = (zoom) => {
    first.style.width = `${PRINTED_WIDTH / zoom}px`; // Smaller text gets longer lines.
    return first.offsetHeight * zoom;
  };
  document.documentElement.style.fontSize = PRINTED_TEXT;
  let zoom = 1;
  while (heightAt(zoom) > PRINTED_HEIGHT) zoom *= 0.97;
  document.documentElement.style.fontSize = "";
  first.style.cssText = `--print-zoom: ${zoom}`;
}

addEventListener("DOMContentLoaded", () => {
  views = JSON.parse(document.getElementById("index").textContent);
  for (const view of views) view.settings = new URLSearchParams(view.address.split("?")[1]);
  followAddress();
  addEventListener("hashchange", () => {
    if (shown.address !== location.hash) followAddress();
    shown.address = null;
  });
  addEventListener("keydown", onKey);
  addEventListener("resize", fitSlide);
  addEventListener("beforeprint", fitFirstPage);
});
