// @ts-check
// One field for each kind of control in docs/protocol.md. A field is made once and then updated.

import { button, dom, patch, setButtons } from "./markup.js";
import { say } from "./words.js";

const SEGMENT_ROOM = 28; // characters of options that fit side by side
const MOST_BYTES = 1e6; // of a file that is read into a box

/**
 * A box whose text is never overwritten while it is being typed.
 * @param {HTMLInputElement | HTMLTextAreaElement} box @param {Field} field
 */
function typedBox(box, field) {
  let inForce = "";
  /** @type {Control | null} what the timeline would have shown while the box had the focus */
  let missed = null;
  /** The words that stand for special values, such as “Auto” for 0. */
  const special = () => Object.entries(field.control.special ?? {});
  /** @param {string} value */
  const textOf = (value) => special().find(([number]) => number === value)?.[1] ?? value;
  /** @param {string} text */
  const valueOf = (text) =>
    special().find(([, word]) => word.toLowerCase() === text.trim().toLowerCase())?.[0] ?? text;
  const release = () => {
    box.classList.remove("typed");
    box.ariaInvalid = null;
    field.complain("");
  };
  const submit = () => {
    if (!box.classList.contains("typed")) return;
    release();
    missed = null;
    field.set(valueOf(box.value));
  };
  Object.assign(box, { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  box.oninput = () => box.classList.add("typed");
  box.onchange = submit;
  box.onkeydown = ({ key, ctrlKey, metaKey, isComposing }) => {
    if (isComposing) return;
    if (key === "Enter" && (box instanceof HTMLInputElement || ctrlKey || metaKey)) submit();
    if (key !== "Escape") return;
    if (field.control.problem) field.send({ type: "withdraw", name: field.control.name });
    release();
    box.value = textOf(inForce);
  };
  box.onblur = () => {
    if (missed) show(missed);
  };
  /** @param {Control} control */
  const show = (control) => {
    const { value, problem, in_force, example, followed } = control;
    missed = followed && box.matches(":focus") ? control : null;
    if (missed) return;
    inForce = in_force ?? value;
    patch(box, { placeholder: example ? say("e.g. {example}", { example }) : "" });
    if (box.classList.contains("typed")) return;
    patch(box, { value: problem ? value : textOf(value), ariaInvalid: problem ? "true" : null });
    field.complain(problem ?? "");
  };
  return {
    submit,
    /** @param {string} text */
    overwrite(text) {
      release();
      box.value = textOf(text);
    },
    show,
  };
}

/** @type {FieldMaker} */
function sliderField(field) {
  const range = dom("input", { type: "range", min: "0", step: "1", id: field.id });
  const box = dom("input", { type: "text", className: "exact" });
  const typed = typedBox(box, field);
  const fromHere = dom("input", { type: "checkbox" });
  const fromHereText = dom("span");
  const fromHereLabel = dom("label", { className: "from-here" }, fromHere, fromHereText);
  /** @type {string[]} */
  let stops = [];
  let [gesture, open] = [0, false];
  /** @type {"" | "pressed" | "repeating"} */
  let key = "";

  const paint = () => range.style.setProperty("--filled", `${+range.value / (+range.max || 1)}`);
  /** @param {boolean} done */
  const report = (done) => {
    const value = (range.ariaValueText = stops[+range.value]);
    typed.overwrite(value);
    paint();
    open = !done;
    range.toggleAttribute("data-held", open); // under a finger, a slider is not :active
    field.set(value, { gesture: (gesture ||= Math.random()), done });
  };
  const finish = () => {
    if (open) report(true);
    [gesture, key] = [0, ""];
  };
  // A key held down is one gesture, as a drag is.
  range.onkeydown = (event) => (key = event.repeat ? "repeating" : "pressed");
  range.oninput = () => report(key === "pressed");
  range.onchange = () => key || finish();
  range.onkeyup = range.onblur = range.onpointerup = range.ontouchend = finish;
  fromHere.onchange = () => field.showValue(field.control);

  field.lesser.prepend(fromHereLabel);
  field.body.append(range, box);
  return (control) => {
    patch(box, { ariaLabel: say("{label}, exactly", { label: control.label }) });
    patch(fromHereText, { textContent: say("from here") });
    patch(fromHereLabel, {
      hidden: !control.from_here,
      title: say("Keep the steps so far, and change the rate from the step shown"),
    });
    field.fromHere = fromHere.checked && !!control.from_here;
    if (open) return;
    // Ticked, the control is the rate at the step in sight. Otherwise it is the rate at the start.
    const [since, rate] = control.rates?.findLast(([step]) => step <= field.step) ?? [];
    if (rate && field.fromHere && !control.problem) control = { ...control, value: rate };
    const remark = say("Since step {step}, α is {rate}.", { step: `${since}`, rate: `${rate}` });
    field.remark(rate && !field.fromHere ? remark : "");
    typed.show(control);
    stops = control.stops;
    const value = control.in_force ?? control.value;
    const gaps = stops.map((stop) => Math.abs(+stop - +value));
    const position = Math.max(0, stops.indexOf(value), gaps.indexOf(Math.min(...gaps)));
    const ariaValueText = control.special?.[value] ?? value;
    patch(range, { max: `${stops.length - 1}`, value: `${position}`, ariaValueText });
    paint();
  };
}

/** @type {FieldMaker} */
function flagField(field) {
  const box = dom("input", { type: "checkbox", role: "switch", id: field.id });
  box.onchange = () => field.set(`${box.checked}`);
  field.heading.prepend(box);
  return ({ value }) => patch(box, { checked: value === "true" });
}

/** @type {FieldMaker} */
function menuField(field) {
  const menu = dom("select", { id: field.id, onchange: () => field.set(menu.value) });
  let listed = "";
  field.body.append(menu);
  return ({ options, value }) => {
    if (listed !== (listed = JSON.stringify(options)))
      menu.replaceChildren(...options.map(([name, label]) => new Option(label, name)));
    patch(menu, { value });
  };
}

/**
 * Buttons of which one is chosen, or several.
 * @type {FieldMaker}
 */
function buttonsField(field, { kind, group }) {
  const row = dom("div", { role: "group", id: field.id });
  const summary = dom("summary");
  const isFolded = kind === "several" && group === "main";
  field.body.append(isFolded ? dom("details", { className: "ticks" }, summary, row) : row);
  /** @param {Control} control */
  const show = (control) => {
    const several = control.kind === "several";
    const chosen = several ? control.chosen : [control.value];
    const choose = (/** @type {string} */ value) => {
      const next = chosen.includes(value) ? chosen.filter((v) => v !== value) : [...chosen, value];
      show({ ...control, value, chosen: next });
      field.set(several ? next : value);
    };
    const ticked = control.options.filter(([value]) => chosen.includes(value));
    patch(summary, { textContent: ticked.map(([, label]) => label).join(", ") || say("None") });
    patch(row, { className: several ? "pills" : "segments", ariaLabel: control.label });
    setButtons(
      row,
      control.options.map(([value, label]) => ({
        textContent: label,
        ariaPressed: `${chosen.includes(value)}`,
        onclick: () => choose(value),
      })),
    );
  };
  return show;
}

/** @type {FieldMaker} */
function textField(field, { kind }) {
  const { id } = field;
  const box = kind === "lines" ? dom("textarea", { id, rows: 5 }) : dom("input", { id });
  const typed = typedBox(box, field);
  const apply = patch(button("", typed.submit), { className: "apply" });
  const earlier = dom("button", { type: "button", className: "earlier" });
  const picker = dom("input", { type: "file" });
  const browse = button("", () => picker.click());
  picker.onchange = async () => {
    const file = picker.files?.[0];
    if (file && file.size > MOST_BYTES) field.complain(say("The file is larger than 1 MB."));
    else if (file) use(await file.text());
    picker.value = "";
  };
  const use = (/** @type {string} */ text) => (typed.overwrite(text), field.set(text));
  field.body.append(box, ...(kind === "lines" ? [apply, browse] : []), earlier);
  return (control) => {
    const text = control.earlier ?? "";
    patch(apply, { textContent: say("Apply"), title: "Ctrl+Enter" });
    patch(browse, { textContent: say("Open a file") });
    patch(earlier, {
      hidden: !text,
      textContent: say("Bring back “{text}”", { text: text.slice(0, 60) }),
      onclick: () => use(text),
    });
    typed.show(control);
  };
}

/**
 * The typed list of hidden layers, with − and + for their number and for each one's units.
 * @type {FieldMaker}
 */
function layersField(field) {
  const box = dom("input", { id: field.id });
  const typed = typedBox(box, field);
  const [depth, widths] = [
    dom("div", { className: "stepper" }),
    dom("div", { className: "units" }),
  ];
  field.body.append(box, depth, widths);
  /** @param {Control} control */
  const show = (control) => {
    typed.show(control);
    const [least, most, deepest] = control.limits;
    const units = ((control.in_force ?? control.value).match(/\d+/g) ?? []).map(Number);
    /** @param {string} sign @param {string} name @param {boolean} disabled @param {number[]} next */
    const step = (sign, name, disabled, next) => ({
      textContent: sign,
      ariaLabel: name,
      title: name,
      ariaDisabled: `${disabled}`,
      onclick() {
        if (disabled) return;
        typed.overwrite(`${next}`);
        show({ ...control, value: `${next}`, in_force: undefined, problem: "" });
        field.set(`${next}`);
      },
    });
    setButtons(depth, [
      step("−", say("Remove a layer"), !units.length, units.slice(0, -1)),
      step("+", say("Add a layer"), units.length >= deepest, [...units, units.at(-1) ?? 4]),
    ]);
    while (widths.children.length > units.length) widths.lastElementChild?.remove();
    units.forEach((n, k) => {
      const stepper =
        widths.children[k] ?? widths.appendChild(dom("div", { className: "stepper" }));
      const layer = k + 1;
      stepper.setAttribute("data-count", `${n}`);
      setButtons(stepper, [
        step("−", say("Fewer units in layer {layer}", { layer }), n <= least, units.with(k, n - 1)),
        step("+", say("More units in layer {layer}", { layer }), n >= most, units.with(k, n + 1)),
      ]);
    });
  };
  return show;
}

/** @param {Control} control @returns {FieldMaker} */
export function fieldMakerFor({ kind, options, event, group }) {
  if (kind === "choice") {
    const room = options.reduce((sum, [, label]) => sum + label.length + 2, 0);
    const isAtFirstSight = group === "main" || event; // where a menu is one thing less to press
    return room <= SEGMENT_ROOM && !isAtFirstSight ? buttonsField : menuField;
  }
  const makers = { slider: sliderField, flag: flagField, several: buttonsField };
  return { ...makers, layers: layersField, text: textField, lines: textField }[kind];
}
