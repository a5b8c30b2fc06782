#include "formats/formats.h"

#include <string.h>

#include "base/sizes.h"
#include "formats/guess/csv_reader.h"
#include "formats/records/json_lines.h"

static const table_format formats[] = {
    {"application/x-ndjson", ".ndjson", json_lines_reader_new, .has_dialect = false},
    {"application/ndjson", ".ndjson", json_lines_reader_new, .has_dialect = false},
    {"application/jsonl", ".jsonl", json_lines_reader_new, .has_dialect = false},
    {"text/csv", ".csv", csv_reader_new, .has_dialect = true},
    {"text/tab-separated-values", ".tsv", csv_reader_new, .has_dialect = true, .tabs = true},
};
const table_format *const json_lines_format = &formats[0];

bool type_is(const char *content_type, const char *media_type) {
    return content_type && strcspn(content_type, "; \t") == strlen(media_type) &&
           strncasecmp(content_type, media_type, strlen(media_type)) == 0;
}

const table_format *format_of_type(const char *content_type) {
    size_t length = content_type ? strcspn(content_type, "; \t") : 0;
    if (length == 0) return NULL;
    for (const table_format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (strlen(format->media_type) == length && type_is(content_type, format->media_type)) return format;
    return NULL;
}

bool has_extension(byte_span name, const char *extension) {
    size_t length = strlen(extension);
    return name.length >= length && strncasecmp(name.bytes + name.length - length, extension, length) == 0;
}

const table_format *format_of_name(byte_span name) {
    for (const table_format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (has_extension(name, format->extension)) return format;
    return NULL;
}

/* Past a value, which may be in quotes. Copies it to `out`, unless that is NULL. Clients write the backslashes of a
 * Windows path as they are, so one escapes only a quote or another. */
static const char *read_value(const char *at, char *out) {
    bool is_quoted = *at == '"';
    for (at += is_quoted; *at && !strchr(is_quoted ? "\"" : "; \t", *at); at++) {
        if (is_quoted && at[0] == '\\' && (at[1] == '"' || at[1] == '\\')) at++;
        if (out) *out++ = *at;
    }
    if (out) *out = '\0';
    return at;
}

const char *type_parameter(arena *memory, const char *content_type, const char *name) {
    for (const char *at = content_type; at && (at = strchr(at, ';'));) {
        at += strspn(at, "; \t");
        size_t length = strcspn(at, "=;");
        if (at[length] != '=') continue;
        bool is_wanted = length == strlen(name) && strncasecmp(at, name, length) == 0;
        char *value = is_wanted ? arena_alloc(memory, strlen(at)) : NULL;
        at = read_value(at + length + 1, value);
        if (is_wanted) return value;
    }
    return NULL;
}
