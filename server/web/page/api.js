// Calls the public API.

/**
 * @typedef {object} ApiRequest
 * @property {string} path relative to the page, so that a proxy's prefix is kept
 * @property {Record<string, unknown>} fields the body, or beside a table the query string; undefined ones are left out
 * @property {string | Blob} [table] CSV
 */

/** An RFC 9457 document from the server, or one of the same shape from the page. */
export class Problem extends Error {
  /**
   * @param {{title: string, detail: string, code?: string, pointer?: string, columns?: string[], terms?: string[]}} document
   */
  constructor({ title, detail, code, pointer, columns, terms }) {
    super(detail);
    this.title = title;
    this.code = code;
    this.pointer = pointer;
    this.columns = columns;
    this.terms = terms;
  }
}

/** Nothing is wrong, but the form is not filled in yet. */
export class Prompt extends Problem {}

/** @param {ApiRequest} request */
export function urlOf({ path, fields, table }) {
  const url = new URL(path, location.href);
  if (table === undefined) return url.href;
  url.search = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`)
    .join("&");
  return url.href;
}

/** @param {ApiRequest} request */
export function contentTypeOf({ table }) {
  return table === undefined ? "application/json" : "text/csv";
}

const NAME_MEMBERS = new Set(["name", "group", "baseline"]);

/**
 * @param {string} key
 * @param {unknown} value
 */
function reviveInfinity(key, value) {
  return (value === "Infinity" || value === "-Infinity") && !NAME_MEMBERS.has(key) ? Number(value) : value;
}

/**
 * XMLHttpRequest, because fetch does not tell how far an upload has come.
 * @param {ApiRequest} request
 * @param {AbortSignal} signal
 * @param {(event: ProgressEvent) => void} [onProgress]
 * @returns {Promise<any>} the reply; a refusal is thrown as a Problem
 */
export async function send(request, signal, onProgress) {
  signal.throwIfAborted();
  const call = new XMLHttpRequest();
  await new Promise((resolve) => {
    call.open("POST", urlOf(request));
    call.setRequestHeader("Content-Type", contentTypeOf(request));
    call.upload.onprogress = onProgress ?? null;
    call.onloadend = resolve;
    signal.addEventListener("abort", () => call.abort());
    call.send(request.table ?? JSON.stringify(request.fields));
  });
  signal.throwIfAborted();

  const contentType = call.getResponseHeader("Content-Type") ?? "";
  if (contentType.startsWith("application/problem+json")) throw new Problem(JSON.parse(call.responseText));
  if (call.status === 200 && contentType.includes("json")) return JSON.parse(call.responseText, reviveInfinity);
  if (call.status)
    throw new Problem({ title: "Unexpected reply", detail: `A proxy answered with status ${call.status}.` });
  const advice = request.table instanceof Blob ? " If the file has changed since you chose it, choose it again." : "";
  throw new Problem({ title: "No reply", detail: `The server could not be reached.${advice}` });
}
