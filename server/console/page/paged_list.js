// A list that is fetched from the server, with a count of the entries shown and a button for more.

import { getElement } from "./dom.js";
import { formatCount } from "./format.js";
import { runWithErrorAlert, coalesceCalls } from "./tasks.js";

const pageSize = 50;

/**
 * @typedef {object} ListPage
 * @property {HTMLElement[]} entries
 * @property {number} total
 * @property {string} emptyText Shown if `total` is 0.
 */

export class PagedList {
  #limit = pageSize;

  /**
   * @param {string} id The list's element id, and the prefix of the ids of its controls.
   * @param {(limit: number) => Promise<ListPage>} fetchPage
   */
  constructor(id, fetchPage) {
    /** @param {ListPage} [page] */
    const showPage = ({ entries, total, emptyText } = { entries: [], total: 0, emptyText: "" }) => {
      getElement(id).replaceChildren(...entries);
      getElement(`${id}-more`).hidden = entries.length >= total;
      getElement(`${id}-total`).textContent =
        total > 0 ? `Showing ${formatCount(entries.length)} of ${formatCount(total)}.` : emptyText;
    };
    this.refresh = coalesceCalls(getElement(id), () =>
      runWithErrorAlert(getElement(`${id}-error`), async () => {
        let page;
        try {
          page = await fetchPage(this.#limit);
        } finally {
          showPage(page); // After a failure, this clears the stale entries.
        }
      }),
    );
    getElement(`${id}-more`).addEventListener("click", () => {
      this.#limit *= 2;
      this.refresh();
    });

    const filters = getElement(`${id}-filters`);
    for (const field of filters.querySelectorAll("input, select")) {
      field.addEventListener(field.matches("select") ? "change" : "input", () => this.open());
    }
    filters.addEventListener("submit", (event) => {
      event.preventDefault();
      this.open();
    });
  }

  open() {
    this.#limit = pageSize;
    this.refresh();
  }
}
