// Made-up tables for the Regress view.

/**
 * @param {string} title
 * @param {string} rows parted by white space, the first with the names of the columns; the last column is the outcome
 */
function example(title, rows) {
  const lines = rows.split(/\s+/);
  const columns = lines[0].split(",");
  return { title, table: lines.join("\n"), columns, outcome: columns[columns.length - 1] };
}

export const EXAMPLES = [
  example(
    "exams",
    `hours,tutor,passed
    8,private,0 13,none,1 14,private,1 13,private,1 10,group,1 5,group,1 13,private,1 10,none,0 11,private,1
    3,private,1 9,group,1 4,group,0 13,none,1 10,group,1 11,none,1 11,group,1 5,none,0 14,group,1 6,group,0
    1,group,0 2,none,0 5,none,1 1,private,1 4,group,0 12,none,1 10,private,1 11,none,1 5,none,1 7,group,1
    12,group,1 8,none,1 9,group,1 4,private,0 7,private,1 7,none,0 1,none,0 13,private,1 1,group,0
    14,private,1 2,group,0 4,none,0 13,private,1 5,none,1 2,group,0 4,group,0 6,private,1 10,none,0 3,none,0
    3,none,0 14,private,1 4,group,0 9,group,0 7,none,0 7,group,1 1,private,0 4,private,0 5,none,0 10,none,1
    3,private,0 3,group,0`,
  ),
  example(
    "separated doses",
    `dose,age,responded
    1,34,0 2,51,0 2,29,0 3,62,0 3,45,0 4,38,0 4,57,0 5,41,0 5,66,0 6,48,1 6,33,1 7,59,1 7,44,1 8,36,1 9,63,1
    9,52,1`,
  ),
];
