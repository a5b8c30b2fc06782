/* Prints the server's own tables of routes, fields, forms, rules and codes as JSON, for test_drift.py. */
#include <stdio.h>

#include "api/frame/fields.h"
#include "api/frame/rules.h"
#include "bernoulli/version.h"
#include "http/routes.h"
#include "web/assets.h"

static void add_text(cJSON *list, const char *text) { cJSON_AddItemToArray(list, cJSON_CreateString(text)); }

static void add_default(cJSON *entry, const field *known) {
    const void *value = (const char *)&default_settings + known->offset;
    if (known->kind == KIND_LEVEL || known->kind == KIND_NUMBER)
        cJSON_AddNumberToObject(entry, "default", *(const double *)value);
    if (known->kind == KIND_COUNT) cJSON_AddNumberToObject(entry, "default", (double)*(const uint64_t *)value);
    if (known->kind == KIND_FLAG) cJSON_AddBoolToObject(entry, "default", *(const bool *)value);
    if (known->kind == KIND_TEXT) cJSON_AddStringToObject(entry, "default", *(const char *const *)value);
    if (known->choice) cJSON_AddStringToObject(entry, "default", known->choice(*(const unsigned *)value));
}

static void add_field(cJSON *all, const field *known) {
    cJSON *entry = cJSON_AddObjectToObject(all, known->name);
    cJSON_AddBoolToObject(entry, "bulk", known->kind == KIND_BULK);
    cJSON *choices = cJSON_AddArrayToObject(entry, "choices"), *members = cJSON_AddArrayToObject(entry, "members");
    for (size_t i = 0; known->choice && known->choice(i); i++) add_text(choices, known->choice(i));
    for (const field *member = known->members; member && member->name; member++) add_text(members, member->name);
    if (known->has_default || known == &fields[FIELD_METHOD]) add_default(entry, known);
}

static void add_endpoint(cJSON *all, const endpoint *target) {
    cJSON *forms = cJSON_AddArrayToObject(all, target->path);
    for (const form *const *kind = target->forms; *kind; kind++) {
        cJSON *names = cJSON_CreateArray();
        cJSON_AddItemToArray(forms, names);
        for (field_set rest = form_fields(*kind); rest; rest &= rest - 1) add_text(names, first_field(rest)->name);
    }
}

static void add_conditions(cJSON *entry, const char *key, field_set set) {
    cJSON *names = cJSON_AddArrayToObject(entry, key);
    for (; set; set &= set - 1) add_text(names, condition_name(first_bit(set)));
}

static void add_rule(cJSON *all, const field_rule *rule) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(all, entry);
    add_conditions(entry, "subjects", rule->subject);
    add_conditions(entry, rule->kind == RULE_EXCLUDES ? "excludes" : "needs", rule->others);
    add_conditions(entry, "with", rule->only_if);
    add_conditions(entry, "without", rule->unless);
    cJSON_AddStringToObject(entry, "in", rule->path ? rule->path : "");
}

int main(void) {
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "version", BERN_VERSION);

    cJSON *all_fields = cJSON_AddObjectToObject(root, "fields");
    for (size_t i = 0; i < FIELD_COUNT; i++) add_field(all_fields, &fields[i]);

    cJSON *paths = cJSON_AddArrayToObject(root, "paths"), *forms = cJSON_AddObjectToObject(root, "forms");
    for (const web_asset *asset = web_assets; asset->path; asset++) add_text(paths, asset->path);
    for (const route *known = routes; known < routes + ROUTE_FILE; known++) {
        add_text(paths, known->name);
        if (known->endpoint) add_endpoint(forms, known->endpoint);
    }

    cJSON *rules = cJSON_AddArrayToObject(root, "rules");
    for (const field_rule *rule = field_rules; rule->subject; rule++) add_rule(rules, rule);

    cJSON *problems = cJSON_AddObjectToObject(root, "problems"), *codes = cJSON_AddArrayToObject(root, "warnings");
    for (size_t i = PROBLEM_NONE + 1; i < PROBLEM_CODE_COUNT; i++)
        cJSON_AddNumberToObject(problems, problem_types[i].code, problem_types[i].status);
    for (size_t i = 0; i < WARNING_CODE_COUNT; i++) add_text(codes, warning_types[i].code);

    char *text = cJSON_Print(root);
    puts(text);
    cJSON_free(text);
    cJSON_Delete(root);
    return 0;
}
