// @ts-check
// A player with its controls, tabs and examples, joined to a session. Every host uses this.

import { Collection } from "./collection.js";
import { Controls } from "./controls.js";
import { decodeScene } from "./decode.js";
import { Lesson } from "./lesson.js";
import { dom, patch, wantsKey } from "./markup.js";
import { FONTS, lookFor } from "./palette.js";
import { Player } from "./player.js";
import { PinnedRuns } from "./runs.js";
import { Session, pageOf, withStep } from "./session.js";
import { say, translations } from "./words.js";

const COMPLETE_DELAY = 90; // ms of calm after a draft, before its other frames are asked for
const ADDRESS_DELAY = 200; // ms: Safari refuses an address that changes too often

export class Explorer {
  /** The host puts these three in its page. */
  places = {
    tabs: dom("div", { className: "mlviz-place tabs" }),
    controls: dom("div", { className: "mlviz-place controls" }),
    picture: dom("div", { className: "mlviz-place picture" }),
  };
  /** @type {Reply | null} */
  reply = null;
  /** Called when a gesture's last reply has been drawn, and when the frame comes to rest. */
  onSettled = () => {};
  /** @type {(takesData: boolean) => void} */
  onTakesData = () => {};
  /** @type {Reply | null} the last reply that the address and the host were told of */
  #told = null;
  /** @type {{body: Uint8Array | null, opening: Opening | null, completes?: boolean} | null} */
  #undrawn = null;
  #drawing = false;
  #held = false;
  #timer = 0;
  #followed = ""; // the setting whose control moves with the timeline
  /** Whether the picture has only the frame in sight so far. */
  #isDraft = false;
  #completeTimer = 0;
  #gone = new AbortController();

  /** @param {Host} host */
  constructor(host) {
    const { address, keys = window } = host;
    const session = (this.session = new Session(host, this));
    const { request } = session;
    const player = (this.player = new Player(this.places.picture, this.send, { keys, request }));
    this.controls = new Controls(this.send);
    this.pinnedRuns = new PinnedRuns(player, this.send, request);
    this.lesson = new Lesson(this.send, this.#gone.signal);
    player.parts.above.append(this.lesson.root);
    this.collection = new Collection(this, host.storage);
    this.dock(false);
    this.setDark(false);
    const { parts } = player;
    parts.clear.onclick = () => this.send({ type: "clear" });
    parts.undo.onclick = () => session.undo();
    parts.link.onclick = () => this.#copyLink();
    parts.link.hidden = !address;
    player.presentation.onChange = (on) => this.dock(on);
    player.onFrame = () => this.#onFrame();
    keys.addEventListener("keydown", (event) => this.#onKey(/** @type {KeyboardEvent} */ (event)), {
      signal: this.#gone.signal,
    });
    session.connect();
  }

  /** @type {Send} */
  send = (event) => {
    const { transport, stage } = this.player;
    const { setting } = transport.timeline;
    if (event.type === "move" && transport.playing) transport.seek(transport.rest); // show the refit
    if (event.from_here) transport.hold();
    else if (setting && setting in (event.changes ?? {})) transport.release();
    this.#held = event.done === false;
    if (this.#held && event.type === "set") stage.held = true;
    this.session.send(event);
  };

  /**
   * Move the tabs and the main controls inside the player, or back to their places.
   * @param {boolean} inside
   */
  dock(inside) {
    const { places, lesson, controls, player } = this;
    (inside ? player.parts.lead.parentElement : lesson.choosers).append(player.parts.tools);
    (inside ? player.parts.above : places.tabs).prepend(lesson.tabs);
    (inside ? player.parts.under : places.controls).prepend(controls.root);
  }

  /** @param {boolean} dark */
  setDark(dark) {
    const { colors } = lookFor(dark, 0, 0);
    for (const { style } of Object.values(this.places)) {
      for (const [role, color] of Object.entries(colors)) style.setProperty(`--${role}`, color);
      Object.assign(style, { colorScheme: dark ? "dark" : "light", fontFamily: FONTS });
    }
    if (dark !== this.player.dark) ((this.player.dark = dark), this.player.refresh());
  }

  /** Take the last page's picture and controls away, until the next page's come. */
  blank() {
    this.#undrawn = null;
    this.#isDraft = false;
    this.session.has = null;
    this.player.blank();
    this.lesson.showNotes([]);
    for (const place of Object.values(this.places)) place.classList.add("stale");
  }

  destroy() {
    this.#gone.abort();
    clearTimeout(this.#timer);
    clearTimeout(this.#completeTimer);
    this.player.destroy();
  }

  /** @type {SessionListener["place"]} */
  place(event) {
    const { transport } = this.player;
    return event?.from_here ? transport.value : transport.place;
  }

  /** @returns {boolean} */
  get playing() {
    return this.player.transport.playing;
  }

  /** @type {SessionListener["onCompleted"]} */
  onCompleted(body) {
    this.#isDraft = false;
    const opening = this.#undrawn?.opening ?? null;
    if (body.length) this.#undrawn = { body, opening, completes: !this.#undrawn };
    this.#draw();
  }

  /** @type {SessionListener["onPreview"]} */
  onPreview(body) {
    this.#isDraft = false;
    this.#undrawn = { body, opening: null, completes: true };
    this.#draw();
  }

  /** @type {SessionListener["onReply"]} */
  onReply(reply, body, errand) {
    const { player, session } = this;
    const samePage = pageOf(reply.link) === pageOf(this.reply?.link ?? "");
    const running = "progress" in reply;
    this.reply = reply;
    if (reply.words) {
      for (const sentence of Object.keys(translations)) delete translations[sentence];
      Object.assign(translations, reply.words);
      player.showWords();
    }
    for (const place of Object.values(this.places)) {
      place.classList.remove("stale");
      patch(place, { lang: reply.language });
    }
    if (reply.opening) this.controls.tidy();
    if (errand.event.type === "load") this.controls.unfoldDataOptions();
    this.controls.show(pageOf(reply.link), reply.controls, session.pending);
    this.#followTimeline();
    this.lesson.show(reply);
    if (!running) this.lesson.exercise.show(reply);
    player.transport.limit = this.lesson.exercise.limit;
    this.controls.root.inert = this.lesson.exercise.limit === "rest";
    this.collection.show();
    this.onTakesData(reply.takes_data);
    patch(player.parts.undo, { disabled: !session.canUndo });
    this.pinnedRuns.show(reply);
    patch(player.parts.table, { hidden: !reply.takes_data });
    if (running) return;
    this.#isDraft = !!reply.draft;
    clearTimeout(this.#completeTimer);
    this.#completeTimer = 0;
    player.predicts = reply.predicts;
    player.offers = reply.notes.flatMap(({ text, offers }) => (text ? [] : offers));
    const opening = this.#openingFor(reply, errand, samePage) ?? this.#undrawn?.opening ?? null;
    this.#undrawn = { body: body.length ? body : (this.#undrawn?.body ?? null), opening };
    this.#draw();
  }

  /** @type {SessionListener["onRefusal"]} */
  onRefusal(text, ofAVisit = false) {
    const { reply, session } = this;
    if (reply) this.controls.show(pageOf(reply.link), reply.controls, session.pending);
    const afresh = { label: say("Start this page afresh"), event: { type: "preset", name: "" } };
    if (text) this.lesson.showNotes([{ text, alert: true, offers: ofAVisit ? [afresh] : [] }]);
    this.#undrawn ??= { body: null, opening: null };
    this.#draw();
  }

  /** @type {SessionListener["onBusy"]} */
  onBusy() {
    const awaitsFrames = this.#isDraft && !this.#held;
    const busy = this.session.busy || this.#drawing || !!this.#undrawn || awaitsFrames;
    patch(this.player.root, { ariaBusy: `${busy || this.session.hasChores}` });
  }

  /** @type {SessionListener["onProgress"]} */
  onProgress(share) {
    this.lesson.showProgress(share);
  }

  /** @type {SessionListener["onStatus"]} */
  onStatus(status, reason) {
    this.player.root.dataset.live = `${status === "ready"}`;
    const usual = {
      ready: "",
      loading: say("The controls are loading. Changes made now are kept."),
      offline: say("The connection is lost. Reconnecting… Changes made now are kept."),
    };
    this.lesson.showConnection(reason ?? usual[status]);
  }

  /**
   * Where on its timeline the reply's scene starts; null keeps the place.
   * @param {Reply} reply @param {Errand} errand @param {boolean} samePage @returns {Opening | null}
   */
  #openingFor({ opening }, { at, again, undo, visit, link }, samePage) {
    const { transport, scene } = this.player;
    if (again) return null;
    // Python has taken the place as the setting, so the new scene rests there.
    if (transport.timeline.setting && (undo || at === transport.place) && !transport.playing)
      transport.release();
    if (undo && samePage) return null;
    const panel = Number(link?.match(/[?&]panel=(\d+)/)?.[1] ?? 0) - 1; // as a deck links to it
    return opening ? { ...opening, panel, still: !!(visit && samePage && scene) } : null;
  }

  /** Draw the newest scene. One that was overtaken while another was being drawn is skipped. */
  async #draw() {
    if (this.#drawing) return;
    this.#drawing = true;
    const { player, session } = this;
    try {
      for (let next; (next = this.#undrawn); ) {
        this.#undrawn = null;
        const scene = next.body ? await decodeScene(next.body) : player.latest;
        const letGo = !this.#held && !session.busy && !this.#undrawn;
        if (letGo) Object.assign(player.stage, { grip: null, held: false });
        if (scene && (next.body || next.opening)) player.show(scene, next.opening, next.completes);
        else player.refresh();
      }
    } finally {
      this.#drawing = false;
    }
    this.#onFrame();
  }

  #onFrame() {
    this.#followTimeline();
    this.onBusy();
    clearTimeout(this.#timer);
    if (this.#held || this.#drawing) return;
    this.#completeSoon();
    const settle = () => (this.session.keepPlace(), this.onSettled());
    if (this.player.transport.playing && this.#told === this.reply) return;
    if (this.#told === this.reply) this.#timer = setTimeout(settle, ADDRESS_DELAY);
    else this.session.afterPaint(settle);
    this.#told = this.reply;
    this.onBusy();
  }

  /** Ask for a draft's other frames, unless another change comes first. */
  #completeSoon() {
    if (!this.#isDraft || this.#completeTimer) return;
    this.#completeTimer = setTimeout(() => {
      this.#completeTimer = 0;
      if (!this.#isDraft || this.#held) return;
      this.session.complete();
      this.#completeSoon(); // in case it had to wait, or is overtaken by an export
    }, COMPLETE_DELAY);
  }

  /** A timeline over a setting moves that setting's control. */
  #followTimeline() {
    const { timeline, place, playing, value } = this.player.transport;
    const { setting } = timeline;
    if (setting !== this.#followed) this.controls.follow(this.#followed, null);
    this.#followed = setting;
    this.controls.followStep(value, this.session.pending);
    if (setting && !this.session.pending.some(({ changes = {} }) => setting in changes))
      this.controls.follow(setting, playing || place !== null ? value : null);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key, ctrlKey, metaKey, shiftKey, altKey } = event;
    if (key?.toLowerCase() !== "z" || !(ctrlKey || metaKey) || shiftKey || altKey) return;
    const target = /** @type {Element} */ (event.composedPath()[0]);
    const isSettled = target.matches(".mlviz-controls :not(.typed), .mlviz-ui select");
    if (!this.player.root.isConnected || (wantsKey(target, "z") && !isSettled)) return;
    event.preventDefault();
    this.session.undo();
  }

  async #copyLink() {
    const { player, reply, session } = this;
    if (!reply || !session.address) return;
    const { place, last, value } = player.transport;
    const step = last ? value : place;
    const link = session.address.href(withStep(reply.share, step));
    try {
      await navigator.clipboard.writeText(link);
      player.flash(say("Link copied"));
    } catch {
      prompt(say("Copy this link"), link); // plain http from another machine has no clipboard
    }
  }
}
