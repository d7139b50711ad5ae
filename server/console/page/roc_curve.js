// The false negative rate against the false positive rate, over all spam cut-offs.

/** @import { Evaluation, RocPoint } from "./replies.js" */
import { createSvg, createTable } from "./dom.js";
import { formatPercent, formatProbability, formatSigned } from "./format.js";
import { createCaption, createLine, renderPlot } from "./plot.js";

const ticks = [0, 0.001, 0.01, 0.1, 1];

/**
 * A logarithmic scale that is linear near 0, since the false positive rate is often exactly 0.
 * @param {number} share
 */
function scaleRate(share) {
  const linearBelow = 0.0002;
  return (100 * Math.log1p(share / linearBelow)) / Math.log1p(1 / linearBelow);
}

/**
 * @param {number} falsePositiveRate
 * @param {number} falseNegativeRate
 * @returns {[x: number, y: number]}
 */
function getPoint(falsePositiveRate, falseNegativeRate) {
  return [scaleRate(falsePositiveRate), 100 - scaleRate(falseNegativeRate)];
}

/** @param {RocPoint[]} curve */
function renderDataTable(curve) {
  const changes = curve.filter(
    ({ ham_lost, spam_missed }, index) =>
      ham_lost !== curve[index + 1]?.ham_lost || spam_missed !== curve[index + 1]?.spam_missed,
  );
  return createTable(
    ["Spam cut-off", "Log-odds", "False positive rate", "False negative rate"],
    changes.map((point) => [
      formatProbability(point.cutoff),
      formatSigned(point.log_odds, 1),
      formatPercent(point.ham_lost),
      formatPercent(point.spam_missed),
    ]),
  );
}

/** @param {Evaluation} evaluation */
export function renderRocCurve({ trade_off, cutoffs, ham_lost, spam_missed }) {
  const current = {
    cutoff: cutoffs.spam,
    ham_lost: ham_lost.share,
    spam_missed: spam_missed.share,
  };
  const points = [...trade_off, current]
    .sort((a, b) => a.cutoff - b.cutoff)
    .map((point) => getPoint(point.ham_lost, point.spam_missed));
  const [x, y] = getPoint(current.ham_lost, current.spam_missed);
  const captionText = `current cut-off: ${formatPercent(current.cutoff)}`;
  return renderPlot({
    summary:
      "The error rates over all spam cut-offs. At the current one, the false positive rate is " +
      `${formatPercent(current.ham_lost)} and the false negative rate is ` +
      `${formatPercent(current.spam_missed)}.`,
    x: {
      title: "False positive rate (log scale)",
      getPosition: scaleRate,
      ticks,
      formatTick: formatPercent,
    },
    y: {
      title: "False negative rate (log scale)",
      getPosition: (rate) => 100 - scaleRate(rate),
      ticks,
      formatTick: formatPercent,
    },
    marks: [
      ...points.slice(1).map((point, index) => createLine("curve", points[index], point)),
      createSvg("circle", { class: "operating-point", cx: `${x}%`, cy: `${y}%`, r: 5 }),
      createCaption(captionText, x < 50 ? "start" : "end", [x, y], [x < 50 ? 10 : -10, -8]),
    ],
    dataTable: renderDataTable(trade_off),
  });
}
