// The websocket to the server. It sends a message again, through any number of reconnections,
// until the server has answered it.
const TIMEOUT_MS = 8000;
const RETRY_MS = 2000;

// Returns a function that sends a message. `onUnreachable` is called when the connection has been
// lost twice in a row, and `onOpen` when it opens with nothing waiting to be sent.
function openSocket(onReply, onUnreachable, onOpen) {
  let socket;
  let timer;
  let unanswered = null;
  let serial = 0;
  let failures = 0;

  function connect() {
    clearTimeout(timer);
    if (socket) {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    }
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${location.pathname}`);
    timer = setTimeout(reconnectSoon, TIMEOUT_MS);
    socket.onopen = () => (unanswered ? transmit() : onOpen());
    socket.onclose = reconnectSoon;
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
  }

  function receive(reply) {
    // A screen that the server sends unasked has the serial 0. While a message is unanswered, such
    // a screen is older than the reply to come, so it is ignored.
    const expected = unanswered ? unanswered.serial : 0;
    if (reply.serial !== expected) return;
    failures = 0;
    clearTimeout(timer);
    if (reply.retry) timer = setTimeout(transmit, RETRY_MS);
    else unanswered = null;
    onReply(reply);
  }

  // The delay is random, so that a whole audience does not come back at the same moment.
  function reconnectSoon() {
    clearTimeout(timer);
    failures += 1;
    if (failures > 1) onUnreachable();
    const delay = Math.min(300 * failures, RETRY_MS) * (0.5 + Math.random());
    timer = setTimeout(connect, delay);
  }

  function transmit() {
    if (socket.readyState !== WebSocket.OPEN) return;
    socket.send(JSON.stringify(unanswered));
    // A socket can look open long after a phone has slept or changed its network.
    clearTimeout(timer);
    timer = setTimeout(reconnectSoon, TIMEOUT_MS);
  }

  connect();
  return (message) => {
    serial += 1;
    unanswered = { ...message, serial };
    transmit();
  };
}
