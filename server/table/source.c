#include "table/source.h"

#include <inttypes.h>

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

static bool want_stem(table_source *self, const folded_text *name) {
    const char *hash = memrchr(name->text, '#', name->length);
    if (!hash) return true;
    found_column **counter = entry_for(&self->numbered, self->memory, name->text, (size_t)(hash - name->text));
    if (counter && !*counter) *counter = arena_zeroed(self->memory, 1, sizeof **counter);
    return counter && *counter;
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
    if (!alike || !want_parents(self, &folded) || !want_stem(self, &folded)) return NULL;
    column->next_alike = *alike;
    *alike = column;
    return column;
}

found_column *source_wanted(const table_source *self, const char *name) {
    return look_up(&self->by_name, name, strlen(name));
}

bool source_starts_with(const void *self, const char *name) {
    const found_column *column = source_wanted(self, name);
    return column && column->match != MATCH_NONE && column->first_row == 0;
}

bool is_same_column(const found_column *one, const found_column *other) {
    if (one->slot != NO_SLOT && other->slot != NO_SLOT) return one->slot == other->slot;
    return strcmp(one->name, other->name) == 0;
}

const cell *found_cells(const found_column *column, const row_block *block) {
    _Static_assert(CELL_ABSENT == 0, "zeroed cells are absent");
    static const cell absent[BLOCK_ROWS];
    if (column->slot < block->width) return block->columns[column->slot];
    return column->supplied ? column->supplied : absent;
}

/* ---- The columns offered ---- */

bool holds_row_labels(const column_offer *offer) {
    static const char *const names[] = {"", "_row", "Unnamed: 0", "Unnamed: 0.1", "row.names", "rownames"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strlen(names[i]) == offer->length && memcmp(names[i], offer->name, offer->length) == 0) return true;
    return offer->is_key;
}

static bool bind_column(table_source *self, found_column *column, name_match match, const column_offer *offer,
                        column_choice *choice) {
    if (choice->slot == NO_SLOT) choice->slot = self->slot_count++;
    const char *name = readable_text(self->memory, offer->name, offer->length);
    if (!name) return false;
    *column = (found_column){.name = name,
                             .match = match,
                             .slot = choice->slot,
                             .index = self->column_count,
                             .first_row = offer->first_row,
                             .supplied = column->supplied,
                             .nested = offer->nested,
                             .unnamed = offer->unnamed,
                             .holds_row_labels = holds_row_labels(offer),
                             .miscoded = !is_plain_text(offer->name, offer->length),
                             .was_found = true,
                             .is_late = column->was_found ? column->is_late : self->first_file != NULL,
                             .next_alike = column->next_alike};
    return true;
}

static bool add_rival(table_source *self, found_column *column, size_t *slot) {
    enum { MOST_RIVALS = 64 };
    table_shape shape = self->sink.layout.shape;
    if (shape != SHAPE_RECORDS && shape != SHAPE_JSON_LINES) return true;
    column->ambiguous |= self->rival_count == MOST_RIVALS;
    if (column->ambiguous) return true;
    struct rival_key *rivals =
        arena_reserve(self->memory, self->rivals, &self->rival_capacity, self->rival_count + 1, sizeof *rivals);
    if (!rivals) return false;
    if (*slot == NO_SLOT) *slot = self->slot_count++;
    self->rivals = rivals;
    rivals[self->rival_count++] = (struct rival_key){column, *slot};
    return true;
}

void source_watch_rivals(const table_source *self, const row_block *block) {
    for (size_t i = 0; i < self->rival_count; i++) {
        const struct rival_key *rival = &self->rivals[i];
        const cell *own = found_cells(rival->column, block);
        for (size_t row = 0; rival->slot < block->width && row < block->rows; row++)
            if (own[row].form == CELL_ABSENT && block->columns[rival->slot][row].form != CELL_ABSENT)
                rival->column->ambiguous = true;
    }
}

/* A better match that first appears in a later row cannot take the name over, since the earlier rows have been
 * counted. */
static bool claim(table_source *self, found_column *column, name_match match, const column_offer *offer,
                  column_choice *choice) {
    size_t earlier = column->slot;
    if (column->match == MATCH_NONE) return bind_column(self, column, match, offer, choice);
    if (match < column->match) return add_rival(self, column, &choice->slot);
    if (match > column->match && offer->first_row == column->first_row)
        return bind_column(self, column, match, offer, choice) && add_rival(self, column, &earlier);
    column->ambiguous = true;
    return true;
}

static bool offer_to_alike(table_source *self, const column_offer *offer, const folded_text *folded, name_match best,
                           column_choice *choice) {
    const found_column *exact = look_up(&self->by_name, offer->name, offer->length);
    for (found_column *column = look_up(&self->by_folded_name, folded->text, folded->length); column;
         column = column->next_alike)
        if (!claim(self, column, column == exact ? best : MATCH_OTHER_CASE, offer, choice)) return false;
    return true;
}

/* The second column that is called visits also goes by visits#2. */
static bool offer_by_number(table_source *self, column_offer offer, size_t number, column_choice *choice) {
    offer.name = phrase(self->memory, "%.*s#%zu", (int)offer.length, offer.name, number);
    offer.length = strlen(offer.name);
    folded_text folded;
    return !fold_case(offer.name, offer.length, &folded) ||
           offer_to_alike(self, &offer, &folded, MATCH_DERIVED, choice);
}

static bool offer_to_names(table_source *self, const column_offer *offer, column_choice *choice) {
    folded_text folded;
    if (self->by_name.names.count == 0 || !fold_case(offer->name, offer->length, &folded)) return true;
    choice->enter |= names_find(&self->folded_parents, folded.text, folded.length) != NO_NAME;
    found_column *counter = look_up(&self->numbered, folded.text, folded.length);
    return offer_to_alike(self, offer, &folded, offer->nested ? MATCH_DERIVED : MATCH_EXACT, choice) &&
           (!counter || offer_by_number(self, *offer, ++counter->index, choice));
}

/* The column of an earlier file that has this name, or NULL. */
static found_column *leading_named(const table_source *self, const column_offer *offer) {
    for (size_t i = 0; i < self->leading_before_file; i++) {
        found_column *column = self->leading[i];
        if (column->slot == NO_SLOT && strncasecmp(column->name, offer->name, offer->length) == 0 &&
            strlen(column->name) == offer->length)
            return column;
    }
    return NULL;
}

static bool keep_leading(table_source *self, const column_offer *offer, column_choice *choice) {
    if (offer->nested) return true;
    self->plain_count += !offer->unnamed && !holds_row_labels(offer);
    found_column *column = leading_named(self, offer);
    if (column) return bind_column(self, column, MATCH_EXACT, offer, choice);
    size_t count = self->leading_count;
    if (count >= self->most_leading && (count >= self->most_leading_of_text || !source_is_text(self))) return true;
    found_column **leading =
        arena_reserve(self->memory, self->leading, &self->leading_capacity, count + 1, sizeof(found_column *));
    if (leading) self->leading = leading;
    column = arena_zeroed(self->memory, 1, sizeof *column);
    if (!leading || !column) return false;
    leading[self->leading_count++] = column;
    choice->optional = choice->slot == NO_SLOT && !self->spec->is_regression;
    return bind_column(self, column, MATCH_EXACT, offer, choice);
}

static bool list_name(table_source *self, const column_offer *offer) {
    self->has_miscoded_name |= !is_plain_text(offer->name, offer->length);
    if (self->name_count == MOST_NAMES_SHOWN || (offer->unnamed && offer->length == 0)) return true;
    const char **names =
        arena_reserve(self->memory, self->names, &self->name_capacity, self->name_count + 1, sizeof *names);
    if (!names) return false;
    self->names = names;
    names[self->name_count] = readable_text(self->memory, offer->name, offer->length);
    return names[self->name_count++] != NULL;
}

static bool take_offer(row_sink *sink, const column_offer *offer, column_choice *choice) {
    table_source *self = (table_source *)sink;
    *choice = (column_choice){.slot = NO_SLOT, .enter = self->lists_paths && self->name_count < MOST_NAMES_SHOWN};
    bool taken = offer_to_names(self, offer, choice) && keep_leading(self, offer, choice) && list_name(self, offer);
    self->column_count++;
    return taken;
}

bool source_start(table_source *self, arena *memory, problem *fault, const table_spec *spec, const char *field) {
    *self = (table_source){.sink.offer = take_offer,
                           .memory = memory,
                           .fault = fault,
                           .spec = spec,
                           .field = field,
                           .pointer = pointer_to_field(memory, field),
                           .last_in_use = &self->first_in_use};
    return markers_start(&self->markers, memory, spec->na);
}

static void unbind(found_column *const *columns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        columns[i]->match = MATCH_NONE;
        columns[i]->slot = NO_SLOT;
        columns[i]->index = 0;
        columns[i]->ambiguous = false;
    }
}

void source_next_file(table_source *self, const char *name, bool last_had_rows) {
    if (last_had_rows && !self->first_file) self->first_file = self->file;
    if (last_had_rows) self->leading_before_file = self->leading_count;
    self->leading_count = self->leading_before_file;
    unbind(self->leading, self->leading_count);
    unbind(self->by_name.columns, self->by_name.names.count);
    unbind(self->numbered.columns, self->numbered.names.count);
    self->plain_count = self->name_count = self->column_count = self->slot_count = self->rival_count = 0;
    self->has_miscoded_name = false;
    self->file = name;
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
    return source_is_text(self) && row < ROWS_OF_HEADERS && text && !numeral_read(text, strlen(text), &number);
}

bool source_repeats_heading(const table_source *self, const char *column, const char *text) {
    return source_is_text(self) && column && text && strcmp(column, text) == 0;
}

const char *source_remedy_skip(const table_source *self, count_list lines) {
    count_list all = self->spec->dialect.skip;
    const char *listed = "";
    for (size_t i = 0; i < lines.count; i++) {
        all = count_list_plus(self->memory, all, lines.items[i]);
        listed = phrase(self->memory, "%s%s%" PRIu64, listed, i > 0 ? "," : "", lines.items[i]);
    }
    problem_remedy(self->fault, SET_COUNTS("skip", all));
    return listed;
}

void source_suggest_skip(const table_source *self, count_list lines) {
    const char *before = self->spec->dialect.skip.count > 0 ? " to the lines that it has" : "";
    self->fault->detail = phrase(self->memory, "%s. To pass over a second header or a note, add skip=%s%s",
                                 self->fault->detail, source_remedy_skip(self, lines), before);
}

void source_remedy_na(const table_source *self, const char *text) {
    text_list stated = label_list_meant(&self->markers.lists[false], self->memory, false);
    problem_remedy(self->fault, SET_TEXTS("na", text_list_plus(self->memory, stated, text)));
}

/* The start of a path, such as a in a.b, that is a column in which no row has had an object; or NULL. */
static const char *dead_end_of(const table_source *self, const char *path) {
    const char *end = NULL;
    for (size_t i = 0; i < self->name_count; i++) {
        const char *name = self->names[i];
        size_t length = strlen(name);
        if (end && strncmp(name, end, strlen(end)) == 0 && name[strlen(end)] == '.') end = NULL;
        if (strncmp(path, name, length) == 0 && (path[length] == '.' || path[length] == '[')) end = name;
    }
    return end;
}

static const char *why_not_found(table_source *self, const char *name) {
    const char *dead_end = source_is_text(self) ? NULL : dead_end_of(self, name);
    if (dead_end)
        return phrase(self->memory,
                      ". A path leads only through objects, and not into an array, as \"%s\" may be; give each "
                      "element a row of its own",
                      dead_end);
    if (self->has_miscoded_name) {
        problem_remedy(self->fault, SET_TEXT("charset", "windows-1252"));
        return ". Some of them are not UTF-8: give the file's charset, such as charset=windows-1252";
    }
    if (!self->sink.layout.header_is_guessed || self->sink.layout.has_header) return "";
    problem_remedy(self->fault, SET_FLAG("header", true));
    return ". The first row was read as data; if it holds names, add header=true";
}

bool source_check_found(table_source *self, const found_column *column, const char *role, const char *pointer) {
    if (column->match == MATCH_NONE ? column->supplied != NULL : !column->ambiguous) return true;
    self->fault->file = self->file;
    bool names_one_column = !strchr(role, '[') && strcmp(role, "where") != 0;
    for (int k = 1; k <= 2 && names_one_column && column->match == MATCH_EXACT && source_is_text(self); k++)
        problem_remedy(self->fault, SET_TEXT(role, phrase(self->memory, "%s#%d", column->name, k)));
    if (column->match == MATCH_EXACT && source_is_text(self))
        problem_record(self->fault, PROBLEM_INVALID_VALUE, self->pointer,
                       "the header has two columns named \"%s\"; name the first as %s#1 or the second as %s#2, with "
                       "%%23 for # in a query string",
                       column->name, column->name, column->name);
    else if (column->ambiguous)
        problem_record(self->fault, PROBLEM_INVALID_VALUE, pointer,
                       "%s could be \"%s\" or another column: %s has that name in several letter cases, or as both a "
                       "key and a path. Its columns are %s",
                       role, column->name, self->field, quoted_list(self->memory, self->names, self->name_count));
    else
        problem_record(self->fault, PROBLEM_INVALID_VALUE, pointer,
                       "%s is \"%s\", but %s has no such column; its columns are %s%s", role, column->name,
                       self->file ? self->file : self->field, quoted_list(self->memory, self->names, self->name_count),
                       why_not_found(self, column->name));
    return false;
}
