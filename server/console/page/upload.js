// The view of one upload: its progress in a tray on every page, then its report on the Train page.

/** @import { TrainingCounts, TrainingReport, Progress } from "./replies.js" */
import { createAlert, createHtml, createTable, getElement, renderWarnings } from "./dom.js";
import { formatCount } from "./format.js";
import { rewriteErrorMessage } from "./error_messages.js";

/** @param {TrainingCounts} counts */
function formatCounts({ learned, relabelled, duplicates, skipped }) {
  return (
    `${formatCount(learned)} learned, ${formatCount(relabelled)} relabelled, ` +
    `${formatCount(duplicates)} already known, ${formatCount(skipped)} skipped.`
  );
}

/** @param {TrainingReport} report */
function renderSkipped({ skipped, problems }) {
  if (problems.length === 0) return [];
  const heading = skipped > problems.length ? `The first ${problems.length} skipped` : "Skipped";
  const rows = problems.map(({ place: location, cause }) => [location, rewriteErrorMessage(cause)]);
  return [
    createHtml("div", { class: "skipped", tabindex: 0 }, createTable([heading, "Cause"], rows)),
  ];
}

export class Upload {
  #bar = createHtml("progress", { "aria-label": "Progress" });
  #activity = createHtml("p", { class: "note" }, "Sending…");
  #cancel = createHtml("button", {}, "Cancel");
  #running = createHtml("li", { "aria-busy": "true" });
  // Separate from #activity, so that a screen reader announces the result and not every step.
  #outcome = createHtml("p", { role: "status" }, "In progress…");
  alert = createAlert();
  #entry = createHtml("li", { class: "card" });
  #controller = new AbortController();
  signal = this.#controller.signal;
  /** From the last progress line, which counts only committed samples. */
  #committedCount = 0;

  /**
   * @param {string} title
   * @param {string} destination
   */
  constructor(title, destination) {
    this.#entry.append(
      createHtml("h2", {}, title),
      createHtml("p", { class: "note" }, destination),
    );
    this.#entry.append(this.#outcome, this.alert);
    // Earlier warnings describe the model before this upload.
    for (const warning of getElement("uploads").querySelectorAll(".warning")) warning.remove();
    getElement("uploads").prepend(this.#entry);

    const text = createHtml("div", {}, createHtml("strong", {}, title), this.#bar, this.#activity);
    this.#running.append(text, this.#cancel);
    this.#cancel.addEventListener("click", () => this.#controller.abort());
    getElement("tray").append(this.#running);
  }

  /** @param {number} share */
  showUploadProgress(share) {
    this.#bar.value = share;
    if (share < 1) return;
    this.#bar.removeAttribute("value");
    this.#activity.textContent = "Reading…";
  }

  /** @param {Progress | TrainingReport} line */
  showTrainingProgress(line) {
    if (!("progress" in line)) return;
    this.#bar.value = line.progress;
    this.#activity.textContent = `Learning… ${formatCounts(line)}`;
    this.#committedCount = line.learned + line.relabelled;
  }

  /** @param {TrainingReport} report */
  showReport(report) {
    const prefix = report.dry_run ? "Dry run, so nothing changed. It would give: " : "";
    this.#outcome.textContent = prefix + formatCounts(report);
    this.#entry.append(...renderWarnings(report.warnings), ...renderSkipped(report));
  }

  /**
   * Shown when the upload ended without a report.
   * @param {boolean} mayHaveLearned
   */
  showInterruption(mayHaveLearned) {
    const subject =
      this.#committedCount > 0
        ? `At least ${formatCount(this.#committedCount)} were`
        : "Some may have been";
    this.#outcome.textContent = mayHaveLearned
      ? `Stopped early. ${subject} learned, and those are kept. ` +
        "Drop the same files again to finish, or revert it on the Undo page."
      : "Nothing was learned.";
  }

  end() {
    this.#running.removeAttribute("aria-busy");
    if (getElement("train-page").hidden) {
      this.#activity.textContent = this.#outcome.textContent;
      this.#bar.remove();
      this.#cancel.replaceWith(createHtml("a", { href: "#train" }, "See the report"));
    } else {
      this.#running.remove();
      this.#entry.scrollIntoView({ block: "nearest" });
    }
  }
}

export function isUploading() {
  return getElement("tray").querySelector("[aria-busy]") !== null;
}

export function dismissEndedUploads() {
  for (const ended of getElement("tray").querySelectorAll("li:not([aria-busy])")) ended.remove();
}
