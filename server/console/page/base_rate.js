// The slider that selects the prior.

import { getTypedElement, getElement } from "./dom.js";
import { formatPercent } from "./format.js";

const roundRates = [
  0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98,
  0.99, 0.995, 0.998, 0.999,
];

export class BaseRate {
  #slider = getTypedElement("base-rate", HTMLInputElement);
  #stops = roundRates;

  /**
   * Undefined until the slider is moved, so that the server's prior applies.
   * @type {number | undefined}
   */
  selected;

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.#slider.addEventListener("input", () => {
      this.selected = this.#stops[this.#slider.valueAsNumber];
      this.#showRate(this.selected);
      onMove();
    });
  }

  /**
   * Adds `prior` as a stop and moves the slider there, unless the user has moved it.
   * @param {number} prior
   */
  setDefault(prior) {
    if (this.selected !== undefined) return;
    this.#stops = [...new Set([...roundRates, prior])].sort((a, b) => a - b);
    this.#slider.max = `${this.#stops.length - 1}`;
    this.#slider.valueAsNumber = this.#stops.indexOf(prior);
    this.#showRate(prior);
  }

  /** @param {number} rate */
  #showRate(rate) {
    getElement("base-rate-value").textContent = formatPercent(rate);
    this.#slider.setAttribute("aria-valuetext", formatPercent(rate));
  }
}
