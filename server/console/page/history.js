// The History page: recent verdicts on traffic, each with buttons to train on its message.

/** @import { Label, VerdictLogEntry } from "./replies.js" */
import { sharedModel } from "./url.js";
import * as api from "./api.js";
import { renderDailyCharts } from "./daily.js";
import {
  createAlert,
  createButtonGroup,
  createHtml,
  createStatus,
  getElement,
  getFormFields,
} from "./dom.js";
import { formatDateTime, formatProbability } from "./format.js";
import { PagedList } from "./paged_list.js";
import { getSelectedModel, getSelectedUser, notifyModelChanged } from "./picker.js";
import { runWithErrorAlert, coalesceCalls, addClickAction } from "./tasks.js";

/** @param {VerdictLogEntry} entry */
function formatDetails({ time, asked: requestedModel, by_rule }) {
  return [
    formatDateTime(time),
    requestedModel !== sharedModel && `for ${requestedModel}`,
    by_rule && "decided by a sender rule",
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * The entry stays in the list after training, so that the list does not shift under the pointer.
 * @param {VerdictLogEntry} entry
 */
function renderEntry(entry) {
  const { id, verdict, from, subject, taught: userLabel } = entry;
  const model = getSelectedUser() ?? entry.model;
  const name = subject || (from ? "(no subject)" : `Message ${id}`);
  const status = createStatus(userLabel ? `Learned as ${userLabel}.` : "");
  const alert = createAlert();

  /** @param {Label} label */
  const createTrainButton = (label) => {
    const button = createHtml("button", {}, `Learn as ${label}`);
    addClickAction(button, alert, async () => {
      await api.relabel(model, id, label);
      status.textContent = `Learned as ${label} by the model ${model}.`;
      notifyModelChanged(model);
      loadDays();
    });
    return button;
  };
  const score = createHtml(
    "span",
    { class: "note" },
    `${formatProbability(entry.probability)} spam`,
  );
  const notes = [from ?? "", formatDetails(entry)].map((note) =>
    createHtml("p", { class: "note" }, note),
  );
  const buttons = [createTrainButton("ham"), createTrainButton("spam")];
  return createHtml(
    "li",
    {},
    createHtml(
      "div",
      { class: "entry-verdict" },
      createHtml("strong", { class: verdict }, verdict),
      score,
    ),
    createHtml("div", { class: "text" }, createHtml("bdi", {}, name), ...notes, status, alert),
    createButtonGroup(name, ...buttons),
  );
}

const verdicts = new PagedList("verdicts", async (limit) => {
  const filters = getFormFields("verdicts-filters");
  const reply = await api.listVerdicts({ ...filters, model: getSelectedUser(), limit });
  getElement("history-private").hidden = reply.headings;
  return {
    entries: reply.verdicts.map(renderEntry),
    total: reply.total,
    emptyText:
      Object.keys(filters).length > 0
        ? "No verdict matches."
        : `No mail has been classified for the model ${getSelectedModel()} recently. ` +
          "Checks in the console are not logged.",
  };
});

const loadDays = coalesceCalls(getElement("daily-card"), () =>
  runWithErrorAlert(getElement("daily-error"), async () => {
    const { days } = await api.listDailyCounts();
    getElement("daily").replaceChildren(
      ...(days.length > 0 ? renderDailyCharts(days) : ["No mail yet."]),
    );
  }),
);

export function openHistory() {
  verdicts.open();
  loadDays();
}
