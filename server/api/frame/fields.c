#include "api/frame/fields.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "bernoulli/interval.h"
#include "bernoulli/logistic.h"
#include "formats/rows/cell.h"
#include "formats/times/period.h"

#define CHOICES(function, ...)                                                                                         \
    static const char *function(size_t index) { return (const char *const[]){__VA_ARGS__, NULL}[index]; }
CHOICES(model_name, [MODEL_BERNOULLI] = "bernoulli", [MODEL_LOGISTIC] = "logistic")
CHOICES(alternative_name, [BERN_TWO_SIDED] = "two-sided", [BERN_LESS] = "less", [BERN_GREATER] = "greater")
CHOICES(penalty_name, [BERN_PENALTY_NONE] = "none", [BERN_PENALTY_FIRTH] = "firth")
CHOICES(include_name, [PART_ESTIMATES] = "estimates", [PART_SAMPLES] = "samples", [PART_EFFECTS] = "effects")
CHOICES(compare_name, [COMPARE_BASELINE] = "baseline", [COMPARE_ALL] = "all", [COMPARE_REST] = "rest")
CHOICES(reduce_name, [REDUCE_ANY] = "any", [REDUCE_ALL] = "all")
CHOICES(delimiter_name, [DELIMITER_COMMA] = "comma", [DELIMITER_SEMICOLON] = "semicolon", [DELIMITER_TAB] = "tab",
        [DELIMITER_BAR] = "bar", [DELIMITER_SPACE] = "space")
CHOICES(missing_name, [MISSING_DROP] = "drop", [MISSING_FAILURE] = "failure")
CHOICES(case_name, [CASE_FOLD] = "fold", [CASE_EXACT] = "exact")
CHOICES(decimal_name, [MARK_POINT] = "point", [MARK_COMMA] = "comma")

#define MEMBER(type, member, ...)                                                                                      \
    { .name = #member, .offset = offsetof(type, member), .size = sizeof((type){0}.member), .kind = __VA_ARGS__ }
#define SETTING(member, ...) MEMBER(settings, member, __VA_ARGS__)

static const field pairs_members[] = {
    MEMBER(bern_pairs, both, KIND_COUNT),
    MEMBER(bern_pairs, first_only, KIND_COUNT),
    MEMBER(bern_pairs, second_only, KIND_COUNT),
    MEMBER(bern_pairs, neither, KIND_COUNT),
    {0},
};

static const field prior_members[] = {
    MEMBER(prior_setting, alpha, KIND_NUMBER),
    MEMBER(prior_setting, beta, KIND_NUMBER),
    {0},
};

static const field grid_members[] = {
    MEMBER(grid_setting, from, KIND_PROBABILITY),
    MEMBER(grid_setting, to, KIND_PROBABILITY),
    MEMBER(grid_setting, points, KIND_COUNT),
    {0},
};

const field fields[FIELD_COUNT] = {
    [FIELD_SAMPLES] = {.name = "samples", .kind = KIND_BULK},
    [FIELD_GROUPS] = {.name = "groups", .kind = KIND_BULK},
    [FIELD_DATA] = {.name = "data", .kind = KIND_BULK},
    [FIELD_PROBABILITIES] = {.name = "probabilities", .kind = KIND_BULK},
    [FIELD_PREDICT] = {.name = "predict", .kind = KIND_BULK},
    [FIELD_SUCCESSES] = SETTING(successes, KIND_COUNT),
    [FIELD_TRIALS] = SETTING(trials, KIND_COUNT),
    [FIELD_MODEL] = SETTING(model, KIND_CHOICE, .choice = model_name, .has_default = true),
    [FIELD_LEVEL] = SETTING(level, KIND_LEVEL, .has_default = true),
    /* No fixed default: a regression's differs. */
    [FIELD_METHOD] = SETTING(method, KIND_CHOICE, .choice = bern_method_name),
    [FIELD_ALTERNATIVE] = SETTING(alternative, KIND_CHOICE, .choice = alternative_name, .has_default = true),
    [FIELD_P0] = SETTING(p0, KIND_PROBABILITY),
    [FIELD_PRIOR] = SETTING(prior, KIND_RECORD, .members = prior_members, .word = "hierarchical"),

    [FIELD_BASELINE] = SETTING(baseline, KIND_TEXT),
    [FIELD_PAIRED] = SETTING(paired, KIND_FLAG, .has_default = true),
    [FIELD_PAIRS] = SETTING(pairs, KIND_RECORD, .members = pairs_members),
    [FIELD_MARGIN] = SETTING(margin, KIND_NUMBER, .has_default = true),
    [FIELD_COMPARE] = SETTING(compare, KIND_CHOICE, .choice = compare_name, .has_default = true),
    [FIELD_ALLOCATION] = SETTING(allocation, KIND_MAP),
    [FIELD_BRIEF] = SETTING(brief, KIND_FLAG, .has_default = true),

    [FIELD_OUTCOME] = SETTING(outcome, KIND_TEXT, .role = ROLE_OUTCOME),
    [FIELD_SUCCESS] = SETTING(success, KIND_TEXT, .is_list = true),
    [FIELD_FAILURE] = SETTING(failure, KIND_TEXT, .is_list = true),
    [FIELD_NA] = SETTING(na, KIND_TEXT, .is_list = true),
    [FIELD_MISSING] = SETTING(missing, KIND_CHOICE, .choice = missing_name, .has_default = true),
    [FIELD_CASE] = {"case", offsetof(settings, letter_case), sizeof(unsigned), KIND_CHOICE, .choice = case_name,
                    .has_default = true},
    [FIELD_TRIALS_COLUMN] = SETTING(trials_column, KIND_TEXT, .role = ROLE_TRIALS),
    [FIELD_FREQUENCY] = SETTING(frequency, KIND_TEXT, .role = ROLE_FREQUENCY),
    [FIELD_GROUP_BY] = SETTING(group_by, KIND_TEXT, .is_list = true, .role = ROLE_GROUP),
    [FIELD_WHERE] = SETTING(where, KIND_MAP, .role = ROLE_FILTER),
    [FIELD_HEADER] = SETTING(header, KIND_FLAG),
    [FIELD_DELIMITER] = SETTING(delimiter, KIND_CHOICE, .choice = delimiter_name),
    [FIELD_DECIMAL] = SETTING(decimal, KIND_CHOICE, .choice = decimal_name),
    [FIELD_CHARSET] = SETTING(charset, KIND_TEXT),
    [FIELD_SKIP] = SETTING(skip, KIND_COUNT, .is_list = true),
    [FIELD_TOTALS] = SETTING(totals, KIND_FLAG, .has_default = true),
    [FIELD_RECORDS] = SETTING(records, KIND_TEXT),

    [FIELD_TIME] = SETTING(time, KIND_TEXT, .role = ROLE_TIME),
    [FIELD_PERIOD] = SETTING(period, KIND_CHOICE, .choice = period_name, .has_default = true),
    [FIELD_TIME_FORMAT] = SETTING(time_format, KIND_TEXT),
    [FIELD_UTC_OFFSET] = SETTING(utc_offset, KIND_TEXT, .has_default = true),

    [FIELD_CLUSTER] = SETTING(cluster, KIND_TEXT, .is_list = true, .role = ROLE_CLUSTER),
    [FIELD_REDUCE] = SETTING(reduce, KIND_CHOICE, .choice = reduce_name),
    [FIELD_PASS_AT] = SETTING(pass_at, KIND_COUNT, .is_list = true),
    [FIELD_WEIGHT] = SETTING(weight, KIND_TEXT, .role = ROLE_WEIGHT),
    [FIELD_STRATA] = SETTING(strata, KIND_TEXT, .is_list = true, .role = ROLE_STRATUM),

    [FIELD_FEATURES] = SETTING(features, KIND_TEXT, .is_list = true, .role = ROLE_FEATURE),
    [FIELD_EXCLUDE] = SETTING(exclude, KIND_TEXT, .is_list = true, .role = ROLE_EXCLUDED),
    [FIELD_FACTORS] = SETTING(factors, KIND_TEXT, .is_list = true, .role = ROLE_FACTOR),
    [FIELD_REFERENCE] = SETTING(reference, KIND_MAP),
    [FIELD_INTERACTIONS] = SETTING(interactions, KIND_TEXT, .is_list = true),
    [FIELD_OFFSET] = SETTING(offset, KIND_TEXT, .role = ROLE_OFFSET),
    [FIELD_INTERCEPT] = SETTING(intercept, KIND_FLAG, .has_default = true),
    [FIELD_PENALTY] = SETTING(penalty, KIND_CHOICE, .choice = penalty_name, .has_default = true),
    [FIELD_COEFFICIENTS] = SETTING(coefficients, KIND_NUMBER, .is_list = true),

    [FIELD_P] = SETTING(p, KIND_PROBABILITY, .is_list = true),
    [FIELD_GRID] = SETTING(grid, KIND_RECORD, .members = grid_members),
    [FIELD_REPLICATES] = SETTING(replicates, KIND_COUNT, .has_default = true),
    [FIELD_SEED] = SETTING(seed, KIND_COUNT),
    [FIELD_INCLUDE] = SETTING(include, KIND_CHOICE, .is_list = true, .choice = include_name),

    [FIELD_HALF_WIDTH] = SETTING(half_width, KIND_LEVEL),
    [FIELD_POWER] = SETTING(power, KIND_LEVEL),
    [FIELD_P_BASELINE] = SETTING(p_baseline, KIND_PROBABILITY),
    [FIELD_TRIALS_RATIO] = SETTING(trials_ratio, KIND_NUMBER, .has_default = true),
    [FIELD_DISCORDANT] = SETTING(discordant, KIND_PROBABILITY),
    [FIELD_DESIGN_EFFECT] = SETTING(design_effect, KIND_NUMBER, .has_default = true),
    [FIELD_CLUSTER_SIZE] = SETTING(cluster_size, KIND_NUMBER),
    [FIELD_COMPARISONS] = SETTING(comparisons, KIND_COUNT, .has_default = true),

    [FIELD_PRETTY] = SETTING(pretty, KIND_FLAG, .has_default = true),
};

const settings default_settings = {.level = 0.95,
                                   .method = BERN_EXACT,
                                   .totals = true,
                                   .period = PERIOD_DAY,
                                   .utc_offset = "+00:00",
                                   .intercept = true,
                                   .replicates = 10000,
                                   .trials_ratio = 1,
                                   .design_effect = 1,
                                   .comparisons = 1};

field_set form_fields(const form *kind) { return kind->chosen_by | kind->allowed | kind->required | FIELD(PRETTY); }

static field_set endpoint_fields(const endpoint *target) {
    field_set all = 0;
    for (const form *const *kind = target->forms; *kind; kind++) all |= form_fields(*kind);
    return all;
}

bool endpoint_takes(const endpoint *target, field_set any) { return (endpoint_fields(target) & any) != 0; }

/* Levenshtein's distance, ignoring letter case. */
static size_t edit_distance(const char *typed, const char *name) {
    enum { LONGEST_NAME = 31 }; /* that a field may have */
    size_t row[LONGEST_NAME + 1], length = strlen(name);
    for (size_t j = 0; j <= length; j++) row[j] = j;
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t by_change = diagonal + (tolower((unsigned char)*typed) != name[j - 1]);
            size_t by_gap = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = by_change < by_gap ? by_change : by_gap;
        }
    }
    return row[length];
}

static bool refuse_unknown(request *req, const char *name) {
    const char *nearest = "";
    size_t least = SIZE_MAX;
    for (field_set rest = endpoint_fields(req->target); rest; rest = without_first(rest)) {
        const char *known = first_field(rest)->name;
        size_t distance = edit_distance(name, known);
        if (distance < least) {
            least = distance;
            nearest = known;
        }
    }
    const char *path = req->target->path, *pointer = pointer_to_field(req->memory, name);
    return refuse(&req->fault, PROBLEM_UNKNOWN_FIELD, pointer,
                  "%s has no field \"%s\"; the nearest is \"%s\", and /docs lists them all", path, name, nearest);
}

const field *field_named(request *req, const char *name, size_t length) {
    for (const field *known = fields; known < fields + FIELD_COUNT && length > 0; known++)
        if (*known->name == *name && strlen(known->name) == length && memcmp(known->name, name, length) == 0)
            return known;
    if (length > MAX_TOKEN_BYTES)
        problem_record(&req->fault, PROBLEM_TOO_LARGE, NULL, "a name may take %d bytes (1 KiB)", MAX_TOKEN_BYTES);
    else
        refuse_unknown(req, is_plain_text(name, length) ? phrase(req->memory, "%.*s", (int)length, name) : "\ufffd");
    return NULL;
}

bool field_claim(request *req, const field *description) {
    field_set bit = field_bit(description);
    if (!endpoint_takes(req->target, bit)) return refuse_unknown(req, description->name);
    if (req->settings.stated & bit)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_field(req->memory, description->name),
                      "%s is given twice; give it once%s", description->name,
                      description->is_list ? ", as a list" : "");
    req->settings.stated |= bit;
    req->settings.given |= bit;
    return true;
}

static bool states_default(const settings *given, const field *description) {
    size_t offset = description->offset;
    const void *value = (const char *)given + offset, *usual = (const char *)&default_settings + offset;
    if (!description->has_default) return false;
    return description->kind == KIND_TEXT ? strcmp(*(const char *const *)value, *(const char *const *)usual) == 0
                                          : memcmp(value, usual, description->size) == 0;
}

bool field_set_value(request *req, const field *description, option value) {
    if (value_is_absent(value.tree)) return true;
    if (!field_claim(req, description) || !field_read(req->memory, &req->fault, description, value, &req->settings))
        return false;
    if (states_default(&req->settings, description)) req->settings.given &= ~field_bit(description);
    return true;
}

bool refuse_given(request *req, field_set unwanted, const char *why) {
    const char *name = first_field(req->settings.given & unwanted)->name;
    return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_field(req->memory, name), "%s %s", name, why);
}
