// The options of the next upload. Those that are set are always visible in the summary.

import { getFormFields, getTypedElement, getElement } from "./dom.js";

const form = getTypedElement("train-options", HTMLFormElement);

/** @param {Record<string, string>} options */
export function describeOptions(options) {
  return Object.entries(options)
    .map(([name, value]) => name.replace("_", " ") + (value === "true" ? "" : ` ${value}`))
    .join(", ");
}

function updateSummary() {
  const summary = describeOptions(getFormFields(form.id));
  getElement("train-options-summary").textContent = summary && `: ${summary}`;
}

/** Returns the options and resets the form, unless they request a dry run. */
export function takeOptions() {
  const options = getFormFields(form.id);
  if (!options.dry_run) form.reset();
  updateSummary();
  return options;
}

/**
 * Refills the form after a rejected upload, so that the user can correct `options`.
 * @param {Record<string, string>} options
 */
export function restoreOptions(options) {
  for (const field of form.querySelectorAll("input")) {
    if (!(field.name in options)) continue;
    if (field.type === "checkbox") field.checked = true;
    else field.value = options[field.name];
    getTypedElement("train-more", HTMLDetailsElement).open = true;
  }
  updateSummary();
}

form.addEventListener("input", updateSummary);
