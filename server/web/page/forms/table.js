// A table, pasted or in a file, and the choice of its columns. The page reads no CSV itself: asked to fit a table
// with no `outcome`, the server lists the columns in its refusal.
import { Problem, Prompt, send } from "../api.js";
import { find, findAll } from "../dom.js";
import { formatSize } from "../format.js";
import { offer, valuesOf } from "./form.js";

const HEAD_BYTES = 1 << 18;

/**
 * The first whole lines, so that a large file is not uploaded just for the names of its columns.
 * @param {Blob} table
 */
async function headOf(table) {
  if (table.size <= HEAD_BYTES) return table;
  const bytes = new Uint8Array(await table.slice(0, HEAD_BYTES).arrayBuffer());
  return table.slice(0, bytes.lastIndexOf("\n".charCodeAt(0)) + 1 || table.size);
}

/**
 * @param {Blob} table
 * @param {string | undefined} header
 * @param {AbortSignal} signal
 * @returns {Promise<string[]>} none where there is no choice to make
 */
async function columnsOf(table, header, signal) {
  const head = await headOf(table);
  for (const part of new Set([head, table])) {
    try {
      await send({ path: "fit", fields: { header }, table: part }, signal);
      return [];
    } catch (problem) {
      if (!(problem instanceof Problem)) throw problem;
      if (problem.columns) return problem.columns;
      // The cut may have fallen inside a quoted cell.
      if (problem.code === "malformed_body" && part !== table) continue;
      // A lone column, whose values the real request will judge.
      if (problem.code === "invalid_value" || problem.pointer === "/success") break;
      throw problem;
    }
  }
  return [];
}

/**
 * @param {HTMLFormElement} form
 * @param {(columns: string[]) => void} [onColumns]
 */
export function tableInput(form, onColumns) {
  const fileInput = find(form, "[type=file]", HTMLInputElement);
  const dropZone = find(form, ".drop", HTMLElement);
  const emptyZone = [...dropZone.children].slice(1).map((line) => line.textContent);
  /** @type {{table?: string | File, header?: string, columns: string[]}} */
  let known = { columns: [] };

  /** @param {typeof known} described */
  function describe(described) {
    known = described;
    for (const select of findAll(form, "[data-columns]", HTMLSelectElement)) offer(select, known.columns);
    onColumns?.(known.columns);
  }

  /** @param {Record<string, string>} values */
  function tableOf(values) {
    const file = fileInput.files?.[0];
    const lines = file ? [file.name, `${formatSize(file.size)} · choose another`] : emptyZone;
    lines.forEach((text, index) => (dropZone.children[index + 1].textContent = text));
    const table = values.source === "file" ? file : values.table;
    if (table) return table;
    throw values.source === "file"
      ? new Prompt({ title: "Drop a CSV file", detail: "Anywhere on this page will do. It goes to this server alone." })
      : new Prompt({ title: "Paste a table", detail: "One row a trial, with the names of the columns in the first." });
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<{table: string | File, columns: string[], fields: Record<string, string | undefined>}>}
   */
  async function read(signal) {
    const table = tableOf(valuesOf(form));
    const header = valuesOf(form).header || undefined;
    if (table !== known.table || header !== known.header) {
      describe({ table, header, columns: await columnsOf(new Blob([table]), header, signal) });
    }
    const unchosen = findAll(form, "[data-columns=required]", HTMLSelectElement).find((select) => !select.value);
    if (unchosen && known.columns.length > 0) {
      const what = unchosen.name === "outcome" ? "the yes/no outcomes" : "the groups";
      throw new Prompt({ title: "Pick a column", detail: `Which column holds ${what}?` });
    }
    const values = valuesOf(form);
    const names = ["outcome", "group_by", "success", "trials_column", "header"];
    const fields = Object.fromEntries(names.map((name) => [name, values[name] || undefined]));
    return { table, columns: known.columns, fields };
  }

  return { read, describe };
}
