// @ts-check
// The carrier of a live file or a site: Python in a Web Worker (worker.js).
//
// A busy worker hears nothing, and a page from disk can share no memory with it. So a long run is
// abandoned by replacing the worker with a spare, which starts as soon as a run looks long.
// A shorter run is waited for, as that is quicker than starting Python.

import { splitHeader } from "./decode.js";
import { say } from "./words.js";

const LONG = 1500; // ms that a run has taken, or is likely still to take

/** The archives at the end of this file, once it has been read. */
export const embeddedArchives = async () => {
  if (document.readyState === "loading")
    await new Promise((read) => addEventListener("DOMContentLoaded", read));
  return Array.from(document.querySelectorAll("script.python"), (part) => part.textContent ?? "");
};

/** @implements {Carrier} */
export class PythonCarrier {
  /** Which of the export's scenes is shown, and so whose tables are used. */
  scene = 0;
  /** @type {(share: number) => void} told how far a worker has come with its start; 1 if it fails */
  onStarting = () => {};
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Worker | "starting" | null} */
  #spare = null;
  /** @type {"idle" | "working" | "slow"} */
  #state = "idle";
  #sentAt = 0;
  /** @type {{text: string, scene: number} | null} only the newest request is awaited */
  #next = null;
  /** @type {Parameters<Carrier["start"]>[0]} */
  #receive = () => {};
  /** @type {Parameters<Carrier["start"]>[1]} */
  #status = () => {};

  /**
   * @param {string} source of the worker @param {Promise<(string | Uint8Array)[]>} archives
   * @param {string} page the one to get ready
   */
  constructor(source, archives, page) {
    this.url = `data:text/javascript;charset=utf-8,${encodeURIComponent(source)}`;
    this.archives = archives;
    this.page = page;
  }

  /** @type {Carrier["start"]} */
  start(receive, status) {
    [this.#receive, this.#status] = [receive, status];
    status("loading");
    this.#restart();
  }

  /** @param {string} text */
  send(text) {
    this.#next = { text, scene: this.scene };
    this.#sendNext();
  }

  /** @returns {Promise<Worker>} */
  async #boot() {
    const archives = await this.archives;
    const worker = new Worker(this.url, { type: "module" });
    worker.postMessage({ archives, page: this.page });
    return new Promise((ready, fail) => {
      worker.onerror = ({ message }) => fail(new Error(message));
      worker.onmessage = ({ data }) => {
        if (data.started) return this.onStarting(data.started);
        if (!data.failure) return ready(worker);
        worker.terminate();
        fail(new Error(data.failure));
      };
    });
  }

  #restart() {
    this.#boot().then(
      (worker) => (this.#use(worker), this.#status("ready")),
      ({ message }) => {
        this.onStarting(1);
        const reason = `${message}`.slice(0, 200);
        this.#status("offline", say("The controls could not start here. {reason}", { reason }));
      },
    );
  }

  /** @param {Worker | null} worker */
  #use(worker) {
    if (this.#worker) ((this.#worker.onmessage = null), this.#worker.terminate());
    [this.#worker, this.#state] = [worker, "idle"];
    if (worker) worker.onmessage = ({ data }) => this.#onMessage(data);
  }

  /** @param {{bytes: Uint8Array, failure?: string}} message */
  #onMessage({ bytes, failure }) {
    if (failure) {
      // Python itself has died, as it may for want of memory. The session sends its request again.
      this.#use((this.#next = null));
      this.#status("loading");
      return this.#restart();
    }
    const { progress } = splitHeader(bytes)[0];
    const taken = performance.now() - this.#sentAt;
    if (progress === undefined) this.#state = "idle";
    else if (taken > LONG || taken * (1 - progress) > LONG * progress) this.#state = "slow";
    if (this.#state === "slow") this.#startSpare();
    this.#receive(bytes);
    this.#sendNext();
  }

  #startSpare() {
    if (this.#spare) return;
    this.#spare = "starting";
    // If there is no room for a second worker, the run is waited for.
    this.#boot().then(
      (worker) => ((this.#spare = worker), this.#sendNext()),
      () => {},
    );
  }

  #sendNext() {
    if (this.#next && this.#state === "slow" && this.#spare instanceof Worker) {
      this.#use(this.#spare);
      this.#spare = null;
    }
    if (!this.#next || this.#state !== "idle") return;
    this.#worker?.postMessage(this.#next);
    [this.#next, this.#state, this.#sentAt] = [null, "working", performance.now()];
  }
}
