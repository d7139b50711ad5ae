// HTTP requests to the API. They use XMLHttpRequest, since fetch() cannot report upload progress.

import { replaceToken, getSavedToken } from "./token.js";
import { rewriteErrorMessage } from "./error_messages.js";

/**
 * @typedef {object} RequestOptions
 * @property {Record<string, string | number | undefined>} [query] Empty values are left out.
 * @property {Blob | FormData} [body]
 * @property {AbortSignal} [signal]
 * @property {(share: number) => void} [onUploadProgress] Called with the share of the body sent.
 * @property {(line: never) => void} [onLine] Called with the latest line of a JSON Lines reply.
 */

/** Fires "success" whenever a request succeeds. */
export const serverEvents = new EventTarget();

/** An RFC 9457 problem document. */
export class Problem extends Error {
  /** @param {{ status: number, detail: string, code?: string }} document */
  constructor(document) {
    super(rewriteErrorMessage(document.detail, document.code));
    this.status = document.status;
    this.document = document;
  }
}

/**
 * For catch(): returns undefined for a Problem with one of `statuses`, and rethrows other errors.
 * @param {number[]} statuses
 */
export function ignoreStatuses(...statuses) {
  return (/** @type {unknown} */ error) => {
    if (error instanceof Problem && statuses.includes(error.status)) return undefined;
    throw error;
  };
}

/**
 * Every reply of the API is one or more lines of JSON. A proxy's error page gives undefined.
 * @param {XMLHttpRequest} xhr
 */
function parseLastLine(xhr) {
  if (!xhr.getResponseHeader("Content-Type")?.includes("json")) return undefined;
  const line = xhr.responseText.split("\n").at(-2);
  return line ? JSON.parse(line) : undefined;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {RequestOptions} options
 * @returns {Promise<XMLHttpRequest>}
 */
function sendOnce(method, path, { query = {}, body, signal, onUploadProgress, onLine }) {
  const url = new URL(path, document.baseURI);
  // URLSearchParams would write a space as +, which in a model's name is a plus sign.
  url.search = Object.entries(query)
    .flatMap(([name, value]) => (value ? [`${name}=${encodeURIComponent(value)}`] : []))
    .join("&");
  const xhr = new XMLHttpRequest();
  xhr.open(method, url);
  const token = getSavedToken();
  if (token) xhr.setRequestHeader("Authorization", `Bearer ${token}`);
  xhr.upload.onprogress = ({ loaded, total }) => onUploadProgress?.(loaded / total);
  xhr.onprogress = () => {
    const line = onLine && parseLastLine(xhr);
    if (line) onLine?.(/** @type {never} */ (line));
  };
  return new Promise((resolve, reject) => {
    xhr.onload = () => resolve(xhr);
    xhr.onerror = () =>
      reject(new Error("The connection failed. Check that the server is running, and try again."));
    xhr.onabort = () => reject(new Error("Cancelled."));
    signal?.addEventListener("abort", () => xhr.abort());
    xhr.send(body);
  });
}

/**
 * Prompts for a token after status 401. Throws Problem for an error reply.
 * @template Reply
 * @param {string} method
 * @param {string} path Relative to the page, which a proxy may serve under a prefix.
 * @param {RequestOptions} options
 * @returns {Promise<Reply>}
 */
export async function sendRequest(method, path, options = {}) {
  const token = getSavedToken();
  const xhr = await sendOnce(method, path, options);
  const { status } = xhr;
  if (status === 401) {
    if (await replaceToken(token)) return sendRequest(method, path, options);
    throw new Problem({ status, detail: "This server needs a token. Reload to enter it." });
  }
  if (status === 403 && getSavedToken()) {
    const detail = "This token can only check messages. Sign out, and enter HAMLET_TOKEN.";
    throw new Problem({ status, detail });
  }
  const reply = parseLastLine(xhr) ?? {
    status,
    detail: `The response (HTTP ${status}) is not from Hamlet. Check the proxy in front of it.`,
  };
  // A streamed reply that fails has status 200, and a problem as its last line.
  if ("detail" in reply) throw new Problem(reply);
  if ("progress" in reply) throw new Error("The connection closed before the reply was complete.");
  serverEvents.dispatchEvent(new Event("success"));
  return reply;
}
