/* What is served at each path, and by which methods. */
#ifndef HTTP_ROUTES_H
#define HTTP_ROUTES_H

#include "api/call/call.h"

typedef enum {
    ROUTE_FIT,
    ROUTE_LOGLIK,
    ROUTE_SIMULATE,
    ROUTE_PLAN,
    ROUTE_COLUMNS,
    ROUTE_HEALTH,
    ROUTE_METRICS,
    ROUTE_FILE,    /* any path of web/assets.h */
    ROUTE_UNKNOWN, /* any other */
    ROUTE_COUNT
} route_id;

typedef struct {
    const char *name; /* the path, where there is just one; the label in /metrics */
    const endpoint *endpoint;
    bool needs_body;
} route;
extern const route routes[ROUTE_COUNT];

route_id route_find(const char *path);
bool route_allows(route_id id, const char *method);
/* As the Allow header lists them. */
const char *route_methods(route_id id);

#endif
