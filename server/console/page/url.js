// The model name in the page's URL, as in /?model=ann@example.org#train.

export const sharedModel = "shared";

/** As in the API, the name is case-insensitive, and + is a literal plus sign. */
export function getModelFromUrl() {
  const query = new URLSearchParams(location.search.replaceAll("+", "%2B"));
  return query.get("model")?.toLowerCase() || sharedModel;
}

/** @param {string} model */
export function buildModelUrl(model) {
  const url = new URL(location.href);
  url.search = model === sharedModel ? "" : `model=${encodeURIComponent(model)}`;
  return url;
}
