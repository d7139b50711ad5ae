// The Train page: each drop is one upload, with its own progress and report.

/** @import { Label, TrainingReport } from "./replies.js" */
import * as api from "./api.js";
import { getTypedElement, getElement } from "./dom.js";
import { acceptFiles } from "./files.js";
import { formatCount } from "./format.js";
import { getSelectedModel, notifyModelChanged } from "./picker.js";
import { Problem } from "./request.js";
import { runWithErrorAlert } from "./tasks.js";
import { dismissEndedUploads, isUploading, Upload } from "./upload.js";
import { describeOptions, restoreOptions, takeOptions } from "./upload_options.js";

const maxNamesShown = 3;

/** @param {File[]} files */
function formatFileNames(files) {
  const names = files.slice(0, maxNamesShown).map(({ name }) => name);
  const omittedCount = files.length - names.length;
  return names.join(", ") + (omittedCount > 0 ? ` and ${formatCount(omittedCount)} more` : "");
}

/**
 * @param {File[]} files
 * @param {Label | null} label
 */
async function uploadFiles(files, label) {
  const model = getSelectedModel();
  const options = takeOptions();
  const destination = [
    `As ${label ?? "labelled"}, into the model ${model}`,
    describeOptions(options),
  ];
  const entry = new Upload(formatFileNames(files), destination.filter(Boolean).join("; "));
  await runWithErrorAlert(entry.alert, async () => {
    try {
      const report = await api.train(label, {
        body: api.createFilesBody(files),
        query: { ...options, model, progress: "true", cancellable: "true" },
        signal: entry.signal,
        onUploadProgress: (share) => entry.showUploadProgress(share),
        onLine: (line) => entry.showTrainingProgress(line),
      });
      entry.showReport(report);
      notifyModelChanged(model, report.model);
    } catch (error) {
      // The messages before an error in a corpus stay trained, and the problem document counts them.
      const document = error instanceof Problem ? error.document : {};
      const isRejected = error instanceof Problem && error.status >= 400 && error.status < 500;
      if ("learned" in document) entry.showReport(/** @type {TrainingReport} */ (document));
      else entry.showInterruption(!isRejected && !options.dry_run);
      if (isRejected) restoreOptions(options);
      notifyModelChanged(model);
      throw error;
    }
  });
  entry.end();
}

export function openTrain() {
  getElement("train-error").textContent = "";
  dismissEndedUploads();
}

export function setUpTrain() {
  for (const label of /** @type {const} */ (["ham", "spam", null])) {
    const fileInput = getTypedElement(`train-${label ?? "labelled"}`, HTMLInputElement);
    const zone = fileInput.closest("label") ?? fileInput;
    acceptFiles(zone, fileInput, getElement("train-error"), (files) => uploadFiles(files, label));
  }
  window.addEventListener("beforeunload", (event) => {
    if (isUploading()) event.preventDefault();
  });
}
