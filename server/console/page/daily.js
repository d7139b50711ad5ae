// Charts of each day's verdicts, and of users' corrections to them.

/** @import { Axis } from "./plot.js" */
/** @import { DailyCounts } from "./replies.js" */
import { createHtml, createTable } from "./dom.js";
import { formatCount, formatDate } from "./format.js";
import { createRect, renderPlot, getTickStep } from "./plot.js";

/** @typedef {{ kind: string, name: string, getCount: (day: DailyCounts) => number }} Series */

const daySeconds = 24 * 3600;
const minDaysShown = 14;

/** @type {Series[]} */
const verdicts = [
  { kind: "ham", name: "Ham", getCount: (day) => day.ham },
  { kind: "unsure", name: "Unsure", getCount: (day) => day.unsure },
  { kind: "spam", name: "Spam", getCount: (day) => day.spam },
];
/** @type {Series[]} */
const corrections = [
  { kind: "ham", name: "Corrected to ham", getCount: (day) => day.corrected.ham },
  { kind: "spam", name: "Corrected to spam", getCount: (day) => day.corrected.spam },
];

/**
 * @param {DailyCounts[]} days
 * @returns {Axis}
 */
function createDayAxis(days) {
  const last = days[days.length - 1].day;
  const length = Math.max(minDaysShown, (last - days[0].day) / daySeconds + 1);
  const step = Math.ceil(length / 4) * daySeconds;
  return {
    title: "Day (UTC)",
    getPosition: (time) => 100 - (100 * ((last - time) / daySeconds + 0.5)) / length,
    ticks: [3, 2, 1, 0].map((stepsBack) => last - stepsBack * step),
    formatTick: (time) => formatDate(time).replace(/ \d{4}$/, ""),
  };
}

/**
 * @param {string} title
 * @param {Series[]} series
 * @param {DailyCounts[]} days
 */
function renderStackedChart(title, series, days) {
  const maxCount = Math.max(
    1,
    ...days.map((day) => series.reduce((sum, { getCount }) => sum + getCount(day), 0)),
  );
  const step = getTickStep(maxCount, 4);
  const steps = Math.ceil(maxCount / step);
  const x = createDayAxis(days);
  /** @type {Axis} */
  const y = {
    title,
    getPosition: (value) => 100 - (100 * value) / (steps * step),
    ticks: Array.from({ length: steps + 1 }, (_, index) => index * step),
    formatTick: (value) => value.toLocaleString("en", { notation: "compact" }),
  };
  const marks = days.flatMap((day) => {
    const [left, right] = [-0.4, 0.4].map((side) => x.getPosition(day.day + side * daySeconds));
    let sum = 0;
    return series.map(({ kind, getCount }) =>
      createRect(kind, [left, y.getPosition(sum)], [right, y.getPosition((sum += getCount(day)))]),
    );
  });
  const rows = days.map((day) => [
    formatDate(day.day),
    ...series.map(({ getCount }) => formatCount(getCount(day))),
  ]);
  const dataTable = createTable(["Day", ...series.map(({ name }) => name)], rows);
  const legend = series.map(({ kind, name }) => createHtml("span", { class: kind }, name));
  const [chart, details] = renderPlot({
    summary: `${title} for each day.`,
    x,
    y,
    marks,
    dataTable,
  });
  return createHtml("div", {}, chart, createHtml("p", { class: "legend" }, ...legend), details);
}

/** @param {DailyCounts[]} days Oldest first, and at least one. */
export function renderDailyCharts(days) {
  return [
    renderStackedChart("Verdicts", verdicts, days),
    renderStackedChart("Corrections", corrections, days),
  ];
}
