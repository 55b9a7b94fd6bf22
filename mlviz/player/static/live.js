// @ts-check
// The explorer inside the Streamlit app. There is one for the life of the tab: it starts before
// Streamlit has drawn anything, and each page's slots (ui/slots.py) take its parts in.

import { AddressBar } from "./address.js";
import { Explorer } from "./explorer.js";
import { exportFile } from "./exporting.js";
import { writeHistory } from "./history.js";
import { closeLikeMenu, dom, patch, setButtons } from "./markup.js";
import { answerSearches, searchAgain } from "./search.js";
import { pageOf } from "./session.js";
import { SocketCarrier } from "./socket.js";
import { stored, tabStorage } from "./storage.js";
import { keepDone, showTicks } from "./ticking.js";
import { say } from "./words.js";

const CONNECTION = "data-test-connection-state";
const LEAST_HEIGHT = 460;

/** The secret under which the server keeps this tab's tables. */
function visitorToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  const fresh = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const token = tabStorage.getItem("mlviz-visitor") ?? fresh;
  tabStorage.setItem("mlviz-visitor", token);
  return token;
}

/** Say why there is no picture. This leans on nothing of Streamlit's, not even its layout. */
function sayUnsupported() {
  if (document.getElementById("mlviz-unsupported")) return;
  const textContent = say(
    "mlviz cannot draw in this version of Streamlit. Install mlviz again, which brings a version that it has been tested with.",
  );
  const alert = dom("p", { id: "mlviz-unsupported", role: "alert", textContent });
  alert.style.cssText =
    "position:fixed;inset:40% 20% auto;z-index:9999999;padding:1em;border:2px solid;background:Canvas;color:CanvasText";
  document.body.append(alert);
}

class App {
  token = visitorToken();
  address = new AddressBar(new URL("..", import.meta.url));
  carrier = new SocketCarrier(new URL(`socket?visitor=${this.token}`, import.meta.url));
  explorer = new Explorer({
    carrier: this.carrier,
    address: this.address,
    storage: tabStorage,
  });
  #dataMenu = dom("details", { className: "menu" }, dom("summary"), dom("div"));
  #languages = dom("div", { className: "segments languages", role: "group" });
  /** @type {Record<string, HTMLElement>} */
  #places = {
    ...this.explorer.places,
    languages: dom("div", { className: "mlviz-ui mlviz-place" }, this.#languages),
    data: dom("div", { className: "mlviz-ui mlviz-place data" }, this.#dataMenu),
  };
  /**
   * Pasted and edited tables, by name, so that a restarted server can be given them again.
   * @type {Record<string, string>}
   */
  #tables = stored(tabStorage, "mlviz-tables") ?? {};
  /** @type {any} the picture's slot, through which Streamlit is spoken to */
  #slot = null;
  #told = "";
  #taken = "";
  #dialog = "";
  #restoredOn = 0;
  /** A language chosen on the home page, for the next page to take. */
  #chosenLanguage = "";
  #sizes = new ResizeObserver(() => requestAnimationFrame(() => this.#fit()));
  // A slot's element is there a third of a second before Streamlit runs its script.
  #arrival = new MutationObserver(() => {
    const isEmpty = document.querySelector('[class*="st-key-slot-"]:not(:has(> .mlviz-place))');
    if (isEmpty) this.#seat();
  });
  // A restarted Streamlit knows nothing of this tab until it is told again.
  #connection = new MutationObserver(([{ target }]) => {
    if (/** @type {Element} */ (target).getAttribute(CONNECTION) === "CONNECTED") this.#tell(true);
  });

  constructor() {
    const { address, explorer, carrier } = this;
    address.onpop = () => this.#enter("open");
    carrier.onConnect = () => carrier.connections > 1 && this.#tell(true);
    explorer.onSettled = () => {
      if (explorer.reply && address.page) this.#speak(explorer.reply.language);
      if (explorer.reply) keepDone(pageOf(explorer.reply.link));
      this.#showDataMenu();
      this.#tell();
      this.#ask();
    };
    explorer.onTakesData = (takes) => document.body.classList.toggle("mlviz-no-data", !takes);
    closeLikeMenu(this.#dataMenu);
    this.#showDataMenu();
    const { explain } = explorer.player.parts;
    explain.hidden = false;
    explain.onclick = () =>
      document.querySelector(".st-key-below")?.scrollIntoView({ behavior: "smooth" });
    document.addEventListener("click", (event) => this.#follow(event));
    showTicks();
    answerSearches();
    addEventListener("popstate", () => address.page || searchAgain());
    // Home is entered by the menu; a page that was loaded directly is opened now.
    if (!address.page || !document.querySelector("script[data-topic]")) return;
    this.#enter("open");
    this.#arrival.observe(document, { childList: true, subtree: true });
  }

  /** @param {any} slot a Streamlit component, with each new `data` and after a change of theme */
  fill(slot) {
    const { parentElement, data } = slot;
    if (!parentElement.isConnected) return;
    const { address } = this;
    const isPicture = data.place === "picture";
    if (isPicture && !address.claimed && address.page === data.page) this.#enter("arrive");
    this.#seat();
    if (data.place === "languages") this.#showLanguages(slot);
    if (!isPicture) return;
    if (!this.#places.picture.isConnected) return sayUnsupported();
    const isNew = parentElement !== this.#slot?.parentElement;
    this.#slot = slot;
    this.#arrival.disconnect();
    this.#take(data);
    this.#tell(isNew);
    this.#ask();
  }

  /** Put each part in its slot, if the page has it yet, in the page's theme. */
  #seat() {
    const { explorer } = this;
    const app = document.querySelector(`[${CONNECTION}]`);
    if (!app) return;
    const dark = getComputedStyle(app).colorScheme === "dark";
    document.body.dataset.theme = dark ? "dark" : "light";
    explorer.setDark(dark);
    for (const { style } of [this.#places.data, this.#places.languages])
      style.cssText = explorer.places.controls.style.cssText;
    this.#connection.observe(app, { attributeFilter: [CONNECTION] });
    const moved = Object.entries(this.#places).filter(([name, place]) => {
      const home = document.querySelector(`.st-key-slot-${name}`);
      return home && place.parentElement !== home && home.appendChild(place);
    });
    if (!moved.length) return;
    // What is above the player may arrive after it, or wrap.
    this.#sizes.disconnect();
    for (let above = this.#places.picture.parentElement; above; above = above.parentElement)
      this.#sizes.observe(above);
    this.#fit();
    explorer.player.refresh();
  }

  /** @param {"open" | "arrive"} how */
  #enter(how) {
    const { address, explorer } = this;
    address.claim();
    if (how === "arrive" || address.page !== pageOf(explorer.reply?.link ?? "")) explorer.blank();
    const lang = this.#chosenLanguage;
    this.#chosenLanguage = "";
    if (how === "open") explorer.session.open(address.read());
    else explorer.session.open(address.page, how, lang ? { lang } : {});
  }

  /**
   * Follow a link to a page without loading the app again, so that data and language come along.
   * @param {MouseEvent} event
   */
  #follow(event) {
    const link = event.target instanceof Element && event.target.closest("a[data-page]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const { address, explorer } = this;
    const [page, query = ""] = (link.getAttribute("href") ?? "").split("?");
    const settings = query.split("&").filter((pair) => pair && !pair.startsWith("lang="));
    const lang = this.#chosenLanguage || explorer.reply?.link.match(/[?&]lang=(\w+)/)?.[1];
    const pairs = lang && settings.length ? [...settings, `lang=${lang}`] : settings;
    address.claim();
    address.push(pairs.length ? `${page}?${pairs.join("&")}` : page);
    this.#enter(settings.length ? "open" : "arrive");
    document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
  }

  /**
   * The home page's switch. It has the language of its address or else of the last page.
   * @param {any} slot
   */
  #showLanguages({ data, setTriggerValue }) {
    /** @type {{label: string, names: Record<string, string>, language: string}} */
    const { label, names, language } = data;
    const asked = new URLSearchParams(location.search).get("lang") ?? "";
    if (Object.hasOwn(names, asked)) this.#chosenLanguage = asked;
    const wanted = this.#chosenLanguage || tabStorage.getItem("mlviz-language") || language;
    if (wanted !== language && wanted in names) setTriggerValue("language", wanted);
    this.#speak(wanted);
    patch(this.#languages, { ariaLabel: label });
    setButtons(
      this.#languages,
      Object.entries(names).map(([lang, textContent]) => ({
        lang,
        textContent,
        ariaPressed: `${lang === language}`,
        onclick() {
          writeHistory("replaceState", history.state, `?lang=${lang}`);
          setTriggerValue("language", lang);
        },
      })),
    );
  }

  /** @param {string} language */
  #speak(language) {
    patch(document.documentElement, { lang: language });
    tabStorage.setItem("mlviz-language", language);
  }

  /** The picture takes the rest of the window's height. */
  #fit() {
    const { picture } = this.#places;
    if (!picture.isConnected) return;
    const scrolled = picture.closest('[data-testid="stMain"]')?.scrollTop ?? 0;
    const room = Math.floor(innerHeight - picture.getBoundingClientRect().top - scrolled - 6);
    picture.style.setProperty("--room", `${Math.max(LEAST_HEIGHT, room)}px`);
  }

  /**
   * Streamlit runs again only when what it shows has changed: the explanation, the table in the
   * preview, or the frame in a figure that is open.
   */
  #tell(regardless = false) {
    const { reply, player, session } = this.explorer;
    const slot = this.#slot;
    if (regardless) this.#told = "";
    if (!reply || !slot?.parentElement.isConnected || pageOf(reply.link) !== slot.data.page) return;
    if (session.busy && this.#told) return;
    const table = reply.controls
      .filter(({ group, kind }) => /^(data|reading)/.test(group) && kind !== "slider")
      .map(({ value }) => value);
    const { link, language } = reply;
    const step = player.transport.place;
    const news = JSON.stringify([reply.below, table, slot.data.follow && [link, step]]);
    if (this.#told === (this.#told = news)) return;
    const [token, connection, id] = [this.token, this.carrier.connections, Math.random()];
    slot.setStateValue("shown", { link, step, language, token, connection, id, width: innerWidth });
  }

  /**
   * Act on what Streamlit has to say: a table that it has stored, and those that the server lacks.
   * @param {{handed?: any, files?: string[], connection?: number}} data
   */
  #take({ handed, files, connection }) {
    const { explorer, carrier } = this;
    if (handed && handed.id !== this.#taken) {
      this.#taken = handed.id;
      if (handed.text) this.#keep(handed.event.name, handed.text);
      else if (handed.event?.name in this.#tables) this.#keep(handed.event.name, null);
      if (handed.event) explorer.send(handed.event);
      else {
        this.#slot.setStateValue("restore", null);
        explorer.session.refresh();
      }
    }
    if (!files || connection !== carrier.connections || this.#restoredOn === connection) return;
    this.#restoredOn = connection;
    const lost = Object.entries(this.#tables).filter(([name]) => !files.includes(name));
    if (!lost.length) return;
    // A trigger would reach only the next run, which a restarted Streamlit often cuts short.
    this.#slot.setStateValue("restore", { id: Math.random(), tables: Object.fromEntries(lost) });
  }

  /** @param {string} name @param {string | null} text */
  #keep(name, text) {
    if (text === null) delete this.#tables[name];
    else this.#tables[name] = text;
    tabStorage.setItem("mlviz-tables", JSON.stringify(this.#tables));
  }

  /** Have Streamlit open the dialog that was chosen, on the link that all changes so far make. */
  #ask() {
    const [name, { session }] = [this.#dialog, this.explorer];
    if (!name || session.busy || !this.#slot?.parentElement.isConnected) return;
    this.#dialog = "";
    this.#slot.setTriggerValue("dialog", { name, link: session.state.link });
  }

  #showDataMenu() {
    const { explorer } = this;
    const [summary, items] = /** @type {HTMLElement[]} */ ([...this.#dataMenu.children]);
    const dialog = (/** @type {string} */ name) => () => ((this.#dialog = name), this.#ask());
    const download = () => exportFile(explorer.player, explorer.session.request, "table");
    document.body.style.setProperty("--upload", JSON.stringify(say("Upload"))); // see app.css
    patch(summary, { textContent: say("Paste, draw…") });
    setButtons(items, [
      { textContent: say("Paste a table"), onclick: dialog("paste") },
      { textContent: say("Draw from blank"), onclick: () => explorer.send({ type: "blank" }) },
      { textContent: say("Edit in a table"), onclick: dialog("edit") },
      { textContent: say("Download as CSV"), onclick: download },
    ]);
  }
}

export const app = new App();
