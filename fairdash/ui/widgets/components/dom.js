// Put before each component's script. Text goes in through textContent, so it stays text.
function add(parent, tag, className, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Streamlit also calls a component's clean-up when one update overtakes another.
function whenRemoved(element, cleanUp) {
  return () => setTimeout(() => element.isConnected || cleanUp());
}

// From losing the server until the page has been run again; see shell.js.
const isWaiting = () => document.documentElement.classList.contains("waiting");

// `path` is from the server's root, which Streamlit's own script gives away under any prefix.
const onServer = (path) => new URL(`../../${path}`, document.querySelector("script[src*='static/js/']").src).href;

const loadPlotly = (path) => (window.fairdashPlotly ??= import(onServer(path)));
