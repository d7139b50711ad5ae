// From the prior to the posterior, as a table with a bar in each row.

/** @import { Axis } from "./plot.js" */
/** @import { Classification } from "./replies.js" */
import { createHtml, createSvg } from "./dom.js";
import { formatCount, formatPercent, formatProbability, formatSigned } from "./format.js";
import { createRect, createCaption, createLine, createLogOddsAxis } from "./plot.js";

/** @typedef {{ name: Node | string, weight: number, sampleCounts?: string }} Term */
/** @typedef {Term & { from: number, to: number }} Step */

const decimals = 3;

/** @param {number} weight */
function roundWeight(weight) {
  return Number(weight.toFixed(decimals));
}

/**
 * The other tokens absorb the rounding error, so that the printed weights add up.
 * @param {Classification} result
 * @returns {Step[]}
 */
function computeSteps({ prior, log_odds, explanation }) {
  /** @type {Term[]} */
  const terms = [
    { name: `Prior: ${formatPercent(prior)} spam`, weight: explanation.prior },
    { name: "Intercept", weight: explanation.baseline },
    ...explanation.tokens.map(({ token, weight, spam, ham }) => ({
      name: createHtml("code", { class: "token" }, token),
      weight,
      sampleCounts: `${formatCount(spam)} spam, ${formatCount(ham)} ham`,
    })),
  ];
  let sum = 0;
  /** @param {Term} term */
  const toStep = (term) => {
    const [from, weight] = [sum, roundWeight(term.weight)];
    sum += weight;
    return { ...term, weight, from, to: sum };
  };
  const steps = terms.map(toStep);
  return [...steps, toStep({ name: "All other tokens", weight: roundWeight(log_odds) - sum })];
}

/**
 * @param {Step} step
 * @param {Axis} axis
 */
function renderRow({ name, sampleCounts = "", weight, from, to }, { getPosition, ticks }) {
  const bar = createSvg(
    "svg",
    { "aria-hidden": "true" },
    ...ticks.map((tick) =>
      createLine(tick === 0 ? "zero" : "grid", [getPosition(tick), 0], [getPosition(tick), 100]),
    ),
    createRect(weight > 0 ? "spam" : "ham", [getPosition(from), 22], [getPosition(to), 78]),
    createLine("link", [getPosition(from), 0], [getPosition(from), 22]),
    createLine("link", [getPosition(to), 78], [getPosition(to), 100]),
  );
  return createHtml(
    "tr",
    {},
    createHtml("th", { scope: "row" }, name),
    createHtml("td", { class: "sample-counts" }, sampleCounts),
    createHtml("td", { class: "bar" }, bar),
    createHtml("td", { class: "weight" }, formatSigned(weight, decimals)),
  );
}

/** @param {Axis} axis */
function renderHeader({ title, ticks, getPosition, formatTick }) {
  const marks = ticks.map((tick) =>
    createCaption(formatTick(tick), "middle", [getPosition(tick), 100], [0, -4]),
  );
  return createHtml(
    "tr",
    {},
    createHtml("th", { scope: "col" }, "Evidence"),
    createHtml("th", { scope: "col", class: "sample-counts" }, "Seen in"),
    createHtml(
      "th",
      { scope: "col", class: "bar" },
      title,
      createSvg("svg", { "aria-hidden": "true" }, ...marks),
    ),
    createHtml("th", { scope: "col", class: "weight" }, "Weight"),
  );
}

/**
 * @param {Classification} result
 * @returns {HTMLTableSectionElement[]}
 */
export function renderWaterfall(result) {
  const steps = computeSteps(result);
  const sums = steps.map(({ to }) => to);
  const axis = createLogOddsAxis("← ham · spam →", sums, 4);
  const posterior = {
    name: `Posterior: ${formatProbability(result.probability)} spam`,
    weight: result.log_odds,
    from: 0,
    to: result.log_odds,
  };
  return [
    createHtml("thead", {}, renderHeader(axis)),
    createHtml("tbody", {}, ...steps.map((step) => renderRow(step, axis))),
    createHtml("tfoot", {}, renderRow(posterior, axis)),
  ];
}
