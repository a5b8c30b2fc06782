#include "api/call/files.h"

#include <inttypes.h>
#include <string.h>

#include "api/call/body.h"
#include "api/call/table_body.h"
#include "api/data/input.h"
#include "base/sizes.h"
#include "formats/gzip.h"
#include "formats/multipart/splitter.h"

/* A step of gzip can inflate a thousandfold. */
enum { GZIP_STEP = 16 << 10, INFLATED_PER_TURN = 128 << 10 };

struct files_reader {
    request *req;
    const char *content_type;
    row_sink *sink; /* NULL before the first piece */
    part_splitter splitter;
    size_t parts, capacity;
    uint64_t inflated;
    bool has_table;                        /* in some file */
    name_set file_names, names_with_parts; /* where a field names _file */
    /* The part that is being read, or was last. */
    arena *memory;
    const char *name, *part_name, *type;
    bool is_open, has_content, is_file;
    gzip_reader *gzip;
    body_reader body;
};

files_reader *files_reader_new(request *req, const char *content_type) {
    files_reader *self = arena_zeroed(req->memory, 1, sizeof *self);
    if (!self) return NULL;
    self->req = req;
    self->content_type = content_type;
    return self;
}

/* ---- One part ---- */

static bool begin_part(files_reader *self, const char *headers) {
    request *req = self->req;
    if (++self->parts > MAX_FILES)
        return refuse(&req->fault, PROBLEM_TOO_LARGE, NULL, "a body may have %d files; join some of them", MAX_FILES);
    self->body.table = self->body.csv = NULL;
    self->gzip = NULL;
    self->has_content = false;
    self->memory = arena_next_part(req->memory);
    if (!self->memory) return false;
    const char *disposition = part_header(self->memory, headers, "Content-Disposition");
    const char *name = type_parameter(self->memory, disposition, "filename");
    self->is_file = name != NULL;
    self->part_name = type_parameter(self->memory, disposition, "name");
    if (!name) name = self->part_name;
    self->name = name ? readable_text(req->memory, name, strlen(name)) : "";
    self->type = part_header(self->memory, headers, "Content-Type");
    self->is_open = true;
    return true;
}

static bool refuse_format(const files_reader *self) {
    if (!self->is_file)
        return refuse(
            &self->req->fault, PROBLEM_INVALID_VALUE, "/data",
            "this part is no file; put fields in the query string, and send a file as curl -F a=@old.csv does");
    return refuse(
        &self->req->fault, PROBLEM_INVALID_VALUE, "/data",
        "its format is unknown; end its name with .csv, .tsv, .json, .jsonl or .ndjson, and then with .gz if it "
        "is gzip, or give its type, as curl -F 'a=@old.txt;type=text/csv' does");
}

/* Clients send no folders, so the files of curl -F a=@old/run.csv -F b=@new/run.csv would have one label. */
static bool check_name(files_reader *self) {
    request *req = self->req;
    if (!req->bulk.data || !source_wanted(table_source_of(req), "_file")) return true;
    const char *both = phrase(self->memory, "%s\n%s", self->name, self->part_name ? self->part_name : "");
    if (names_add(&self->file_names, req->memory, self->name, strlen(self->name)) == NO_NAME ||
        names_add(&self->names_with_parts, req->memory, both, strlen(both)) == NO_NAME)
        return false;
    return self->file_names.count == self->names_with_parts.count ||
           refuse(&req->fault, PROBLEM_INVALID_VALUE, "/data",
                  "the name is that of an earlier file, so _file cannot tell them apart; rename one, as curl -F "
                  "'b=@new/run.csv;filename=new.csv' does, or send both under one part's name to join them");
}

/* A file is opened at its first byte, so an empty one, such as Spark's _SUCCESS, needs no format. */
static bool open_file(files_reader *self) {
    request *req = self->req;
    self->has_content = true;
    if (!check_name(self)) return false;
    byte_span name = {self->name, strlen(self->name)};
    if (has_extension(name, ".gz")) {
        name.length -= strlen(".gz");
        self->gzip = gzip_begin(self->memory, "its name ends with .gz, but it");
        if (!self->gzip) return false;
    }
    const table_format *format = format_of_type(self->type);
    if (!format && !type_is(self->type, "application/json")) {
        format = format_of_name(name);
        if (!format && !has_extension(name, ".json")) return refuse_format(self);
    }
    body_start_file(&self->body, req, self->type, format, self->sink, self->memory);
    return self->sink->next_file(self->sink, self->name);
}

static bool inflate(files_reader *self, byte_span content) {
    request *req = self->req;
    while (content.length > 0 || gzip_has_more(self->gzip)) {
        byte_span plain;
        if (!gzip_read(self->gzip, &content, &plain, &req->fault)) return false;
        self->inflated += plain.length;
        if (req->progress.read + self->inflated > req->max_body)
            return refuse(&req->fault, PROBLEM_TOO_LARGE, NULL,
                          "the body, once inflated, is over the limit of %" PRIu64
                          " bytes (--max-body); send counts, or less at a time",
                          req->max_body);
        if (!body_feed(&self->body, plain.bytes, plain.length)) return false;
    }
    return true;
}

static bool take_content(files_reader *self, byte_span content) {
    if (!self->has_content && !open_file(self)) return false;
    return self->gzip ? inflate(self, content) : body_feed(&self->body, content.bytes, content.length);
}

static bool list_file(files_reader *self) {
    file_list *list = &self->req->bulk.files;
    table_file *items = arena_reserve(self->req->memory, list->items, &self->capacity, list->count + 1, sizeof *items);
    if (!items) return false;
    list->items = items;
    items[list->count++] =
        (table_file){self->name, self->sink->layout, .is_empty = !self->has_content || !self->body.table};
    self->has_table |= !items[list->count - 1].is_empty;
    return true;
}

static bool end_part(files_reader *self) {
    if (self->gzip && !gzip_end(self->gzip, &self->req->fault)) return false;
    if ((self->has_content && !body_finish(&self->body)) || !list_file(self)) return false;
    self->is_open = false;
    return true;
}

/* ---- The body ---- */

static bool begin(files_reader *self) {
    request *req = self->req;
    if (!part_splitter_start(&self->splitter, type_parameter(req->memory, self->content_type, "boundary"), &req->fault))
        return false;
    self->sink = table_body_open(req, FORMAT_FIELDS);
    return self->sink != NULL;
}

static bool take_step(files_reader *self, byte_span *piece) {
    bool may_inflate = self->is_open && (self->gzip || !self->has_content);
    byte_span step = {piece->bytes, may_inflate ? lesser(piece->length, GZIP_STEP) : piece->length}, output;
    part_event event = part_splitter_next(&self->splitter, &step, &output);
    span_take(piece, (size_t)(step.bytes - piece->bytes));
    switch (event) {
    case PART_HEADERS:
        return begin_part(self, output.bytes);
    case PART_CONTENT:
        return take_content(self, output);
    case PART_END:
        return end_part(self);
    default:
        return event == PART_NOTHING;
    }
}

bool files_feed(files_reader *self, byte_span *piece) {
    if (piece->length > 0 && !self->sink && !begin(self)) return false;
    for (uint64_t before = self->inflated; piece->length > 0 && self->inflated - before < INFLATED_PER_TURN;)
        if (!take_step(self, piece)) return false;
    return true;
}

bool files_finish(files_reader *self) {
    if (!self->sink) return true;
    self->is_open = false;
    return part_splitter_finish(&self->splitter) &&
           (self->has_table ||
            refuse(&self->req->fault, PROBLEM_NO_DATA, "/data", "the body has no file that is not empty"));
}

/* These fields apply to every file, so what would mend one could silently lose rows of the others, or garble them. */
static void withhold_remedies(problem *fault) {
    static const struct {
        const char *field, *caution;
    } harmful[] = {
        {"skip", "Beware that skip applies to every file"},
        {"charset", "Beware that charset applies to every file; for one, send its type, as curl -F "
                    "'a=@old.csv;type=text/csv;charset=windows-1252' does"},
    };
    remedy_list *remedies = &fault->remedies;
    for (size_t row = 0; row < COUNT_OF(harmful); row++) {
        size_t kept = 0;
        for (size_t i = 0; i < remedies->count; i++)
            if (strcmp(remedies->items[i]->name, harmful[row].field) != 0) remedies->items[kept++] = remedies->items[i];
        if (kept < remedies->count)
            fault->detail = phrase(fault->memory, "%s. %s", fault->detail, harmful[row].caution);
        remedies->count = kept;
    }
}

void files_explain_refusal(files_reader *self) {
    problem *fault = &self->req->fault;
    if (!fault->file && self->is_open) fault->file = self->name;
    if (!fault->file) return;
    if (fault->file == self->name) body_explain_refusal(&self->body);
    if (self->parts > 1 || self->splitter.place != IN_EPILOGUE) withhold_remedies(fault);
    fault->detail = phrase(fault->memory, "in the file \"%s\", %s", fault->file, fault->detail);
}
