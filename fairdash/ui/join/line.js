// The line to the server. It sends a message again, through any reconnection, until it is answered.
const PATIENCE = 8000, RETRY = 2000;

function openLine(onReply, onSilence, onOpen) {
  let socket, waiting, timer, serial = 0, failures = 0;

  function connect() {
    clearTimeout(timer);
    if (socket) {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    }
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${location.pathname}`);
    timer = setTimeout(lost, PATIENCE);
    socket.onopen = () => (waiting ? transmit() : onOpen());
    socket.onclose = lost;
    socket.onmessage = ({ data }) => {
      const reply = JSON.parse(data);
      // What the server sends unasked has no serial, and is older than the reply to come.
      if (reply.serial !== (waiting?.serial ?? 0)) return;
      failures = 0;
      clearTimeout(timer);
      if (reply.retry) timer = setTimeout(transmit, RETRY);
      else waiting = null;
      onReply(reply);
    };
  }

  // At random times, so that a hall does not come back all at once.
  function lost() {
    clearTimeout(timer);
    if (failures++) onSilence();
    timer = setTimeout(connect, Math.min(300 * failures, RETRY) * (0.5 + Math.random()));
  }

  // A socket can look open long after a phone has slept or changed its network.
  function transmit() {
    if (socket.readyState !== WebSocket.OPEN) return;
    socket.send(JSON.stringify(waiting));
    clearTimeout(timer);
    timer = setTimeout(lost, PATIENCE);
  }

  connect();
  return (message) => {
    waiting = { ...message, serial: ++serial };
    transmit();
  };
}
