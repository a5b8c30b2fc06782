/* Sends requests and logs the replies. The assertions are in expect.c. */
#include "support/client.h"

#include <curl/curl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TIMEOUT_SECONDS = 120, MOST_LOGGED_BYTES = 1 << 20 };

static FILE *exchange_log;

typedef struct kept {
    struct kept *next;
    char *text;
    reply *got;
} kept;
static kept *all_kept;

static void keep(char *text, reply *got) {
    kept *entry = malloc(sizeof *entry);
    if (!entry) abort();
    *entry = (kept){all_kept, text, got};
    all_kept = entry;
}

__attribute__((destructor)) static void free_kept(void) {
    while (all_kept) {
        kept *entry = all_kept;
        all_kept = entry->next;
        free(entry->text);
        reply_free(entry->got);
        free(entry);
    }
}

const char *formatted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) abort();
    keep(text, NULL);
    return text;
}

const char *repeated(const char *head, const char *item, size_t count, const char *tail) {
    size_t item_length = strlen(item), length = count * item_length;
    char *text = malloc(strlen(head) + length + strlen(tail) + 1);
    if (!text) abort();
    char *items = stpcpy(text, head);
    if (count > 0) mempcpy(items, item, item_length);
    for (size_t done = item_length; done < length; done *= 2)
        memcpy(items + done, items, done < length - done ? done : length - done);
    stpcpy(items + length, tail);
    keep(text, NULL);
    return text;
}

static void set_up(void) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    const char *path = getenv("TEST_EXCHANGES");
    if (path && !(exchange_log = fopen(path, "we"))) abort();
}

static void log_exchange(http_request request, const reply *got, const char *content_type) {
    if (!exchange_log || got->length > MOST_LOGGED_BYTES) return;
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "method", request.method);
    cJSON_AddStringToObject(entry, "path", request.path);
    cJSON_AddStringToObject(entry, "request", got->request);
    cJSON_AddNumberToObject(entry, "status", (double)got->status);
    cJSON_AddStringToObject(entry, "content_type", content_type);
    cJSON_AddStringToObject(entry, "reply", got->text);
    char *line = cJSON_PrintUnformatted(entry);
    fprintf(exchange_log, "%s\n", line);
    free(line);
    cJSON_Delete(entry);
}

static void read_json(CURL *curl, http_request request, reply *got) {
    const char *content_type = NULL;
    curl_easy_getinfo(curl, CURLINFO_CONTENT_TYPE, &content_type);
    if (!content_type || !strstr(content_type, "json") || strcmp(request.method, "HEAD") == 0) return;
    static pthread_mutex_t parser = PTHREAD_MUTEX_INITIALIZER; /* every parse writes a global */
    pthread_mutex_lock(&parser);
    got->json = cJSON_ParseWithLengthOpts(got->text, got->length + 1, NULL, true);
    pthread_mutex_unlock(&parser);
    log_exchange(request, got, content_type);
}

static void perform(CURL *curl, FILE *sink, reply *got) {
    size_t headers_length = 0;
    FILE *headers = open_memstream(&got->headers, &headers_length), *text = open_memstream(&got->text, &got->length);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, sink ? sink : text);
    CURLcode result = curl_easy_perform(curl);
    if (result == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &got->status);
    else
        fputs(curl_easy_strerror(result), text);
    curl_easy_getinfo(curl, CURLINFO_TOTAL_TIME, &got->seconds);
    fclose(headers);
    fclose(text);
}

reply *http_try(http_request request) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
    if (request.body && !request.length) request.length = strlen(request.body);
    int shown = request.length < 300 ? (int)request.length : 300;
    reply *got = calloc(1, sizeof *got);
    if (!got || asprintf(&got->request, "%s %.300s %.*s", request.method, request.path, shown,
                         request.body ? request.body : "") < 0)
        abort();

    struct curl_slist *headers = NULL;
    for (const char *const *header = request.headers; header && *header; header++)
        headers = curl_slist_append(headers, *header);
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, (request.server ? request.server : &shared_server)->url);
    curl_easy_setopt(curl, CURLOPT_REQUEST_TARGET, request.path); /* sent byte for byte */
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)(strcmp(request.method, "HEAD") == 0));
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_SECONDS);
    if (request.body) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request.length);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body);
    }
    perform(curl, request.sink, got);
    if (got->status && !request.sink) read_json(curl, request, got);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    return got;
}

void reply_free(reply *got) {
    if (!got) return;
    cJSON_Delete(got->json);
    free(got->request);
    free(got->headers);
    free(got->text);
    free(got);
}

const reply *http_send(http_request request) {
    reply *got = http_try(request);
    keep(NULL, got);
    if (!got->status) fail_msg("no reply to %s: %.300s", got->request, got->text);
    return got;
}

const char *header_of(const reply *got, const char *name) {
    const char *start = formatted("\n%s: ", name), *line = strcasestr(got->headers, start);
    if (!line) return NULL;
    const char *value = line + strlen(start);
    return formatted("%.*s", (int)strcspn(value, "\r"), value);
}
