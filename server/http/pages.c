#include "http/pages.h"

#include <string.h>
#include <zlib.h>

#include "http/refusal.h"
#include "http/reply.h"

static enum MHD_Result reply_with_text(exchange *ex, const char *content_type, const char *text) {
    return reply_send(ex, (reply){.status = MHD_HTTP_OK, .content_type = content_type, .body = {text, strlen(text)}});
}

static enum MHD_Result reply_to_options(exchange *ex) {
    const char *methods = route_methods(ex->summary.route);
    const header headers[] = {
        {"Allow", methods},
        {"Access-Control-Allow-Methods", methods},
        /* The wildcard does not cover Authorization, which a proxy in front may want. */
        {"Access-Control-Allow-Headers", "Content-Type, Content-Encoding, X-Request-Id, Authorization, *"},
        {"Access-Control-Max-Age", "7200"},
        {0},
    };
    return reply_send(ex, (reply){.status = MHD_HTTP_NO_CONTENT, .headers = headers});
}

static enum MHD_Result reply_with_health(exchange *ex) {
    if (ex->from->server->stage == STAGE_SERVING)
        return reply_with_text(ex, "application/json", "{\"status\":\"ok\"}\n");
    refuse_with(ex, PROBLEM_BUSY, "the server is shutting down; send new requests to another");
    return reply_with_refusal(ex);
}

static enum MHD_Result reply_with_metrics(exchange *ex) {
    enum { MOST_BYTES = 64 << 10 }; /* the series are a fixed set, whose text is under half of this */
    static memory_budget apart = {.limit = SIZE_MAX};
    ex->memory = arena_create(&apart);
    char *text = ex->memory ? arena_alloc(ex->memory, MOST_BYTES) : NULL;
    FILE *out = text ? fmemopen(text, MOST_BYTES, "w") : NULL;
    if (out) metrics_print(ex->from->server, out);
    if (out && fclose(out) == 0) return reply_with_text(ex, "text/plain; version=0.0.4; charset=utf-8", text);
    refuse_as_busy(ex);
    return reply_with_refusal(ex);
}

static enum MHD_Result reply_with_file(exchange *ex) {
    const web_asset *file = ex->asset;
    char tag[48];
    snprintf(tag, sizeof tag, "\"%zx-%lx\"", file->length, crc32_z(0, (const Bytef *)file->bytes, file->length));
    const char *known = ex->headers.if_none_match;
    bool unchanged = known && (strstr(known, tag) || strcmp(known, "*") == 0);
    const header headers[] = {{"ETag", tag}, {"Content-Security-Policy", WEB_CONTENT_SECURITY_POLICY}, {0}};
    /* The daemon leaves out the body of a 304, as it does for HEAD. */
    return reply_send(ex, (reply){.status = unchanged ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK,
                                  .content_type = file->content_type,
                                  .body = {file->bytes, file->length},
                                  .headers = headers,
                                  .may_be_kept = true});
}

enum MHD_Result page_reply(exchange *ex) {
    if (ex->is_options) return reply_to_options(ex);
    if (ex->asset) return reply_with_file(ex);
    return ex->summary.route == ROUTE_HEALTH ? reply_with_health(ex) : reply_with_metrics(ex);
}
