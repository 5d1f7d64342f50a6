// Functions that every component can use. This file is put in front of each component's script.

// Adds an element to `parent`. Its text goes in through textContent, so it is never read as HTML.
function add(parent, tag, className, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

// Leaves unchanged text alone, so that a visitor's selection in it survives an update.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Makes the clean-up function that a component returns. Streamlit also calls that function when one
// update overtakes another, so this first checks that the element has really left the page.
function whenRemoved(element, cleanUp) {
  return () => {
    setTimeout(() => {
      if (!element.isConnected) cleanUp();
    });
  };
}

// True from the moment that the server is lost until the page has run again. The class is set
// by server/reconnection.js.
function isWaiting() {
  return document.documentElement.classList.contains("waiting");
}

// Loads plotly.js, once for all the components in a tab. `address` is relative to the page.
function loadPlotly(address) {
  window.fairdashPlotly ??= import(new URL(address, document.baseURI).href);
  return window.fairdashPlotly;
}

// Runs an action on the browser's storage. If storage is switched off, this returns undefined, and
// nothing outlasts a reload.
function tryStorage(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

// The nearest element around this one that scrolls. On a Streamlit page, that is not the window.
function scrollingParent(element) {
  let parent = element.parentElement;
  while (parent && !/auto|scroll/.test(getComputedStyle(parent).overflowY)) parent = parent.parentElement;
  return parent ?? document.documentElement;
}
