// See keyring.py. Other tabs write here too, so only this session's own changes are applied.
const STORED = "fairdash studies";

export default function ({ data, setTriggerValue }) {
  window.onbeforeunload = data.warn ? (event) => event.preventDefault() : null;
  try {
    const keys = { ...JSON.parse(localStorage.getItem(STORED)), ...data.changes };
    const text = JSON.stringify(keys, (_, title) => title ?? undefined);
    if (Object.keys(data.changes).length) localStorage.setItem(STORED, text);
    if (text !== data.known) setTriggerValue("stored", text);
  } catch {
    // Storage is switched off, so only the saved key finds a study again.
  }
}
