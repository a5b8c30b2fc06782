/* The member `table` of a reply, which says how the body was read, and the warnings that go with it. */
#ifndef API_DATA_SUMMARY_H
#define API_DATA_SUMMARY_H

#include "api/frame/endpoint.h"
#include "table/reading.h"

/* Its first members: the format and the dialect, or those of each file. */
void table_layout_write(const table_layout *layout, const file_list *files, writer *out);
void table_summary_write(const table_reading *reading, const file_list *files, writer *out, warnings *raised);

#endif
