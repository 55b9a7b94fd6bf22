// @ts-check
// The heading, worked prediction and notice of the frame in sight.

import { patch, setButtons } from "./markup.js";

/** @param {string[]} texts */
const longest = (texts) => texts.reduce((a, b) => (b.length > a.length ? b : a), "");

/** @param {Element} element */
const heightOf = (element) => parseFloat(getComputedStyle(element).height) || 0;

export class FrameWords {
  /** @type {Notice | null | undefined} */
  #notice;
  /** Only some frames have a notice. It then takes the heading's place, and leaves no blank strip. */
  #isPassing = false;

  /** @param {Record<string, any>} parts the player's elements @param {Send | null} send */
  constructor(parts, send) {
    this.parts = parts;
    this.send = send;
    // On a phone an alert stays in sight, just above the transport.
    const transport = parts.play.parentElement;
    const follow = () => parts.notice.style.setProperty("--above", `${transport.offsetHeight}px`);
    new ResizeObserver(follow).observe(transport);
  }

  /**
   * Keep room for the longest words of any frame, so that the plot holds still as it plays.
   * @param {Scene} scene @param {number} frame @param {Offer[]} offers
   */
  makeRoom(scene, frame, offers) {
    const { lead, notice, longest: spacer, label } = this.parts;
    patch(spacer, { textContent: `${longest(scene.captions)} ……` });
    label.style.minWidth = `${0.9 * longest(scene.timeline.labels).length}ch`;
    const top = lead.parentElement;
    for (const place of [top, lead, notice]) place.style.minHeight = "";
    const comesAndGoes = scene.notices.some(Boolean) && !scene.notices.every(Boolean);
    this.#placeNotice(comesAndGoes && !offers.length);
    patch(lead, { hidden: false });
    if (scene.leads.length) {
      lead.textContent = longest(scene.leads);
      lead.style.minHeight = `${heightOf(lead)}px`;
    }
    const text = longest(scene.notices.map((each) => each?.text ?? ""));
    if (text) {
      if (!scene.leads.length) lead.textContent = scene.lead;
      const place = this.#isPassing ? top : notice;
      const heading = this.#isPassing ? heightOf(top) : 0;
      this.#showNotice(scene.notices.find((each) => each?.text === text) ?? null, offers);
      place.style.minHeight = `${Math.max(heading, heightOf(place))}px`;
    }
    this.#notice = undefined;
    this.showFrame(scene, frame, offers);
  }

  /** @param {boolean} isPassing */
  #placeNotice(isPassing) {
    if (isPassing === this.#isPassing) return;
    this.#isPassing = isPassing;
    const { lead, caption, notice } = this.parts;
    if (isPassing) lead.after(notice);
    else caption.parentElement.after(notice);
  }

  /** @param {Scene} scene @param {number} frame @param {Offer[]} offers */
  showFrame({ lead, leads, workings, notice, notices }, frame, offers) {
    const { parts } = this;
    patch(parts.lead, { textContent: leads[frame] ?? lead });
    patch(parts.working, { textContent: workings[frame] ?? "", hidden: !workings.length });
    const now = notices.length ? notices[frame] : notice;
    if (now !== this.#notice) this.#showNotice(now, offers);
    if (workings.length) {
      const covered = parts.lead.hidden ? parts.notice : parts.lead;
      parts.working.style.width = `${covered.offsetWidth}px`;
      parts.working.style.minHeight = `${parts.lead.parentElement.offsetHeight}px`;
    }
  }

  /** @param {Notice | null} notice @param {Offer[]} offers */
  #showNotice(notice, offers) {
    const { parts, send } = this;
    this.#notice = notice;
    const fixes = (notice?.fixes ?? []).map(({ label }, index) => ({
      label,
      event: { type: "fix", index },
    }));
    const buttons = send ? [...fixes, ...offers] : [];
    const isEmpty = !notice && !buttons.length;
    patch(parts.notice, { hidden: isEmpty, className: notice?.alert ? "alert" : "" });
    patch(parts.lead, { hidden: this.#isPassing && !isEmpty });
    patch(parts.finding, { textContent: notice?.text ?? "" });
    setButtons(
      parts.fixes,
      buttons.map(({ label, event }) => ({ textContent: label, onclick: () => send?.(event) })),
    );
  }
}
