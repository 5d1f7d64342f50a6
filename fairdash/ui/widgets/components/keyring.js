// See keyring.py. Other tabs write here too, so each of this tab's changes is applied only once.
const APPLIED = "fairdash key changes";

export default function ({ data }) {
  let isNews = false;
  try {
    const applied = JSON.parse(sessionStorage.getItem(APPLIED)) ?? {};
    for (const [ring, changes] of Object.entries(data.changes)) {
      const keys = JSON.parse(localStorage.getItem(`fairdash ${ring}`)) ?? {};
      const fresh = Object.entries(changes).filter(([key, title]) => applied[key] !== title);
      for (const [key, title] of fresh) {
        if (title === null) delete keys[key];
        else keys[key] = title;
        applied[key] = title;
      }
      if (fresh.length) localStorage.setItem(`fairdash ${ring}`, JSON.stringify(keys));
      isNews ||= String(Object.keys(keys).sort()) !== String(data.known[ring]);
    }
    sessionStorage.setItem(APPLIED, JSON.stringify(applied));
  } catch {
    // Storage is switched off, so only a saved key finds a study or a room again.
    document.documentElement.classList.add("forgetful");
  }
  if (isNews) dispatchEvent(new Event("fairdash-keys")); // shell.js then reports them
}
