// @ts-check
// A scene as it is shown under a question: with nothing that tells how it ends.
// What changes with the frames tells only of its own frame. What stands still is either given,
// like the data and the cost map, or a result of the whole run, and then it is hidden.

import { Each, valueAt } from "./decode.js";

const NUMBER = /\d[\d,]*(?:\.\d+)?/g;
const AFTER_SENTENCE = /(?<=\. |。)/;
const REPORT = /[:：].*\d.*/; // as in "ROC curve: area 0.89"
const VERDICT_COLORS = ["best", "alert"];

/** @param {any} value */
const varies = (value) => valueAt(value, 0) !== value;

/** @param {Mark} mark */
const moves = (mark) => Object.values(mark).some(varies);

/** @param {Mark} mark */
const isData = (mark) => mark.kind === "Points" && !!mark.rows;

/**
 * Whether a mark that stands still is part of the question.
 * @param {Mark} mark @param {Panel} panel @param {boolean} isChart of curves along the timeline
 */
function isGiven(mark, panel, isChart) {
  const { kind, color, label } = mark;
  if (isData(mark)) return true;
  if (isChart || [color].flat().some((name) => VERDICT_COLORS.includes(name))) return false;
  if (kind === "Line") return !label && isGuide(mark, panel);
  if (kind === "Field") return mark.scale === "heat" || mark.tile;
  return kind !== "Text" || !panel.axes || !/\d/.test(`${mark.text}`);
}

/**
 * Whether a line is a contour, a grid or a known function such as the sigmoid, and no boundary.
 * @param {Mark} line @param {Panel} panel
 */
function isGuide({ color, width }, { axes, equal, marks }) {
  if (width >= 2 && marks.some((mark) => mark.grid)) return false;
  return color === "muted" || (color === "faint" && !axes) || (color === "ink" && !equal);
}

/**
 * Whether a mark has an element for each frame, placed by the timeline's value.
 * @param {Mark} mark @param {number[]} values
 */
const spansTimeline = ({ x }, values) =>
  x?.length === values.length && values.every((v, k) => Math.abs(x[k] - v) <= 1e-5 * Math.abs(v));

/**
 * A table that is read out row by row ends at the lit row. In one that is not, a figure that the
 * run never changes was worked out beforehand, unless it is a setting.
 * @param {Mark} table @param {number} frames @param {string} link
 */
function veiledTable(table, frames, link) {
  const { cells, lit } = table;
  if (varies(lit) && varies(cells)) return table; // it fills itself in
  const [first, last] = [valueAt(cells, 0), valueAt(cells, frames - 1)];
  const isSetting = (/** @type {string} */ n) => n.includes(".") && link.includes(`=${n}&`);
  /** @type {(text: string, frame: number, row: number, column: number) => string} */
  const cell = (text, frame, row, column) => {
    if (varies(lit))
      return valueAt(lit, frame).every((/** @type {number[]} */ at) => at[0] < row) ? "" : text;
    const isFixed = column > 0 && first[row]?.[column] === last[row]?.[column];
    return isFixed && text.match(NUMBER)?.some((n) => !isSetting(n)) ? "?" : text;
  };
  const veiled = Array.from({ length: frames }, (_, frame) =>
    /** @type {string[][]} */ (valueAt(cells, frame)).map((texts, row) =>
      row || !table.header ? texts.map((text, column) => cell(text, frame, row, column)) : texts,
    ),
  );
  return { ...table, cells: new Each(veiled) };
}

/**
 * Whether a panel draws curves as the frames go by, and is no map with a path on it.
 * @param {Panel} panel
 */
const hasCurves = ({ marks, axes, equal, z }) =>
  axes && !equal && !z && marks.some((mark) => mark.upto) && !marks.some((mark) => mark.grid);

/** @param {Panel} panel @param {number} index @param {Scene} scene */
function veiledPanel(panel, index, { timeline, panels, link }) {
  const { values, rest, setting } = timeline;
  const { marks: all, title, note } = panel;
  const reports = typeof title === "string" && REPORT.test(title);
  const counts = reports && /[:：].*\d\D+\s\d/.test(title); // as in "Misread: 16 of 450"
  const isChart =
    all.some((mark) => mark.kind === "Line" && spansTimeline(mark, values)) ||
    panels.some((other) => hasCurves(other) && other.x.label === panel.x.label);
  const runs = values.length > 1;
  const isStill = !all.some(moves);
  // A scene that rests on its first frame opens on its answer.
  const isResult = runs && (rest === 0 || counts || (isStill && (index > 0 || panel.axes)));
  const keeps = (/** @type {Mark} */ mark) =>
    isResult ? isData(mark) : !runs || moves(mark) || isGiven(mark, panel, isChart);
  // Where finished regions are hidden, points that bear their colours would still draw them.
  const hidesRegions = all.some((mark) => mark.scale === "regions" && !keeps(mark));
  const marks = all
    .filter(keeps)
    .map((mark) => (hidesRegions && varies(mark.x) ? { ...mark, color: "muted", group: 0 } : mark))
    .map((mark) => (mark.cells && !isStill ? veiledTable(mark, values.length, link) : mark));
  // Scales say how far a curve climbs and how long a run lasts.
  const isBare = isResult && !marks.length;
  return {
    ...panel,
    // With no marks at all, a scene would be taken for a refusal, and lose its Play button.
    marks: isBare ? all.slice(0, 1).map((mark) => ({ ...mark, shown: false, label: "" })) : marks,
    x: isBare || (isChart && !setting) ? { ...panel.x, ticks: [] } : panel.x,
    y: isBare || isChart ? { ...panel.y, ticks: [] } : panel.y,
    title: reports ? title.replace(REPORT, "") : title,
    note: /\d/.test(note) ? "" : note,
  };
}

/**
 * "step 3 of 785" becomes "step 3 of ?".
 * @param {string[]} labels
 */
function veiledLabels(labels) {
  const [first, last] = [labels[0], labels[labels.length - 1]].map((text) => text.match(NUMBER));
  return labels.map((label) => {
    let k = -1;
    return label.replace(NUMBER, (number) => (++k && first?.[k] === last?.[k] ? "?" : number));
  });
}

/** @param {Scene} scene @returns {Scene} */
export function veiled(scene) {
  const { timeline, captions } = scene;
  const ending = captions[timeline.rest ?? captions.length - 1];
  const foretold = captions[0].split(AFTER_SENTENCE).filter((part) => ending.includes(part.trim()));
  return {
    ...scene,
    panels: scene.panels.map((panel, index) => veiledPanel(panel, index, scene)),
    timeline: { ...timeline, labels: veiledLabels(timeline.labels) },
    captions: captions.map((text) => foretold.reduce((left, part) => left.replace(part, ""), text)),
    title: "",
    lead: "",
    notice: null,
    leads: [],
    notices: [],
  };
}
