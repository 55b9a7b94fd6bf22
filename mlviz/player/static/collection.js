// @ts-check
// The Export menu's lecture: scenes collected from any page, saved as the Markdown of a deck.

import { button, patch } from "./markup.js";
import { pageOf, withStep } from "./session.js";
import { saveFile } from "./snapshot.js";
import { stored } from "./storage.js";
import { say } from "./words.js";

const KEY = "mlviz-lecture";

/** @param {string} text */
const plainMarkdown = (text) =>
  text.replace(/\s+/g, " ").replace(/[\\`*_$<>&#|~!]|[[\]]/g, (sign) => `\\${sign}`);

export class Collection {
  #add = button("", () => this.#collect());
  #save = button("", () => this.#download());
  #empty = button("", () => this.#keep([]));
  /** @type {{title: string, link: string}[]} */
  #scenes;

  /** @param {import("./explorer.js").Explorer} explorer @param {Store | undefined} storage */
  constructor(explorer, storage) {
    this.explorer = explorer;
    this.storage = storage;
    this.#scenes = stored(storage, KEY) ?? [];
    explorer.player.parts.menu.lastElementChild.append(this.#add, this.#save, this.#empty);
  }

  show() {
    const n = this.#scenes.length;
    const save =
      n === 1 ? say("Download lecture (1 scene)") : say("Download lecture ({n} scenes)", { n });
    patch(this.#add, { textContent: say("Add to lecture") });
    patch(this.#save, { textContent: save, hidden: !n });
    patch(this.#empty, { textContent: say("Empty the lecture"), hidden: !n });
  }

  /** A scene at rest is given no step, so that its slide plays from the start. */
  #collect() {
    const { reply, player } = this.explorer;
    if (!reply || !player.scene) return;
    const { enlarged } = player.stage;
    const link = withStep(reply.share, player.transport.place);
    const framed = enlarged === null ? link : link.replace("?", `?panel=${enlarged + 1}&`);
    this.#keep([...this.#scenes, { title: player.scene.title, link: framed }]);
    player.flash(say("Added to the lecture"));
  }

  /** @param {{title: string, link: string}[]} scenes */
  #keep(scenes) {
    this.#scenes = scenes;
    this.storage?.setItem(KEY, JSON.stringify(scenes));
    this.show();
  }

  /** The deck speaks this page's language, and links back to this app or site. */
  #frontMatter() {
    const { reply, session } = this.explorer;
    if (!reply) return [];
    const page = pageOf(reply.link);
    const root = session.address?.href(page).match(`^(https?://.*/)${page}/?$`)?.[1];
    const app = root ? `app: ${JSON.stringify(root)}\n` : "";
    return [`---\nlang: ${reply.language}\n${app}---\n`];
  }

  #download() {
    const slides = this.#scenes.map(({ title, link }) => {
      const text = plainMarkdown(title);
      return `## ${text}\n\n[${text}](<${link}>)\n`;
    });
    const markdown = [...this.#frontMatter(), `# ${say("Lecture")}\n`, ...slides].join("\n");
    saveFile(new Blob([markdown], { type: "text/markdown" }), "lecture.md");
  }
}
