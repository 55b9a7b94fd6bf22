// @ts-check
// A live file of one page. See hosts/pages.py.

import { BrowserPage } from "./browsing.js";
import { showLicences } from "./licences.js";
import { dom, patch } from "./markup.js";
import { contents } from "./page.js";
import { embeddedArchives } from "./python.js";
import { tabStorage } from "./storage.js";

/**
 * A file has no other path than its own, so its link stands after the #.
 * @implements {Address}
 */
class Fragment {
  onpop = () => {};

  constructor() {
    addEventListener("popstate", () => this.onpop());
  }

  /** @returns {string} */
  read() {
    return location.hash.slice(1) || contents.link;
  }

  /** @param {string} link */
  href(link) {
    return location.href.split("#")[0] + (link === contents.link ? "" : `#${link}`);
  }

  /** @param {string} link */
  push(link) {
    this.#write("pushState", link);
  }

  /** @param {string} link */
  replace(link) {
    if (link !== this.read()) this.#write("replaceState", link);
  }

  /**
   * A frame leaves the history to the page round it, and a sandboxed one may not write it at all.
   * @param {"pushState" | "replaceState"} how @param {string} link
   */
  #write(how, link) {
    try {
      history[parent === window ? how : "replaceState"](null, "", this.href(link));
    } catch {}
  }
}

/** @type {Store} Other files from the same place have other tables, and so their own memory. */
const storage = {
  getItem: (key) => tabStorage.getItem(`${key} ${location.pathname}`),
  setItem: (key, text) => tabStorage.setItem(`${key} ${location.pathname}`, text),
};

const licences = dom("button", { onclick: showLicences });
const holds = dom("p", { className: "holds" });
const browsing = new BrowserPage(embeddedArchives(), new Fragment(), storage, licences);
browsing.footer.append(licences);
browsing.page.explorer.places.controls.append(holds);
browsing.onSettled = () => patch(holds, { textContent: browsing.spoken(contents.holds) });
