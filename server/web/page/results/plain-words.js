// A message of the server's, for a person at the page. Each is a cause and then remedies, which name the API's fields.
import { formatLevel, quoted } from "../format.js";

/** @type {[RegExp, string][]} the API's terms in a cause, with the page's words for them */
const TERMS = [
  [/^line (\d+) of column (\S+) is\b/, "on line $1, $2 is"],
  [/(^|but )data\b/, "$1the table"],
  [/^with trials_column, this column holds\b/, "this column must hold"],
  [/^(trials_column|frequency) holds counts\b/, "this column must hold counts"],
  [/ from 0 to (2\^53 - 1|1e100)$/, ", 0 or more"],
  [/\bis an array$/, "is a list, and not one value"],
  [/\bis an object$/, "is a record, and not one value"],
  [/\bthe clusters of\b/, "the units of"],
  [/\bthe body\b/, "the file"],
  [/^level\b/, "the confidence"],
  [/^successes\b/, "the number of events"],
  [/^replicates\b/, "the number of samples"],
  [/^(trials|comparisons) is\b/, "the number of $1 is"],
  [/^(outcome|frequency|weight|offset) (is|could|names|leaves)\b/, "the $1 column $2"],
  [/^(baseline|margin|power|seed)\b/, "the $1"],
  [/^success\b/, "the label of a success"],
  [/^reference\b/, "the reference level"],
  [/^(exclude|factors|interactions|strata|where|skip) (is|has|names|holds)\b/, "your choice $2"],
  [/\bmatches where\b/, "matches the filter"],
  [/^alternative is greater\b/, "the test looks above only"],
  [/^alternative is less\b/, "the test looks below only"],
  [/^prior\b/, "the chance to be best"],
  [/^allocation\b/, "the planned split"],
  [/^discordant\b/, "the share of items that differ"],
  [/^cluster\b/, "the unit column"],
  [/\b(a|no|at) p\b/g, "$1 rate"],
  [/\bp\b(?!-)/g, "the rate"],
  [/\bp0\b/g, "the target"],
  [/\bp_baseline\b/g, "the baseline rate"],
  [/\bhalf_width\b/g, "the precision"],
  [/\btrials_ratio\b/g, "the size of the other group"],
  [/\bdesign_effect\b/g, "the design effect"],
  [/\btrials_column\b/g, "the column of trials"],
  [/\bgroup_by\b/g, "the group column"],
  [/\bpass_at\b/g, "the list of tries"],
];

/** How the remedies begin that hold for the page too. */
const PLAIN_REMEDY = new RegExp(
  `^(${[
    "([a-z ]+ )?it must",
    "at rates of",
    "is it a",
    "is a quote",
    "the groups are",
    "its columns are",
    "the rest of",
    "that is more than",
    "rename",
    "export the column",
    "ask for under",
    "(an?|one) (weight|offset) is",
    "with trials_column, this column holds",
    "(trials_column|frequency) holds counts",
    "the line looks like",
    "they must outnumber",
    "column \\S+ is added",
    "if it is an exposure",
  ].join("|")})`,
  "i",
);
const RATE_FIELDS = ["/p", "/p0", "/p_baseline", "/power", "/discordant", "/half_width", "/level", "/alternative"];
/** A number from 0 to 1 that is not a count of trials. */
const SHARE = /(?<=[ (])(0\.\d+|\d(\.\d+)?e-\d+|[01])(?![\d.]\d|\d| trial)/g;
/** Stands for a text in quotes, which is the user's and must not be reworded. */
const HELD = /\ue000(\d+)\ue001/g;

/**
 * @param {string} message
 * @param {string} [pointer] of the field at fault
 */
export function plainWords(message, pointer = "") {
  /** @type {string[]} */
  const held = [];
  const masked = message.replace(/"(.*?)"(?=$|[\s.,;:)])/gs, (_, text) => `\ue000${held.push(text) - 1}\ue001`);
  const [cause, ...remedies] = masked.split(/; |\. (?=[A-Z])|, or (?=to )|: (?=add )|, so (?=name )/);
  const clauses = [cause, ...remedies.filter((remedy) => PLAIN_REMEDY.test(remedy))];
  const sentences = clauses.map((clause) => {
    let text = TERMS.reduce((sofar, [term, words]) => sofar.replace(term, words), clause);
    if (RATE_FIELDS.includes(pointer)) text = text.replace(SHARE, (share) => formatLevel(Number(share)));
    return `${text[0].toUpperCase()}${text.slice(1).replace(/\.$/, "")}${text.endsWith("?") ? "" : "."}`;
  });
  return sentences.join(" ").replace(HELD, (_, index) => quoted(held[index]));
}
