// The Senders page: the allowlist and blocklist, which override the model.

/** @import { SenderRule } from "./replies.js" */
import { sharedModel } from "./url.js";
import * as api from "./api.js";
import {
  createAlert,
  createButtonGroup,
  createHtml,
  getElement,
  getFormFields,
  getTypedElement,
} from "./dom.js";
import { PagedList } from "./paged_list.js";
import { getSelectedModel, getSelectedUser } from "./picker.js";
import { runWithErrorAlert, addClickAction } from "./tasks.js";

const senderField = getTypedElement("rule-sender", HTMLInputElement);

/** @param {string} [model] */
function formatScope(model = sharedModel) {
  return model === sharedModel ? "for everyone" : `for ${model}`;
}

/** @param {SenderRule} rule */
function renderEntry(rule) {
  const alert = createAlert();
  const remove = createHtml("button", {}, "Remove");
  addClickAction(remove, alert, async () => {
    await api.removeRule(rule);
    await announceChange(`Removed the rule on ${rule.sender} ${formatScope(rule.model)}.`);
  });
  const scope = createHtml(
    "p",
    { class: "note" },
    `Always ${rule.verdict}, ${formatScope(rule.model)}`,
  );
  return createHtml(
    "li",
    {},
    createHtml(
      "div",
      { class: "entry-verdict" },
      createHtml("strong", { class: rule.verdict }, rule.verdict),
    ),
    createHtml("div", { class: "text" }, createHtml("bdi", {}, rule.sender), scope, alert),
    createButtonGroup(rule.sender, remove),
  );
}

const rules = new PagedList("rules", async (limit) => {
  const { senders } = await api.listRules(getSelectedUser());
  const search = getFormFields("rules-filters").search?.toLowerCase() ?? "";
  const matches = senders.filter(({ sender, model }) => `${sender} ${model}`.includes(search));
  return {
    entries: matches.slice(0, limit).map(renderEntry),
    total: matches.length,
    emptyText: search ? "No rule matches." : "No rules yet.",
  };
});

/** @param {string} change */
function announceChange(change) {
  getElement("rule-outcome").textContent = change;
  return rules.refresh();
}

async function addRule() {
  const { sender: input = "", verdict } = getFormFields("rule-form");
  const sender = input.includes("@") ? input : `@${input}`;
  const model = getSelectedModel();
  getElement("rule-outcome").textContent = "";
  await api.setRule({ sender, verdict, model });
  senderField.value = "";
  await announceChange(`Mail from ${sender} is now always ${verdict}, ${formatScope(model)}.`);
}

export function openSenders() {
  getElement("rule-scope").textContent = formatScope(getSelectedModel());
  getElement("rule-outcome").textContent = getElement("rule-error").textContent = "";
  rules.open();
}

export function setUpSenders() {
  getElement("rule-form").addEventListener("submit", (event) => {
    event.preventDefault();
    runWithErrorAlert(getElement("rule-error"), addRule);
  });
}
