/* The assertions of client.h. */
#include "support/client.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noreturn)) static void refute(const reply *got, const char *complaint) {
    fprintf(stderr, "%s\n  request: %s\n  reply:   %ld %.2000s\n", complaint, got->request, got->status, got->text);
    fail();
    abort(); /* not reached */
}

const cJSON *json_at(const reply *got, const char *pointer) {
    const cJSON *value = got->json;
    while (value && *pointer == '/') {
        const char *key = formatted("%.*s", (int)strcspn(pointer + 1, "/"), pointer + 1);
        pointer += 1 + strlen(key);
        value = cJSON_IsArray(value) ? cJSON_GetArrayItem(value, (int)strtol(key, NULL, 10))
                                     : cJSON_GetObjectItemCaseSensitive(value, key);
    }
    if (value && *pointer) refute(got, formatted("%s is not a JSON Pointer", pointer));
    return value;
}

static bool is_text(const cJSON *value, const char *text) {
    return cJSON_IsString(value) && strcmp(value->valuestring, text) == 0;
}

double number_at(const reply *got, const char *pointer) {
    const cJSON *value = json_at(got, pointer);
    if (is_text(value, "Infinity")) return INFINITY;
    if (is_text(value, "-Infinity")) return -INFINITY;
    if (!cJSON_IsNumber(value)) refute(got, formatted("%s is not a number", pointer));
    return value->valuedouble;
}

const char *text_at(const reply *got, const char *pointer) {
    const char *text = cJSON_GetStringValue(json_at(got, pointer));
    if (!text) refute(got, formatted("%s is not a string", pointer));
    return text;
}

size_t length_at(const reply *got, const char *pointer) {
    const cJSON *value = json_at(got, pointer);
    if (!cJSON_IsArray(value)) refute(got, formatted("%s is not an array", pointer));
    return (size_t)cJSON_GetArraySize(value);
}

void expect_status(const reply *got, long status) {
    if (got->status != status) refute(got, formatted("the status should be %ld", status));
}

void expect_header(const reply *got, const char *name, const char *value) {
    const char *found = header_of(got, name);
    if (found && value ? strcmp(found, value) != 0 : found != value)
        refute(got, formatted("%s should be %s in\n%s", name, value ? value : "absent", got->headers));
}

static bool is_close(double got, double want, double relative) {
    return got == want || (isfinite(want) && fabs(got - want) <= relative * fabs(want));
}

void expect_number(const reply *got, const char *pointer, double want, double relative) {
    double found = number_at(got, pointer);
    if (!is_close(found, want, relative))
        refute(got, formatted("%s is %.17g, not %.17g within %g", pointer, found, want, relative));
}

typedef struct {
    double relative;
    bool allows_more_keys;
} likeness;

/* The pointer to the first place where `value` differs, or NULL. cJSON_Compare would let the last digit differ. */
static const char *difference(const cJSON *value, const cJSON *want, const char *pointer, likeness rule) {
    if (!value || value->type != want->type) return pointer;
    if (cJSON_IsNumber(want)) return is_close(value->valuedouble, want->valuedouble, rule.relative) ? NULL : pointer;
    if (cJSON_IsString(want)) return is_text(value, want->valuestring) ? NULL : pointer;
    bool keyed = cJSON_IsObject(want);
    if (!(keyed && rule.allows_more_keys) && cJSON_GetArraySize(value) != cJSON_GetArraySize(want)) return pointer;
    int index = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, want) {
        const char *place = keyed ? formatted("%s/%s", pointer, item->string) : formatted("%s/%d", pointer, index);
        const cJSON *found =
            keyed ? cJSON_GetObjectItemCaseSensitive(value, item->string) : cJSON_GetArrayItem(value, index++);
        const char *differs = difference(found, item, place, rule);
        if (differs) return differs;
    }
    return NULL;
}

static void expect_match(const reply *got, const char *pointer, const char *json, likeness rule) {
    cJSON *want = cJSON_ParseWithOpts(json, NULL, true);
    if (!want) refute(got, formatted("the expected value is not JSON: %s", json));
    const char *place = difference(json_at(got, pointer), want, pointer, rule);
    cJSON_Delete(want);
    if (place) refute(got, formatted("the reply differs at \"%s\" from %s", place, json));
}

void expect_json(const reply *got, const char *pointer, const char *json) {
    if (json)
        expect_match(got, pointer, json, (likeness){0});
    else if (!got->json || json_at(got, pointer))
        refute(got, formatted("%s should be absent", pointer));
}

void expect_like(const reply *got, const char *json, double relative) {
    expect_status(got, 200);
    expect_match(got, "", json, (likeness){relative, .allows_more_keys = true});
}

void expect_same(const reply *got, const reply *want) {
    expect_status(want, 200);
    if (strcmp(got->text, want->text) != 0)
        refute(got, formatted("the reply should be that of %s:\n  %.2000s", want->request, want->text));
}

void expect_problem(const reply *got, long status, const char *code, const char *pointer) {
    expect_status(got, status);
    expect_header(got, "Content-Type", "application/problem+json");
    expect_number(got, "/status", (double)status, 0);
    if (!is_text(json_at(got, "/code"), code)) refute(got, formatted("the code should be %s", code));
    if (pointer && !is_text(json_at(got, "/pointer"), pointer))
        refute(got, formatted("the pointer should be \"%s\"", pointer));
}

void expect_detail(const reply *got, const char *part) {
    if (!strstr(text_at(got, "/detail"), part)) refute(got, formatted("the detail should hold: %s", part));
}

static bool warns(const reply *got, const char *code) {
    for (size_t i = 0; i < length_at(got, "/warnings"); i++)
        if (is_text(json_at(got, formatted("/warnings/%zu/code", i)), code)) return true;
    return false;
}

void expect_warning(const reply *got, const char *code) {
    if (!warns(got, code)) refute(got, formatted("the warning %s is missing", code));
}

void expect_no_warning(const reply *got, const char *code) {
    if (warns(got, code)) refute(got, formatted("the warning %s should not be there", code));
}
