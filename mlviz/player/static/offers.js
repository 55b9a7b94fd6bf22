// @ts-check
// The buttons that notes and exercises share.

import { say } from "./words.js";

/** @param {Offer[] | undefined} offers @param {Send} send */
export const offerButtons = (offers = [], send) =>
  offers.map(({ label, event }) => ({ textContent: label, onclick: () => send(event) }));

/** @param {() => void} onclick */
export const closeButton = (onclick) => ({
  textContent: "×",
  className: "close",
  ariaLabel: say("Close"),
  onclick,
});
