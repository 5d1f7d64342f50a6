// Makes the buttons of `copy_button` in copying.py work. One listener serves the whole page, so a
// table needs no component of its own.
function copyOnClick(event) {
  const button = event.target.closest?.("button.copy");
  if (!button) return;
  const { text, html, label } = button.dataset;
  let isCopied = false;

  function fillClipboard(copy) {
    copy.clipboardData.setData("text/plain", decodeURIComponent(text));
    if (html) copy.clipboardData.setData("text/html", decodeURIComponent(html));
    copy.preventDefault();
    copy.stopImmediatePropagation(); // Streamlit's tables would copy their selected cells.
    isCopied = true;
  }

  // `navigator.clipboard` is missing on plain HTTP. Safari copies only if something is selected.
  addEventListener("copy", fillClipboard, true);
  getSelection().selectAllChildren(button);
  document.execCommand("copy");
  getSelection().removeAllRanges();
  removeEventListener("copy", fillClipboard, true);
  button.style.minWidth = `${button.offsetWidth}px`;
  button.textContent = isCopied ? "Copied" : "The browser would not copy";
  setTimeout(() => (button.textContent = label), 2500);
}

if (!window.fairdashCopies) document.addEventListener("click", copyOnClick);
window.fairdashCopies = true;
