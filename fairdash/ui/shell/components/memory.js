// Keeps one value in this tab's session storage, which outlasts a reload but is in no address.
export default function ({ data, setStateValue }) {
  try {
    if (data.value !== null) sessionStorage.setItem(data.name, data.value);
    else if (sessionStorage.getItem(data.name)) setStateValue("stored", sessionStorage.getItem(data.name));
  } catch {
    // Storage is switched off, so the value lasts only until a reload.
  }
}
