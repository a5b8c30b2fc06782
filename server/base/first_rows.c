#include "base/first_rows.h"

void first_rows_write(const first_rows *shown, writer *out) {
    write_array(out, "first_rows");
    for (size_t i = 0; i < shown->count; i++) {
        write_object(out, NULL);
        write_count(out, "line", shown->rows[i].line);
        write_texts(out, "cells", shown->rows[i].cells.items, shown->rows[i].cells.count);
        write_object_end(out);
    }
    write_array_end(out);
}
