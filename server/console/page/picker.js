// The model selector, and the notice that is shown while the selected model is not ready.

/** @import { Model } from "./replies.js" */
import { buildModelUrl, getModelFromUrl, sharedModel } from "./url.js";
import * as api from "./api.js";
import { getTypedElement, getElement } from "./dom.js";
import { formatMissingSamples } from "./format.js";
import { ignoreStatuses, serverEvents } from "./request.js";
import { runWithErrorAlert, coalesceCalls } from "./tasks.js";

const select = getTypedElement("model-choice", HTMLSelectElement);
const dialog = getTypedElement("name-dialog", HTMLDialogElement);
const nameField = getTypedElement("name", HTMLInputElement);

let selectedModel = getModelFromUrl();
/** @type {Model[]} */
let models = [];

/** Fires "change" when another model is selected, and "train" after a model is modified. */
export const modelEvents = new EventTarget();

export function getSelectedModel() {
  return selectedModel;
}

/** The `model` filter for lists: undefined for the shared model, whose lists cover all users. */
export function getSelectedUser() {
  return selectedModel === sharedModel ? undefined : selectedModel;
}

/** @param {string} name */
function selectModel(name) {
  history.pushState(null, "", buildModelUrl(name));
  selectModelFromUrl();
}

/**
 * Selects the model that the URL names, so that Back, a reload and a link all match the page.
 * @returns {boolean} Whether the selection changed.
 */
export function selectModelFromUrl() {
  if (selectedModel === getModelFromUrl()) return false;
  selectedModel = getModelFromUrl();
  renderPicker();
  modelEvents.dispatchEvent(new Event("change"));
  return true;
}

function renderPicker() {
  const names = new Set([sharedModel, ...models.map(({ model }) => model), selectedModel]);
  select.replaceChildren(...[...names].map((name) => new Option(name, name)));
  select.value = selectedModel;

  const findModel = (/** @type {string} */ name) => models.find(({ model }) => model === name);
  const needs = (findModel(selectedModel) ?? findModel(sharedModel))?.needs;
  getElement("first-steps").hidden = !needs;
  getElement("first-steps-needs").textContent = needs ? formatMissingSamples(needs) : "";
}

/** The list needs the full token, but any token can check a message against a named model. */
export const loadModels = coalesceCalls(select, () =>
  runWithErrorAlert(getElement("models-error"), async () => {
    models = (await api.listModels().catch(ignoreStatuses(403)))?.models ?? [];
    renderPicker();
  }),
);

/**
 * To be called after each change to a model.
 * @param {string} requestedName The model name in the request.
 * @param {string} storedName The name as the server normalized it.
 */
export function notifyModelChanged(requestedName, storedName = requestedName) {
  if (requestedName === selectedModel && storedName !== selectedModel) {
    history.replaceState(null, "", buildModelUrl(storedName));
    selectModelFromUrl();
  }
  modelEvents.dispatchEvent(new Event("train"));
  loadModels();
}

select.addEventListener("change", () => selectModel(select.value));
getElement("model-new").addEventListener("click", () => dialog.showModal());
serverEvents.addEventListener("success", () => {
  if (getElement("models-error").textContent) loadModels();
});
dialog.addEventListener("close", () => (getElement("name-error").textContent = ""));
getElement("name-form").addEventListener("reset", () => dialog.close());
getElement("name-form").addEventListener("submit", (event) => {
  event.preventDefault();
  runWithErrorAlert(getElement("name-error"), async () => {
    const name = nameField.value.trim();
    const existing = await api.getModel(name).catch(ignoreStatuses(403, 404));
    getTypedElement("name-form", HTMLFormElement).reset();
    selectModel(existing?.model ?? (name || sharedModel));
  });
});
renderPicker();
