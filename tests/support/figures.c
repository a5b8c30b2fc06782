#include "support/figures.h"

#include "support/check.h"

static void drop_from_each(cJSON *reply_json, const char *list, const char *member) {
    cJSON *item;
    cJSON_ArrayForEach (item, cJSON_GetObjectItemCaseSensitive(reply_json, list))
        cJSON_DeleteItemFromObjectCaseSensitive(item, member);
}

static cJSON *figures_of(const reply *got) {
    expect_status(got, 200);
    cJSON *figures = cJSON_Duplicate(got->json, true);
    cJSON_DeleteItemFromObjectCaseSensitive(figures, "table");
    drop_from_each(figures, "groups", "labels");
    drop_from_each(figures, "warnings", "message");
    return figures;
}

void expect_same_figures(const reply *got, const reply *want) {
    cJSON *first = figures_of(got), *second = figures_of(want);
    bool same = cJSON_Compare(first, second, true);
    cJSON_Delete(first);
    cJSON_Delete(second);
    if (!same) fail_msg("the figures differ\n%s\n  %s\n%s\n  %s", got->request, got->text, want->request, want->text);
}
