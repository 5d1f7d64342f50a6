// Streamlit fetches a control's code when it first draws one, and the click waits. See prefetch.py.
async function prefetch(controls) {
  for (const files of controls) {
    await new Promise((idle) => (window.requestIdleCallback ?? setTimeout)(idle));
    // A browser never retries a failed import, so this imports only what is already in its cache.
    const arrived = async (file) => {
      const answer = await fetch(onServer(file), { priority: "low" });
      await answer.blob();
      return answer.ok;
    };
    if ((await Promise.all(files.map(arrived))).includes(false)) return;
    await import(onServer(files[0]));
  }
}
