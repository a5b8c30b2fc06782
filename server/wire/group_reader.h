/* Reads the field `groups`: an object whose members are lists of outcomes, or counts. */
#ifndef WIRE_GROUP_READER_H
#define WIRE_GROUP_READER_H

#include "wire/json.h"
#include "wire/sample.h"

/* `groups` starts zeroed, and is complete after the value's last token. NULL when out of memory. */
value_reader *group_reader_new(arena *memory, group_list *groups, uint64_t *keepable);

#endif
