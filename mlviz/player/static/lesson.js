// @ts-check
// What stands above the picture: tabs, the language, presets, notes and the exercise.

import { ExercisePanel } from "./exercise.js";
import { dom, patch, setButtons } from "./markup.js";
import { closeButton, offerButtons } from "./offers.js";
import { say } from "./words.js";

export class Lesson {
  #views = dom("div", { className: "segments", role: "group" });
  #languages = dom("div", { className: "segments languages", role: "group" });
  /** The tabs and the language, for beside a heading. */
  tabs = dom("div", { className: "mlviz-ui mlviz-tabs" }, this.#views, this.#languages);

  #presets = dom("div", { className: "pills", role: "group" });
  #notes = dom("div", { className: "notes", role: "status" });
  #connection = dom("p", { className: "connection", role: "status" });
  #progress = dom("progress", { hidden: true });
  /** The presets, the notes, the exercise and the state of the work. */
  root = dom("div", { className: "mlviz-ui mlviz-lesson" });
  #noted = "";

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    this.exercise = new ExercisePanel(send);
    this.root.append(
      dom("div", { className: "presets" }, this.#presets, this.exercise.menu),
      this.exercise.root,
      this.#notes,
      dom("div", { className: "work" }, this.#connection, this.#progress),
    );
  }

  /** @param {Reply} reply */
  show({ tabs, presets, controls, notes, language }) {
    /** @param {string} type @param {Choice[]} choices */
    const buttons = (type, choices) =>
      choices.map(({ name, label, help, chosen }) => ({
        textContent: label,
        title: help ?? "",
        ariaPressed: `${chosen}`,
        onclick: () => this.send({ type, name }),
      }));
    setButtons(this.#views, buttons("view", tabs.length > 1 ? tabs : []));
    setButtons(this.#presets, buttons("preset", presets));
    patch(this.#views, { ariaLabel: say("View") });
    patch(this.#presets, { ariaLabel: say("Presets") });
    patch(this.#progress, { ariaLabel: say("Progress of the run") });

    const languages = controls.find(({ group }) => group === "language");
    patch(this.#languages, { ariaLabel: languages?.label ?? "" });
    setButtons(
      this.#languages,
      (languages?.options ?? []).map(([lang, label]) => ({
        lang,
        textContent: label,
        ariaPressed: `${lang === language}`,
        onclick: () => this.send({ type: "set", changes: { lang } }),
      })),
    );

    this.showNotes(notes.filter(({ text }) => text));
  }

  /** @param {Note[]} notes */
  showNotes(notes) {
    if (this.#noted === (this.#noted = JSON.stringify(notes))) return;
    const lines = notes.map(({ text, alert, offers }) => {
      const row = dom("span", { className: "offers" });
      const line = dom(
        "div",
        { className: alert ? "note alert" : "note" },
        dom("p", {}, text),
        row,
      );
      const close = () => (line.remove(), (this.#noted = ""));
      setButtons(row, [...offerButtons(offers, this.send), closeButton(close)]);
      return line;
    });
    this.#notes.replaceChildren(...lines);
  }

  /** @param {number | null} share null when nothing slow is running */
  showProgress(share) {
    patch(this.#progress, { hidden: share === null, value: share ?? 0 });
  }

  /** @param {string} text */
  showConnection(text) {
    patch(this.#connection, { textContent: text });
  }
}
