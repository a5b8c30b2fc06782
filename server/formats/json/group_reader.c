#include "formats/json/group_reader.h"

#include <string.h>

#include "base/number.h"
#include "formats/json/sample_reader.h"

/* Containers open among the groups, and inside one. The body is the first. */
enum { AMONG_GROUPS = 2, IN_GROUP };

enum { SUCCESSES, TRIALS, COUNT_NAMES };
static const char *const count_names[COUNT_NAMES] = {"successes", "trials"};

typedef struct {
    value_reader base;
    arena *memory;
    group_list *groups;
    size_t capacity;
    uint64_t *keepable;
    enum { BEFORE_GROUPS, BETWEEN_GROUPS, IN_LIST, IN_COUNTS } state;
    sample_reader list;
    unsigned count_name; /* whose value comes next */
    bool has_count[COUNT_NAMES];
    uint64_t counts[COUNT_NAMES];
} group_reader;

static const char *group_pointer(const group_reader *reader, const char *name) {
    return pointer_to_member(reader->memory, "/groups", name);
}

static bool refuse_count(const group_reader *reader, problem *fault, problem_code code, const char *member,
                         const char *why) {
    const char *name = reader->list.group;
    return refuse(fault, code, pointer_to_member(reader->memory, group_pointer(reader, name), member),
                  "groups[\"%s\"].%s %s", name, member, why);
}

static bool start_group(group_reader *reader, json_parser *json) {
    problem *fault = json->fault;
    group_list *groups = reader->groups;
    size_t count = groups->names.count;
    if (count == MAX_GROUPS)
        return refuse(fault, PROBLEM_TOO_LARGE, "/groups", "a request may have %d groups; split it", MAX_GROUPS);
    size_t number = names_add(&groups->names, reader->memory, json->token.text, json->token.length);
    sample *samples = arena_reserve(reader->memory, groups->samples, &reader->capacity, count + 1, sizeof *samples);
    if (number == NO_NAME || !samples) return false;
    groups->samples = samples;
    const char *name = groups->names.names[number];
    if (number < count)
        return refuse(fault, PROBLEM_INVALID_VALUE, group_pointer(reader, name),
                      "the group \"%s\" is given twice; each group needs a name of its own", name);
    sample_reader_start(&reader->list, reader->memory, &samples[number], reader->keepable, name, AMONG_GROUPS);
    reader->state = IN_LIST;
    reader->has_count[SUCCESSES] = reader->has_count[TRIALS] = false;
    return true;
}

static bool take_count_name(group_reader *reader, json_parser *json) {
    const json_token *key = &json->token;
    for (reader->count_name = 0; reader->count_name < COUNT_NAMES; reader->count_name++) {
        const char *name = count_names[reader->count_name];
        if (key->length == strlen(name) && memcmp(key->text, name, key->length) == 0) return true;
    }
    return refuse_count(reader, json->fault, PROBLEM_UNKNOWN_FIELD,
                        phrase(reader->memory, "%.*s", (int)key->length, key->text),
                        "is unknown; a group is an array of outcomes, or has \"successes\" and \"trials\"");
}

static bool finish_counts(group_reader *reader, problem *fault) {
    for (unsigned i = 0; i < COUNT_NAMES; i++)
        if (!reader->has_count[i])
            return refuse_count(reader, fault, PROBLEM_MISSING_FIELD, count_names[i],
                                "is missing; counts need both \"successes\" and \"trials\"");
    bern_counts counts = {reader->counts[SUCCESSES], reader->counts[TRIALS]};
    if (counts.successes > counts.trials)
        return refuse_count(reader, fault, PROBLEM_INVALID_VALUE, "successes",
                            "is more than trials, which counts successes and failures together");
    *reader->list.builder.result = (sample){.tally.counts = counts};
    return true;
}

static bool take_counts(group_reader *reader, json_parser *json) {
    const json_token *token = &json->token;
    if (token->kind == JSON_KEY) return take_count_name(reader, json);
    if (json->depth == AMONG_GROUPS) return finish_counts(reader, json->fault);
    bool is_box = token->kind == JSON_ARRAY_END || (token->kind == JSON_ARRAY && json->depth == IN_GROUP + 1);
    if (is_box || token->kind == JSON_NULL) return true;

    unsigned which = reader->count_name;
    if (reader->has_count[which])
        return refuse_count(reader, json->fault, PROBLEM_INVALID_VALUE, count_names[which],
                            json->depth > IN_GROUP ? "has several values; give each group its own counts"
                                                   : "is given twice; give it once");
    reader->has_count[which] = true;
    if (token->kind == JSON_NUMBER && count_read(token->text, token->length, &reader->counts[which])) return true;
    return refuse_count(reader, json->fault, PROBLEM_INVALID_VALUE, count_names[which],
                        phrase(reader->memory, "is %s; it must be " A_COUNT, json_describe(json)));
}

/* An object holds counts unless its first key is a row number. */
static bool starts_counts(const group_reader *reader, const json_token *token) {
    uint64_t row;
    return token->kind == JSON_KEY && sample_added(&reader->list.builder) == 0 &&
           !row_number_read(token->text, token->length, &row);
}

static bool take(value_reader *self, json_parser *json) {
    group_reader *reader = (group_reader *)self;
    if (reader->state == BEFORE_GROUPS) {
        reader->state = BETWEEN_GROUPS;
        return json->token.kind == JSON_OBJECT ||
               refuse(json->fault, PROBLEM_INVALID_VALUE, "/groups",
                      "groups is %s; it must be an object that names each, such as {\"A\": [1, 0, 1], \"B\": "
                      "{\"successes\": 48, \"trials\": 80}}",
                      json_describe(json));
    }
    if (reader->state == BETWEEN_GROUPS) {
        if (json->token.kind == JSON_KEY) return start_group(reader, json);
        return reader->groups->names.count > 0 ||
               refuse(json->fault, PROBLEM_NO_DATA, "/groups", "groups is empty; give at least one group");
    }
    if (reader->state == IN_LIST && starts_counts(reader, &json->token)) reader->state = IN_COUNTS;
    bool taken =
        reader->state == IN_COUNTS ? take_counts(reader, json) : reader->list.base.take(&reader->list.base, json);
    if (json->depth == AMONG_GROUPS) reader->state = BETWEEN_GROUPS;
    return taken;
}

value_reader *group_reader_new(arena *memory, group_list *groups, uint64_t *keepable) {
    group_reader *reader = arena_alloc(memory, sizeof *reader);
    if (!reader) return NULL;
    *reader = (group_reader){.base.take = take, .memory = memory, .groups = groups, .keepable = keepable};
    return &reader->base;
}
