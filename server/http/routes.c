#include "http/routes.h"

#include <string.h>

#include "api/columns/columns.h"
#include "api/plan/plan.h"
#include "web/assets.h"

const route routes[ROUTE_COUNT] = {
    [ROUTE_FIT] = {"/fit", .endpoint = &fit_endpoint},
    [ROUTE_LOGLIK] = {"/loglik", .endpoint = &loglik_endpoint},
    [ROUTE_SIMULATE] = {"/simulate", .endpoint = &simulate_endpoint},
    [ROUTE_PLAN] = {"/plan", .endpoint = &plan_endpoint},
    [ROUTE_COLUMNS] = {"/columns", .endpoint = &columns_endpoint, .needs_body = true},
    [ROUTE_HEALTH] = {"/healthz", .endpoint = NULL},
    [ROUTE_METRICS] = {"/metrics", .endpoint = NULL},
    [ROUTE_FILE] = {"static", .endpoint = NULL},
    [ROUTE_UNKNOWN] = {"unknown", .endpoint = NULL},
};

route_id route_find(const char *path) {
    for (route_id id = 0; id < ROUTE_FILE; id++)
        if (strcmp(path, routes[id].name) == 0) return id;
    return web_asset_find(path) ? ROUTE_FILE : ROUTE_UNKNOWN;
}

bool route_allows(route_id id, const char *method) {
    if (strcmp(method, "POST") == 0) return routes[id].endpoint != NULL;
    if (strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0) return !routes[id].needs_body;
    return strcmp(method, "OPTIONS") == 0;
}

const char *route_methods(route_id id) {
    if (routes[id].needs_body) return "POST, OPTIONS";
    return routes[id].endpoint ? "GET, HEAD, POST, OPTIONS" : "GET, HEAD, OPTIONS";
}
