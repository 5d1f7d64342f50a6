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
