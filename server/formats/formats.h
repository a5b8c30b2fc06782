/* The formats in which a whole body or file is a table, by its Content-Type or its name. */
#ifndef FORMATS_FORMATS_H
#define FORMATS_FORMATS_H

#include "base/span.h"
#include "formats/rows/reader.h"

typedef struct {
    const char *media_type, *extension;
    row_reader_maker *make_reader;
    bool has_dialect; /* whether `delimiter` and `header` apply */
    bool tabs;
} table_format;

extern const table_format *const json_lines_format;

/* NULL for any other type and for none: such a body is JSON. */
const table_format *format_of_type(const char *content_type);

/* By the extension of a file's name, or NULL. */
const table_format *format_of_name(byte_span name);

/* Both ignore letter case. `content_type` may be NULL. */
bool type_is(const char *content_type, const char *media_type);
bool has_extension(byte_span name, const char *extension);

/* The value of a parameter of a type or a disposition, such as charset or filename, or NULL. */
const char *type_parameter(arena *memory, const char *content_type, const char *name);

#endif
