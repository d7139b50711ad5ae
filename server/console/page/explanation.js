// The summary of an explained verdict: the message's details, and the evidence of each kind.

/** @import { Classification } from "./replies.js" */
import { createHtml, createSvg } from "./dom.js";
import { formatPercent, formatSigned } from "./format.js";
import { createRect, createLine } from "./plot.js";

const kindNames = {
  sender: "Sender",
  route: "Route and other headers",
  subject: "Subject",
  text: "Text",
  links: "Links",
};

/** @param {Classification} result */
export function renderFacts({ explanation: { from, subject, cutoffs, learned } }) {
  return [
    ["From", from],
    ["Subject", subject],
    [
      "Cut-offs",
      `Ham up to ${formatPercent(cutoffs.ham)}, spam from ${formatPercent(cutoffs.spam)}`,
    ],
    ["Learned", learned ? `As ${learned}, so it is evidence for itself` : "Not yet"],
  ].flatMap(([name, value]) =>
    value ? [createHtml("dt", {}, name), createHtml("dd", {}, value)] : [],
  );
}

/** @param {Classification} result */
export function renderEvidenceByKind({ explanation: { kinds } }) {
  const maxMagnitude = Math.max(1, ...Object.values(kinds).map(Math.abs));
  return Object.entries(kindNames).map(([kind, name]) => {
    const weight = kinds[kind];
    const bar = createSvg(
      "svg",
      { "aria-hidden": "true" },
      createLine("zero", [50, 0], [50, 100]),
      createRect(weight > 0 ? "spam" : "ham", [50, 22], [50 + (50 * weight) / maxMagnitude, 78]),
    );
    return createHtml(
      "tr",
      {},
      createHtml("th", { scope: "row" }, name),
      createHtml("td", { class: "bar" }, bar),
      createHtml("td", { class: "weight" }, formatSigned(weight, 1)),
    );
  });
}
