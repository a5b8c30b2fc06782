/* Multipart bodies, as curl -F writes them. */
#ifndef TESTS_PARTS_H
#define TESTS_PARTS_H

#include "support/tables.h"

#define FILES_TYPE "multipart/form-data; boundary=cut"
#define PART_HEAD(name) "--cut\r\nContent-Disposition: form-data; name=\"a\"; filename=\"" name "\"\r\n"
#define PART(name, text) PART_HEAD(name) "\r\n" text "\r\n"
#define TYPED_PART(name, type, text) PART_HEAD(name) "Content-Type: " type "\r\n\r\n" text "\r\n"
#define LAST_BOUNDARY "--cut--\r\n"

#define POST_PARTS(path, ...) POST(path, __VA_ARGS__, .headers = WORDS("Content-Type: " FILES_TYPE))
#define POST_FILES(path, parts) POST_PARTS(path, parts LAST_BOUNDARY)

#endif
