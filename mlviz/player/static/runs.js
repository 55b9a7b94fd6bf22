// @ts-check
// The Pin button, and the list of pinned runs that it opens once there are some. See live/pins.py.

import { exportFile } from "./exporting.js";
import { button, dom, patch } from "./markup.js";
import { say } from "./words.js";

export class PinnedRuns {
  #list = dom("div", { className: "pinned-runs", popover: "auto", role: "dialog" });
  /** @type {Reply["pinned"]} */
  #runs = [];
  #drawn = "";
  #player;
  #send;
  #request;

  /**
   * @param {import("./player.js").Player} player @param {Send} send
   * @param {import("./exporting.js").Asker} request
   */
  constructor(player, send, request) {
    this.#player = player;
    this.#send = send;
    this.#request = request;
    player.root.append(this.#list);
    player.parts.pin.onclick = () => (this.#runs.length ? this.#open() : this.#act("add"));
  }

  /** @param {Reply} reply */
  show({ pinned, can_pin, language }) {
    this.#runs = pinned;
    const label = pinned.length ? say("Pinned ({n})", { n: pinned.length }) : say("Pin");
    patch(this.#player.parts.pin, { textContent: label });
    // A name that is being typed, or a button under the pointer, is not replaced needlessly.
    const drawn = JSON.stringify([pinned.map(({ beside }) => beside), can_pin, language]);
    if (drawn !== this.#drawn) this.#draw(can_pin);
    this.#drawn = drawn;
    this.#list.querySelectorAll("input").forEach((box, k) => {
      if (!box.matches(":focus")) box.value = pinned[k].name;
    });
    if (!pinned.length) this.#close();
  }

  /** @param {boolean} canPin */
  #draw(canPin) {
    const add = button(say("Pin the present run"), () => (this.#act("add"), this.#close()));
    const save = () => (this.#close(), exportFile(this.#player, this.#request, "runs"));
    this.#list.ariaLabel = say("Pinned runs");
    this.#list.replaceChildren(
      ...this.#runs.map(({ beside }, index) => this.#row(index, beside)),
      dom(
        "div",
        {},
        patch(add, { disabled: !canPin }),
        button(say("Table (CSV)"), save),
        button(say("Unpin all"), () => this.#act("clear")),
      ),
    );
  }

  /** @param {number} index @param {boolean} beside */
  #row(index, beside) {
    const name = dom("input", { ariaLabel: say("Name"), maxLength: 40 });
    name.onchange = () => this.#act("rename", index, name.value);
    const layOut = () => (this.#act("beside", index), this.#close());
    return dom(
      "div",
      {},
      name,
      button(beside ? say("Overlay") : say("Side by side"), layOut),
      button(say("Use its settings"), () => (this.#act("open", index), this.#close())),
      button(say("Unpin"), () => this.#act("remove", index)),
    );
  }

  /** @param {string} name */
  #act(name, index = 0, text = "") {
    this.#send({ type: "pin", name, index, text });
  }

  #open() {
    const { top, right } = this.#player.parts.pin.getBoundingClientRect();
    this.#list.showPopover();
    const left = Math.max(0, right - this.#list.offsetWidth);
    this.#list.style.inset = `auto auto ${innerHeight - top + 4}px ${left}px`;
  }

  #close() {
    if (this.#list.matches(":popover-open")) this.#list.hidePopover();
  }
}
