/* The member `table` of a reply, which says how the body was read, and the warnings that go with it. */
#ifndef API_DATA_SUMMARY_H
#define API_DATA_SUMMARY_H

#include "api/frame/warnings.h"
#include "table/reading.h"

void table_summary_write(const table_reading *reading, writer *out, warnings *raised);

#endif
