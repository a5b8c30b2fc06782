/* Turns the fields of a request into the spec by which its tables are read. */
#ifndef API_DATA_SPEC_H
#define API_DATA_SPEC_H

#include "api/frame/field_value.h"
#include "api/frame/settings.h"
#include "table/spec.h"

/* The spec points into the values of the fields. */
void spec_from(const settings *asked, arena *memory, table_spec *spec);

/* The first of the fields given since `earlier` that would have made another spec, or NULL. */
const field *field_changing_spec(const settings *earlier, const settings *asked, arena *memory);

#endif
