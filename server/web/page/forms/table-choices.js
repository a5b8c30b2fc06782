// The values of a table's settings, with their names for people.

/** @import { Choices } from "./controls.js" */

/** @type {Choices} */
export const CHARSETS = [
  ["windows-1252", "Western (Windows)"],
  ["utf-16", "Unicode text (UTF-16)"],
  ["windows-1250", "Central European"],
  ["windows-1251", "Cyrillic"],
  ["macintosh", "Western (Mac)"],
  ["cp932", "Japanese (Shift JIS)"],
  ["gb18030", "Chinese (GB)"],
];

/** @type {Choices} */
export const DELIMITERS = [
  ["comma", "Commas"],
  ["semicolon", "Semicolons"],
  ["tab", "Tabs"],
  ["bar", "Bars"],
  ["space", "Spaces"],
];

/** @type {Choices} */
export const DECIMALS = [
  ["point", "Point: 1.5"],
  ["comma", "Comma: 1,5"],
];

/** @type {Choices} */
export const HEADERS = [
  ["true", "Names of columns"],
  ["false", "Data"],
];

/** @type {Choices} */
export const REDUCTIONS = [
  ["any", "Units with any success"],
  ["all", "Units with only successes"],
];

/** @type {Choices} by how a format starts */
export const TIME_FORMATS = [
  ["%d", "Day first"],
  ["%m", "Month first"],
  ["%y", "Year first"],
  ["seconds", "Seconds since 1970"],
  ["milliseconds", "Milliseconds since 1970"],
];
