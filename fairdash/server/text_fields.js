// Workarounds for Streamlit's text boxes and forms, with which ui/widgets/components/typing.js
// makes sure that nothing an author types is lost.
//
// Streamlit gives a component no way to send a box's text, to put text back into a box after a
// reload, or to learn that a form holds text which has not been submitted. These functions do so
// by imitating the keyboard, and by finding forms through the names that Streamlit's tests use.
//
// If an upgrade breaks one, tests/system/test_workarounds.py or test_lost_work.py fails.

// Sends a box's text while the author stays in it, as pressing Ctrl and Enter would.
function sendField(field) {
  const keys = { key: "Enter", code: "Enter", keyCode: 13, charCode: 13, ctrlKey: true, bubbles: true };
  for (const type of ["keydown", "keypress"]) field.dispatchEvent(new KeyboardEvent(type, keys));
}

// React, with which Streamlit draws its boxes, ignores an assignment to `field.value`. It does
// notice a value that is set through the browser's own setter.
function setFieldText(field, text) {
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, text);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// Whether this is a text box in an `st.form`. The search box of a list does not count.
function isFormField(element) {
  return Boolean(element.matches?.("[data-testid=stForm] :is(textarea, input[type=text]:not([role=combobox]))"));
}

// The `st.form` that this click or key press submits, or null.
function formSubmittedBy(event) {
  const submits = event.type === "click"
    ? event.target.closest?.("[data-testid=stFormSubmitButton]")
    : event.key === "Enter" && event.target.matches?.("input");
  return submits ? event.target.closest("[data-testid=stForm]") : null;
}
