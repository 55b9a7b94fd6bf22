// @ts-check
// One user's conversation with Python: the link, the memory, undo and the requests that wait.
// See docs/protocol.md. It draws nothing, and knows its host only as a Carrier and an Address.

import { splitHeader } from "./decode.js";
import { stored } from "./storage.js";
import { say } from "./words.js";

const UNDO_DEPTH = 200;
const UNDO_STORED = 30; // of those, how many outlast a reload
const MOST_TRIES = 3; // a request that keeps breaking the connection is given up
const PAINT_TIME = 30; // ms in which a reply's picture reaches the screen

/** @param {string} link */
export const pageOf = (link) => link.split(/[?#]/)[0];

/**
 * A link with this place on the timeline, or with none.
 * @param {string} link @param {number | null} step
 */
export function withStep(link, step) {
  const [, page, query = "", fragment = ""] = link.match(/^([^?#]*)(?:\?([^#]*))?(#.*)?$/s) ?? [];
  const pairs = query.split("&").filter((pair) => pair && !pair.startsWith("step="));
  if (step !== null) pairs.push(`step=${encodeURIComponent(step)}`);
  return `${page}${pairs.length ? "?" : ""}${pairs.join("&")}${fragment}`;
}

export class Session {
  /** @type {State} */
  state = { link: "", memory: {} };
  /** @type {CarrierStatus} */
  status = "loading";
  /**
   * Names the picture that the listener has.
   * @type {number | null}
   */
  has = null;
  /** @type {State[]} */
  #undoable = [];
  /** The state after the last whole gesture. */
  #settled = this.state;
  /** @type {{name: unknown, before: State, at: number | null, recorded: boolean} | null} */
  #gesture = null;
  /** @type {Errand[]} */
  #waiting = [];
  /** @type {Errand | null} */
  #sent = null;
  #count = 0;
  /** @type {(() => void)[]} see `afterPaint` */
  #chores = [];

  /** @param {Host} host @param {SessionListener} listener */
  constructor({ carrier, address, storage }, listener) {
    this.carrier = carrier;
    this.address = address;
    this.storage = storage;
    this.listener = listener;
    const { memory, undoable } = stored(storage, "mlviz-session") ?? {};
    if (Array.isArray(undoable)) {
      this.state.memory = memory;
      this.#undoable = undoable;
    }
    if (address) address.onpop = () => this.open(address.read());
  }

  connect() {
    this.carrier.start(
      (bytes) => this.#receive(bytes),
      (status, reason) => this.#onStatus(status, reason),
    );
  }

  get canUndo() {
    return this.#undoable.length > 0;
  }

  /** Whether any event is unanswered. */
  get busy() {
    return [this.#sent, ...this.#waiting].some(
      (errand) => errand && !errand.resolve && !errand.completes,
    );
  }

  /** Whether the address or the host has yet to be told of the state. */
  get hasChores() {
    return this.#chores.length > 0;
  }

  /**
   * Do something once the picture is on screen. A new entry in the history alone takes the browser
   * as long as drawing does.
   * @param {() => void} chore
   */
  afterPaint(chore) {
    if (this.#chores.push(chore) === 1) setTimeout(() => this.#doChores(), PAINT_TIME);
  }

  #doChores() {
    for (const chore of this.#chores.splice(0)) chore();
    this.listener.onBusy();
  }

  /** The events that have not yet changed the state. */
  get pending() {
    const sent = this.#sent && !this.#sent.applied ? [this.#sent] : [];
    return [...sent, ...this.#waiting].map(({ event }) => event);
  }

  /**
   * Show a reply that was computed beforehand. The carrier need not be ready.
   * @param {Uint8Array} bytes
   */
  begin(bytes) {
    const [header, body] = splitHeader(bytes);
    this.#dropAll();
    this.state = this.#settled = { link: withStep(header.link, null), memory: header.memory };
    this.has = header.scene;
    this.#undoable = [];
    this.listener.onReply(header, body, { event: { type: "open" }, done: true });
  }

  /**
   * Show the link that the address holds, from a reply that was computed for the same settings.
   * @param {string} link @param {Reply} header @param {Uint8Array} body
   */
  openComputed(link, header, body) {
    this.#dropAll();
    this.state = this.#settled = { link: withStep(link, null), memory: this.state.memory };
    this.has = header.scene ?? null;
    this.listener.onReply(header, body, { event: { type: "open" }, done: true, link });
  }

  /**
   * Show the link that the address now holds.
   * @param {string} link @param {"open" | "arrive"} type
   * @param {{lang?: string}} changes
   */
  open(link, type = "open", changes = {}) {
    this.#dropAll();
    this.#post({ event: { type, changes }, done: true, link, visit: true });
  }

  /** Ask again for what is shown: the host's files may have changed. */
  refresh() {
    if (this.state.link) this.#post({ event: { type: "open" }, done: true, again: true });
  }

  undo() {
    this.#post({ event: { type: "open" }, done: true, undo: true });
  }

  /**
   * Events with the same `gesture` are one action, which ends with `done`.
   * @type {Send}
   */
  send = ({ gesture, done = true, ...event }) => this.#post({ event, gesture, done });

  /**
   * An event that changes nothing and whose reply is for the caller, such as an export.
   * @param {Record<string, any>} event @returns {Promise<{header: any, body: Uint8Array}>}
   */
  request = (event) => new Promise((resolve) => this.#post({ event, done: true, resolve }));

  /** Ask for the frames that a draft left out. Any event overtakes this. */
  complete() {
    if (this.#sent || this.#waiting.length || this.status !== "ready") return;
    const event = { type: "complete" };
    const id = ++this.#count;
    this.#sent = { event, id, done: true, completes: true, applied: true };
    const { link, memory } = this.state;
    this.carrier.send(JSON.stringify({ id, link, memory, event, language: navigator.language }));
  }

  /** Put the place on the timeline in the address, so that a reload shows the same frame. */
  keepPlace() {
    if (this.#settled.link && !this.busy)
      this.address?.replace(withStep(this.#settled.link, this.listener.place()));
  }

  /** @param {Errand} errand */
  #post(errand) {
    if (errand.gesture && this.#waiting.at(-1)?.gesture === errand.gesture) this.#waiting.pop();
    this.#waiting.push(errand);
    this.listener.onBusy();
    this.#sendNext();
  }

  /** What was asked of another link no longer applies. Files that were asked for still come. */
  #dropAll() {
    this.#waiting = this.#waiting.filter((errand) => errand.resolve);
    if (!this.#sent?.resolve) this.#sent = null;
    this.#gesture = null;
    this.#chores = [];
    this.listener.onProgress(null);
  }

  #sendNext() {
    const errand = this.#waiting[0];
    const sent = this.#sent;
    if (!errand || this.status !== "ready") return;
    if (sent && !sent.completes && (errand.resolve || !sent.applied)) return; // only a slow run is overtaken
    const sameGesture = !!errand.gesture && errand.gesture === this.#gesture?.name;
    this.#waiting.shift();
    if (errand.undo) {
      this.#settle();
      if (!this.canUndo) {
        this.#sendNext();
        this.listener.onBusy();
        return;
      }
    }
    let gesture = null;
    if (!errand.resolve) gesture = sameGesture ? this.#gesture : this.#newGesture(errand);
    const { link, memory } =
      (errand.undo && this.#undoable.at(-1)) || (gesture?.before ?? this.state);
    const at = gesture ? gesture.at : this.listener.place(errand.event);
    this.#sent = Object.assign(errand, { id: ++this.#count, at, tries: (errand.tries ?? 0) + 1 });
    const { id, event, done } = errand;
    if (errand.again) errand.link = withStep(link, this.listener.place());
    const { has } = this;
    const { language } = navigator;
    const draft = !done || !this.listener.playing;
    this.carrier.send(
      JSON.stringify({
        id,
        link: errand.link ?? link,
        memory,
        event,
        at,
        done,
        draft,
        has,
        language,
      }),
    );
  }

  /** @param {Errand} errand */
  #newGesture({ gesture, event, visit }) {
    if (!visit) this.#settle();
    const at = event.type === "open" || visit ? null : this.listener.place(event);
    return (this.#gesture = { name: gesture, before: this.state, at, recorded: false });
  }

  /** @param {Uint8Array} bytes */
  #receive(bytes) {
    const [header, body] = splitHeader(bytes);
    const errand = this.#sent;
    if (!errand || (header.id ?? errand.id) !== errand.id) return;
    const finished = !("progress" in header);
    if (finished) this.#sent = null;
    if (errand.completes) {
      if (!finished) return;
      this.has = header.scene ?? null;
      return this.listener.onCompleted(body);
    }
    if (errand.undo && !errand.applied) this.#undoable.pop(); // even one that is refused
    if (errand.resolve) {
      if (finished) errand.resolve({ header, body });
    } else if ("link" in header) this.#adopt(header, errand);
    else if (header.error && errand.visit)
      this.state = { ...this.state, link: pageOf(errand.link ?? "") }; // the last page is gone
    this.listener.onProgress(finished ? null : header.progress);
    this.#sendNext(); // Python works on the next value while this one is drawn
    if (errand.resolve) return;
    if ("link" in header) this.listener.onReply(header, body, errand);
    else if (finished) this.listener.onRefusal(header.error ?? "", errand.visit);
    if (!finished && body.length) {
      this.has = null;
      this.listener.onPreview(body);
    }
  }

  /** @param {Reply} header @param {Errand} errand */
  #adopt(header, errand) {
    this.has = header.scene ?? this.has;
    this.state = { link: withStep(header.link, null), memory: header.memory };
    errand.applied = true;
    if (errand.done) this.#settle(errand);
  }

  /**
   * A gesture has ended: it becomes one step of Undo and one entry in the history.
   * @param {Partial<Errand>} errand
   */
  #settle({ undo, visit, again } = {}) {
    const before = this.#settled;
    const gesture = this.#gesture;
    const { link } = this.state;
    if (before === this.state) return;
    this.#settled = this.state;
    const isNew = link !== before.link && !again && !gesture?.recorded;
    if (isNew && gesture) gesture.recorded = true;
    if (isNew && !undo && before.link)
      this.#undoable = [...this.#undoable.slice(1 - UNDO_DEPTH), before];
    const undoable = this.#undoable.slice(-UNDO_STORED);
    this.storage?.setItem("mlviz-session", JSON.stringify({ ...this.state, undoable }));
    if (visit || link === before.link) return;
    this.afterPaint(() => (isNew ? this.address?.push(link) : this.address?.replace(link)));
    if (pageOf(link) !== pageOf(before.link)) this.#doChores(); // the host must turn its page
  }

  /** @param {CarrierStatus} status @param {string} [reason] */
  #onStatus(status, reason) {
    const back = this.status === "offline" && status === "ready";
    const lost = this.#sent;
    this.status = status;
    if (lost && status !== "ready") {
      this.#sent = null;
      const error = say("The connection was lost before this could be done.");
      if (lost.applied) this.refresh();
      else if ((lost.tries ?? 0) < MOST_TRIES) this.#waiting.unshift(lost);
      else if (lost.resolve) lost.resolve({ header: { error }, body: new Uint8Array() });
      else this.listener.onRefusal(error);
      this.listener.onProgress(null);
    }
    this.listener.onStatus(status, reason);
    if (back && !this.busy) this.refresh();
    this.#sendNext();
  }
}
