// Calls the public API.

/**
 * @typedef {object} Upload a table, as the body of a request
 * @property {string | File[]} body several files go as the parts of a form
 * @property {Record<string, string>} headers
 * @property {Record<string, string>} [dialect] fields that its shape settles, unless a person says otherwise
 */

/**
 * @typedef {object} ApiRequest
 * @property {string} path relative to the page, so that a proxy's prefix is kept
 * @property {Record<string, unknown>} fields the body, or beside a table the query string; undefined ones are left out
 * @property {Upload} [table]
 */

/**
 * @typedef {object} Call what the requests for one answer share
 * @property {AbortSignal} signal aborted once the state has changed again
 * @property {(event: ProgressEvent) => void} [onProgress]
 */

/** Twice what the server allows one request to work. */
const SILENCE_SECONDS = 60;

/** An RFC 9457 document from the server, or one of the same shape from the page, which then has no `code`. */
export class Problem extends Error {
  /** @param {Refusal} refusal */
  constructor(refusal) {
    super(refusal.detail);
    this.refusal = refusal;
  }
}

/** Nothing is wrong, but the form is not filled in yet. */
export class Prompt extends Problem {}

/**
 * Lists and maps are spelt as in `success[]=a,b` and `where[a:b]=c`, so that no comma or colon splits a name.
 * @param {[field: string, value: unknown]} entry
 */
function parametersOf([field, value]) {
  if (!Array.isArray(value)) return [`${field}=${encodeURIComponent(String(value))}`];
  return value.map((item) => {
    const [key, text] = Array.isArray(item) ? item : ["", item];
    return `${field}[${encodeURIComponent(key)}]=${encodeURIComponent(text)}`;
  });
}

/** @param {ApiRequest} request */
export function urlOf({ path, fields, table }) {
  const url = new URL(path, location.href);
  if (table) url.search = Object.entries(fields).flatMap(parametersOf).join("&");
  return url.href;
}

/** @param {ApiRequest} request */
function bodyOf({ fields, table }) {
  if (!table) return JSON.stringify(fields);
  if (typeof table.body === "string") return table.body;
  if (table.body.length === 1) return table.body[0];
  const form = new FormData();
  for (const file of table.body) form.append("file", file);
  return form;
}

/** @param {ApiRequest} request */
export function headersOf({ table }) {
  return table?.headers ?? { "Content-Type": "application/json" };
}

const FIGURES = new Set(["estimate", "lower", "upper", "statistic", "z", "second_derivative", "log_likelihood"]);

/**
 * Only in figures, since a name or a label may be "Infinity" too.
 * @param {string} key
 * @param {unknown} value
 */
function reviveInfinity(key, value) {
  const isFigure = FIGURES.has(key) || key.startsWith("log_p_value");
  return isFigure && (value === "Infinity" || value === "-Infinity") ? Number(value) : value;
}

/**
 * XMLHttpRequest, because fetch does not tell how far an upload has come.
 * @param {ApiRequest} request
 * @param {Call} call
 * @returns {Promise<XMLHttpRequest>} once it has ended, well or not
 */
function post(request, { signal, onProgress }) {
  return new Promise((resolve, reject) => {
    const exchange = new XMLHttpRequest();
    let watchdog = 0;
    function giveUp() {
      reject(new Problem({ title: "No reply", detail: `The server has been silent for ${SILENCE_SECONDS} seconds.` }));
      exchange.abort();
    }
    function restartWatchdog() {
      clearTimeout(watchdog);
      watchdog = setTimeout(giveUp, SILENCE_SECONDS * 1000);
    }
    exchange.open("POST", urlOf(request));
    for (const [name, value] of Object.entries(headersOf(request))) exchange.setRequestHeader(name, value);
    exchange.onprogress = restartWatchdog;
    exchange.upload.onprogress = (event) => {
      restartWatchdog();
      onProgress?.(event);
    };
    exchange.onloadend = () => {
      clearTimeout(watchdog);
      resolve(exchange);
    };
    signal.addEventListener("abort", () => exchange.abort());
    restartWatchdog();
    exchange.send(bodyOf(request));
  });
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text, reviveInfinity);
  } catch {
    throw new Problem({ title: "Unexpected reply", detail: "The reply was damaged on its way from the server." });
  }
}

/**
 * @param {ApiRequest} request
 * @param {Call} call
 * @returns {Promise<any>} the reply; a refusal is thrown as a Problem
 */
export async function send(request, call) {
  call.signal.throwIfAborted();
  const exchange = await post(request, call);
  call.signal.throwIfAborted();

  const contentType = exchange.getResponseHeader("Content-Type") ?? "";
  if (contentType.startsWith("application/problem+json")) throw new Problem(parsed(exchange.responseText));
  if (exchange.status === 200 && contentType.includes("json")) return parsed(exchange.responseText);
  if (exchange.status)
    throw new Problem({ title: "Unexpected reply", detail: `A proxy answered with status ${exchange.status}.` });
  throw new Problem({ title: "No reply", detail: "The server could not be reached." });
}
