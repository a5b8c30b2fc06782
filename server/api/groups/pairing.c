#include "api/groups/pairing.h"

#include <inttypes.h>

#include "api/sample/sample_input.h"
#include "formats/json/sample_builder.h"

static bool check_pairable(request *req, const group_list *groups, size_t index, size_t reference) {
    const sample *group = &groups->samples[index], *other = &groups->samples[reference];
    const char *name = groups->names.names[index], *other_name = groups->names.names[reference];
    if (!group->listed)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_group(req, name),
                      "group \"%s\" is counts, which do not say how outcomes pair up; with paired, send arrays, or "
                      "send the four counts as pairs",
                      name);
    if (sample_length(group) != sample_length(other))
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_group(req, name),
                      "group \"%s\" has length %" PRIu64 " and \"%s\" has length %" PRIu64
                      "; paired arrays have one element an item, with null where an outcome is missing",
                      name, sample_length(group), other_name, sample_length(other));
    if (!row_numbers_agree(&group->rows, &other->rows) || group->rows.unordered != other->rows.unordered)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_group(req, name),
                      "groups \"%s\" and \"%s\" differ in their row numbers; paired groups list the same rows in the "
                      "same order",
                      name, other_name);
    return true;
}

static bool count_pairs(request *req, const group_list *groups, comparison *each) {
    const sample *first = &groups->samples[each->baseline], *second = &groups->samples[each->group];
    const char *first_name = groups->names.names[each->baseline], *second_name = groups->names.names[each->group];
    if (!first->ones) return request_needs_bits(req, first, pointer_to_group(req, first_name));
    if (!second->ones) return request_needs_bits(req, second, pointer_to_group(req, second_name));
    each->pairs = bern_count_pairs((bern_outcome_bits){first->ones, first->gaps},
                                   (bern_outcome_bits){second->ones, second->gaps}, sample_length(first));
    return bern_pairs_first(each->pairs).trials > 0 ||
           refuse(&req->fault, PROBLEM_NO_DATA, pointer_to_group(req, second_name),
                  "no item has an outcome in both \"%s\" and \"%s\"; if the groups hold different items, leave out "
                  "paired",
                  first_name, second_name);
}

/* Marks the items that are in some whole pair: those with an outcome in two groups, one of them the baseline if there
 * is one. `seen` is scratch, and both start as 0. */
static void mark_paired_items(const analysis *study, size_t words, uint64_t *seen, uint64_t *paired) {
    const sample *samples = study->groups->samples;
    for (size_t i = 0; i < study->groups->names.count; i++) {
        if (is_empty(&samples[i])) continue;
        for (size_t word = 0; word < words; word++) {
            paired[word] |= seen[word] & ~samples[i].gaps[word];
            seen[word] |= ~samples[i].gaps[word];
        }
    }
    if (study->baseline == NO_NAME) return;
    for (size_t word = 0; word < words; word++) paired[word] &= ~samples[study->baseline].gaps[word];
}

/* An outcome that is in no whole pair is left out of its group's own fit too, so that the figures of a reply agree. */
static bool drop_unpaired(request *req, const analysis *study, size_t items) {
    sample *samples = study->groups->samples;
    size_t words = (items + 63) / 64;
    uint64_t *paired = arena_zeroed(req->memory, words, sizeof *paired);
    uint64_t *gaps = arena_zeroed(req->memory, words, sizeof *gaps);
    if (!paired || !gaps) return false;
    mark_paired_items(study, words, gaps, paired);
    for (size_t i = 0; i < study->groups->names.count; i++) {
        if (is_empty(&samples[i])) continue;
        for (size_t word = 0; word < words; word++) gaps[word] = samples[i].gaps[word] | ~paired[word];
        sample_retally(&samples[i], gaps);
    }
    return true;
}

bool pair_up(request *req, analysis *study) {
    const group_list *groups = study->groups;
    if (count_empty(study) == groups->names.count) return true;
    size_t reference = study->baseline == NO_NAME ? 0 : study->baseline;
    while (is_empty(&groups->samples[reference])) reference = (reference + 1) % groups->names.count;
    if (!check_pairable(req, groups, reference, reference)) return false;
    for (size_t i = 0; i < groups->names.count; i++)
        if (!is_empty(&groups->samples[i]) && !check_pairable(req, groups, i, reference)) return false;
    bool all_whole = true;
    for (size_t i = 0; i < study->comparison_count; i++) {
        comparison *each = &study->comparisons[i];
        if (!count_pairs(req, groups, each)) return false;
        if (bern_pairs_first(each->pairs).trials < sample_length(&groups->samples[reference])) all_whole = false;
    }
    return all_whole || drop_unpaired(req, study, sample_length(&groups->samples[reference]));
}
