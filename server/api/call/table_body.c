#include "api/call/table_body.h"

#include <string.h>

#include "api/data/input.h"
#include "api/frame/fields.h"

field_set fields_of_format(const table_format *format) {
    if (!format) return FIELD(RECORDS);
    return FIELD(SKIP) | FIELD(CHARSET) | (format->has_dialect ? FIELD(HEADER) | FIELD(DELIMITER) : 0);
}

bool check_format_fields(request *req, field_set applicable) {
    if (req->settings.charset && strcasecmp(req->settings.charset, "utf-8") == 0) applicable |= FIELD(CHARSET);
    field_set others = FORMAT_FIELDS & ~applicable;
    if (is_given(req, others & FIELD(RECORDS)))
        return refuse_given(req, FIELD(RECORDS), "applies only to one JSON document, and not to CSV or JSON Lines");
    return !is_given(req, others) ||
           refuse_given(req, others, "applies only to a CSV body, sent with 'Content-Type: text/csv'");
}

bool asks_for_table(const request *req) {
    return req->target->open_sink || is_given(req, TABLE_FIELDS | FIELD(GROUP_BY));
}

row_sink *table_body_open(request *req, field_set applicable) {
    row_sink *sink = (req->target->open_sink ? req->target->open_sink : table_open_sink)(req);
    return sink && check_format_fields(req, applicable) ? sink : NULL;
}
