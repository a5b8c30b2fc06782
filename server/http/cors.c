#include "http/cors.h"

#include <string.h>

#include "base/sizes.h"

#define SEPARATORS ", "
#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

typedef struct {
    const char *text;
    size_t length;
} item;

static bool ends_with(item origin, const char *end) {
    return origin.length >= strlen(end) && memcmp(origin.text + origin.length - strlen(end), end, strlen(end)) == 0;
}

/* Gives each origin as a browser would send it, without a closing slash or its scheme's own port. */
static bool next_item(const char **list, item *origin) {
    *list += strspn(*list, SEPARATORS);
    if (**list == '\0') return false;
    *origin = (item){*list, strcspn(*list, SEPARATORS)};
    *list += origin->length;
    if (ends_with(*origin, "/")) origin->length--;
    const char *own_port = strncasecmp(origin->text, "https:", strlen("https:")) == 0 ? ":443" : ":80";
    if (ends_with(*origin, own_port)) origin->length -= strlen(own_port);
    return true;
}

static bool is_origin(item origin) {
    if (origin.length == strlen("null") && ends_with(origin, "null")) return true; /* a page opened from a file */
    size_t scheme = strspn(origin.text, ALPHANUMERIC "+-."), host = scheme + strlen("://");
    return scheme > 0 && host < origin.length && strncmp(origin.text + scheme, "://", strlen("://")) == 0 &&
           host + strspn(origin.text + host, ALPHANUMERIC "-._:[]") >= origin.length;
}

bool cors_list_is_valid(const char *list) {
    if (strcmp(list, "*") == 0) return true;
    for (item origin; next_item(&list, &origin);)
        if (!is_origin(origin)) return false;
    return true;
}

static bool is_local(const char *origin) {
    static const char *const sites[] = {"http://localhost",  "http://127.0.0.1",  "http://[::1]",
                                        "https://localhost", "https://127.0.0.1", "https://[::1]"};
    for (size_t i = 0; i < COUNT_OF(sites); i++) {
        if (strncasecmp(origin, sites[i], strlen(sites[i])) != 0) continue;
        const char *port = origin + strlen(sites[i]);
        return port[0] == '\0' || (port[0] == ':' && port[1 + strspn(port + 1, "0123456789")] == '\0');
    }
    return false;
}

const char *cors_allowed_origin(const char *list, const char *origin) {
    if (list && strcmp(list, "*") == 0) return "*";
    if (!origin) return NULL;
    if (!list) return is_local(origin) ? origin : NULL;
    for (item allowed; next_item(&list, &allowed);)
        if (strlen(origin) == allowed.length && strncasecmp(origin, allowed.text, allowed.length) == 0) return origin;
    return NULL;
}
