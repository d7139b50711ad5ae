// Chart primitives. Positions are percentages, so a chart stretches and its text does not.

/** @import { Child } from "./dom.js" */
import { createHtml, createSvg } from "./dom.js";
import { formatSigned } from "./format.js";

/**
 * @typedef {object} Axis
 * @property {string} title
 * @property {(value: number) => number} getPosition From 0 (left or top) to 100.
 * @property {number[]} ticks
 * @property {(value: number) => string} formatTick
 */

/**
 * Returns the smallest round integer step that covers `span` in at most `steps` steps.
 * @param {number} span
 * @param {number} steps
 */
export function getTickStep(span, steps) {
  const minStep = Math.max(span / steps, 1);
  const power = 10 ** Math.floor(Math.log10(minStep));
  return power * ([1, 2, 5].find((factor) => factor * power >= minStep) ?? 10);
}

/**
 * An axis in log-odds that includes `values` and 0, with ticks on round numbers.
 * @param {string} title
 * @param {number[]} values
 * @param {number} steps The maximum number of tick intervals.
 * @returns {Axis}
 */
export function createLogOddsAxis(title, values, steps) {
  const low = Math.min(0, ...values);
  const high = Math.max(0, low + 1, ...values);
  const step = getTickStep(high - low, steps);
  const [first, last] = [Math.ceil(low / step), Math.floor(high / step)];
  return {
    title,
    getPosition: (value) => (100 * (value - low)) / (high - low),
    ticks: Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step),
    formatTick: (value) => formatSigned(value),
  };
}

/**
 * @param {string} kind A class in charts.css.
 * @param {[x: number, y: number]} from
 * @param {[x: number, y: number]} to
 */
export function createLine(kind, [x1, y1], [x2, y2]) {
  return createSvg("line", { class: kind, x1: `${x1}%`, y1: `${y1}%`, x2: `${x2}%`, y2: `${y2}%` });
}

/**
 * @param {string} kind A class in charts.css.
 * @param {[x: number, y: number]} corner
 * @param {[x: number, y: number]} opposite
 */
export function createRect(kind, [x1, y1], [x2, y2]) {
  const [x, width] = [`${Math.min(x1, x2)}%`, `${Math.abs(x2 - x1)}%`];
  const [y, height] = [`${Math.min(y1, y2)}%`, `${Math.abs(y2 - y1)}%`];
  return createSvg("rect", { class: kind, x, y, width, height });
}

/**
 * @param {string} text
 * @param {"start" | "middle" | "end"} anchor
 * @param {[x: number, y: number]} position
 * @param {[dx: number, dy: number]} offset In pixels.
 */
export function createCaption(text, anchor, [x, y], [dx, dy]) {
  return createSvg("text", { x: `${x}%`, y: `${y}%`, dx, dy, "text-anchor": anchor }, text);
}

/**
 * A chart with a grid and labelled axes, followed by the same numbers as a table.
 * @param {{ summary: string, x: Axis, y: Axis, marks: SVGElement[], dataTable: Child }} chart
 */
export function renderPlot({ summary, x, y, marks, dataTable }) {
  const columns = x.ticks.flatMap((tick) => [
    createLine("grid", [x.getPosition(tick), 0], [x.getPosition(tick), 100]),
    createCaption(x.formatTick(tick), "middle", [x.getPosition(tick), 100], [0, 18]),
  ]);
  const rows = y.ticks.flatMap((tick) => [
    createLine("grid", [0, y.getPosition(tick)], [100, y.getPosition(tick)]),
    createCaption(y.formatTick(tick), "end", [0, y.getPosition(tick)], [-8, 4]),
  ]);
  const chart = createSvg(
    "svg",
    { role: "img", "aria-label": summary },
    ...columns,
    ...rows,
    ...marks,
  );
  return [
    createHtml(
      "div",
      { class: "plot" },
      createHtml("p", {}, y.title),
      chart,
      createHtml("p", {}, x.title),
    ),
    createHtml("details", {}, createHtml("summary", {}, "Show as a table"), dataTable),
  ];
}
