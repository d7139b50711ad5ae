// The server's error messages name routes and parameters. The console names its controls instead.

/** @type {Record<string, string | undefined>} By error code: replaces the advice about routes. */
const hints = {
  label_conflict: " Drop it on “Both, labelled” to use each message's own label.",
  missing_label: " Drop it on “Ham” or “Spam” to give all of it one label.",
  multiple_messages: " Check one at a time, or drop the file on Train.",
  too_large: "",
};
const routeAdvice = /(?<=\.) [^.]*\/v1\/.*/;

/** @type {[RegExp, string][]} */
const replacements = [
  [/(?<=not mail): .*/, "."], // The formats that it lists do not apply on the Check page.
  [/with `charset`/, "on the Train page with `charset`"],
  [/`charset`/, "Charset (under Upload options)"],
  [/`text_column`/, "Text column (under Upload options)"],
  [/`model`/, "A model's name"],
];

/**
 * @param {string} message
 * @param {string} code
 */
export function rewriteErrorMessage(message, code = "") {
  const hint = hints[code];
  const text = hint === undefined ? message : message.replace(routeAdvice, hint);
  return replacements.reduce(
    (result, [pattern, substitute]) => result.replace(pattern, substitute),
    text,
  );
}
