/* The limits on a request that no flag changes. docs/api.md lists them for users. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

enum {
    MAX_OPTION_BYTES = 4 << 20, /* the part of a body that is not bulk data */
    MAX_NESTING = 32,
    MAX_TOKEN_BYTES = 1024, /* one number or name */
    MAX_FILES = 10000,
    MAX_GROUPS = 100000,
    MAX_POINTS = 100000,           /* of a grid, and the values of any list that is not bulk data */
    MAX_COLUMN_TEXTS = MAX_GROUPS, /* different ones; the labels of group_by are texts */
    MAX_ROW_CELLS = 100000,        /* of a matrix or a CSV file, where two bytes can add a column */
    MAX_INCLUDED_ESTIMATES = 10000000,
    MAX_INCLUDED_SAMPLES = 100000000,
    MAX_KEPT_OUTCOMES = 1 << 25, /* as bits, in case a later field needs them; the rest are only tallied */
    MOST_ABSENT_A_CELL = 16,     /* in a table of JSON, for each that is there, beyond FREE_ABSENT_CELLS */
    FREE_ABSENT_CELLS = 4000000,
    MAX_WORK_SECONDS = 30
};

#endif
