// The training samples that are likely mislabelled, with buttons to relabel or forget each.

/** @import { Evaluation, MislabelCandidate } from "./replies.js" */
import * as api from "./api.js";
import { createAlert, createButtonGroup, createHtml, createStatus, getElement } from "./dom.js";
import { formatCount, formatDate, formatProbability } from "./format.js";
import { notifyModelChanged } from "./picker.js";
import { addClickAction } from "./tasks.js";

/** @type {Map<string, HTMLElement>} Keyed by message id. */
const entries = new Map();

/**
 * The entry stays in the list after a change, so that the list does not shift under the pointer and
 * a wrong click can be reverted.
 * @param {string} model
 * @param {MislabelCandidate} candidate
 */
function renderEntry(model, candidate) {
  let { label } = candidate;
  const getOppositeLabel = () => (label === "spam" ? "ham" : "spam");
  const name = candidate.message_id || `No Message-ID; id ${candidate.id}`;
  const score = `${formatProbability(candidate.probability)} probability of spam`;
  const status = createStatus(`Learned as ${label}, but ${score}.`);
  const alert = createAlert();
  const relabel = createHtml("button", {}, `Relabel as ${getOppositeLabel()}`);
  const forget = createHtml("button", {}, "Forget");
  const buttons = createButtonGroup(name, relabel, forget);
  const dateText = candidate.date && `dated ${formatDate(candidate.date)}`;
  const origin = [candidate.place, dateText].filter(Boolean);
  const text = createHtml(
    "div",
    { class: "text" },
    createHtml("p", {}, origin.join(", ")),
    createHtml("code", {}, name),
    status,
    alert,
  );
  const entry = createHtml("li", { tabindex: -1 }, text, buttons);

  buttons.addEventListener("click", () => entry.classList.add("handled"));
  addClickAction(relabel, alert, async () => {
    const newLabel = getOppositeLabel();
    await api.relabel(model, candidate.id, newLabel);
    label = newLabel;
    status.textContent = `Relabelled as ${label}.`;
    relabel.textContent = `Relabel as ${getOppositeLabel()}`;
    notifyModelChanged(model);
  });
  addClickAction(forget, alert, async () => {
    await api.forget(model, candidate.id);
    status.textContent = "Forgotten.";
    entry.focus();
    buttons.remove();
    notifyModelChanged(model);
  });
  return entry;
}

/**
 * The server returns a fixed number of samples, even if their labels fit. This lists only those
 * whose evidence contradicts their label.
 * @param {Evaluation} evaluation
 */
export function showMislabelCandidates({ model, prior, likely_mislabelled, suspects: total }) {
  const listed = likely_mislabelled.filter(
    (candidate) => candidate.label === (candidate.probability > prior ? "ham" : "spam"),
  );
  // Rebuild the list in rank order, unless the user has interacted with it.
  if (!getElement("mislabel-candidates").querySelector(".handled, :focus"))
    clearMislabelCandidates();
  const ids = new Set(listed.map(({ id }) => id));
  for (const [id, entry] of entries) entry.hidden = !ids.has(id) && !entry.matches(".handled");
  for (const candidate of listed.filter(({ id }) => !entries.has(id))) {
    entries.set(
      candidate.id,
      getElement("mislabel-candidates").appendChild(renderEntry(model, candidate)),
    );
  }
  getElement("mislabel-candidates-more").hidden = listed.length >= total;
  getElement("mislabel-candidates-total").textContent =
    total > 0
      ? `Showing ${formatCount(listed.length)} of ${formatCount(total)}.`
      : "None: every sample fits its label.";
}

export function clearMislabelCandidates() {
  entries.clear();
  getElement("mislabel-candidates").replaceChildren();
}
