// The Model page: the model's size, and its leave-one-out evaluation.

/** @import { Evaluation, Label, Model, Rate } from "./replies.js" */
import * as api from "./api.js";
import { createHtml, getElement, createTable, renderWarnings } from "./dom.js";
import { formatCount, formatPercent, formatMissingSamples } from "./format.js";
import { renderHistogram } from "./histogram.js";
import { getSelectedModel, modelEvents } from "./picker.js";
import { ignoreStatuses } from "./request.js";
import { clearMislabelCandidates, showMislabelCandidates } from "./mislabel_candidates.js";
import { runWithErrorAlert, coalesceCalls } from "./tasks.js";
import { renderRocCurve } from "./roc_curve.js";

const candidatePageSize = 100;
/** @type {number | undefined} Undefined until the user requests more than the server's default. */
let candidateLimit;

/**
 * @param {string} name
 * @param {string} value
 * @param {string} [note]
 */
function renderStatistic(name, value, note) {
  const notes = note ? [createHtml("dd", { class: "note" }, note)] : [];
  return createHtml("div", {}, createHtml("dt", {}, name), createHtml("dd", {}, value), ...notes);
}

/**
 * @param {string} name
 * @param {Rate} rate
 */
function renderRate(name, rate) {
  const interval = `95% interval ${formatPercent(rate.low)} to ${formatPercent(rate.high)}`;
  const note = `${formatCount(rate.count)} of ${formatCount(rate.total)}\n${interval}`;
  return renderStatistic(name, formatPercent(rate.share), note);
}

/** @param {Model} model */
function showSize({ messages, provisional, label_noise, tokens, needs, warnings }) {
  /** @param {Label} label */
  const formatSampleNote = (label) =>
    [
      provisional[label] > 0 && `and ${formatCount(provisional[label])} pseudo-labelled`,
      !needs &&
        messages[label] > 0 &&
        `Estimated label noise: ${formatPercent(label_noise[label])}`,
    ]
      .filter(Boolean)
      .join("\n");
  getElement("model-warnings").replaceChildren(...renderWarnings(warnings));
  getElement("model-size").replaceChildren(
    renderStatistic(
      "State",
      needs ? "Not ready" : "Ready",
      needs && `Needs ${formatMissingSamples(needs)}`,
    ),
    renderStatistic("Ham samples", formatCount(messages.ham), formatSampleNote("ham")),
    renderStatistic("Spam samples", formatCount(messages.spam), formatSampleNote("spam")),
    renderStatistic("Distinct tokens", formatCount(tokens)),
  );
}

/** @param {Evaluation} evaluation */
function showEvaluation(evaluation) {
  getElement("error-rates").replaceChildren(
    renderRate("False positive rate", evaluation.ham_lost),
    renderRate("False negative rate", evaluation.spam_missed),
    renderRate("Unsure", evaluation.unsure),
    renderStatistic(
      "1−ROCA",
      formatPercent(evaluation.roca_error),
      "Pairs of ham and spam ranked wrongly",
    ),
  );
  getElement("histogram").replaceChildren(...renderHistogram(evaluation));
  getElement("roc-curve").replaceChildren(...renderRocCurve(evaluation));

  const advice = evaluation.cutoff_for_ham_lost;
  getElement("cutoff-advice").textContent = advice
    ? `A spam cut-off of ${advice.cutoff} gives a false positive rate of at most ` +
      `${formatPercent(advice.allowed)}, and a false negative rate of ` +
      `${formatPercent(advice.spam_missed)}.`
    : "Recommending a spam cut-off requires at least 1,000 correctly labelled ham samples.";

  const rows = evaluation.precision.map((row) => [row.base_rate, row.right, row.at_worst]);
  const cells = rows.map((row) => row.map(formatPercent));
  getElement("precision").replaceChildren(
    createTable(["Base rate of spam", "Precision", "Lower bound"], cells),
  );

  showMislabelCandidates(evaluation);
}

/**
 * @param {string} name
 * @returns {Promise<{ evaluation?: Evaluation, status: string }>}
 */
async function fetchEvaluation(name) {
  const model = await api.getModel(name).catch(ignoreStatuses(404));
  if (!model) {
    return {
      status:
        "It has no training samples yet, so the shared model is used instead. " +
        "Drop some ham and spam on the Train page.",
    };
  }
  if (name === getSelectedModel()) showSize(model);
  if (!model.ready || model.messages.ham === 0 || model.messages.spam === 0) {
    return { status: "Error rates and charts appear once it has learned enough ham and spam." };
  }
  const evaluation = await api.evaluate(name, candidateLimit);
  const status =
    "Below, each training sample is classified as if it had been left out of training, with a " +
    `prior of ${formatPercent(evaluation.prior)}. Error rates on new mail are usually higher.`;
  return { evaluation, status };
}

const loadEvaluation = coalesceCalls(getElement("model-page"), () =>
  runWithErrorAlert(getElement("model-error"), async () => {
    const name = getSelectedModel();
    const { evaluation, status } = await fetchEvaluation(name).catch((error) => {
      getElement("model-status").textContent = "";
      throw error;
    });
    if (name !== getSelectedModel()) return;
    getElement("model-status").textContent = status;
    getElement("evaluation").hidden = !evaluation;
    if (evaluation) showEvaluation(evaluation);
  }),
);

export function openModel() {
  candidateLimit = undefined;
  clearMislabelCandidates();
  getElement("model-name").textContent = getSelectedModel();
  getElement("model-size").replaceChildren();
  getElement("model-warnings").replaceChildren();
  getElement("model-status").textContent = "Evaluating…";
  getElement("evaluation").hidden = true;
  loadEvaluation();
}

export function setUpModel() {
  getElement("mislabel-candidates-more").addEventListener("click", () => {
    candidateLimit =
      (candidateLimit ?? getElement("mislabel-candidates").childElementCount) + candidatePageSize;
    loadEvaluation();
  });
  // Evaluating reads every training sample, so it runs only while the page is visible.
  modelEvents.addEventListener("train", () => {
    if (!getElement("model-page").hidden) loadEvaluation();
  });
}
