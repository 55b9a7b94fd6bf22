// @ts-check
// What a live file, a site and a notebook share: the first picture, and the explanation.

import { bytesOf } from "./base64.js";

/** @typedef {Record<string, {reply: string, explanation: string}>} Openings by language */

/**
 * The entry for this language, or for the browser's; failing that, the English or the only one.
 * @template T @param {Record<string, T>} entries @param {string | null} language
 * @returns {[string, T]}
 */
export function inLanguage(entries, language = null) {
  const wanted = (language || navigator.language).toLowerCase();
  const names = Object.keys(entries);
  const name = names.find((each) => wanted.startsWith(each)) ?? ("en" in entries ? "en" : names[0]);
  return [name, entries[name]];
}

export class Explained {
  #key = "";

  /** @param {import("./standalone.js").Standalone} page */
  constructor(page) {
    this.page = page;
    page.below.classList.add("prose");
  }

  /**
   * Show what hosts/opening.py computed beforehand.
   * @param {Openings} openings @param {string | null} language
   */
  begin(openings, language = null) {
    const { explorer, below } = this.page;
    const [, { reply, explanation }] = inLanguage(openings, language);
    explorer.session.begin(bytesOf(reply));
    [this.#key, below.innerHTML] = [explorer.reply?.below ?? "", explanation];
  }

  /** Show an explanation until `follow` has the right one. @param {string} explanation */
  meanwhile(explanation) {
    this.page.below.innerHTML = explanation;
  }

  /** Ask for the explanation, if it is no longer the right one. Its HTML is mlviz's own. */
  async follow() {
    const { reply, session } = this.page.explorer;
    if (!reply || session.busy || this.#key === reply.below) return;
    this.#key = reply.below;
    const { header, body } = await session.request({ type: "export", format: "explanation" });
    if (!header.file) this.#key = "";
    this.page.below.innerHTML = new TextDecoder().decode(body);
  }
}
