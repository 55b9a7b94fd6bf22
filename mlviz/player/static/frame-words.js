// @ts-check
// The heading, worked prediction and notice of the frame in sight.

import { patch, setButtons } from "./markup.js";

/** @param {string[]} texts */
const longest = (texts) => texts.reduce((a, b) => (b.length > a.length ? b : a), "");

export class FrameWords {
  /** @type {Notice | null | undefined} */
  #notice;

  /** @param {Record<string, any>} parts the player's elements @param {Send | null} send */
  constructor(parts, send) {
    this.parts = parts;
    this.send = send;
  }

  /**
   * Keep room for the longest words of any frame, so that the plot holds still as it plays.
   * @param {Scene} scene @param {number} frame @param {Offer[]} offers
   */
  makeRoom(scene, frame, offers) {
    const { lead, notice, longest: spacer, label } = this.parts;
    patch(spacer, { textContent: `${longest(scene.captions)} ……` });
    label.style.minWidth = `${0.9 * longest(scene.timeline.labels).length}ch`;
    lead.style.minHeight = notice.style.minHeight = "";
    if (scene.leads.length) {
      lead.textContent = longest(scene.leads);
      lead.style.minHeight = getComputedStyle(lead).height;
    }
    const text = longest(scene.notices.map((each) => each?.text ?? ""));
    if (text) {
      this.#showNotice(scene.notices.find((each) => each?.text === text) ?? null, offers, true);
      notice.style.minHeight = getComputedStyle(notice).height;
    }
    this.#notice = undefined;
    this.showFrame(scene, frame, offers);
  }

  /** @param {Scene} scene @param {number} frame @param {Offer[]} offers */
  showFrame({ lead, leads, workings, notice, notices }, frame, offers) {
    const { parts } = this;
    patch(parts.lead, { textContent: leads[frame] ?? lead });
    patch(parts.working, { textContent: workings[frame] ?? "", hidden: !workings.length });
    if (workings.length) {
      parts.working.style.width = `${parts.lead.offsetWidth}px`;
      parts.working.style.minHeight = `${parts.lead.parentElement.offsetHeight}px`;
    }
    const now = notices.length ? notices[frame] : notice;
    if (now !== this.#notice) this.#showNotice(now, offers, notices.some(Boolean));
  }

  /** @param {Notice | null} notice @param {Offer[]} offers @param {boolean} keepsRoom */
  #showNotice(notice, offers, keepsRoom) {
    const { parts, send } = this;
    this.#notice = notice;
    const fixes = (notice?.fixes ?? []).map(({ label }, index) => ({
      label,
      event: { type: "fix", index },
    }));
    const buttons = send ? [...fixes, ...offers] : [];
    const isEmpty = !notice && !buttons.length;
    patch(parts.notice, { hidden: isEmpty && !keepsRoom, className: notice?.alert ? "alert" : "" });
    parts.notice.style.visibility = isEmpty ? "hidden" : "";
    patch(parts.finding, { textContent: notice?.text ?? "" });
    setButtons(
      parts.fixes,
      buttons.map(({ label, event }) => ({ textContent: label, onclick: () => send?.(event) })),
    );
  }
}
