// See keyring.py. Other tabs write here too, so only this session's own changes are applied.
export default function ({ data, setTriggerValue }) {
  window.onbeforeunload = data.warn ? (event) => event.preventDefault() : null;
  const stored = {};
  try {
    for (const [ring, changes] of Object.entries(data.changes)) {
      const keys = { ...JSON.parse(localStorage.getItem(`fairdash ${ring}`)), ...changes };
      const text = JSON.stringify(keys, (_, title) => title ?? undefined);
      if (Object.keys(changes).length) localStorage.setItem(`fairdash ${ring}`, text);
      stored[ring] = text;
    }
  } catch {
    // Storage is switched off, so only a saved key finds a study or a room again.
  }
  const isNews = Object.entries(stored).some(([ring, text]) => text !== (data.known[ring] ?? "{}"));
  if (isNews || data.insist) setTriggerValue("stored", stored);
}
