/* The files that the binary serves: the page, the manual and openapi.yaml. */
#ifndef WEB_ASSETS_H
#define WEB_ASSETS_H

#include <stddef.h>

#define WEB_CONTENT_SECURITY_POLICY                                                                                    \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "                    \
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

typedef struct {
    const char *path, *content_type;
    const char *bytes; /* followed by a NUL, which `length` does not count */
    size_t length;
} web_asset;

/* Written by embed.sh. The last row has no path. */
extern const web_asset web_assets[];

/* The asset at a URL's path, such as "/", "/docs" or "/assets/main.js", or NULL. */
const web_asset *web_asset_find(const char *path);

#endif
