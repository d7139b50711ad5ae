// The Undo page: the training log. Each undo is previewed by a dry run.

/** @import { Training, UndoReport } from "./replies.js" */
import * as api from "./api.js";
import {
  createAlert,
  createButtonGroup,
  createHtml,
  getElement,
  getFormFields,
  getTypedElement,
} from "./dom.js";
import { formatCount, formatDateTime } from "./format.js";
import { PagedList } from "./paged_list.js";
import { getSelectedModel, getSelectedUser, notifyModelChanged, modelEvents } from "./picker.js";
import { addClickAction } from "./tasks.js";

const dialog = getTypedElement("undo-dialog", HTMLDialogElement);

/** @param {Record<string, number>} counts Keyed by description. */
function formatNonZeroCounts(counts) {
  return Object.entries(counts)
    .flatMap(([description, number]) =>
      number > 0 ? [`${formatCount(number)} ${description}`] : [],
    )
    .join(", ");
}

/** @param {UndoReport} undone */
function formatEffect({ forgotten, relabelled, restored, unchanged }) {
  const effect = formatNonZeroCounts({
    forgotten,
    "restored to the previous label": relabelled,
    "learned again": restored,
    unchanged,
  });
  return effect || "no message changed";
}

/**
 * @param {string} title
 * @param {UndoReport} preview
 * @returns {Promise<boolean>}
 */
function confirmUndo(title, preview) {
  getElement("undo-title").textContent = title;
  getElement("undo-preview").textContent = `A dry run gives: ${formatEffect(preview)}.`;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "undo"), { once: true });
  });
}

/**
 * @param {(preview: UndoReport) => string} getQuestion
 * @param {(query: { dry_run?: string }) => Promise<UndoReport>} sendUndo
 */
async function confirmAndUndo(getQuestion, sendUndo) {
  getElement("undo-outcome").textContent = "";
  const preview = await sendUndo({ dry_run: "true" });
  if (!(await confirmUndo(getQuestion(preview), preview))) return;
  getElement("undo-outcome").textContent = `Undone: ${formatEffect(await sendUndo({}))}.`;
  getElement("undo-outcome").focus();
  notifyModelChanged(getSelectedModel());
}

/** @param {Training} training */
function renderEntry({ training, time, model, door: protocol, user, source, undone, ...counts }) {
  const { learned, relabelled, forgotten } = counts;
  const name = [formatNonZeroCounts({ learned, relabelled, forgotten }), source]
    .filter(Boolean)
    .join(" from ");
  const details = [
    `No. ${training}`,
    formatDateTime(time),
    user && `by ${user}`,
    `through ${protocol}`,
    `model ${model}`,
  ];
  const note = createHtml("p", { class: "note" }, details.filter(Boolean).join(" · "));
  const alert = createAlert();
  const button = createHtml("button", {}, "Undo…");
  addClickAction(button, alert, () =>
    confirmAndUndo(
      () => `Undo training ${training}?`,
      (query) => api.undo(training, query),
    ),
  );
  return createHtml(
    "li",
    {},
    createHtml("div", { class: "text" }, createHtml("bdi", {}, name), note, alert),
    createButtonGroup(name, undone ? "Undone" : button),
  );
}

/** Returns the query parameters for the filter form. */
function getFilterQuery() {
  const { user, since } = getFormFields("trainings-filters");
  return { user, since: `${since ? Date.parse(since) / 1000 : 0}`, model: getSelectedUser() };
}

const trainings = new PagedList("trainings", async (limit) => {
  const query = getFilterQuery();
  const reply = await api.listTrainings({ ...query, limit });
  getElement("undo-all").hidden = !query.user || reply.total === 0;
  return {
    entries: reply.trainings.map(renderEntry),
    total: reply.total,
    emptyText: "No training matches.",
  };
});

export function openUndo() {
  getElement("undo-outcome").textContent = "";
  trainings.open();
}

export function setUpUndo() {
  addClickAction(getElement("undo-all"), getElement("trainings-error"), () => {
    const filter = getFilterQuery();
    return confirmAndUndo(
      ({ trainings }) => `Undo ${formatCount(trainings)} of the trainings by ${filter.user}?`,
      (query) => api.undoAll({ ...filter, ...query }),
    );
  });
  modelEvents.addEventListener("train", () => {
    if (!getElement("undo-page").hidden) trainings.refresh();
  });
}
