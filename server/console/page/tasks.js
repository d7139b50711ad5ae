// Runs the asynchronous actions that user input starts.

/**
 * Runs `action`, and shows what it throws in `alert`.
 * @param {HTMLElement} alert
 * @param {() => Promise<void> | void} action
 */
export async function runWithErrorAlert(alert, action) {
  alert.textContent = "";
  try {
    await action();
  } catch (error) {
    alert.textContent = error instanceof Error ? error.message : String(error);
  }
}

/**
 * Serializes calls to `update`, so that replies cannot arrive out of order. Any number of
 * calls during a run give one more run. `region` is marked busy until the last has ended.
 * @param {HTMLElement} region
 * @param {() => Promise<void>} update Must not throw.
 */
export function coalesceCalls(region, update) {
  let isPending = false;
  return async () => {
    isPending = true;
    if (region.hasAttribute("aria-busy")) return;
    region.setAttribute("aria-busy", "true");
    while (isPending) {
      isPending = false;
      await update();
    }
    region.removeAttribute("aria-busy");
  };
}

/**
 * Runs `action` on a click. The second click of a double click does nothing, nor does any click on
 * this button or its siblings until the action has ended.
 * @param {HTMLElement} button
 * @param {HTMLElement} alert
 * @param {() => Promise<void>} action
 */
export function addClickAction(button, alert, action) {
  button.addEventListener("click", async ({ detail: clicks }) => {
    const group = button.parentElement ?? button;
    if (clicks > 1 || group.hasAttribute("aria-busy")) return;
    group.setAttribute("aria-busy", "true");
    await runWithErrorAlert(alert, action);
    group.removeAttribute("aria-busy");
  });
}
