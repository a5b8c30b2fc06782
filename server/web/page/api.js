// Calls the public API.

/**
 * @typedef {object} Upload a table, as the body of a request
 * @property {string | Blob} body
 * @property {Record<string, string>} headers
 * @property {boolean} [lacksHeader] where its first row is known to be data
 */

/**
 * @typedef {object} ApiRequest
 * @property {string} path relative to the page, so that a proxy's prefix is kept
 * @property {Record<string, unknown>} fields the body, or beside a table the query string; undefined ones are left out
 * @property {Upload} [table]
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

/** @param {ApiRequest} request */
export function urlOf({ path, fields, table }) {
  const url = new URL(path, location.href);
  if (!table) return url.href;
  url.search = Object.entries(fields)
    .flatMap(([name, value]) => [value ?? []].flat().map((item) => `${name}=${encodeURIComponent(String(item))}`))
    .join("&");
  return url.href;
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
 * @param {AbortSignal} signal
 * @param {(event: ProgressEvent) => void} [onProgress]
 * @returns {Promise<XMLHttpRequest>} once it has ended, well or not
 */
function post(request, signal, onProgress) {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    let watchdog = 0;
    function giveUp() {
      reject(new Problem({ title: "No reply", detail: `The server has been silent for ${SILENCE_SECONDS} seconds.` }));
      call.abort();
    }
    function restartWatchdog() {
      clearTimeout(watchdog);
      watchdog = setTimeout(giveUp, SILENCE_SECONDS * 1000);
    }
    call.open("POST", urlOf(request));
    for (const [name, value] of Object.entries(headersOf(request))) call.setRequestHeader(name, value);
    call.onprogress = restartWatchdog;
    call.upload.onprogress = (event) => {
      restartWatchdog();
      onProgress?.(event);
    };
    call.onloadend = () => {
      clearTimeout(watchdog);
      resolve(call);
    };
    signal.addEventListener("abort", () => call.abort());
    restartWatchdog();
    call.send(request.table?.body ?? JSON.stringify(request.fields));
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
 * @param {AbortSignal} signal
 * @param {(event: ProgressEvent) => void} [onProgress]
 * @returns {Promise<any>} the reply; a refusal is thrown as a Problem
 */
export async function send(request, signal, onProgress) {
  signal.throwIfAborted();
  const call = await post(request, signal, onProgress);
  signal.throwIfAborted();

  const contentType = call.getResponseHeader("Content-Type") ?? "";
  if (contentType.startsWith("application/problem+json")) throw new Problem(parsed(call.responseText));
  if (call.status === 200 && contentType.includes("json")) return parsed(call.responseText);
  if (call.status)
    throw new Problem({ title: "Unexpected reply", detail: `A proxy answered with status ${call.status}.` });
  throw new Problem({ title: "No reply", detail: "The server could not be reached." });
}
