// @ts-check
// The app's carrier: a WebSocket that reconnects by itself.

const [SOONEST, LATEST] = [250, 2000]; // ms between attempts
const REFUSED = 1008;

/** @implements {Carrier} */
export class SocketCarrier {
  /** How many times it has connected. */
  connections = 0;
  onConnect = () => {};
  /** @type {WebSocket | null} */
  #socket = null;

  /** @param {URL} url */
  constructor(url) {
    this.url = url.href.replace(/^http/, "ws");
  }

  /** @type {Carrier["start"]} */
  start(receive, status) {
    let delay = SOONEST;
    const connect = () => {
      const socket = (this.#socket = new WebSocket(this.url));
      socket.binaryType = "arraybuffer";
      socket.onopen = () => (this.connections++, status("ready"), this.onConnect());
      socket.onmessage = ({ data }) => ((delay = SOONEST), receive(new Uint8Array(data)));
      socket.onclose = ({ code, reason }) => {
        status("offline", (code === REFUSED && reason) || undefined);
        setTimeout(connect, code === REFUSED ? LATEST : delay);
        delay = Math.min(2 * delay, LATEST);
      };
    };
    connect();
  }

  /** @param {string} request */
  send(request) {
    this.#socket?.send(request);
  }
}
