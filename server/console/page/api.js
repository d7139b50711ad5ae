// The routes that the console calls. All are public: see openapi.json.

/** @import { Classification, DailyCounts, Evaluation, Label, Model } from "./replies.js" */
/** @import { SenderRule, Training, UndoReport, VerdictLogEntry } from "./replies.js" */
/** @import { TrainingReport } from "./replies.js" */
/** @import { RequestOptions } from "./request.js" */
import { sendRequest } from "./request.js";

/** The `user` that the training log records for requests from the console. */
const user = "console";

/** @param {object} value */
function createJsonBody(value) {
  return new Blob([JSON.stringify(value)], { type: "application/json" });
}

/**
 * Sends the bytes of each file unchanged. The server uses the file names as format hints.
 * @param {File[]} files
 */
export function createFilesBody(files) {
  const form = new FormData();
  for (const file of files) form.append("file", file);
  return form;
}

/**
 * With this media type, the server detects whether `text` is a message or plain text.
 * @param {string} text
 */
export function createTextBody(text) {
  return new Blob([text], { type: "application/octet-stream" });
}

/**
 * @param {Blob | FormData} body
 * @param {{ model: string, explain: string, prior?: number }} query
 * @returns {Promise<Classification>}
 */
export function classify(body, query) {
  return sendRequest("POST", "v1/classify", { body, query: { ...query, mail_only: "true" } });
}

/**
 * @param {Label | null} label Null for a corpus that has its own labels.
 * @param {RequestOptions} options
 * @returns {Promise<TrainingReport>}
 */
export function train(label, options) {
  return sendRequest("POST", label ? `v1/train/${label}` : "v1/train", {
    ...options,
    query: { ...options.query, user },
  });
}

/**
 * @param {string} model
 * @param {string} id
 * @param {Label} label
 * @returns {Promise<TrainingReport>}
 */
export function relabel(model, id, label) {
  return sendRequest("PUT", `v1/messages/${id}`, {
    body: createJsonBody({ label }),
    query: { model, user },
  });
}

/**
 * @param {string} model
 * @param {string} id
 * @returns {Promise<{ forgotten: number, model: string }>}
 */
export function forget(model, id) {
  return sendRequest("DELETE", `v1/messages/${id}`, { query: { model, user } });
}

/** @returns {Promise<{ models: Model[] }>} */
export function listModels() {
  return sendRequest("GET", "v1/models");
}

/**
 * @param {string} model
 * @returns {Promise<Model>}
 */
export function getModel(model) {
  return sendRequest("GET", "v1/model", { query: { model } });
}

/**
 * @param {string} model
 * @param {number} [mislabelled] The maximum number of mislabel candidates to list.
 * @returns {Promise<Evaluation>}
 */
export function evaluate(model, mislabelled) {
  return sendRequest("GET", "v1/evaluation", { query: { model, mislabelled } });
}

/**
 * @param {RequestOptions["query"]} query
 * @returns {Promise<{ verdicts: VerdictLogEntry[], total: number, headings: boolean }>}
 */
export function listVerdicts(query) {
  return sendRequest("GET", "v1/verdicts", { query });
}

/** @returns {Promise<{ days: DailyCounts[] }>} */
export function listDailyCounts() {
  return sendRequest("GET", "v1/verdicts/daily");
}

/**
 * @param {RequestOptions["query"]} query
 * @returns {Promise<{ trainings: Training[], total: number }>}
 */
export function listTrainings(query) {
  return sendRequest("GET", "v1/trainings", { query });
}

/**
 * @param {number} training
 * @param {RequestOptions["query"]} query
 * @returns {Promise<UndoReport>}
 */
export function undo(training, query) {
  return sendRequest("DELETE", `v1/trainings/${training}`, { query });
}

/**
 * @param {RequestOptions["query"]} query
 * @returns {Promise<UndoReport>}
 */
export function undoAll(query) {
  return sendRequest("DELETE", "v1/trainings", { query });
}

/**
 * @param {string} [model]
 * @returns {Promise<{ senders: SenderRule[] }>}
 */
export function listRules(model) {
  return sendRequest("GET", "v1/senders", { query: { model } });
}

/** @param {SenderRule} rule */
export function setRule({ sender, verdict, model }) {
  const options = { body: createJsonBody({ verdict }), query: { model } };
  return sendRequest("PUT", `v1/senders/${encodeURIComponent(sender)}`, options);
}

/** @param {SenderRule} rule */
export function removeRule({ sender, model }) {
  return sendRequest("DELETE", `v1/senders/${encodeURIComponent(sender)}`, { query: { model } });
}
