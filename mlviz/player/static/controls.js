// @ts-check
// The settings' controls, drawn from a reply and updated in place.

import { fieldMakerFor } from "./fields.js";
import { dom, patch, setChildren } from "./markup.js";
import { say } from "./words.js";

/** A control with its label, its help and its complaint. */
export class Field {
  id = `mlviz-${Math.random().toString(36).slice(2)}`;
  fromHere = false;
  /** The place on the timeline that is in sight. */
  step = 0;
  #label = dom("label", { htmlFor: this.id });
  #ask = dom("button", { type: "button", className: "ask", ariaExpanded: "false" }, "?");
  #sweep = dom("button", { type: "button", className: "sweep", hidden: true });
  #help = dom("p", { className: "help", hidden: true, id: `${this.id}-help` });
  #remark = dom("p", { className: "help" });
  #problem = dom("p", { className: "complaint", role: "alert", id: `${this.id}-problem` });
  /** The buttons that show while the field is pointed at. */
  lesser = dom("div", { className: "lesser" }, this.#sweep, this.#ask);
  heading = dom("div", { className: "heading" }, this.#label, this.lesser);
  body = dom("div", { className: "body" });
  root = dom(
    "div",
    { className: "field" },
    this.heading,
    this.body,
    this.#remark,
    this.#help,
    this.#problem,
  );

  /** @param {Control} control @param {Send} send */
  constructor(control, send) {
    this.control = control;
    this.send = send;
    this.maker = fieldMakerFor(control);
    this.showValue = this.maker(this, control);
    Object.assign(this.root.dataset, { name: control.name, kind: control.kind });
    for (const input of this.root.querySelectorAll(`#${this.id}, .exact`))
      input.setAttribute("aria-describedby", `${this.#help.id} ${this.#problem.id}`);
    this.#ask.setAttribute("aria-controls", this.#help.id);
    this.#sweep.onclick = () => send({ type: "set", changes: { sweep: this.control.sweep } });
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
    patch(this.#ask, { hidden: !help, title: help, ariaLabel: say("Help on {label}", { label }) });
    patch(this.#sweep, {
      hidden: !control.sweep,
      textContent: say("Sweep"),
      ariaLabel: say("Sweep {label}", { label }),
      title: say("Try a range of values, and score each by cross-validation"),
    });
    this.showValue(control);
  }

  /** @param {string | string[]} value @param {{gesture?: number, done?: boolean}} how */
  set(value, how = {}) {
    const { name, event } = this.control;
    const scope = this.fromHere ? { from_here: true } : {};
    if (event) this.send({ type: event, name: value });
    else this.send({ type: "set", changes: { [name]: value }, ...scope, ...how });
  }

  /** @param {string} text */
  remark(text) {
    patch(this.#remark, { textContent: text });
  }

  /** @param {string} problem */
  complain(problem) {
    patch(this.#problem, { textContent: problem });
  }
}

/** @returns {Record<string, string>} the name of each group that is folded away */
const foldNames = () => ({
  more: say("More settings"),
  "data-more": say("Data options"),
  reading: say("How the file is read"),
});

/** @param {Control} control */
function inWords({ kind, label, value, in_force = value, options, chosen, special }) {
  const names = options?.filter(([name]) => (chosen ?? [value]).includes(name));
  let text = names?.map(([, name]) => name).join(", ") ?? special?.[in_force] ?? in_force;
  if (kind === "flag") text = value === "true" ? say("on") : say("off");
  return say("{setting} = {value}", { setting: label, value: text.slice(0, 40) });
}

export class Controls {
  root = dom("div", { className: "mlviz-ui mlviz-controls" });
  /** @type {Map<string, Field>} */
  #fields = new Map();
  /** @type {Record<string, HTMLElement>} */
  #groups = {};
  /** @type {Record<string, HTMLDetailsElement>} */
  #folds = {};
  /** The settings that stand outside their fold, since they are or were off their defaults. */
  #broughtOut = new Set();
  /** For a presentation, which shows only the first slider: the others that are off their defaults. */
  #changed = dom("p", { className: "changed" });
  #page = "";

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    this.root.dataset.testid = "mlviz-controls";
    for (const name of ["main", "more", "data", "data-more", "reading"]) {
      const group = dom("div", { className: `group ${name}` });
      this.#groups[name] = group;
      if (name in foldNames()) {
        this.#folds[name] = dom("details", { hidden: true }, dom("summary"), group);
        this.#folds[name].ontoggle = () => this.#place();
      }
      this.root.append(this.#folds[name] ?? group);
    }
    this.root.append(this.#changed);
  }

  /**
   * @param {string} page @param {Control[]} controls
   * @param {Record<string, any>[]} pending events not yet answered, whose controls are left alone
   */
  show(page, controls, pending) {
    const old = page === this.#page ? this.#fields : new Map();
    this.#page = page;
    this.#fields = new Map();
    for (const control of controls.filter(({ group }) => group in this.#groups)) {
      const kept = old.get(control.name);
      const fits = kept?.control.kind === control.kind && kept.maker === fieldMakerFor(control);
      const field = fits ? kept : new Field(control, this.send);
      const ahead = pending.some(
        ({ type, changes = {} }) => type === control.event || control.name in changes,
      );
      if (!fits || !ahead) field.show(control);
      else field.control = { ...field.control, group: control.group };
      this.#fields.set(control.name, field);
    }
    this.#place();
    const first = controls.find(({ group, kind }) => group === "main" && kind === "slider");
    for (const [name, { root }] of this.#fields)
      root.classList.toggle("first", name === first?.name);
    const changed = controls.filter(
      (control) => control.changed && control !== first && ["main", "more"].includes(control.group),
    );
    const textContent = changed.map(inWords).join(" · ");
    patch(this.#changed, { textContent, title: textContent });
  }

  /** Put each field in its group. Nothing that is off its default is shut in a fold. */
  #place() {
    /** @type {Record<string, HTMLElement[]>} */
    const members = { main: [], more: [], data: [], "data-more": [], reading: [] };
    for (const [name, { control, root }] of this.#fields) {
      const { group, changed, problem } = control;
      const fold = this.#folds[group];
      if (fold && !fold.open && (changed || problem)) this.#broughtOut.add(name);
      const outside = group === "more" ? "main" : "data";
      members[fold && this.#broughtOut.has(name) ? outside : group].push(root);
    }
    for (const [name, roots] of Object.entries(members)) setChildren(this.#groups[name], roots);
    for (const [name, textContent] of Object.entries(foldNames())) {
      patch(this.#folds[name], { hidden: !members[name].length });
      patch(/** @type {HTMLElement} */ (this.#folds[name].firstChild), { textContent });
    }
  }

  /** Let the settings that are back at their defaults return to their folds, at the next `show`. */
  tidy() {
    this.#broughtOut.clear();
  }

  /**
   * Show a setting at the timeline's value, which Python has not been told.
   * @param {string} name @param {number | null} value null for the value in force
   */
  follow(name, value) {
    const field = this.#fields.get(name);
    if (!field) return;
    const { control } = field;
    if (value === null) return field.showValue({ ...control, followed: true });
    const shown = `${+value.toPrecision(6)}`;
    field.showValue({ ...control, value: shown, in_force: shown, problem: "", followed: true });
  }

  /**
   * Tell a rate that changes in mid-run which step is in sight.
   * @param {number} step @param {Record<string, any>[]} pending events not yet answered
   */
  followStep(step, pending) {
    for (const field of this.#fields.values()) {
      const { name, rates } = field.control;
      field.step = step;
      if (rates?.length && !pending.some(({ changes = {} }) => name in changes))
        field.showValue({ ...field.control, followed: true });
    }
  }

  unfoldDataOptions() {
    this.#folds["data-more"].open = true;
  }
}
