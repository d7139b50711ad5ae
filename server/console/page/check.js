// The Check page. The server computes every verdict, also for the slider, so the two cannot differ.

/** @import { Classification, Label, TrainingReport } from "./replies.js" */
import * as api from "./api.js";
import { BaseRate } from "./base_rate.js";
import { getTypedElement, getElement } from "./dom.js";
import { acceptFiles } from "./files.js";
import { formatCount, formatProbability, formatMissingSamples } from "./format.js";
import { getSelectedModel, notifyModelChanged, modelEvents } from "./picker.js";
import { renderEvidenceByKind, renderFacts } from "./explanation.js";
import { runWithErrorAlert, coalesceCalls, addClickAction } from "./tasks.js";
import { renderWaterfall } from "./waterfall.js";

const maxPreviewBytes = 32 * 1024;
const form = getTypedElement("check-form", HTMLFormElement);
const textArea = getTypedElement("message", HTMLTextAreaElement);
const tokenCount = getTypedElement("token-count", HTMLSelectElement);

/** @type {Blob | FormData | undefined} The message being checked. */
let message;
/** @type {FormData | undefined} The file of which the text is a preview. */
let file;
/** Incremented for each new message, so that a stale reply can be discarded. */
let generation = 0;
/** The id of the message, once it has a verdict. */
let messageId = "";

/** @param {Classification} result */
function formatVerdictNote({ verdict, model, needs, limits, rule, reason }) {
  const isDomainMismatch = reason === "domain_mismatch";
  return [
    rule && `The sender rule on ${rule.sender} decided this. The probability is the model's own.`,
    !rule && needs && `No verdict until the model has learned ${formatMissingSamples(needs)}.`,
    isDomainMismatch &&
      "The verdict is unsure because the model has no ham for the domains that recent traffic " +
        "is addressed to. Train it on mail received at those domains.",
    !needs &&
      !isDomainMismatch &&
      verdict === "unsure" &&
      "That is between the cut-offs for ham and spam.",
    baseRate.selected && "This is at the base rate that you chose below, not the server's.",
    model !== getSelectedModel() && `Classified by the model ${model}.`,
    limits && `Only part of the message was read. Limits reached: ${limits.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Classification} [result] */
function showResult(result) {
  getElement("result").hidden = !result;
  getElement("verdict").className = getElement("verdict").textContent = result?.verdict ?? "";
  getElement("probability").textContent = result
    ? `${formatProbability(result.probability)} probability of spam`
    : "";
  getElement("verdict-note").textContent = result
    ? formatVerdictNote(result)
    : "The verdict, and the tokens that led to it, will appear here.";
  getElement("facts").replaceChildren(...(result ? renderFacts(result) : []));
  getElement("kinds").replaceChildren(...(result ? renderEvidenceByKind(result) : []));
  getElement("waterfall").replaceChildren(...(result ? renderWaterfall(result) : []));
  if (result) baseRate.setDefault(result.prior);
  messageId = result?.id ?? "";
}

const classifyMessage = coalesceCalls(getElement("check-result"), () =>
  runWithErrorAlert(getElement("check-error"), async () => {
    if (!message) return;
    const requestGeneration = generation;
    const query = {
      model: getSelectedModel(),
      prior: baseRate.selected,
      explain: tokenCount.value,
    };
    try {
      const result = await api.classify(message, query);
      if (requestGeneration === generation) showResult(result);
    } catch (error) {
      if (requestGeneration !== generation) return;
      showResult(); // Clears the stale verdict.
      throw error;
    }
  }),
);

const baseRate = new BaseRate(classifyMessage);

/** @param {Blob | FormData} [body] */
function setMessage(body) {
  message = body;
  generation += 1;
  baseRate.selected = undefined;
  getElement("training-outcome").textContent = getElement("training-error").textContent = "";
  showResult();
  if (body) getElement("verdict-note").textContent = "Checking…";
  classifyMessage();
}

/** Called when new text replaces a file and its preview. */
function clearFile() {
  if (file) textArea.value = "";
  file = undefined;
  getElement("message-file-name").textContent = "";
}

/**
 * Redirects a paste to the text area, which lacks the focus after a file is selected.
 * @param {ClipboardEvent} event
 */
function handlePaste(event) {
  const pasted = event.clipboardData?.getData("text");
  const isTyping = event.target === textArea || document.querySelector("dialog[open]");
  if (!pasted || isTyping || getElement("check-page").hidden) return;
  event.preventDefault();
  clearFile();
  textArea.value = pasted;
  textArea.focus();
  setMessage();
}

/** @param {File[]} files */
async function loadFile([firstFile, ...others]) {
  if (others.length > 0) throw new Error("Drop one message at a time.");
  // The preview is never sent: decoding it may have changed it.
  textArea.value = await firstFile.slice(0, maxPreviewBytes).text();
  getElement("message-file-name").textContent =
    `${firstFile.name}, ${formatCount(firstFile.size)} bytes`;
  file = api.createFilesBody([firstFile]);
  setMessage(file);
}

/**
 * @param {TrainingReport} report
 * @param {Label} label
 */
function formatOutcome(report, label) {
  if (report.skipped > 0) return `Not learned: ${report.problems[0].cause}.`;
  if (report.duplicates > 0) return `Already learned as ${label}.`;
  return `${report.relabelled > 0 ? "Relabelled" : "Learned"} as ${label}.`;
}

/** @param {Label} label */
async function trainMessage(label) {
  const model = getSelectedModel();
  const report = await api.train(label, { body: message, query: { model } });
  notifyModelChanged(model, report.model);
  return formatOutcome(report, label);
}

async function forgetMessage() {
  const model = getSelectedModel();
  const { forgotten } = await api.forget(model, messageId);
  notifyModelChanged(model);
  return forgotten > 0 ? "Forgotten." : "This model had not learned it.";
}

/** @param {() => Promise<string>} action Returns a description of its outcome. */
async function runTrainingAction(action) {
  const requestGeneration = generation;
  getElement("training-outcome").textContent = "";
  const outcome = await action().catch((error) => {
    throw requestGeneration === generation
      ? error
      : new Error(`About the previous message: ${error.message}`);
  });
  if (requestGeneration === generation) getElement("training-outcome").textContent = outcome;
}

export { classifyMessage as openCheck };

export function setUpCheck() {
  acceptFiles(
    getElement("check-page"),
    getTypedElement("message-file", HTMLInputElement),
    getElement("check-error"),
    loadFile,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    setMessage(file ?? api.createTextBody(textArea.value));
  });
  form.addEventListener("reset", () => {
    clearFile();
    setMessage();
    textArea.focus();
  });
  document.addEventListener("paste", handlePaste);
  textArea.addEventListener("beforeinput", clearFile);
  textArea.addEventListener("input", () => setMessage());
  tokenCount.addEventListener("change", classifyMessage);
  modelEvents.addEventListener("change", () => setMessage(message));
  modelEvents.addEventListener("train", classifyMessage);

  const trainingActions = {
    "learn-ham": () => trainMessage("ham"),
    "learn-spam": () => trainMessage("spam"),
    forget: forgetMessage,
  };
  for (const [button, action] of Object.entries(trainingActions)) {
    addClickAction(getElement(button), getElement("training-error"), () =>
      runTrainingAction(action),
    );
  }
  showResult();
}
