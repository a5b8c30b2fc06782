/* The one table of all fields, and the rules that hold for each of them. */
#ifndef API_FRAME_FIELDS_H
#define API_FRAME_FIELDS_H

#include "api/frame/endpoint.h"
#include "api/frame/field_value.h"

extern const field fields[FIELD_COUNT];
extern const settings default_settings;

static inline field_set field_bit(const field *description) { return (field_set)1 << (description - fields); }
/* These take a set that is not empty. */
static inline size_t first_bit(field_set set) {
    uint64_t low = (uint64_t)set;
    return (size_t)(low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(set >> 64)));
}
static inline const field *first_field(field_set set) { return &fields[first_bit(set)]; }

static inline field_set without_first(field_set set) { return set & ~field_bit(first_field(set)); }

field_set form_fields(const form *kind);
bool endpoint_takes(const endpoint *target, field_set any);

/* The field of that name. Without one it refuses the request, naming the nearest, and gives NULL. */
const field *field_named(request *req, const char *name, size_t length);
/* Marks a field as given, unless it has been already or is not one of this endpoint's. */
bool field_claim(request *req, const field *description);
/* Claims a field that is not bulk data and stores its value, unless that is absent. */
bool field_set_value(request *req, const field *description, option value);
/* Refuses the first of the `unwanted` fields that was given; there must be one. `why` follows its name. */
bool refuse_given(request *req, field_set unwanted, const char *why);

#endif
