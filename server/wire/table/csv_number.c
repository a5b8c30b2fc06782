#include "wire/table/csv_number.h"

#include "wire/decimal.h"
#include "wire/limits.h"
#include "wire/text.h"

static const char marks[MARK_COUNT] = {'.', ','};

/* Whether the digits before and after a mark are what a thousands mark would have. */
static inline bool could_be_thousands(const char *digits, const char *mark, const char *end) {
    return end - mark == 4 && mark > digits && mark - digits <= 3 && *digits != '0' && is_digit(mark[1]) &&
           is_digit(mark[2]);
}

bool csv_number(const char *text, size_t length, size_t row, mark_evidence *evidence, double *value) {
    const char *end = text + length, *digits = text + (*text == '-' || *text == '+'), *at = digits;
    while (at < end && is_digit(*at)) at++;
    int mark = at < end && *at == ',' ? MARK_COMMA : MARK_POINT;
    bool has_mark = at < end && *at == marks[mark];
    if ((at == digits && !has_mark) || length > MAX_TOKEN_BYTES) return false;
    if (decimal_parse(text + (*text == '+'), end, marks[mark], value) != end || isinf(*value)) return false;
    if (!has_mark || evidence->certain[mark]) return true;
    if (!could_be_thousands(digits, at, end)) {
        evidence->certain[mark] = true;
    } else if (!evidence->doubtful[mark].text[0]) {
        evidence->doubtful[mark].row = row;
        memcpy(evidence->doubtful[mark].text, text, length);
    }
    return true;
}

/* The column speaks first, then the file, then the custom that semicolons go with decimal commas. */
static bool is_decimal_mark(int mark, const mark_evidence *own, const mark_evidence *file, char separator) {
    if (own->certain[mark] || own->certain[!mark]) return own->certain[mark];
    if (file->certain[mark] || file->certain[!mark]) return !file->certain[!mark];
    return mark == (separator == ';' ? MARK_COMMA : MARK_POINT);
}

void csv_settle_marks(table *data, table_column *column, const mark_evidence *own, const mark_evidence *file,
                      char separator) {
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        const char *text = own->doubtful[mark].text;
        if (!*text || is_decimal_mark(mark, own, file, separator)) continue;
        column_set_flaw(column, own->doubtful[mark].row,
                        phrase(data->fault->memory,
                               "is %s, where \"%c\" may mark decimals or thousands; write numbers with no "
                               "thousands mark, and decimals with \"%c\"",
                               text, marks[mark], marks[!mark]));
    }
}

bool csv_is_missing(const char *text, size_t length) {
    if (length == 3) return memcmp(text, "NaN", 3) == 0 || memcmp(text, "nan", 3) == 0;
    if (length == 4) return memcmp(text, "null", 4) == 0 || memcmp(text, "NULL", 4) == 0;
    return text_is_missing(text, length);
}
