// Accepts files from drag and drop or from a file input.

import { runWithErrorAlert } from "./tasks.js";

/** @param {DragEvent} event */
function hasFiles(event) {
  return event.dataTransfer?.types.includes("Files") ?? false;
}

/** @param {DataTransfer} transfer */
function getDroppedFiles(transfer) {
  if ([...transfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    throw new Error("A directory cannot be uploaded. Pack it as zip or tar, and drop that.");
  }
  return [...transfer.files];
}

/**
 * @param {HTMLElement} zone The drop target.
 * @param {HTMLInputElement} fileInput
 * @param {HTMLElement} alert Shows errors.
 * @param {(files: File[]) => Promise<void>} onFiles
 */
export function acceptFiles(zone, fileInput, alert, onFiles) {
  fileInput.addEventListener("change", () => {
    const files = [...(fileInput.files ?? [])];
    fileInput.value = ""; // Otherwise selecting the same file again fires no change event.
    if (files.length > 0) runWithErrorAlert(alert, () => onFiles(files));
  });
  zone.addEventListener("dragover", (event) => zone.classList.toggle("drag-over", hasFiles(event)));
  zone.addEventListener("dragleave", () => zone.classList.remove("drag-over"));
  zone.addEventListener("drop", (event) => {
    zone.classList.remove("drag-over");
    const transfer = event.dataTransfer;
    if (transfer?.files.length) runWithErrorAlert(alert, () => onFiles(getDroppedFiles(transfer)));
  });
}

// By default the browser would open a dropped file, and so render hostile mail.
for (const type of /** @type {const} */ (["dragover", "drop"])) {
  window.addEventListener(type, (event) => {
    if (hasFiles(event)) event.preventDefault();
  });
}
