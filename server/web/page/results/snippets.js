// A request as a curl command and as a call of fetch.
import { headersOf, urlOf } from "../api.js";

/** @import { ApiRequest } from "../api.js" */

const MAX_ARGUMENT_LENGTH = 2000;

/** @param {string} text */
function shellQuoted(text) {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * A here-document: unlike an argument, it may be of any length.
 * @param {string} text
 */
function fromStandardInput(text) {
  let end = "END";
  while (text.includes(end)) end += "_";
  return `--data-binary @- <<'${end}'\n${text.replace(/\n$/, "")}\n${end}`;
}

/** @param {ApiRequest} request */
function curlBody({ fields, table }) {
  if (table?.body instanceof File) return `--data-binary ${shellQuoted(`@./${table.body.name}`)}`;
  if (table) return fromStandardInput(String(table.body));
  const json = JSON.stringify(fields);
  return json.length > MAX_ARGUMENT_LENGTH ? fromStandardInput(json) : `-d ${shellQuoted(json)}`;
}

/** @param {ApiRequest} request */
export function asCurl(request) {
  const headers = Object.entries(headersOf(request)).map(([name, value]) => `-H '${name}: ${value}'`);
  return [`curl ${shellQuoted(urlOf(request))}`, ...headers, curlBody(request)].join(" \\\n  ");
}

/**
 * @param {ApiRequest} request
 * @param {string} view whose file it is
 */
function fetchBody({ fields, table }, view) {
  if (table?.body instanceof File) {
    return `globalThis.document // in this page's console, or else in Node
    ? document.querySelector("#${view}-view [type=file]").files[0]
    : await (await import("node:fs")).openAsBlob(${JSON.stringify(`./${table.body.name}`)})`;
  }
  if (table) return JSON.stringify(table.body);
  const members = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `JSON.stringify({\n${members.map(([name, value]) => `    ${name}: ${JSON.stringify(value)},\n`).join("")}  })`;
}

/**
 * @param {ApiRequest} request
 * @param {string} view
 */
export function asFetch(request, view) {
  const headers = Object.entries(headersOf(request)).map(([name, value]) => `"${name}": "${value}"`);
  return `const response = await fetch(${JSON.stringify(urlOf(request))}, {
  method: "POST",
  headers: { ${headers.join(", ")} },
  body: ${fetchBody(request, view)},
});
const reply = await response.json();
if (!response.ok) throw new Error(reply.detail);
console.log(reply);`;
}
