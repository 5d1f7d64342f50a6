// Hands Streamlit the messages of a burst in one go, so that it renders once. See bursts.py.
function unpackBursts({ greeting, start, tag }) {
  const { send } = WebSocket.prototype, greeted = new WeakSet();
  // Streamlit keeps its socket to itself, until it sends something. A page that waits to recover
  // must see its run start and end, so that run goes unpacked.
  WebSocket.prototype.send = function (message) {
    if (!greeted.has(this) && !isWaiting() && this.url.endsWith("/_stcore/stream")) {
      greeted.add(this);
      this.addEventListener("message", unpack);
      send.call(this, Uint8Array.from(greeting));
    }
    send.call(this, message);
  };

  function unpack({ data }) {
    const bytes = new Uint8Array(data);
    if (![...start, ...tag].every((byte, at) => bytes[at] === byte)) return;
    for (let at = start.length; at < bytes.length; ) {
      let size = 0, place = 1;
      for (at += tag.length; bytes[at] > 127; place *= 128) size += (bytes[at++] - 128) * place;
      size += bytes[at++] * place;
      this.dispatchEvent(new MessageEvent("message", { data: data.slice(at, (at += size)) }));
    }
  }
}
