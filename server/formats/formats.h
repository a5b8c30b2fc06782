/* The formats in which a whole body is a table, by its Content-Type. */
#ifndef FORMATS_FORMATS_H
#define FORMATS_FORMATS_H

#include "formats/rows/reader.h"

typedef struct {
    const char *media_type;
    row_reader_maker *make_reader;
    bool has_dialect; /* whether `delimiter` and `header` apply */
    bool tabs;
} table_format;

extern const table_format *const json_lines_format;

/* NULL for any other type and for none: such a body is JSON. */
const table_format *format_of_type(const char *content_type);

/* The value of a parameter of the type, such as charset, or NULL. */
const char *type_parameter(arena *memory, const char *content_type, const char *name);

#endif
