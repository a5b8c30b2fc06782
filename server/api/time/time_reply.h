/* The members that `time` adds to a reply. */
#ifndef API_TIME_TIME_REPLY_H
#define API_TIME_TIME_REPLY_H

#include "api/time/timeline.h"

/* `period`, `time_format` and `utc_offset`, as they were stated or found. */
void time_write_settings(writer *out, const period_list *periods);

/* The start of the period at this place. */
void write_period(writer *out, const char *key, const period_list *periods, size_t place);

/* Writes more of one sample's `period_correlation`, `segments` and `periods`, until the piece is full. `written` starts
 * at 0, and is 0 again once all is written. Gives whether there is more, and false after a refusal. */
bool series_write_more(request *req, const timeline *line, size_t sample_index, size_t *written);

/* Streams those members as the rest of the reply for one sample. */
bool series_reply(request *req, const timeline *line);

#endif
