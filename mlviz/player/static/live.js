// @ts-check
// The player inside the app: receives scenes from ui/mount.py and sends events back.

import { decodeScene, splitHeader } from "./decode.js";
import { FONTS } from "./palette.js";
import { Player } from "./player.js";
import { saveFile, snapshots } from "./snapshot.js";

const GIF = { width: 1280, frames: 60 };
const CONNECTION = "data-test-connection-state";
const PATIENCE = 4000; // ms to wait for an answer before the next event goes anyway

/** One event is with the server at a time. Of a drag, only the newest position waits its turn. */
class Outbox {
  /** @type {Record<string, any>[]} */
  waiting = [];
  /** @type {Record<string, any> | null} */
  sent = null;
  busy = false;
  timer = 0;

  /** @param {Send} deliver */
  constructor(deliver) {
    this.deliver = deliver;
  }

  /** @type {Send} */
  post = (event) => {
    if (event.gesture && this.waiting.at(-1)?.gesture === event.gesture) this.waiting.pop();
    this.waiting.push({ ...event, id: Math.random() });
    if (!this.busy) this.next();
  };

  next() {
    clearTimeout(this.timer);
    const event = this.waiting.shift();
    this.busy = !!event;
    if (!event) return;
    this.sent = event;
    this.timer = setTimeout(() => this.next(), PATIENCE);
    this.deliver(event);
  }
}

class Live {
  /** @type {Record<string, any>} */
  state = {};
  #work = Promise.resolve();
  #addressTimer = 0;

  /** @param {HTMLElement} parent @param {Send} deliver */
  constructor(parent, deliver) {
    this.outbox = new Outbox(deliver);
    /** @type {Send} */
    const send = (event) => {
      const { transport } = this.player;
      if (event.type === "move" && transport.playing) transport.seek(transport.rest); // show the refit
      this.outbox.post({ ...event, step: transport.value });
    };
    const player = (this.player = new Player(parent, send));
    for (const type of ["undo", "clear", "pin"]) player.parts[type].onclick = () => send({ type });
    for (const item of player.parts.menu.querySelectorAll("[data-export]"))
      item.onclick = () => this.#export({ format: item.dataset.export });
    player.parts.gif.onclick = () => this.#exportAnimation();
    player.parts.link.onclick = () => this.#copyLink();
    player.onRest = () => {
      clearTimeout(this.#addressTimer);
      this.#addressTimer = setTimeout(() => this.#keepStepInAddress(), 200);
    };
    // What is above the player may arrive after it, or wrap.
    this.sizes = new ResizeObserver(() => requestAnimationFrame(this.fit));
    for (let above = parent.parentElement; above; above = above.parentElement)
      this.sizes.observe(above);
    // A restarted server knows nothing of this tab until it speaks, and would miss its first change.
    this.connection = new MutationObserver(([{ target }]) => {
      const connected = /** @type {Element} */ (target).getAttribute(CONNECTION) === "CONNECTED";
      if (connected) this.outbox.deliver({ type: "reconnected", id: Math.random() });
    });
    this.connection.observe(parent.closest(`[${CONNECTION}]`) ?? parent, {
      attributeFilter: [CONNECTION],
    });
  }

  /** The player takes the rest of the window's height. */
  fit = () => {
    const { root } = this.player;
    if (!root.isConnected) return;
    const scrolled = root.closest('[data-testid="stMain"]')?.scrollTop ?? 0;
    const top =
      /** @type {HTMLElement} */ (root.parentElement).getBoundingClientRect().top + scrolled;
    root.style.setProperty("--height", `${Math.max(420, Math.floor(innerHeight - top - 6))}px`);
  };

  /** @param {Uint8Array} data */
  receive(data) {
    this.#work = this.#work.then(() => this.#apply(...splitHeader(data))).catch(reportError);
  }

  /** @param {Record<string, any>} state @param {Uint8Array} bytes */
  async #apply(state, bytes) {
    const { player, outbox, state: old } = this;
    this.state = state;
    const answered =
      state.answered !== old.answered && state.answered === outbox.sent?.id ? outbox.sent : null;
    if (answered) outbox.next(); // the server works on the next position while this one is drawn
    if (answered?.done && !outbox.busy) player.stage.grip = null;
    if (answered?.type === "export") player.say("");
    player.parts.undo.disabled = !state.edited;
    player.parts.pin.textContent = state.pinned ? "Unpin" : "Pin";
    const paper = getComputedStyle(player.root).getPropertyValue("--st-background-color").trim();
    player.dark = parseInt(paper.slice(1, 3), 16) < 128;
    this.fit();
    const resumed = old.session && state.session !== old.session;
    const opening = resumed || state.take === old.take ? null : { at: state.step };
    if (!opening && !resumed && state.scene === old.scene) return player.refresh();
    await player.show(await decodeScene(bytes), opening);
  }

  /** So that a reload shows the same frame. */
  #keepStepInAddress() {
    const { transport, scene } = this.player;
    if (!scene || transport.playing) return;
    const address = new URL(location.href);
    if (transport.frame === transport.rest) address.searchParams.delete("step");
    else address.searchParams.set("step", `${transport.value}`);
    if (address.searchParams.get("step") !== new URLSearchParams(location.search).get("step"))
      history.replaceState(history.state, "", address);
  }

  async #copyLink() {
    const { player } = this;
    const step = encodeURIComponent(player.transport.value);
    const link = new URL(`${player.scene?.link}&step=${step}`, location.href).href;
    try {
      await navigator.clipboard.writeText(link);
      player.say("Link copied");
      setTimeout(() => player.say(""), 1500);
    } catch {
      prompt("Copy this link", link); // plain http from another machine has no clipboard
    }
  }

  /** @param {Record<string, any>} request */
  #export(request) {
    this.player.say("Preparing the file…");
    this.player.send?.({ type: "export", ...request });
  }

  async #exportAnimation() {
    const { player } = this;
    const { scene, stage, transport } = player;
    if (!scene) return;
    transport.seek(transport.frame);
    const count = Math.min(GIF.frames, transport.last + 1);
    const frames = Array.from({ length: count }, (_, k) =>
      Math.round((k * transport.last) / (count - 1 || 1)),
    );
    const pictures = [];
    for await (const canvas of snapshots(stage, scene, frames, GIF.width)) {
      pictures.push(canvas.toDataURL("image/png").split(",")[1]);
      player.say(`Drawing frame ${pictures.length} of ${count}…`);
      await new Promise((resume) => setTimeout(resume));
    }
    this.#export({ format: "gif", pictures });
  }

  destroy() {
    this.sizes.disconnect();
    this.connection.disconnect();
    this.player.destroy();
  }
}

/** @type {WeakMap<HTMLElement, Live>} */
const mounted = new WeakMap();

/** @param {"script" | "link"} tag @param {object} attributes */
const fetchInto = (tag, attributes) =>
  new Promise((onload, onerror) =>
    document.head.append(
      Object.assign(document.createElement(tag), attributes, { onload, onerror }),
    ),
  );

await Promise.all([
  fetchInto("link", { rel: "stylesheet", href: new URL("player.css", import.meta.url) }),
  document.fonts.load(`15px ${FONTS}`, "xθ₁"),
]);

/**
 * Streamlit calls this with each new `data`, and after a change of theme.
 * @param {any} component
 */
export function render({ parentElement, data, setTriggerValue }) {
  const live = mounted.get(parentElement) ?? new Live(parentElement, () => {});
  mounted.set(parentElement, live);
  live.outbox.deliver = (event) => setTriggerValue("event", event);
  live.receive(data);
  return () => {
    mounted.delete(parentElement);
    live.destroy();
  };
}

/**
 * Hands a file made in Python to the browser.
 * @param {any} component
 */
export function download({ data }) {
  const [{ name, id }, content] = splitHeader(data);
  if (id !== download.last) saveFile(new Blob([content.slice()]), name);
  download.last = id;
}
download.last = 0;
