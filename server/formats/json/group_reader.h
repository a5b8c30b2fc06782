/* Reads the field `groups`: an object whose members are lists of outcomes, or counts. */
#ifndef FORMATS_JSON_GROUP_READER_H
#define FORMATS_JSON_GROUP_READER_H

#include "formats/json/json.h"
#include "formats/rows/sample.h"

/* `groups` starts zeroed, and is complete after the value's last token. NULL when out of memory. */
value_reader *group_reader_new(arena *memory, group_list *groups, uint64_t *keepable);

#endif
