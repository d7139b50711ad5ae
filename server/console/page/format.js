/** @import { PerLabel } from "./replies.js" */

/** @param {number} number */
export function formatCount(number) {
  return number.toLocaleString("en");
}

/**
 * Two significant digits of the distance to the nearer of 0% and 100%, so that nothing
 * uncertain is rounded to certain.
 * @param {number} share
 */
export function formatPercent(share) {
  const margin = Math.min(share, 1 - share);
  if (margin === 0) return `${share * 100}%`;
  if (margin < 0.000_01) return share < 0.5 ? "<0.001%" : ">99.999%";
  const decimals = Math.max(0, 1 - Math.floor(Math.log10(margin * 100)));
  return `${Number((share * 100).toFixed(decimals))}%`;
}

/**
 * Like formatPercent(), for an estimate: only floating point can make one exactly 0 or 1.
 * @param {number} value
 */
export function formatProbability(value) {
  return formatPercent(Math.min(Math.max(value, Number.EPSILON), 1 - Number.EPSILON));
}

/**
 * @param {number} number
 * @param {number} decimals
 */
export function formatSigned(number, decimals = 0) {
  const digits = Math.abs(number).toFixed(decimals);
  if (Number(digits) === 0) return digits;
  return (number < 0 ? "−" : "+") + digits;
}

/**
 * Such as "3 more ham and 10 more spam".
 * @param {PerLabel} needs
 */
export function formatMissingSamples({ ham, spam }) {
  return [ham && `${ham} more ham`, spam && `${spam} more spam`].filter(Boolean).join(" and ");
}

/**
 * The day in UTC, as the server counts days.
 * @param {number} seconds Since 1970.
 */
export function formatDate(seconds) {
  return new Date(1000 * seconds).toLocaleDateString("en-GB", {
    dateStyle: "medium",
    timeZone: "UTC",
  });
}

/**
 * In the browser's time zone.
 * @param {number} seconds Since 1970.
 */
export function formatDateTime(seconds) {
  return new Date(1000 * seconds).toLocaleString("en-GB", {
    dateStyle: "medium",
    timeStyle: "short",
  });
}
