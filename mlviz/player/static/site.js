// @ts-check
// A topic's page on a static site, at SITE/page/. See hosts/site.py.

import { BrowserPage } from "./browsing.js";
import { writeHistory } from "./history.js";
import { dom, patch } from "./markup.js";
import { contents } from "./page.js";
import { prebuiltFile } from "./prebuilt.js";
import { pageOf } from "./session.js";
import { tabStorage } from "./storage.js";
import { keepDone, showTicks } from "./ticking.js";
import { say } from "./words.js";

const ROOT = new URL("..", location.href);

/** @implements {Address} */
class SitePath {
  onpop = () => {};

  constructor() {
    addEventListener("popstate", () => this.onpop());
  }

  read() {
    const [page] = location.pathname.slice(ROOT.pathname.length).split("/");
    return page + location.search + location.hash;
  }

  /** @param {string} link */
  href(link) {
    return new URL(link.replace(/^[^?#]*/, "$&/"), ROOT).href;
  }

  /** @param {string} link */
  push(link) {
    writeHistory("pushState", null, this.href(link));
  }

  /** @param {string} link */
  replace(link) {
    if (pageOf(link) === pageOf(this.read()) && link !== this.read())
      writeHistory("replaceState", null, this.href(link));
  }
}

/** @param {string} path */
async function fetched(path) {
  if (ROOT.protocol === "file:") throw new Error(say("Open this site through a web server."));
  const response = await fetch(new URL(path, ROOT));
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

const address = new SitePath();
const licences = dom("a", { href: `${ROOT}licences.txt` });
const file =
  address.read() === contents.link ? null : prebuiltFile(address.read(), contents.pictures);
const computed = file ? fetched(file).catch(() => null) : Promise.resolve(null);
// The picture has the network to itself first.
const archives = computed.then(() => Promise.all(contents.runtime.map(fetched)));
const browsing = new BrowserPage(archives, address, tabStorage, licences, computed);
// Many phones have no font that can stretch a bracket. If this one fails, the system's remain.
computed
  .then(() => fetched(contents.font))
  .then((bytes) => document.fonts.add(new FontFace("mlviz maths", bytes)))
  .catch(() => {});
const { explorer } = browsing.page;
const home = dom("a", { href: ROOT.href, textContent: "mlviz" });
const menu = dom("select");
const onward = dom("div", { className: "onward-place" });
browsing.page.below.before(onward);
browsing.footer.append(licences);
explorer.places.controls.before(dom("nav", { className: "mlviz-ui" }, home, menu));

/** The language goes along only if it was chosen. */
const language = () => address.read().match(/[?&](lang=\w+)/)?.[1];

/**
 * Once Python has started, it serves every page, and the user's drawings come along.
 * @param {string} page @param {string[]} settings
 */
function goTo(page, settings = []) {
  const query = [...settings, language()].filter(Boolean).join("&");
  const link = query ? `${page}?${query}` : page;
  if (explorer.session.status !== "ready") return location.assign(address.href(link));
  address.push(link);
  explorer.blank();
  if (settings.length) explorer.session.open(link);
  else explorer.session.open(page, "arrive");
  scrollTo(0, 0);
}

menu.onchange = () => goTo(menu.value);
onward.onclick = (/** @type {MouseEvent} */ event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link?.dataset.page || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const exercise = link.search.match(/exercise=[\w-]+/);
  goTo(link.dataset.page, exercise ? [exercise[0]] : []);
};
let onwardHtml = "";

function showOnward() {
  const page = pageOf(address.read());
  const html = browsing.spoken(contents.onward)[page] ?? "";
  if (html !== onwardHtml) onward.innerHTML = onwardHtml = html;
  keepDone(page);
}

/** @type {[string, [string, string][]][] | null} */
let listed = null;

function showMenu() {
  if (listed !== (listed = browsing.spoken(contents.menus)))
    menu.replaceChildren(
      ...(listed ?? []).map(([label, pages]) =>
        dom("optgroup", { label }, ...pages.map(([name, title]) => new Option(title, name))),
      ),
    );
  patch(menu, { value: pageOf(address.read()), ariaLabel: say("Topic") });
  home.search = language() ?? "";
}

browsing.onSettled = () => {
  showMenu();
  showOnward();
};
browsing.onSettled();
showTicks();
