#include "formats/formats.h"

#include <string.h>

#include "base/sizes.h"
#include "formats/csv/reader.h"
#include "formats/records/json_lines.h"

static const table_format formats[] = {
    {"application/x-ndjson", json_lines_reader_new, .has_dialect = false},
    {"application/ndjson", json_lines_reader_new, .has_dialect = false},
    {"application/jsonl", json_lines_reader_new, .has_dialect = false},
    {"text/csv", csv_reader_new, .has_dialect = true},
    {"text/tab-separated-values", csv_reader_new, .has_dialect = true, .tabs = true},
};
const table_format *const json_lines_format = &formats[0];

const table_format *format_of_type(const char *content_type) {
    size_t length = content_type ? strcspn(content_type, "; \t") : 0;
    if (length == 0) return NULL;
    for (const table_format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (strlen(format->media_type) == length && strncasecmp(content_type, format->media_type, length) == 0)
            return format;
    return NULL;
}

const char *type_parameter(arena *memory, const char *content_type, const char *name) {
    for (const char *at = content_type; at && (at = strchr(at, ';'));) {
        at += strspn(at, "; \t");
        if (strncasecmp(at, name, strlen(name)) != 0 || at[strlen(name)] != '=') continue;
        at += strlen(name) + 1;
        at += *at == '"';
        return arena_text(memory, at, strcspn(at, "\"; \t"));
    }
    return NULL;
}
