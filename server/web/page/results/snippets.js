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

/**
 * curl has its own quotes, for a name with a comma or a semicolon.
 * @param {File} file
 */
function curlPart({ name, type }) {
  return `-F ${shellQuoted(`file=@"./${name.replace(/["\\]/g, "\\$&")}";type=${type}`)}`;
}

/** @param {ApiRequest} request */
function curlBody({ fields, table }) {
  if (typeof table?.body === "string") return fromStandardInput(table.body);
  if (table?.body.length === 1) return `--data-binary ${shellQuoted(`@./${table.body[0].name}`)}`;
  if (table) return table.body.map(curlPart).join(" \\\n  ");
  const json = JSON.stringify(fields);
  return json.length > MAX_ARGUMENT_LENGTH ? fromStandardInput(json) : `-d ${shellQuoted(json)}`;
}

/** @param {ApiRequest} request */
export function asCurl(request) {
  const headers = Object.entries(headersOf(request)).map(([name, value]) => `-H '${name}: ${value}'`);
  const url = urlOf(request);
  // Without -g, curl takes brackets for a range of addresses.
  return [`curl ${url.includes("[") ? "-g " : ""}${shellQuoted(url)}`, ...headers, curlBody(request)].join(" \\\n  ");
}

/**
 * The statements that put the files in `files`.
 * @param {File[]} files
 * @param {string} view whose files they are
 */
function fetchFiles(files, view) {
  const names = JSON.stringify(files.map(({ name }) => name));
  const opened = `const files = globalThis.document // in this page's console, or else in Node
  ? document.querySelector("#${view}-view [type=file]").files
  : await Promise.all(${names}.map(async (name) => new File([await (await import("node:fs")).openAsBlob(name)], name)));
`;
  if (files.length === 1) return opened;
  const parts = files.map(
    ({ type }, index) =>
      `form.append("file", new Blob([files[${index}]], { type: "${type}" }), files[${index}].name);\n`,
  );
  return `${opened}const form = new FormData();\n${parts.join("")}`;
}

/** @param {ApiRequest} request */
function fetchBody({ fields, table }) {
  if (typeof table?.body === "string") return JSON.stringify(table.body);
  if (table) return table.body.length > 1 ? "form" : "files[0]";
  const members = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `JSON.stringify({\n${members.map(([name, value]) => `    ${name}: ${JSON.stringify(value)},\n`).join("")}  })`;
}

/**
 * @param {ApiRequest} request
 * @param {string} view
 */
export function asFetch(request, view) {
  const headers = Object.entries(headersOf(request)).map(([name, value]) => `"${name}": "${value}"`);
  const files = Array.isArray(request.table?.body) ? fetchFiles(request.table.body, view) : "";
  return `${files}const response = await fetch(${JSON.stringify(urlOf(request))}, {
  method: "POST",
${headers.length > 0 ? `  headers: { ${headers.join(", ")} },\n` : ""}  body: ${fetchBody(request)},
});
const reply = await response.json();
if (!response.ok) throw new Error(reply.detail);
console.log(reply);`;
}
