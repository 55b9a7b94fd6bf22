// @ts-check
// What stands above the picture: tabs, the language, examples, notes and the exercise.

import { ExercisePanel } from "./exercise.js";
import { closeLikeMenu, dom, patch, setButtons } from "./markup.js";
import { closeButton, offerButtons } from "./offers.js";
import { say } from "./words.js";

const MOST_TABS = 5; // any others go under “More”

export class Lesson {
  #first = dom("div", { className: "segments" });
  #moreName = dom("summary");
  #others = dom("div");
  #more = dom("details", { className: "menu down" }, this.#moreName, this.#others);
  #views = dom("div", { className: "views", role: "group" }, this.#first, this.#more);
  #languages = dom("div", { className: "segments languages", role: "group" });
  /** The tabs and the language, for beside a heading. */
  tabs = dom("div", { className: "mlviz-ui mlviz-tabs" }, this.#views, this.#languages);

  #examples = dom("select");
  #examplesName = dom("span");
  /** The row that has the tab's examples and the exercises. */
  choosers = dom("div", { className: "presets" });
  #notes = dom("div", { className: "notes", role: "status" });
  #dataNotesName = dom("summary");
  #dataList = dom("ul");
  #dataNotes = dom("details", { className: "data-notes", open: true, hidden: true });
  #connection = dom("p", { className: "connection", role: "status" });
  #progress = dom("progress", { hidden: true });
  /** The examples, the notes, the exercise and the state of the work. */
  root = dom("div", { className: "mlviz-ui mlviz-lesson" });
  /** What each list shows, so that an unchanged one is left alone. */
  #listed = { tab: "", examples: "", notes: "", dataNotes: "" };

  /** @param {Send} send @param {AbortSignal} gone */
  constructor(send, gone) {
    this.send = send;
    this.exercise = new ExercisePanel(send);
    this.#examples.dataset.testid = "mlviz-examples";
    this.#examples.onchange = () => send({ type: "preset", name: this.#examples.value });
    closeLikeMenu(this.#more, gone);
    new ResizeObserver(() => this.#slideToChosenTab()).observe(this.#first);
    this.#dataNotes.append(this.#dataNotesName, this.#dataList);
    this.choosers.append(dom("label", {}, this.#examplesName, this.#examples), this.exercise.menu);
    this.root.append(
      this.choosers,
      this.exercise.root,
      this.#notes,
      this.#dataNotes,
      dom("div", { className: "work" }, this.#connection, this.#progress),
    );
  }

  /** @param {Reply} reply */
  show({ tabs, presets, controls, notes, language }) {
    this.#showTabs(tabs.length > 1 ? tabs : []);
    this.#showExamples(presets);
    patch(this.#progress, { ariaLabel: say("Progress of the run") });

    const languages = controls.find(({ group }) => group === "language");
    const others = (languages?.options ?? []).filter(([lang]) => lang !== language);
    patch(this.#languages, { ariaLabel: languages?.label ?? "" });
    setButtons(
      this.#languages,
      others.map(([lang, label]) => ({
        lang,
        textContent: label,
        onclick: () => this.send({ type: "set", changes: { lang } }),
      })),
    );

    this.showNotes(notes.filter(({ text, about_data }) => text && !about_data));
    this.#showDataNotes(notes.filter(({ about_data }) => about_data));
  }

  /** @param {Choice[]} tabs */
  #showTabs(tabs) {
    const first = tabs.filter(({ advanced }) => !advanced).slice(0, MOST_TABS);
    const others = tabs.filter((tab) => !first.includes(tab));
    /** @param {Choice} tab */
    const buttonFor = ({ name, label, help, chosen }) => ({
      textContent: label,
      title: help,
      ariaPressed: `${chosen}`,
      onclick: () => this.send({ type: "view", name }),
    });
    setButtons(this.#first, first.map(buttonFor));
    setButtons(this.#others, others.map(buttonFor));
    const chosenTab = tabs.find(({ chosen }) => chosen)?.label ?? "";
    if (chosenTab !== this.#listed.tab) requestAnimationFrame(() => this.#slideToChosenTab());
    this.#listed.tab = chosenTab;
    const open = others.find(({ chosen }) => chosen);
    patch(this.#moreName, {
      textContent: open ? say("More: {tab}", { tab: open.label }) : say("More"),
      className: open ? "chosen" : "",
    });
    patch(this.#more, { hidden: !others.length });
    patch(this.#views, { ariaLabel: say("View") });
  }

  /** On a phone the row of tabs slides, and the chosen one may be out of sight. */
  #slideToChosenTab() {
    const row = this.#first;
    const tab = row.querySelector('[aria-pressed="true"]');
    if (!(tab instanceof HTMLElement) || !row.clientWidth) return;
    row.scrollLeft = tab.offsetLeft - (row.clientWidth - tab.offsetWidth) / 2;
  }

  /** @param {Choice[]} examples */
  #showExamples(examples) {
    const changed = say("Your own settings");
    const listed = JSON.stringify([changed, examples.map(({ name, label }) => [name, label])]);
    if (listed !== this.#listed.examples) {
      this.#listed.examples = listed;
      this.#examples.replaceChildren(
        dom("option", { value: "", textContent: changed, hidden: true, disabled: true }),
        ...examples.map(({ name, label, help }) =>
          dom("option", { value: name, textContent: label, title: help }),
        ),
      );
    }
    patch(this.#examplesName, { textContent: say("Try") });
    patch(this.#examples, {
      ariaLabel: say("Try an example"),
      value: examples.find(({ chosen }) => chosen)?.name ?? "",
    });
  }

  /** @param {Note[]} notes */
  showNotes(notes) {
    const listed = JSON.stringify(notes);
    if (listed === this.#listed.notes) return;
    this.#listed.notes = listed;
    const lines = notes.map(({ text, alert, offers }) => {
      const row = dom("span", { className: "offers" });
      const className = alert ? "note alert" : "note";
      const line = dom("div", { className }, dom("p", {}, text), row);
      const close = () => {
        line.remove();
        this.#listed.notes = "";
      };
      setButtons(row, [...offerButtons(offers, this.send), closeButton(close)]);
      return line;
    });
    this.#notes.replaceChildren(...lines);
  }

  /**
   * List how the user's file was read, each sentence with the button that reverses it.
   * @param {Note[]} notes
   */
  #showDataNotes(notes) {
    const listed = JSON.stringify(notes);
    if (listed === this.#listed.dataNotes) return;
    this.#listed.dataNotes = listed;
    const items = notes.map(({ text, offers }) => {
      const row = dom("span", { className: "offers" });
      setButtons(row, offerButtons(offers, this.send));
      return dom("li", {}, text, " ", row);
    });
    this.#dataList.replaceChildren(...items);
    this.#dataNotesName.textContent = say("Notes on your data ({n})", { n: notes.length });
    this.#dataNotes.hidden = !notes.length;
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
