#include "api/regression/formula.h"

#include <string.h>
#include <strings.h>

#include "base/decimal.h"

/* ---- Features by name ---- */

/* The feature of that name or, failing that, the only one that differs in letter case; else NO_NAME. */
static size_t find_feature(const typed_table *table, const char *name, size_t length) {
    size_t alike = NO_NAME, alike_count = 0;
    for (size_t j = 0; j < table->feature_count; j++) {
        const char *own = table->features[j].name;
        if (strncasecmp(own, name, length) != 0 || own[length] != '\0') continue;
        if (strncmp(own, name, length) == 0) return j;
        alike = j;
        alike_count++;
    }
    return alike_count == 1 ? alike : NO_NAME;
}

static bool refuse_no_feature(arena *memory, problem *fault, const typed_table *table, const char *pointer,
                              const char *subject) {
    const char **names = arena_alloc(memory, table->feature_count * sizeof *names);
    if (!names) return false;
    for (size_t j = 0; j < table->feature_count; j++) names[j] = table->features[j].name;
    const char *choice = table->feature_count > 0 ? quoted_list(memory, names, table->feature_count) : "none";
    problem_settled_by(fault, "features");
    return refuse(fault, PROBLEM_INVALID_VALUE, pointer,
                  "%s, which is no feature; the features are %s. If it is a column, name it in features too", subject,
                  choice);
}

const char *formula_name(arena *memory, const typed_table *table, bern_interaction parts) {
    const char *name = table->features[parts.columns[0]].name;
    for (size_t k = 1; k < parts.count; k++)
        name = phrase(memory, "%s:%s", name, table->features[parts.columns[k]].name);
    return name;
}

/* ---- References ---- */

static double number_in(const char *text) {
    const char *end = text + strlen(text);
    double value;
    return end > text && decimal_parse(text, end, '.', &value) == end ? value : NAN;
}

/* The level of that name or, failing that, the first that is the same number: 2.0 finds 2. Else NO_NAME. */
static size_t find_level(const typed_column *factor, const char *label) {
    size_t named = typed_column_level(factor, label, strlen(label));
    if (named != NO_NAME) return named;
    double number = number_in(label);
    for (size_t level = 0; level < factor->level_count; level++)
        if (number_in(factor->levels[level]) == number) return level;
    return NO_NAME;
}

static bool read_reference(arena *memory, problem *fault, const typed_table *table, map_entry entry,
                           bern_factor *factors, bool *has_reference) {
    const char *pointer = pointer_to_member(memory, "/reference", entry.name);
    size_t column = find_feature(table, entry.name, strlen(entry.name));
    if (column == NO_NAME)
        return refuse_no_feature(memory, fault, table, pointer, phrase(memory, "reference names \"%s\"", entry.name));
    const typed_column *feature = &table->features[column];
    size_t level = find_level(feature, entry.value);
    if (level != NO_NAME && !has_reference[column]) {
        factors[column].reference = (uint32_t)level;
        has_reference[column] = true;
        return true;
    }
    fault->column = feature->name;
    if (has_reference[column])
        return refuse(fault, PROBLEM_INVALID_VALUE, pointer, "reference gives factor \"%s\" two levels; give one",
                      feature->name);
    if (!feature->is_factor) {
        problem_settled_by(fault, "factors");
        return refuse(fault, PROBLEM_INVALID_VALUE, pointer,
                      "column \"%s\" is numbers, so it has no reference level; to take it as categories, name it in "
                      "factors",
                      feature->name);
    }
    return refuse(fault, PROBLEM_INVALID_VALUE, pointer,
                  "factor \"%s\" has no level \"%s\" in the rows in use; its reference must be one of %s",
                  feature->name, entry.value, quoted_list(memory, feature->levels, feature->level_count));
}

bool formula_read_references(arena *memory, problem *fault, const typed_table *table, text_map given,
                             bern_design *design) {
    if (given.count == 0) return true;
    bern_factor *factors = arena_alloc(memory, table->feature_count * sizeof *factors);
    bool *has_reference = arena_zeroed(memory, table->feature_count + 1, sizeof *has_reference);
    if (!factors || !has_reference) return false;
    for (size_t j = 0; j < table->feature_count; j++) factors[j] = design->factors[j];
    design->factors = factors;
    for (size_t i = 0; i < given.count; i++)
        if (!read_reference(memory, fault, table, given.entries[i], factors, has_reference)) return false;
    return true;
}

/* ---- Interactions ---- */

/* R's a*b means the same as a:b here, since the features themselves are always in the model. */
static const char SEPARATORS[] = ":*";

typedef struct {
    bern_interaction parts; /* its count may pass the limit, and then the later columns are not kept */
    const char *unknown;    /* where a part that is no feature starts, or NULL */
} parsed_interaction;

/* The feature with the longest name that the text starts with, up to a separator: a name may hold one itself. */
static size_t find_first_part(const typed_table *table, const char *text, const char **end) {
    enum { MOST_SEPARATORS = 16 };
    size_t found = NO_NAME;
    const char *stop = text;
    for (int tries = 0; tries < MOST_SEPARATORS; tries++, stop++) {
        stop += strcspn(stop, SEPARATORS);
        size_t length = (size_t)(stop - text);
        while (length > 0 && text[length - 1] == ' ') length--;
        size_t feature = find_feature(table, text, length);
        if (feature != NO_NAME) {
            found = feature;
            *end = stop;
        }
        if (!*stop) break;
    }
    return found;
}

static parsed_interaction parse_interaction(const typed_table *table, const char *text) {
    parsed_interaction parsed = {0};
    for (const char *end = text; parsed.parts.count <= BERN_MAX_INTERACTING; text = end + 1) {
        text += strspn(text, " ");
        size_t feature = find_first_part(table, text, &end);
        if (feature == NO_NAME) return (parsed_interaction){.unknown = text};
        if (parsed.parts.count < BERN_MAX_INTERACTING) parsed.parts.columns[parsed.parts.count] = feature;
        parsed.parts.count++;
        if (!*end) break;
    }
    return parsed;
}

static bool is_interaction(const void *table, const char *text) { return !parse_interaction(table, text).unknown; }

static size_t count_shared(bern_interaction a, bern_interaction b) {
    size_t shared = 0;
    for (size_t i = 0; i < a.count; i++)
        for (size_t k = 0; k < b.count; k++) shared += a.columns[i] == b.columns[k];
    return shared;
}

static bool check_interaction(arena *memory, problem *fault, const typed_table *table, const char *text, size_t index,
                              parsed_interaction parsed) {
    const char *pointer = pointer_to_index(memory, "/interactions", index);
    if (parsed.unknown)
        return refuse_no_feature(memory, fault, table, pointer,
                                 phrase(memory, "interaction \"%s\" names \"%.*s\"", text,
                                        (int)strcspn(parsed.unknown, SEPARATORS), parsed.unknown));
    if (parsed.parts.count < 2 || parsed.parts.count > BERN_MAX_INTERACTING)
        return refuse(fault, PROBLEM_INVALID_VALUE, pointer,
                      "interaction \"%s\" must join 2 to %d features with colons, as in age:smoke", text,
                      BERN_MAX_INTERACTING);
    return count_shared(parsed.parts, parsed.parts) == parsed.parts.count ||
           refuse(fault, PROBLEM_INVALID_VALUE, pointer,
                  "interaction \"%s\" names a feature twice; for a square, send a column of the squares", text);
}

typedef struct {
    bern_interaction *items;
    size_t count;
} interaction_list;

/* a:b and b:a are the same. */
static void add_once(interaction_list *list, bern_interaction parts) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].count == parts.count && count_shared(list->items[i], parts) == parts.count) return;
    list->items[list->count++] = parts;
}

static void add_with_those_it_holds(interaction_list *list, bern_interaction parts) {
    for (size_t left_out = parts.count; parts.count > 2 && left_out-- > 0;) {
        bern_interaction fewer = {0};
        for (size_t k = 0; k < parts.count; k++)
            if (k != left_out) fewer.columns[fewer.count++] = parts.columns[k];
        add_with_those_it_holds(list, fewer);
    }
    add_once(list, parts);
}

static bool refuse_too_many(problem *fault) {
    return refuse(fault, PROBLEM_TOO_LARGE, "/interactions",
                  "the model would have over %d features and interactions, which is the limit; name fewer",
                  BERN_MAX_TERMS);
}

bool formula_read_interactions(arena *memory, problem *fault, const typed_table *table, text_list given,
                               bern_design *design) {
    enum { MOST_BROUGHT_IN = 1 << BERN_MAX_INTERACTING };
    if (given.count == 0) return true;
    if (given.count > BERN_MAX_TERMS) return refuse_too_many(fault);
    given = text_list_split(memory, given, is_interaction, table);
    if (given.count > BERN_MAX_TERMS) return refuse_too_many(fault);
    interaction_list list = {.items = arena_alloc(memory, given.count * MOST_BROUGHT_IN * sizeof *list.items)};
    if (!list.items) return false;
    for (size_t i = 0; i < given.count; i++) {
        parsed_interaction parsed = parse_interaction(table, given.items[i]);
        if (!check_interaction(memory, fault, table, given.items[i], i, parsed)) return false;
        add_with_those_it_holds(&list, parsed.parts);
        if (table->feature_count + list.count > BERN_MAX_TERMS) return refuse_too_many(fault);
    }
    design->interactions = list.items;
    design->interaction_count = list.count;
    return true;
}
