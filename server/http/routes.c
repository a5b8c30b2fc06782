#include "http/routes.h"

#include <string.h>

#include "api/plan/plan.h"
#include "web/assets.h"

const route routes[ROUTE_COUNT] = {
    [ROUTE_FIT] = {"/fit", &fit_endpoint},
    [ROUTE_LOGLIK] = {"/loglik", &loglik_endpoint},
    [ROUTE_SIMULATE] = {"/simulate", &simulate_endpoint},
    [ROUTE_PLAN] = {"/plan", &plan_endpoint},
    [ROUTE_HEALTH] = {"/healthz", NULL},
    [ROUTE_METRICS] = {"/metrics", NULL},
    [ROUTE_FILE] = {"static", NULL},
    [ROUTE_UNKNOWN] = {"unknown", NULL},
};

route_id route_find(const char *path) {
    for (route_id id = 0; id < ROUTE_FILE; id++)
        if (strcmp(path, routes[id].name) == 0) return id;
    return web_asset_find(path) ? ROUTE_FILE : ROUTE_UNKNOWN;
}

bool route_allows(route_id id, const char *method) {
    if (strcmp(method, "POST") == 0) return routes[id].endpoint != NULL;
    return strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0 || strcmp(method, "OPTIONS") == 0;
}

const char *route_methods(route_id id) {
    return routes[id].endpoint ? "GET, HEAD, POST, OPTIONS" : "GET, HEAD, OPTIONS";
}
