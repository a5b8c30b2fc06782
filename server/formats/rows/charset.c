#include "formats/rows/charset.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <string.h>

#include "base/sizes.h"
#include "base/text.h"

enum { OUTPUT_BYTES = 32 << 10, LONGEST_CHARACTER = 16, LONGEST_NAME = 40 };

typedef struct {
    row_reader reader;
    row_reader *inner;
    problem *fault;
    const char *charset;
    iconv_t converter;
    /* A byte order mark says UTF-8, whatever was declared. Bytes that may begin one wait in `partial`. */
    enum { AT_START, CONVERTING, PASSING_ON } mode;
    uint64_t offset; /* of the next byte to convert */
    /* A character that the end of a piece has cut. */
    char partial[LONGEST_CHARACTER];
    size_t partial_length;
    char output[OUTPUT_BYTES];
} charset_reader;

static bool refuse_bytes(charset_reader *self) {
    problem_at_offset(self->fault, self->offset);
    problem_settled_by(self->fault, "charset");
    return refuse(self->fault, PROBLEM_MALFORMED_BODY, NULL,
                  "at byte %" PRIu64 " the body is not %s text; give the charset that it was saved in", self->offset,
                  self->charset);
}

/* Converts all but a last character that is cut, and leaves `text` and `length` at that. With a NULL text, it gives up
 * a letter that was held back in case an accent followed. */
static bool convert(charset_reader *self, const char **text, size_t *length) {
    int error;
    do {
        char *out = self->output;
        size_t room = sizeof self->output, before = *length;
        error = iconv(self->converter, (char **)text, length, &out, &room) == (size_t)-1 ? errno : 0;
        self->offset += before - *length;
        if (!self->inner->feed(self->inner, self->output, sizeof self->output - room)) return false;
    } while (error == E2BIG);
    return (error != EILSEQ && *length < LONGEST_CHARACTER) || refuse_bytes(self);
}

static bool convert_and_keep_rest(charset_reader *self, const char *text, size_t length) {
    if (!convert(self, &text, &length)) return false;
    memmove(self->partial, text, length);
    self->partial_length = length;
    return true;
}

static bool end_start(charset_reader *self, bool has_mark) {
    self->mode = has_mark ? PASSING_ON : CONVERTING;
    if (!has_mark) return convert_and_keep_rest(self, self->partial, self->partial_length);
    self->partial_length = 0;
    return self->inner->feed(self->inner, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK));
}

static bool feed(row_reader *reader, const char *piece, size_t length) {
    charset_reader *self = (charset_reader *)reader;
    for (; self->mode == AT_START && length > 0; length--) {
        self->partial[self->partial_length++] = *piece++;
        bool fits = memcmp(self->partial, BYTE_ORDER_MARK, self->partial_length) == 0;
        if ((!fits || self->partial_length == strlen(BYTE_ORDER_MARK)) && !end_start(self, fits)) return false;
    }
    if (self->mode == PASSING_ON) return self->inner->feed(self->inner, piece, length);
    for (; self->partial_length > 0 && length > 0; length--) {
        self->partial[self->partial_length] = *piece++;
        if (!convert_and_keep_rest(self, self->partial, self->partial_length + 1)) return false;
    }
    return length == 0 || convert_and_keep_rest(self, piece, length);
}

static bool finish(row_reader *reader) {
    charset_reader *self = (charset_reader *)reader;
    if (self->mode == AT_START && !end_start(self, false)) return false;
    if (self->partial_length > 0) return refuse_bytes(self);
    const char *no_text = NULL;
    size_t no_length = 0;
    return convert(self, &no_text, &no_length) && self->inner->finish(self->inner);
}

/* iconv would take an empty name for the locale's, and obey a suffix such as //IGNORE. */
static bool is_plain_name(const char *charset) {
    size_t length = 0;
    while (isalnum((unsigned char)charset[length]) || (charset[length] && strchr("-_.:", charset[length]))) length++;
    return length > 0 && length <= LONGEST_NAME && charset[length] == '\0';
}

/* Without the marks in which the spellings of one name differ: latin-1, utf_16_le. */
static void keep_letters(const char *plain_name, char letters[LONGEST_NAME + 1]) {
    for (const char *at = plain_name; *at; at++)
        if (isalnum((unsigned char)*at)) *letters++ = (char)tolower((unsigned char)*at);
    *letters = '\0';
}

static bool is_utf_8(const char *letters) {
    static const char *const spellings[] = {"utf8", "utf8sig", "utf8bom", "utf8mb4", "csutf8", "unicode11utf8"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcmp(letters, spellings[i]) == 0) return true;
    return false;
}

static row_reader *refuse_name(problem *fault) {
    problem_settled_by(fault, "charset");
    problem_record(fault, PROBLEM_UNSUPPORTED_ENCODING, NULL,
                   "charset is unknown; give a name such as utf-8, utf-16, windows-1252, "
                   "iso-8859-1 or cp932");
    return NULL;
}

static void close_converter(void *converter) { iconv_close(converter); }

row_reader *charset_reader_new(row_reader *inner, const char *charset, arena *memory, problem *fault) {
    if (!charset) return inner;
    if (!is_plain_name(charset)) return refuse_name(fault);
    char letters[LONGEST_NAME + 1];
    keep_letters(charset, letters);
    if (is_utf_8(letters)) return inner;
    charset_reader *self = arena_zeroed(memory, 1, sizeof *self);
    const char *name = arena_text(memory, charset, strlen(charset));
    if (!self || !name) return NULL;
    iconv_t converter = iconv_open("UTF-8", charset);
    if ((intptr_t)converter == -1 && *letters) converter = iconv_open("UTF-8", letters);
    if ((intptr_t)converter == -1) return refuse_name(fault);
    if (!arena_on_destroy(memory, close_converter, converter)) {
        iconv_close(converter);
        return NULL;
    }
    self->reader = (row_reader){feed, finish};
    self->inner = inner;
    self->fault = fault;
    self->charset = name;
    self->converter = converter;
    return &self->reader;
}
