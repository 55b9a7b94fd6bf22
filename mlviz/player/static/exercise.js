// @ts-check
// The menu of a page's exercises, and the one that is open. Python sets and marks them.

import { dom, patch, setButtons, setChildren } from "./markup.js";
import { closeButton, offerButtons } from "./offers.js";
import { pageOf } from "./session.js";
import { isSolved, keepSolved } from "./solved.js";
import { say } from "./words.js";

/** @type {Pick<Exercise, "verdict" | "hint" | "working">} */
const NOT_ATTEMPTED = { verdict: null, hint: "", working: [] };

export class ExercisePanel {
  menu = dom("select", { hidden: true });
  root = dom("section", { className: "exercise", hidden: true });
  /**
   * How far the timeline may go, so that it does not show the answer.
   * @type {Exercise["limit"]}
   */
  limit = null;
  #title = dom("b");
  #text = dom("span");
  #question = dom("p", { className: "question" }, this.#title, " ", this.#text);
  #box = dom("input", { autocomplete: "off" });
  #check = dom("button", { type: "button" });
  #answers = dom("span", { className: "offers" });
  #offers = dom("span", { className: "offers" });
  #close = dom("span", { className: "offers corner" });
  #seed = dom("input", { autocomplete: "off", inputMode: "numeric" });
  #seedName = dom("span");
  #student = dom("label", { className: "student" }, this.#seedName, " ", this.#seed);
  #verdict = dom("p", { className: "verdict", role: "status" });
  #working = dom("p", { className: "working" });
  #reply = dom("div", { className: "reply" });
  #picked = "";
  #listed = "";
  #asked = "";
  #attempt = NOT_ATTEMPTED;

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    this.menu.onchange = () => send({ type: "exercise", name: this.menu.value });
    this.#seed.onchange = () =>
      send({ type: "exercise", name: this.menu.value, text: this.#seed.value });
    this.#check.onclick = () => send({ type: "answer", text: this.#box.value });
    this.#box.onkeydown = ({ key }) => key === "Enter" && this.#check.click();
    this.root.append(this.#close, this.#question, this.#reply, this.#working);
  }

  /** @param {Reply} reply */
  show({ link, exercise, exercises }) {
    const page = pageOf(link);
    this.#follow(page, exercise);
    this.#showMenu(page, exercises);
    patch(this.root, { hidden: !exercise });
    this.limit = null;
    if (!exercise) return;

    const { name, seed } = exercise;
    const solved = isSolved(page, name, seed);
    const { verdict, working } = this.#attempt;
    const offers = [...(exercise.offers ?? [])];
    if ((verdict || solved) && !working.length)
      offers.push({ label: say("Show the working"), event: { type: "answer", reveal: true } });
    const place = exercises.findIndex((one) => one.name === name);
    const others = [...exercises.slice(place + 1), ...exercises.slice(0, place)];
    const next = others.find((one) => !isSolved(page, one.name, seed));
    if (solved && next)
      offers.push({ label: say("Next exercise"), event: { type: "exercise", name: next.name } });
    if (!solved && !working.length) this.limit = exercise.limit;
    this.#showQuestion(exercise, solved);
    setButtons(this.#offers, offerButtons(offers, this.send));
  }

  /**
   * Keep the last attempt and its working in sight while the student tries things out.
   * @param {string} page @param {Exercise | null} exercise
   */
  #follow(page, exercise) {
    const asked = exercise ? `${page}/${exercise.name}/${exercise.seed}/${exercise.text}` : "";
    if (asked !== this.#asked) {
      this.#asked = asked;
      this.#attempt = NOT_ATTEMPTED;
      this.#picked = "";
      this.#box.value = "";
      this.#seed.value = exercise?.seed ?? "";
    }
    if (!exercise) return;
    const { verdict, hint, working, kind } = exercise;
    if (verdict || working.length || kind === "goal") this.#attempt = { verdict, hint, working };
    if (verdict === "right") keepSolved(page, exercise.name, exercise.seed);
  }

  /** @param {string} page @param {Choice[]} exercises */
  #showMenu(page, exercises) {
    const options = [["", say("Exercises")]];
    for (const { name, label } of exercises)
      options.push([name, isSolved(page, name) ? `✓ ${label}` : label]);
    if (this.#listed !== JSON.stringify(options))
      this.menu.replaceChildren(...options.map(([name, label]) => new Option(label, name)));
    this.#listed = JSON.stringify(options);
    patch(this.menu, {
      hidden: !exercises.length,
      value: exercises.find((one) => one.chosen)?.name ?? "",
      ariaLabel: say("Exercises"),
    });
  }

  /** @param {Exercise} exercise @param {boolean} solved */
  #showQuestion({ title, text, kind, options }, solved) {
    const { send } = this;
    const { verdict, hint, working } = this.#attempt;
    patch(this.root, { ariaLabel: say("Exercise"), className: `exercise ${verdict ?? ""}` });
    patch(this.#title, { textContent: solved ? `✓ ${title}` : title });
    patch(this.#text, { textContent: text });
    patch(this.#box, { ariaLabel: say("Your answer"), placeholder: say("Your answer") });
    patch(this.#check, { textContent: say("Check") });
    patch(this.#seedName, { textContent: say("Student number") });
    setButtons(this.#close, [closeButton(() => send({ type: "exercise", name: "" }))]);
    setButtons(
      this.#answers,
      (options ?? []).map(([key, label]) => ({
        textContent: label,
        ariaPressed: `${key === this.#picked}`,
        onclick: () => send({ type: "answer", text: (this.#picked = key) }),
      })),
    );
    const mark = { right: say("✓ Right."), wrong: say("✗ Not yet."), none: "" }[verdict ?? "none"];
    patch(this.#verdict, { textContent: `${mark} ${hint ?? ""}`.trim() });
    patch(this.#working, { textContent: working.join("\n") });
    const asks = { number: [this.#box, this.#check], choice: [this.#answers], goal: [this.#check] };
    setChildren(this.#reply, [...asks[kind], this.#offers, this.#verdict, this.#student]);
  }
}
