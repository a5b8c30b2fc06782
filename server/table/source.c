#include "table/source.h"

#include "base/folding.h"
#include "base/sizes.h"
#include "base/text.h"

enum { MOST_NAMES_SHOWN = 1000, ROWS_OF_HEADERS = 3 };

/* ---- The names asked for ---- */

/* The index's entry for a name, which is NULL in a new one. NULL itself when out of memory. */
static found_column **entry_for(column_index *index, arena *memory, const char *name, size_t length) {
    size_t known = index->names.count;
    found_column **columns = arena_reserve(memory, index->columns, &index->capacity, known + 1, sizeof(found_column *));
    if (!columns) return NULL;
    index->columns = columns;
    columns[known] = NULL;
    size_t number = names_add(&index->names, memory, name, length);
    return number == NO_NAME ? NULL : &columns[number];
}

static found_column *look_up(const column_index *index, const char *name, size_t length) {
    size_t number = names_find(&index->names, name, length);
    return number == NO_NAME ? NULL : index->columns[number];
}

static bool want_parents(table_source *self, const folded_text *path) {
    for (size_t i = 1; i < path->length; i++)
        if (path->text[i] == '.' && names_add(&self->folded_parents, self->memory, path->text, i) == NO_NAME)
            return false;
    return true;
}

found_column *source_want(table_source *self, const char *name) {
    found_column **entry = entry_for(&self->by_name, self->memory, name, strlen(name));
    if (!entry) return NULL;
    if (*entry) return *entry;
    found_column *column = arena_alloc(self->memory, sizeof *column);
    if (!column) return NULL;
    *entry = column;
    *column = (found_column){.name = name, .slot = NO_SLOT};
    folded_text folded;
    if (!fold_case(name, strlen(name), &folded)) return column;
    found_column **alike = entry_for(&self->by_folded_name, self->memory, folded.text, folded.length);
    if (!alike || !want_parents(self, &folded)) return NULL;
    column->next_alike = *alike;
    *alike = column;
    return column;
}

bool source_starts_with(const void *self, const char *name) {
    const found_column *column = look_up(&((const table_source *)self)->by_name, name, strlen(name));
    return column && column->match != MATCH_NONE && column->first_row == 0;
}

/* ---- The columns offered ---- */

static const char *readable_name(arena *memory, const column_offer *offer) {
    if (is_plain_text(offer->name, offer->length)) return arena_text(memory, offer->name, offer->length);
    char *name = arena_alloc(memory, strlen("\ufffd") * offer->length + 1), *at = name;
    if (!name) return NULL;
    for (size_t i = 0; i < offer->length; i++) {
        bool is_ascii = offer->name[i] != '\0' && (unsigned char)offer->name[i] < 0x80;
        at = is_ascii ? mempcpy(at, &offer->name[i], 1) : stpcpy(at, "\ufffd");
    }
    *at = '\0';
    return name;
}

static bool bind_column(table_source *self, found_column *column, name_match match, const column_offer *offer,
                        column_choice *choice) {
    if (choice->slot == NO_SLOT) choice->slot = self->slot_count++;
    *column = (found_column){.name = readable_name(self->memory, offer),
                             .match = match,
                             .slot = choice->slot,
                             .index = self->column_count,
                             .first_row = offer->first_row,
                             .nested = offer->nested,
                             .unnamed = offer->unnamed,
                             .miscoded = !is_plain_text(offer->name, offer->length),
                             .next_alike = column->next_alike};
    return column->name != NULL;
}

/* A better match in a later row comes too late, since the rows before it have been counted. */
static bool claim(table_source *self, found_column *column, name_match match, const column_offer *offer,
                  column_choice *choice) {
    if (column->match == MATCH_NONE || (match > column->match && offer->first_row == column->first_row))
        return bind_column(self, column, match, offer, choice);
    column->ambiguous |= match >= column->match;
    return true;
}

static bool offer_to_names(table_source *self, const column_offer *offer, column_choice *choice) {
    const found_column *exact = look_up(&self->by_name, offer->name, offer->length);
    folded_text folded;
    if (self->by_name.names.count == 0 || !fold_case(offer->name, offer->length, &folded)) return true;
    choice->enter |= names_find(&self->folded_parents, folded.text, folded.length) != NO_NAME;
    for (found_column *column = look_up(&self->by_folded_name, folded.text, folded.length); column;
         column = column->next_alike) {
        name_match same_spelling = offer->nested ? MATCH_PATH : MATCH_EXACT;
        if (!claim(self, column, column == exact ? same_spelling : MATCH_OTHER_CASE, offer, choice)) return false;
    }
    return true;
}

/* As pandas, R and jsonlite name them. */
static bool holds_row_labels(const column_offer *offer) {
    static const char *const names[] = {"", "_row", "Unnamed: 0", "Unnamed: 0.1", "row.names", "rownames"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strlen(names[i]) == offer->length && memcmp(names[i], offer->name, offer->length) == 0) return true;
    return false;
}

static bool keep_plain(table_source *self, const column_offer *offer, column_choice *choice) {
    if (offer->nested || holds_row_labels(offer)) return true;
    self->plain_count += !offer->unnamed;
    if (self->plain_kept == self->most_plain) return true;
    found_column **plain =
        arena_reserve(self->memory, self->plain, &self->plain_capacity, self->plain_kept + 1, sizeof(found_column *));
    found_column *column = arena_zeroed(self->memory, 1, sizeof *column);
    if (plain) self->plain = plain;
    if (!plain || !column || !bind_column(self, column, MATCH_EXACT, offer, choice)) return false;
    plain[self->plain_kept++] = column;
    return true;
}

static bool keep_leading(table_source *self, const column_offer *offer, column_choice *choice) {
    if (self->leading_count == self->most_leading || !source_is_csv(self)) return true;
    return bind_column(self, &self->leading[self->leading_count++], MATCH_EXACT, offer, choice);
}

static bool list_name(table_source *self, const column_offer *offer) {
    self->has_miscoded_name |= !is_plain_text(offer->name, offer->length);
    if (self->name_count == MOST_NAMES_SHOWN || (offer->unnamed && offer->length == 0)) return true;
    const char **names =
        arena_reserve(self->memory, self->names, &self->name_capacity, self->name_count + 1, sizeof *names);
    if (!names) return false;
    self->names = names;
    names[self->name_count] = readable_name(self->memory, offer);
    return names[self->name_count++] != NULL;
}

static bool take_offer(row_sink *sink, const column_offer *offer, column_choice *choice) {
    table_source *self = (table_source *)sink;
    *choice = (column_choice){.slot = NO_SLOT, .enter = self->lists_paths && self->name_count < MOST_NAMES_SHOWN};
    bool taken = offer_to_names(self, offer, choice) && keep_plain(self, offer, choice) &&
                 keep_leading(self, offer, choice) && list_name(self, offer);
    self->column_count++;
    return taken;
}

bool source_start(table_source *self, arena *memory, problem *fault, const settings *asked, const char *field) {
    *self = (table_source){.sink.offer = take_offer,
                           .memory = memory,
                           .fault = fault,
                           .asked = asked,
                           .field = field,
                           .pointer = pointer_to_field(memory, field),
                           .last_in_use = &self->first_in_use};
    return markers_from(asked->na, memory, &self->markers);
}

/* ---- Refusals ---- */

void source_explain_refusal(const table_source *self) {
    problem *fault = self->fault;
    if (fault->columns.items) return;
    fault->columns = (text_list){.items = self->names, .count = self->name_count};
    if (self->sink.layout.advice) fault->detail = phrase(self->memory, "%s%s", fault->detail, self->sink.layout.advice);
}

bool source_may_be_heading(const table_source *self, uint64_t row, const char *text) {
    numeral number;
    return source_is_csv(self) && row < ROWS_OF_HEADERS && text && !numeral_read(text, strlen(text), &number);
}

bool source_repeats_heading(const table_source *self, const char *column, const char *text) {
    return source_is_csv(self) && column && text && strcmp(column, text) == 0;
}

void source_suggest_skip(const table_source *self, const char *lines) {
    const count_list *skipped = &self->asked->skip;
    const char *before = skipped->count > 0 ? " to the lines that it has" : "";
    self->fault->detail = phrase(self->memory, "%s. To pass over a second header or a note, add skip=%s%s",
                                 self->fault->detail, lines, before);
    problem_settled_by(self->fault, "skip");
}

static const char *why_not_found(table_source *self) {
    if (self->has_miscoded_name) {
        problem_settled_by(self->fault, "charset");
        return ". Some of them are not UTF-8: give the file's charset, such as charset=windows-1252";
    }
    if (!source_is_csv(self) || self->sink.layout.has_header || self->header_is_stated) return "";
    problem_settled_by(self->fault, "header");
    return ". The first row was read as data; if it holds names, add header=true";
}

bool source_check_found(table_source *self, const found_column *column, const char *role, const char *pointer) {
    if (column->match != MATCH_NONE && !column->ambiguous) return true;
    if (column->match == MATCH_EXACT)
        problem_record(self->fault, PROBLEM_INVALID_VALUE, self->pointer,
                       "the header has two columns named \"%s\"; rename or remove one", column->name);
    else if (column->ambiguous)
        problem_record(self->fault, PROBLEM_INVALID_VALUE, pointer,
                       "%s could be \"%s\" or another column: %s has that name in several letter cases, or as both a "
                       "key and a path. Its columns are %s",
                       role, column->name, self->field, quoted_list(self->memory, self->names, self->name_count));
    else
        problem_record(self->fault, PROBLEM_INVALID_VALUE, pointer,
                       "%s is \"%s\", but %s has no such column; its columns are %s%s", role, column->name, self->field,
                       quoted_list(self->memory, self->names, self->name_count), why_not_found(self));
    return false;
}
