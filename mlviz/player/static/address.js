// @ts-check
// The app's address bar. Streamlit's menu changes the page in it; all the rest is written here.

import { writeHistory } from "./history.js";
import { pageOf } from "./session.js";

const OURS = { mlviz: true }; // the state of a history entry that holds a session's link
const FRAME_OPTIONS = /^embed(_options)?=/; // Streamlit's own, for an app in an iframe

/** @param {string} search */
const pairsOf = (search) => search.slice(1).split("&").filter(Boolean);

/** @implements {Address} */
export class AddressBar {
  onpop = () => {};
  #turning = false;
  /** From a move through the history until the user next touches something of Streamlit's. */
  #moved = false;

  /** @param {URL} root the app's, ending in a slash */
  constructor(root) {
    this.root = root;
    addEventListener("popstate", () => {
      this.#moved = true;
      if (this.#turning || !this.page) return;
      this.claim();
      this.onpop();
    });
    const onInput = (/** @type {Event} */ { target }) =>
      (this.#moved &&= target instanceof Element && !!target.closest(".mlviz-place"));
    for (const type of ["pointerdown", "click", "keydown"]) addEventListener(type, onInput, true);
    // A run of the page just left may still report, and Streamlit would put its address back.
    const pushState = history.pushState.bind(history);
    history.pushState = (state, ...rest) => {
      if (state === OURS || !this.#moved) pushState(state, ...rest);
    };
  }

  /** The page's name; empty at home. */
  get page() {
    return location.pathname.slice(this.root.pathname.length);
  }

  /** False for an entry that the menu has just made. A late reply must not be written in it. */
  get claimed() {
    return !!history.state?.mlviz;
  }

  claim() {
    if (!this.claimed) writeHistory("replaceState", OURS, location.href);
  }

  read() {
    const query = pairsOf(location.search).filter((pair) => !FRAME_OPTIONS.test(pair));
    return `${this.page}?${query.join("&")}${location.hash}`;
  }

  /** @param {string} link */
  href(link) {
    return new URL(link, this.root).href;
  }

  /** @param {string} link */
  push(link) {
    if (!this.claimed) return;
    const turns = pageOf(link) !== this.page;
    writeHistory("pushState", OURS, this.#framed(link), turns ? () => this.#turnPage() : undefined);
  }

  /** Have Streamlit show the page that the address now names. */
  #turnPage() {
    this.#turning = true;
    dispatchEvent(new PopStateEvent("popstate", { state: OURS }));
    this.#turning = false;
  }

  /** @param {string} link */
  replace(link) {
    const href = this.#framed(link);
    if (this.claimed && pageOf(link) === this.page && href !== location.href)
      writeHistory("replaceState", OURS, href);
  }

  /** @param {string} link */
  #framed(link) {
    const url = new URL(link, this.root);
    const options = pairsOf(location.search).filter((pair) => FRAME_OPTIONS.test(pair));
    url.search = [...pairsOf(url.search), ...options].join("&");
    return url.href;
  }
}
