// @ts-check
// What stands above the picture: tabs, the language, presets, notes and the exercise.

import { dom, patch, setButtons, setChildren } from "./markup.js";
import { say } from "./words.js";

export class Lesson {
  #views = dom("div", { className: "segments", role: "group" });
  #languages = dom("div", { className: "segments languages", role: "group" });
  /** The tabs and the language, for beside a heading. */
  tabs = dom("div", { className: "mlviz-ui mlviz-tabs" }, this.#views, this.#languages);

  #presets = dom("div", { className: "pills", role: "group" });
  #exercises = dom("select", { hidden: true });
  #notes = dom("div", { className: "notes", role: "status" });
  #connection = dom("p", { className: "connection", role: "status" });
  #progress = dom("progress", { hidden: true });
  /** The presets, the notes, the exercise and the state of the work. */
  root = dom("div", { className: "mlviz-ui mlviz-lesson" });
  #noted = "";
  #listed = "";

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    this.exercise = new ExercisePanel(send);
    this.#exercises.onchange = () => send({ type: "exercise", name: this.#exercises.value });
    this.root.append(
      dom("div", { className: "presets" }, this.#presets, this.#exercises),
      this.exercise.root,
      this.#notes,
      dom("div", { className: "work" }, this.#connection, this.#progress),
    );
  }

  /** @param {Reply} reply */
  show({ tabs, presets, exercises, controls, notes, language }) {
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

    const options = [{ name: "", label: say("Exercises") }, ...exercises];
    if (this.#listed !== (this.#listed = JSON.stringify(options.map((o) => [o.name, o.label]))))
      this.#exercises.replaceChildren(...options.map(({ name, label }) => new Option(label, name)));
    const chosen = exercises.find((one) => one.chosen)?.name ?? "";
    patch(this.#exercises, {
      hidden: !exercises.length,
      value: chosen,
      ariaLabel: say("Exercises"),
    });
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

/** @param {Offer[] | undefined} offers @param {Send} send */
const offerButtons = (offers = [], send) =>
  offers.map(({ label, event }) => ({ textContent: label, onclick: () => send(event) }));

/** @param {() => void} onclick */
const closeButton = (onclick) => ({
  textContent: "×",
  className: "close",
  ariaLabel: say("Close"),
  onclick,
});

class ExercisePanel {
  root = dom("section", { className: "exercise", hidden: true });
  #title = dom("b");
  #text = dom("span");
  #question = dom("p", { className: "question" }, this.#title, " ", this.#text);
  #box = dom("input", { autocomplete: "off" });
  #check = dom("button", { type: "button" });
  #answers = dom("span", { className: "offers" });
  #offers = dom("span", { className: "offers" });
  #close = dom("span", { className: "offers corner" });
  #verdict = dom("p", { className: "verdict", role: "status" });
  #working = dom("p", { className: "working" });
  #reply = dom("div", { className: "reply" });
  #picked = "";
  #marked = {};

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    this.#check.onclick = () => send({ type: "answer", text: this.#box.value });
    this.#box.onkeydown = ({ key }) => key === "Enter" && this.#check.click();
    this.root.append(this.#close, this.#question, this.#reply, this.#working);
  }

  /** @param {Exercise | null} exercise @param {string} cause the type of the event */
  show(exercise, cause) {
    // A marked answer and its working stay in sight while the student tries things out.
    const same = exercise?.text === this.#text.textContent && exercise?.kind !== "goal";
    if (exercise && same && !["answer", "exercise"].includes(cause))
      exercise = { ...exercise, ...this.#marked };
    patch(this.root, { hidden: !exercise });
    if (exercise?.text !== this.#text.textContent) this.#box.value = this.#picked = "";
    patch(this.#text, { textContent: exercise?.text ?? "" });
    if (!exercise) return;
    const { title, kind, options, verdict, hint, working, offers } = exercise;
    const { send } = this;
    this.#marked = { verdict, hint, working };
    patch(this.root, { ariaLabel: say("Exercise"), className: `exercise ${verdict ?? ""}` });
    patch(this.#title, { textContent: title });
    patch(this.#box, { ariaLabel: say("Your answer"), placeholder: say("Your answer") });
    patch(this.#check, { textContent: say("Check") });
    setButtons(this.#close, [closeButton(() => send({ type: "exercise", name: "" }))]);
    setButtons(
      this.#answers,
      (options ?? []).map(([text, label]) => ({
        textContent: label,
        ariaPressed: `${text === this.#picked}`,
        onclick: () => send({ type: "answer", text: (this.#picked = text) }),
      })),
    );
    const reveal = { label: say("Show the working"), event: { type: "answer", reveal: true } };
    setButtons(
      this.#offers,
      offerButtons([...(offers ?? []), ...(working.length ? [] : [reveal])], send),
    );
    const mark = { right: say("✓ Right."), wrong: say("✗ Not yet."), none: "" }[verdict ?? "none"];
    patch(this.#verdict, { textContent: `${mark} ${hint ?? ""}`.trim() });
    patch(this.#working, { textContent: working.join("\n") });
    const asks = { number: [this.#box, this.#check], choice: [this.#answers], goal: [this.#check] };
    setChildren(this.#reply, [...asks[kind], this.#offers, this.#verdict]);
  }
}
