// Starts the console, and shows the page that the URL's fragment names.

import { openCheck, setUpCheck } from "./check.js";
import { getElement } from "./dom.js";
import { openHistory } from "./history.js";
import { openModel, setUpModel } from "./model.js";
import { selectModelFromUrl, loadModels, modelEvents } from "./picker.js";
import { openSenders, setUpSenders } from "./senders.js";
import { openTrain, setUpTrain } from "./train.js";
import { openUndo, setUpUndo } from "./undo.js";

/** @type {Record<string, () => void>} The function that refreshes each page. */
const openers = {
  "#check": openCheck,
  "#history": openHistory,
  "#train": openTrain,
  "#undo": openUndo,
  "#senders": openSenders,
  "#model": openModel,
};

function showPage() {
  const links = [...getElement("pages").querySelectorAll("a")];
  const current = links.find(({ hash }) => hash === location.hash) ?? links[0];
  for (const link of links) {
    link.setAttribute("aria-current", link === current ? "page" : "false");
    getElement(`${link.hash.slice(1)}-page`).hidden = link !== current;
  }
  document.title = `${current.text} · Hamlet`;
  openers[current.hash]();
  loadModels();
}

setUpCheck();
setUpTrain();
setUpUndo();
setUpSenders();
setUpModel();
modelEvents.addEventListener("change", showPage);
window.addEventListener("popstate", () => {
  if (!selectModelFromUrl()) showPage();
});
showPage();
