// The histogram of the training samples' scores: spam above the axis, ham below it.

/** @import { Axis } from "./plot.js" */
/** @import { Evaluation } from "./replies.js" */
import { createTable } from "./dom.js";
import { formatCount, formatPercent, formatSigned } from "./format.js";
import { createRect, createCaption, createLine, createLogOddsAxis, renderPlot } from "./plot.js";

/** @param {number} value */
function toLogOdds(value) {
  return Math.log(value / (1 - value));
}

/**
 * Logarithmic, because the few misclassified samples matter most. Ham counts are negative.
 * @param {number} maxCount
 * @returns {Axis}
 */
function createCountAxis(maxCount) {
  const powers = Array.from({ length: `${maxCount}`.length }, (_, power) => 10 ** power);
  // Leaves room for a caption above the highest bar.
  const maxMagnitude = 1.2 * Math.log1p(2 * maxCount);
  return {
    title: "Messages (log scale)",
    getPosition: (value) =>
      50 - (50 * Math.sign(value) * Math.log1p(2 * Math.abs(value))) / maxMagnitude,
    ticks: powers.flatMap((power) => [power, -power]),
    formatTick: (value) => Math.abs(value).toLocaleString("en", { notation: "compact" }),
  };
}

/** @param {Evaluation["histogram"]} bins */
function renderDataTable(bins) {
  const rows = bins.flatMap(({ from, to, ham, spam }, index) => {
    let range = `${formatSigned(from)} to ${formatSigned(to)}`;
    if (index === 0) range = `below ${formatSigned(to)}`;
    if (index === bins.length - 1) range = `${formatSigned(from)} and above`;
    return ham + spam > 0 ? [[range, formatCount(ham), formatCount(spam)]] : [];
  });
  return createTable(["Log-odds", "Ham", "Spam"], rows);
}

/** @param {Evaluation} evaluation */
export function renderHistogram({ histogram: bins, cutoffs }) {
  const nonEmptyBins = bins.filter(({ ham, spam }) => ham + spam > 0);
  const [hamCutoff, spamCutoff] = [toLogOdds(cutoffs.ham), toLogOdds(cutoffs.spam)];
  const edges = [
    ...nonEmptyBins.flatMap(({ from, to }) => [from, to]),
    hamCutoff - 4,
    spamCutoff + 4,
  ];
  const x = createLogOddsAxis("Score in log-odds of spam", edges, 6);
  const y = createCountAxis(Math.max(...nonEmptyBins.flatMap(({ ham, spam }) => [ham, spam])));
  const [hamX, spamX] = [hamCutoff, spamCutoff].map(x.getPosition);
  const gap = 0.08;
  const marks = [
    createRect("band", [hamX, 0], [spamX, 100]),
    ...nonEmptyBins.flatMap(({ from, to, ham, spam }) => {
      const [left, right] = [from + gap, to - gap].map(x.getPosition);
      return [
        createRect("spam", [left, 50], [right, y.getPosition(spam)]),
        createRect("ham", [left, 50], [right, y.getPosition(-ham)]),
      ];
    }),
    createLine("zero", [0, 50], [100, 50]),
    ...[hamX, spamX].map((position) => createLine("cutoff", [position, 0], [position, 100])),
    createCaption(`ham ≤ ${formatPercent(cutoffs.ham)}`, "end", [hamX, 0], [0, -6]),
    createCaption(`spam ≥ ${formatPercent(cutoffs.spam)}`, "start", [spamX, 0], [0, -6]),
    createCaption("↑ Spam", "start", [0, 0], [6, 16]),
    createCaption("Ham ↓", "end", [100, 100], [-6, -8]),
  ];
  const summary =
    "Histograms of the scores of the spam and ham samples. The cut-offs are " +
    `${formatPercent(cutoffs.ham)} for ham and ${formatPercent(cutoffs.spam)} for spam.`;
  return renderPlot({ summary, x, y, marks, dataTable: renderDataTable(bins) });
}
