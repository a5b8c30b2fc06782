/* Which web pages may read replies. A list of origins is `*`, or comma-separated items such as
 * `https://app.example.com`. NULL stands for pages on localhost, at any port. */
#ifndef HTTP_CORS_H
#define HTTP_CORS_H

#include <stdbool.h>

bool cors_list_is_valid(const char *list);
/* The value of Access-Control-Allow-Origin for a request from `origin`, or NULL for none. */
const char *cors_allowed_origin(const char *list, const char *origin);

#endif
