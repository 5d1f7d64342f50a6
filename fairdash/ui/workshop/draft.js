// Keeps the new-room form in this tab's storage, and hands it to a new session. See draft.py.
const STORED = "fairdash room draft";

export default function ({ data, setStateValue }) {
  const stored = read();
  const isFromEarlierSession = stored && stored.session !== data.session;
  if (isFromEarlierSession && !data.restored) {
    // A state value is sent again with every run, so it cannot be lost as a trigger value can.
    setStateValue("stored", { session: data.session, values: stored.values });
    return;
  }
  // Streamlit sends a text only when its box is left, and a reload may come before that.
  const values = { ...data.values };
  const save = (box) => {
    for (const [key, name] of Object.entries(data.texts)) {
      if (box?.matches(`.st-key-${key} :is(input, textarea)`)) values[name] = box.value;
    }
    write({ session: data.session, values });
  };
  save(document.activeElement);
  // This function runs again whenever the draft changes, so the last run's listener must go.
  window.fairdashDraft?.abort();
  window.fairdashDraft = new AbortController();
  const { signal } = window.fairdashDraft;
  document.addEventListener("input", ({ target }) => save(target), { signal });
}

// Storage may be switched off or full, and then the whole form starts afresh after a reload.
function read() {
  try {
    return JSON.parse(sessionStorage.getItem(STORED));
  } catch {
    return null;
  }
}

function write(draft) {
  try {
    sessionStorage.removeItem(STORED);
    if (Object.keys(draft.values).length) sessionStorage.setItem(STORED, JSON.stringify(draft));
  } catch {}
}
