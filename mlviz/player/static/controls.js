// @ts-check
// The settings' controls, drawn from a reply and updated in place.

import { fieldMakerFor } from "./fields.js";
import { dom, patch, setChildren } from "./markup.js";
import { say } from "./words.js";

/** A control with its label, its help and its complaint. */
export class Field {
  id = `mlviz-${Math.random().toString(36).slice(2)}`;
  fromHere = false;
  #label = dom("label", { htmlFor: this.id });
  #ask = dom("button", { type: "button", className: "ask", ariaExpanded: "false" }, "?");
  #help = dom("p", { className: "help", hidden: true, id: `${this.id}-help` });
  #problem = dom("p", { className: "complaint", role: "alert", id: `${this.id}-problem` });
  heading = dom("div", { className: "heading" }, this.#label, this.#ask);
  body = dom("div", { className: "body" });
  root = dom("div", { className: "field" }, this.heading, this.body, this.#help, this.#problem);

  /** @param {Control} control @param {Send} send */
  constructor(control, send) {
    this.control = control;
    this.send = send;
    this.maker = fieldMakerFor(control);
    this.showValue = this.maker(this, control);
    Object.assign(this.root.dataset, { name: control.name, kind: control.kind });
    for (const input of this.root.querySelectorAll(`#${this.id}, .exact`))
      input.setAttribute("aria-describedby", `${this.#help.id} ${this.#problem.id}`);
    this.#ask.onclick = () => {
      this.#help.hidden = !this.#help.hidden;
      this.#ask.ariaExpanded = `${!this.#help.hidden}`;
    };
  }

  /** @param {Control} control */
  show(control) {
    const { label, help } = (this.control = control);
    patch(this.#label, { textContent: label });
    patch(this.#help, { textContent: help });
    patch(this.#ask, { hidden: !help, title: help, ariaLabel: say("Help") });
    this.showValue(control);
  }

  /** @param {string | string[]} value @param {{gesture?: number, done?: boolean}} how */
  set(value, how = {}) {
    const { name, event } = this.control;
    const scope = this.fromHere ? { from_here: true } : {};
    if (event) this.send({ type: event, name: value });
    else this.send({ type: "set", changes: { [name]: value }, ...scope, ...how });
  }

  /** @param {string} problem */
  complain(problem) {
    patch(this.#problem, { textContent: problem });
  }
}

export class Controls {
  root = dom("div", { className: "mlviz-ui mlviz-controls" });
  /** @type {Map<string, Field>} */
  #fields = new Map();
  /** @type {Record<string, HTMLElement>} */
  #groups = {};
  #page = "";

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    this.root.dataset.testid = "mlviz-controls";
    for (const name of ["main", "more", "data", "data-more", "reading"]) {
      const group = (this.#groups[name] = dom("div", { className: `group ${name}` }));
      const folded = name !== "main" && name !== "data";
      this.root.append(folded ? dom("details", { hidden: true }, dom("summary"), group) : group);
    }
  }

  /**
   * @param {string} page @param {Control[]} controls
   * @param {Record<string, any>[]} pending events not yet answered, whose controls are left alone
   */
  show(page, controls, pending) {
    const old = page === this.#page ? this.#fields : new Map();
    [this.#page, this.#fields] = [page, new Map()];
    /** @type {Record<string, string>} */
    const summaries = {
      more: say("More settings"),
      "data-more": say("Data options"),
      reading: say("How the file is read"),
    };
    for (const [name, group] of Object.entries(this.#groups)) {
      const members = controls.filter((control) => control.group === name);
      const roots = members.map((control) => {
        const kept = old.get(control.name);
        const fits = kept?.control.kind === control.kind && kept.maker === fieldMakerFor(control);
        const field = fits ? kept : new Field(control, this.send);
        const ahead = pending.some(
          ({ type, changes = {} }) => type === control.event || control.name in changes,
        );
        if (!fits || !ahead) field.show(control);
        this.#fields.set(control.name, field);
        return field.root;
      });
      setChildren(group, roots);
      const fold = /** @type {HTMLDetailsElement} */ (group.parentElement);
      if (!summaries[name]) continue;
      patch(fold, { hidden: !members.length });
      fold.open ||= members.some(({ problem }) => problem);
      patch(/** @type {HTMLElement} */ (fold.firstChild), { textContent: summaries[name] });
    }
  }

  /**
   * Show a setting at the timeline's value, which Python has not been told.
   * @param {string} name @param {number | null} value null for the value in force
   */
  follow(name, value) {
    const field = this.#fields.get(name);
    if (!field) return;
    const { control } = field;
    if (value === null) return field.showValue(control);
    const shown = `${+value.toPrecision(6)}`;
    field.showValue({ ...control, value: shown, in_force: shown, problem: "" });
  }

  unfoldDataOptions() {
    /** @type {HTMLDetailsElement} */ (this.#groups["data-more"].parentElement).open = true;
  }
}
