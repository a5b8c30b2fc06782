/* A multipart/form-data body: several files, read one after another as one table. */
#ifndef API_CALL_FILES_H
#define API_CALL_FILES_H

#include "api/frame/endpoint.h"
#include "base/span.h"

typedef struct files_reader files_reader;

/* NULL when out of memory. */
files_reader *files_reader_new(request *req, const char *content_type);
/* Takes from the front of `piece`: all of it, unless a file has inflated to enough for one turn of the thread. */
bool files_feed(files_reader *self, byte_span *piece);
bool files_finish(files_reader *self);
/* Adds to the request's refusal the file that it is about. */
void files_explain_refusal(files_reader *self);

#endif
