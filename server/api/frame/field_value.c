#include "api/frame/field_value.h"

#include <math.h>
#include <string.h>

#include "base/lists.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/json/outcome.h"

#define NO_INDEX SIZE_MAX

/* Which value is being read. It is put into words only for a refusal. */
typedef struct {
    arena *memory;
    problem *fault;
    const field *parent, *field;
    size_t index;
} place;

static const char *pointer_of(place at) {
    const char *pointer = at.parent ? phrase(at.memory, "/%s/%s", at.parent->name, at.field->name)
                                    : phrase(at.memory, "/%s", at.field->name);
    return at.index == NO_INDEX ? pointer : pointer_to_index(at.memory, pointer, at.index);
}

static const char *label_of(place at) {
    if (at.parent) return phrase(at.memory, "%s.%s", at.parent->name, at.field->name);
    return at.index == NO_INDEX ? at.field->name : phrase(at.memory, "%s[%zu]", at.field->name, at.index);
}

static const char *shown(arena *memory, const cJSON *value) {
    const char *text = option_text(value);
    if (option_is_bare(value)) return *text ? text : "empty";
    if (text) return phrase(memory, "the string \"%s\"", text);
    if (cJSON_IsArray(value)) return phrase(memory, "a list of %d", cJSON_GetArraySize(value));
    if (!cJSON_IsObject(value)) return "null";
    return value->child ? "an object" : "{} (as jsonlite writes R's NULL, unless given null = \"null\")";
}

static bool refuse_value(place at, const cJSON *value, const char *wanted) {
    return refuse(at.fault, PROBLEM_INVALID_VALUE, pointer_of(at), "%s is %s; it must be %s", label_of(at),
                  shown(at.memory, value), wanted);
}

static const cJSON *unboxed(const cJSON *value) {
    return cJSON_IsArray(value) && value->child && !value->child->next && !value->child->child ? value->child : value;
}

bool value_is_absent(const cJSON *value) { return !value || cJSON_IsNull(unboxed(value)); }

/* ---- Scalars ---- */

/* The text of what may be a number; "" otherwise. A query string turns the + of 1e+05 into a space. */
static const char *number_spelling(const cJSON *value) {
    if (!option_is_bare(value)) return "";
    char *text = option_text(value), *space = strchr(text, ' ');
    if (space && space > text && (space[-1] == 'e' || space[-1] == 'E') && is_digit(space[1])) *space = '+';
    return text;
}

static double number_in(const cJSON *value) {
    const char *text = number_spelling(value);
    double number;
    return number_read(text, strlen(text), &number) ? number : NAN;
}

static bool read_number(place at, const cJSON *value, void *target) {
    *(double *)target = number_in(value) + 0.0; /* -0 + 0 is 0 */
    return isfinite(*(double *)target) || refuse_value(at, value, "a finite number");
}

static bool refuse_fraction(place at, const cJSON *value, const char *range) {
    double number = number_in(value);
    if (!(number > 1 && number < 100)) return refuse_value(at, value, range);
    const char *share = phrase(at.memory, "%.14g", number / 100);
    if (!at.parent && at.index == NO_INDEX && number_read(share, strlen(share), &number))
        problem_remedy(at.fault, SET_NUMBER(at.field->name, number));
    return refuse_value(at, value, phrase(at.memory, "%s: for %s%% write %s", range, option_text(value), share));
}

static bool read_probability(place at, const cJSON *value, void *target) {
    double p = number_in(value);
    *(double *)target = fabs(p); /* -0 would turn the sign of a quotient */
    return (p >= 0 && p <= 1) || refuse_fraction(at, value, "a number from 0 to 1");
}

static bool read_level(place at, const cJSON *value, void *target) {
    double level = number_in(value);
    *(double *)target = level;
    return (level > 0 && level < 1) || refuse_fraction(at, value, "a number strictly between 0 and 1");
}

static bool read_count(place at, const cJSON *value, void *target) {
    const char *text = number_spelling(value);
    return count_read(text, strlen(text), target) || refuse_value(at, value, A_COUNT);
}

static bool read_flag(place at, const cJSON *value, void *target) {
    outcome word =
        option_is_bare(value) ? outcome_of_word(option_text(value), strlen(option_text(value))) : OUTCOME_INVALID;
    *(bool *)target = word == OUTCOME_ONE;
    return word <= OUTCOME_ONE || refuse_value(at, value, "true or false");
}

static bool read_text(place at, const cJSON *value, void *target) {
    *(const char **)target = option_text(value);
    return option_text(value) || refuse_value(at, value, "a name");
}

static bool read_choice(place at, const cJSON *value, void *target) {
    const char *choice, *choices = "one of";
    for (unsigned i = 0; option_text(value) && (choice = at.field->choice(i)); i++) {
        if (strcmp(option_text(value), choice) != 0) continue;
        if (at.field->is_list)
            *(unsigned *)target |= 1U << i;
        else
            *(unsigned *)target = i;
        return true;
    }
    for (unsigned i = 0; (choice = at.field->choice(i)); i++)
        choices = phrase(at.memory, "%s%s \"%s\"", choices, i > 0 ? "," : "", choice);
    return refuse_value(at, value, choices);
}

static bool read_scalar(place at, const cJSON *value, void *target) {
    static bool (*const readers[])(place, const cJSON *, void *) = {
        [KIND_NUMBER] = read_number, [KIND_PROBABILITY] = read_probability,
        [KIND_LEVEL] = read_level,   [KIND_COUNT] = read_count,
        [KIND_FLAG] = read_flag,     [KIND_TEXT] = read_text,
        [KIND_CHOICE] = read_choice,
    };
    return readers[at.field->kind](at, unboxed(value), target);
}

/* ---- Lists and records ---- */

/* Makes room for a list's items and stores the list. A list of choices is a set of bits, and is its own items. */
static char *start_list(place at, size_t count, bool from_query, void *target, size_t *stride) {
    _Static_assert(sizeof(double) == sizeof(uint64_t) && sizeof(char *) <= sizeof(double), "items fit in a double");
    field_kind kind = at.field->kind;
    if (kind == KIND_CHOICE) {
        *stride = 0;
        return target;
    }
    *stride = kind == KIND_TEXT ? sizeof(char *) : sizeof(double);
    void *items = arena_alloc(at.memory, count * *stride);
    if (kind == KIND_TEXT)
        *(text_list *)target = (text_list){items, count, .from_query = from_query};
    else if (kind == KIND_COUNT)
        *(count_list *)target = (count_list){items, count};
    else
        *(number_list *)target = (number_list){items, count};
    return items;
}

static bool read_list(place at, option list, void *target) {
    const cJSON *value = list.tree, *item;
    bool is_lone = !cJSON_IsArray(value);
    size_t stride;
    char *items = start_list(at, is_lone ? 1 : (size_t)cJSON_GetArraySize(value), list.from_query, target, &stride);
    if (!items) return false;
    if (is_lone) return read_scalar(at, value, items);
    at.index = 0;
    cJSON_ArrayForEach (item, value) {
        if (!read_scalar(at, item, items + at.index * stride)) return false;
        at.index++;
    }
    return true;
}

static const char *member_names(place at) {
    const char *names = "";
    for (const field *member = at.field->members; member->name; member++)
        names = phrase(at.memory, "%s%s\"%s\"", names, *names ? ", " : "", member->name);
    return names;
}

static bool check_member_names(place at, const cJSON *object) {
    const cJSON *item;
    cJSON_ArrayForEach (item, object) {
        const field *member = at.field->members;
        while (member->name && strcmp(member->name, item->string) != 0) member++;
        if (member->name && cJSON_GetObjectItemCaseSensitive(object, item->string) == item) continue;
        return refuse(at.fault, member->name ? PROBLEM_INVALID_VALUE : PROBLEM_UNKNOWN_FIELD,
                      pointer_to_member(at.memory, pointer_of(at), item->string), "%s.%s is %s; %s has %s, once each",
                      at.field->name, item->string, member->name ? "given twice" : "unknown", at.field->name,
                      member_names(at));
    }
    return true;
}

static bool read_record(place at, const cJSON *value, void *target) {
    const char *word = at.field->word, *text = option_text(unboxed(value));
    if (word && text && strcmp(text, word) == 0) return *(bool *)target = true;
    int count = 0;
    while (at.field->members[count].name) count++;
    bool by_name = cJSON_IsObject(value);
    if (!by_name && cJSON_GetArraySize(value) != count)
        return refuse_value(at, unboxed(value),
                            phrase(at.memory, "%san object with %s, or in a query string those values in order",
                                   word ? phrase(at.memory, "\"%s\", or ", word) : "", member_names(at)));
    if (by_name && !check_member_names(at, value)) return false;
    for (int i = 0; i < count; i++) {
        place member = {at.memory, at.fault, at.field, &at.field->members[i], NO_INDEX};
        const cJSON *item =
            by_name ? cJSON_GetObjectItemCaseSensitive(value, member.field->name) : cJSON_GetArrayItem(value, i);
        if (value_is_absent(item))
            return refuse(at.fault, PROBLEM_MISSING_FIELD, pointer_of(member), "%s is missing; %s needs %s",
                          label_of(member), at.field->name, member_names(at));
        if (!read_scalar(member, item, (char *)target + member.field->offset)) return false;
    }
    return true;
}

/* ---- Maps ---- */

typedef struct {
    map_entry *entries;
    size_t count, capacity;
} growing_map;

static bool add_entry(arena *memory, growing_map *map, map_entry entry) {
    map_entry *entries = arena_reserve(memory, map->entries, &map->capacity, map->count + 1, sizeof *entries);
    if (!entries || !entry.name || !entry.value) return false;
    entries[map->count++] = entry;
    map->entries = entries;
    return true;
}

static const char *trimmed(arena *memory, const char *text, const char *end) {
    trim_spaces(&text, &end);
    return arena_text(memory, text, (size_t)(end - text));
}

/* A name runs to its first colon, and its value to the last comma before the next colon that has one. */
static bool add_query_entries(place at, const cJSON *item, growing_map *map) {
    arena *memory = at.memory;
    for (const char *name = option_text(item), *end;; name = end + 1) {
        const char *colon = strchr(name, ':');
        if (!colon) return refuse_value(at, item, "a name, a colon and a value, as in arm:control");
        const char *comma = strchr(colon, ','), *next_colon = comma ? strchr(comma, ':') : NULL;
        end = next_colon ? memrchr(comma, ',', (size_t)(next_colon - comma)) : strchr(colon, '\0');
        if (!add_entry(memory, map, (map_entry){trimmed(memory, name, colon), trimmed(memory, colon + 1, end)}))
            return false;
        if (!*end) return true;
    }
}

static bool add_member_entries(place at, const cJSON *member, growing_map *map) {
    arena *memory = at.memory;
    bool is_list = cJSON_IsArray(member) && member->child;
    for (const cJSON *item = is_list ? member->child : member; item; item = is_list ? item->next : NULL) {
        if (!option_text(item))
            return refuse(at.fault, PROBLEM_INVALID_VALUE, pointer_to_member(memory, pointer_of(at), member->string),
                          "%s.%s is %s; it must be a text or a number", at.field->name, member->string,
                          shown(at.memory, item));
        if (!add_entry(memory, map, (map_entry){member->string, option_text(item)})) return false;
    }
    return true;
}

static bool read_map(place at, option value, void *target) {
    if (!value.from_query && !cJSON_IsObject(value.tree))
        return refuse_value(at, value.tree, "an object, with a value for each name");
    growing_map map = {0};
    const cJSON *item;
    cJSON_ArrayForEach (item, value.tree) {
        bool added = value.from_query ? add_query_entries(at, item, &map) : add_member_entries(at, item, &map);
        if (!added) return false;
    }
    *(text_map *)target = (text_map){map.entries, map.count, .from_query = value.from_query};
    return true;
}

bool field_read(arena *memory, problem *fault, const field *description, option value, void *record) {
    place at = {memory, fault, NULL, description, NO_INDEX};
    void *target = (char *)record + description->offset;
    if (description->kind == KIND_MAP) return read_map(at, value, target);
    if (description->kind == KIND_RECORD) return read_record(at, value.tree, target);
    return description->is_list ? read_list(at, value, target) : read_scalar(at, value.tree, target);
}
