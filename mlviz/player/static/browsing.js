// @ts-check
// A page whose Python runs in the browser: all that a live file and a site's page have in common.

import { dom, patch } from "./markup.js";
import { Explained, inLanguage } from "./opening.js";
import { contents } from "./page.js";
import { PythonCarrier } from "./python.js";
import { pageOf, withStep } from "./session.js";
import { Standalone } from "./standalone.js";
import { say } from "./words.js";

export class BrowserPage {
  footer = dom("footer");
  onSettled = () => {};

  /**
   * @param {Promise<(string | Uint8Array)[]>} archives @param {Address} address
   * @param {Store} storage @param {HTMLElement} licences what leads to them
   */
  constructor(archives, address, storage, licences) {
    const carrier = new PythonCarrier(contents.worker, archives, pageOf(address.read()));
    const page = (this.page = new Standalone(document.body, { carrier, address, storage }));
    const { explorer, root } = page;
    const explained = new Explained(page);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    scheme.onchange = () => page.setDark(scheme.matches);
    root.append(this.footer);
    root.classList.add("in-browser");
    page.onSettled = () => {
      if (!explorer.reply) return;
      const { title, language, link } = explorer.reply;
      [document.title, document.documentElement.lang] = [title, language];
      patch(licences, { textContent: say("Licences") });
      carrier.page = pageOf(link);
      explained.follow();
      this.onSettled();
    };

    this.#open(address.read(), explained);
  }

  /**
   * The page's own link, in any language, has its picture ready. Another waits for Python.
   * @param {string} link @param {Explained} explained
   */
  #open(link, explained) {
    const { explorer } = this.page;
    const { session } = explorer;
    const [, bare, language = null] = link.match(/^([^?#]*)(?:\?lang=(\w+))?$/) ?? [];
    const translated = bare === contents.link && language && language in contents.openings;
    if (link !== contents.link && !translated) return session.open(link);
    const { memory } = session.state; // this tab's drawings and typed text
    explained.begin(contents.openings, translated ? language : null);
    explorer.onStatus(session.status); // in the language that has just come
    Object.assign(session.state, { link: withStep(link, null), memory });
    if (translated) session.refresh();
  }

  /** @template T @param {Record<string, T>} entries by language */
  spoken(entries) {
    return inLanguage(entries, this.page.explorer.reply?.language)[1];
  }
}
