// Builds the page from nodes. A string given as a child is always text, never markup.

/** @typedef {Node | string} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function getTypedElement(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new TypeError(`The page has no ${type.name} #${id}.`);
}

/** @param {string} id */
export function getElement(id) {
  return getTypedElement(id, HTMLElement);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function createHtml(tag, attributes = {}, ...children) {
  return populateElement(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function createSvg(tag, attributes = {}, ...children) {
  return populateElement(
    document.createElementNS("http://www.w3.org/2000/svg", tag),
    attributes,
    children,
  );
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function createTable(headings, rows) {
  const head = createHtml(
    "tr",
    {},
    ...headings.map((text) => createHtml("th", { scope: "col" }, text)),
  );
  const body = rows.map((row) =>
    createHtml("tr", {}, ...row.map((cell) => createHtml("td", {}, cell))),
  );
  return createHtml("table", {}, createHtml("thead", {}, head), createHtml("tbody", {}, ...body));
}

/** Returns an empty live region for error messages. */
export function createAlert() {
  return createHtml("p", { class: "alert", role: "alert" });
}

/** @param {string} text The initial content of the live region. */
export function createStatus(text) {
  return createHtml("p", { class: "note", role: "status" }, text);
}

/**
 * @param {string} name The group's accessible name.
 * @param {Child[]} buttons
 */
export function createButtonGroup(name, ...buttons) {
  return createHtml("div", { class: "row", role: "group", "aria-label": name }, ...buttons);
}

/** @param {{ detail: string }[]} warnings */
export function renderWarnings(warnings) {
  return warnings.map(({ detail }) => createHtml("p", { class: "notice warning" }, detail));
}

/**
 * Returns the non-empty fields of the form `id`, trimmed.
 * @param {string} id
 * @returns {Record<string, string>}
 */
export function getFormFields(id) {
  const fields = [...new FormData(getTypedElement(id, HTMLFormElement))];
  const trimmed = fields.map(([name, value]) => [name, `${value}`.trim()]);
  return Object.fromEntries(trimmed.filter(([, value]) => value));
}
