// A request as a curl command and as a call of fetch.
import { contentTypeOf, urlOf } from "./api.js";

/** @typedef {import("./api.js").ApiRequest} ApiRequest */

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
  if (table instanceof File) return `--data-binary ${shellQuoted(`@./${table.name}`)}`;
  if (typeof table === "string") return fromStandardInput(table);
  const json = JSON.stringify(fields);
  return json.length > MAX_ARGUMENT_LENGTH ? fromStandardInput(json) : `-d ${shellQuoted(json)}`;
}

/** @param {ApiRequest} request */
export function asCurl(request) {
  const header = `-H 'Content-Type: ${contentTypeOf(request)}'`;
  return [`curl ${shellQuoted(urlOf(request))}`, header, curlBody(request)].join(" \\\n  ");
}

/** @param {ApiRequest} request */
function fetchBody({ fields, table }) {
  if (table instanceof File) return 'document.querySelector("input[type=file]").files[0]';
  if (typeof table === "string") return JSON.stringify(table);
  const members = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `JSON.stringify({\n${members.map(([name, value]) => `    ${name}: ${JSON.stringify(value)},\n`).join("")}  })`;
}

/** @param {ApiRequest} request */
export function asFetch(request) {
  return `const response = await fetch(${JSON.stringify(urlOf(request))}, {
  method: "POST",
  headers: { "Content-Type": "${contentTypeOf(request)}" },
  body: ${fetchBody(request)},
});
const reply = await response.json();
if (!response.ok) throw new Error(reply.detail);`;
}
