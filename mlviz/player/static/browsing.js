// @ts-check
// A page whose Python runs in the browser: all that a live file and a site's page have in common.

import { bytesOf } from "./base64.js";
import { splitHeader } from "./decode.js";
import { dom, patch } from "./markup.js";
import { Explained, inLanguage } from "./opening.js";
import { contents } from "./page.js";
import { settingsOf } from "./prebuilt.js";
import { PythonCarrier } from "./python.js";
import { pageOf, withStep } from "./session.js";
import { Standalone } from "./standalone.js";
import { say, translations } from "./words.js";

const BEGUN = 0.05; // of the progress bar, until Python's files have come

export class BrowserPage {
  footer = dom("footer");
  onSettled = () => {};
  /** @type {string | null} The language of the waiting screen, which has no reply yet. */
  #waitingIn = null;

  /**
   * @param {Promise<(string | Uint8Array)[]>} archives @param {Address} address
   * @param {Store} storage @param {HTMLElement} licences what leads to them
   * @param {Promise<Uint8Array | null>} [computed] the first reply, if a file holds it
   */
  constructor(archives, address, storage, licences, computed) {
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

    carrier.onStarting = (share) => {
      if (!explorer.reply) explorer.onProgress(share < 1 ? share : null);
    };
    this.#open(address.read(), explained, computed);
  }

  /**
   * The page's own link, in any language, has its picture in the page. On a site, other links may
   * have theirs in a file. The rest wait for Python.
   * @param {string} link @param {Explained} explained @param {Promise<Uint8Array | null>} [computed]
   */
  async #open(link, explained, computed) {
    const { explorer } = this.page;
    const { session } = explorer;
    const [, bare, language = null] = link.match(/^([^?#]*)(?:\?lang=(\w+))?$/) ?? [];
    const translated = bare === contents.link && language && language in contents.openings;
    if (link !== contents.link && !translated) {
      this.#showWaiting(link, explained);
      const reply = await computed;
      if (session.busy) return; // the user has gone Back meanwhile
      if (reply) return this.#showComputed(link, reply);
      session.open(link);
      return explorer.onProgress(BEGUN); // opening a link hides the bar
    }
    const { memory } = session.state; // this tab's drawings and typed text
    explained.begin(contents.openings, translated ? language : null);
    explorer.onStatus(session.status); // in the language that has just come
    Object.assign(session.state, { link: withStep(link, null), memory });
    if (translated) session.refresh();
  }

  /**
   * Show what needs no Python: the page's title and explanation, and that the rest is on its way.
   * @param {string} link @param {Explained} explained
   */
  #showWaiting(link, explained) {
    const { explorer, heading } = this.page;
    /** @type {import("./opening.js").Openings} */
    const openings = contents.openings;
    const [language, opening] = inLanguage(openings, settingsOf(link).get("lang"));
    const [{ title, words }] = splitHeader(bytesOf(opening.reply));
    Object.assign(translations, words);
    explorer.player.showWords();
    explorer.blank();
    explorer.onStatus("loading", say("Python is starting in your browser. The picture follows."));
    explorer.onProgress(BEGUN);
    document.documentElement.lang = language;
    this.#waitingIn = language;
    if (pageOf(link) !== pageOf(contents.link)) return;
    document.title = heading.textContent = title;
    explained.meanwhile(opening.explanation);
  }

  /**
   * Show a reply that was computed for this link's settings, at its step and in its language.
   * @param {string} link @param {Uint8Array} reply
   */
  #showComputed(link, reply) {
    const { explorer } = this.page;
    const { session } = explorer;
    const [header, body] = splitHeader(reply);
    const settings = settingsOf(link);
    const lang = settings.get("lang") ?? "";
    if (settings.has("step")) header.opening = { at: Number(settings.get("step")) };
    header.share = header.share.replace(/([?&]lang=)[^&#]*/, `$1${lang}`);
    session.state.memory = { ...Object(session.state.memory), lang };
    session.openComputed(link, header, body);
    explorer.onStatus(session.status);
  }

  /** @template T @param {Record<string, T>} entries by language */
  spoken(entries) {
    return inLanguage(entries, this.page.explorer.reply?.language ?? this.#waitingIn)[1];
  }
}
