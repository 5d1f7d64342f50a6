// An invisible component that stores the keys to studies and rooms in the browser. See keyring.py.
//
// All tabs share localStorage. So each tab notes in sessionStorage which of its changes it has
// applied, and never applies one twice, which could bring back a key that another tab has removed.
const APPLIED = "fairdash key changes";

export default function ({ data }) {
  let serverIsOutOfDate = false;
  try {
    const applied = JSON.parse(sessionStorage.getItem(APPLIED)) ?? {};
    for (const [kind, changes] of Object.entries(data.changes)) {
      const storedKeys = applyChanges(`fairdash ${kind}`, changes, applied);
      if (storedKeys.sort().join() !== data.known[kind].join()) serverIsOutOfDate = true;
    }
    sessionStorage.setItem(APPLIED, JSON.stringify(applied));
  } catch {
    // Storage is switched off. This class shows the advice to save the key by hand.
    document.documentElement.classList.add("forgetful");
  }
  if (serverIsOutOfDate) dispatchEvent(new Event("fairdash-keys")); // shell.js then reports the keys.
}

// `changes` gives each key its title, or null to remove it. Returns the keys that are then stored.
function applyChanges(storageName, changes, applied) {
  const titles = JSON.parse(localStorage.getItem(storageName)) ?? {};
  const newChanges = Object.entries(changes).filter(([key, title]) => applied[key] !== title);
  for (const [key, title] of newChanges) {
    if (title === null) delete titles[key];
    else titles[key] = title;
    applied[key] = title;
  }
  if (newChanges.length > 0) localStorage.setItem(storageName, JSON.stringify(titles));
  return Object.keys(titles);
}
