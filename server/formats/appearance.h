/* What the first bytes of a body or file show it to be. Records and JSON Lines are told by those, whatever the type
 * says: curl calls any body a form unless it is told otherwise, and Spark calls its JSON Lines .json. */
#ifndef FORMATS_APPEARANCE_H
#define FORMATS_APPEARANCE_H

#include <stdbool.h>

#include "base/span.h"

enum { LONGEST_LOOK = 256 << 10 };

typedef enum {
    LOOKS_UNCLEAR,
    LOOKS_AS_DECLARED,
    LOOKS_LIKE_RECORDS,
    LOOKS_LIKE_ARRAY,
    LOOKS_LIKE_JSON_LINES
} appearance;

/* More text never changes an answer that is clear, so it does not matter how the body is cut. */
appearance appearance_of(byte_span start, bool is_declared_json);

#endif
