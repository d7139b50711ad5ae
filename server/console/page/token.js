// The bearer token, kept for this tab only.

import { getTypedElement, getElement } from "./dom.js";

// Several servers may share an origin, each under its own path.
const storageKey = `hamlet-token ${location.pathname}`;
const dialog = getTypedElement("token-dialog", HTMLDialogElement);
const field = getTypedElement("token", HTMLInputElement);
const signOut = getElement("token-forget");

export function getSavedToken() {
  return sessionStorage.getItem(storageKey);
}

/**
 * Prompts for a token and saves it. Concurrent callers share one prompt.
 * @param {string | null} rejectedToken The token that the server rejected.
 * @returns {Promise<boolean>} Whether there is a new token to try.
 */
export async function replaceToken(rejectedToken) {
  if (getSavedToken() && getSavedToken() !== rejectedToken) return true;
  if (!dialog.open) {
    getElement("token-error").textContent = rejectedToken ? "The server rejected that token." : "";
    sessionStorage.removeItem(storageKey);
    signOut.hidden = true;
    dialog.showModal();
  }
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(getSavedToken() !== null), { once: true });
  });
}

getElement("token-form").addEventListener("submit", () => {
  sessionStorage.setItem(storageKey, field.value.trim());
  field.value = "";
  signOut.hidden = false;
});

signOut.hidden = getSavedToken() === null;
signOut.addEventListener("click", () => {
  sessionStorage.removeItem(storageKey);
  location.reload();
});
