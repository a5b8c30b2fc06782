/* What a reply tells its reader to beware of. */
#ifndef API_FRAME_WARNINGS_H
#define API_FRAME_WARNINGS_H

#include "base/writer.h"

typedef enum {
    WARNING_MISSING_VALUES,
    WARNING_BOUNDARY,
    WARNING_WALD_UNRELIABLE,
    WARNING_NOT_INDEPENDENT,
    WARNING_DRIFT,
    WARNING_UNMATCHED_STRATA,
    WARNING_COLLINEAR,
    WARNING_EMPTY_GROUP,
    WARNING_SAMPLE_RATIO,
    WARNING_LABEL_NOT_FOUND,
    WARNING_OVERDISPERSED,
    WARNING_REVERSAL,
    WARNING_FEW_EVENTS,
    WARNING_FEW_CLUSTERS,
    WARNING_PARTLY_PAIRED,
    WARNING_UNDERDISPERSED,
    WARNING_MERGED_LABELS,
    WARNING_SEARCH_CUT,
    WARNING_CHANGED,
    WARNING_CODE_COUNT
} warning_code;
_Static_assert(WARNING_CODE_COUNT <= 32, "`raised` has a bit for each code");

typedef struct {
    const char *code, *message;
} warning_type;
extern const warning_type warning_types[WARNING_CODE_COUNT];

/* Start from zeroed warnings. */
typedef struct {
    unsigned raised;                          /* bit i for code i */
    const char *subjects[WARNING_CODE_COUNT]; /* optional: what it concerns, such as `groups "a", "b"` */
} warnings;

static inline bool is_raised(const warnings *list, warning_code code) { return (list->raised & (1U << code)) != 0; }

void warn(warnings *list, warning_code code);
/* The message is the subject, a colon, and the code's own text. */
void warn_about(warnings *list, warning_code code, const char *subject);

/* Writes the member `warnings`. */
void warnings_write(const warnings *list, writer *out);

#endif
