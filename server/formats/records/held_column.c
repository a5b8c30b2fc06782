#include "formats/records/held_column.h"

#include <endian.h>
#include <string.h>

#include "base/limits.h"

typedef struct held_segment {
    struct held_segment *next;
    size_t length; /* set when the next one starts */
    unsigned char bytes[];
} held_segment;

/* The first byte of a cell says what it is. A double is stored with its exponent first and its sign last, so that any
 * from 2^-63 to 2^65 starts with one of sixteen bytes, and needs no other mark. */
enum {
    MARK_ZERO,
    MARK_ONE,
    MARK_FALSE,
    MARK_TRUE,
    MARK_ABSENT,
    MARK_ARRAY,
    MARK_OBJECT,
    MARK_TOO_LONG,
    MARK_ANY_NUMBER,  /* then the double */
    MARK_GAP,         /* then a uint64_t: that many rows are absent */
    MARK_TEXT_NUMBER, /* then a uint32_t: its number among the column's texts */
    MARK_TEXT,        /* then its length, as a uint16_t, and its bytes */
    FIRST_EXPONENT = 0x78,
    FIRST_TEXT = 0x88, /* and up: the column's first texts */
    EXPONENTS = FIRST_TEXT - FIRST_EXPONENT,
    EARLY_TEXTS = 0x100 - FIRST_TEXT
};

enum { LONGEST_MARKED = 1 + sizeof(uint64_t), LARGEST_SEGMENT = 64 << 10, BYTES_TO_INDEX_A_TEXT = 64 };

static const char false_text[CELL_READABLE] = "false", true_text[CELL_READABLE] = "true";

/* The cells that are a mark alone. */
static const cell lone_marks[] = {
    [MARK_ZERO] = {.number = 0, .form = CELL_NUMBER},
    [MARK_ONE] = {.number = 1, .form = CELL_NUMBER},
    [MARK_FALSE] = {.text = false_text, .length = sizeof "false" - 1, .form = CELL_FLAG},
    [MARK_TRUE] = {.text = true_text, .length = sizeof "true" - 1, .form = CELL_FLAG},
    [MARK_ABSENT] = {.form = CELL_ABSENT},
    [MARK_ARRAY] = {.form = CELL_ARRAY},
    [MARK_OBJECT] = {.form = CELL_OBJECT},
    [MARK_TOO_LONG] = {.form = CELL_TOO_LONG},
};

/* ---- Writing ---- */

static bool add_segment(held_column *self, arena *memory, size_t least) {
    size_t size = self->bytes / 4 < LARGEST_SEGMENT ? self->bytes / 4 : LARGEST_SEGMENT;
    size += least;
    held_segment *segment = arena_resize(memory, NULL, sizeof *segment + size);
    if (!segment) return false;
    segment->next = NULL;
    if (self->last) {
        self->last->length = (size_t)(self->at - self->last->bytes);
        self->last->next = segment;
    } else {
        self->first = segment;
    }
    self->last = segment;
    self->at = segment->bytes;
    self->end = segment->bytes + size;
    self->bytes += sizeof *segment + size;
    return true;
}

static inline bool has_room(const held_column *self, size_t size) {
    return self->at && (size_t)(self->end - self->at) >= size;
}

static inline bool make_room(held_column *self, arena *memory, size_t size) {
    return has_room(self, size) || add_segment(self, memory, size);
}

static inline unsigned char *put_marked(unsigned char *at, unsigned char mark, const void *bytes, size_t size) {
    *at = mark;
    return mempcpy(at + 1, bytes, size);
}

static inline unsigned char *put_number(unsigned char *at, double number) {
    const uint64_t bits_of_one = UINT64_C(0x3ff) << 52;
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    bool is_one = bits == bits_of_one;
    if (bits == (is_one ? bits_of_one : 0)) {
        *at = is_one ? MARK_ONE : MARK_ZERO;
        return at + 1;
    }
    bits = bits << 1 | bits >> 63;
    if ((bits >> 56) - FIRST_EXPONENT >= EXPONENTS) return put_marked(at, MARK_ANY_NUMBER, &number, sizeof number);
    bits = htobe64(bits);
    return mempcpy(at, &bits, sizeof bits);
}

static bool add_gap(held_column *self, arena *memory, uint64_t rows) {
    if (!make_room(self, memory, LONGEST_MARKED)) return false;
    if (rows > LONGEST_MARKED)
        self->at = put_marked(self->at, MARK_GAP, &rows, sizeof rows);
    else
        self->at = (unsigned char *)memset(self->at, MARK_ABSENT, rows) + rows;
    return true;
}

static bool add_spelled_text(held_column *self, arena *memory, cell value) {
    uint16_t length = (uint16_t)value.length;
    if (!make_room(self, memory, 1 + sizeof length + (length > CELL_READABLE ? length : CELL_READABLE))) return false;
    self->at = mempcpy(put_marked(self->at, MARK_TEXT, &length, sizeof length), value.text, length);
    return true;
}

static bool add_text(held_column *self, arena *memory, cell value) {
    size_t known = self->texts.count, number;
    if (known < MAX_COLUMN_TEXTS) {
        number = names_add(&self->texts, memory, value.text, value.length);
        if (number == NO_NAME) return false;
    } else if (value.length <= LONGEST_IDENTIFIER) {
        return add_spelled_text(self, memory, value);
    } else {
        number = names_find(&self->texts, value.text, value.length);
    }
    if (number == NO_NAME) {
        held_column_release(self, memory);
        self->lost_texts = true;
        return true;
    }
    if (number == known) {
        uint16_t *lengths = arena_reserve(memory, self->lengths, &self->length_capacity, known + 1, sizeof *lengths);
        if (!lengths) return false;
        self->lengths = lengths;
        lengths[number] = (uint16_t)value.length;
        self->bytes += value.length + BYTES_TO_INDEX_A_TEXT;
    }
    if (number < EARLY_TEXTS)
        *self->at++ = (unsigned char)(FIRST_TEXT + number);
    else
        self->at = put_marked(self->at, MARK_TEXT_NUMBER, &(uint32_t){(uint32_t)number}, sizeof(uint32_t));
    return true;
}

static __attribute__((noinline)) bool add_any(held_column *self, arena *memory, uint64_t row, cell value) {
    static const unsigned char marks[] = {[CELL_ABSENT] = MARK_ABSENT,
                                          [CELL_ARRAY] = MARK_ARRAY,
                                          [CELL_OBJECT] = MARK_OBJECT,
                                          [CELL_TOO_LONG] = MARK_TOO_LONG};
    uint64_t gap = row - self->rows;
    self->rows = row + 1;
    if (self->lost_texts) return true;
    if (gap > 0 && !add_gap(self, memory, gap)) return false;
    if (!make_room(self, memory, LONGEST_MARKED)) return false;
    if (value.form == CELL_NUMBER)
        self->at = put_number(self->at, value.number);
    else if (value.form == CELL_QUOTED)
        return add_text(self, memory, value);
    else if (value.form == CELL_FLAG)
        *self->at++ = *value.text == 't' ? MARK_TRUE : MARK_FALSE;
    else
        *self->at++ = marks[value.form];
    return true;
}

bool held_column_add(held_column *self, arena *memory, uint64_t row, cell value) {
    if (value.form != CELL_NUMBER || row != self->rows || !has_room(self, LONGEST_MARKED))
        return add_any(self, memory, row, value);
    self->rows++;
    self->at = put_number(self->at, value.number);
    return true;
}

bool held_column_add_numbers(held_column *self, arena *memory, const double *numbers, size_t count, size_t stride) {
    self->rows += count;
    for (size_t i = 0; i < count && !self->lost_texts;) {
        if (!make_room(self, memory, LONGEST_MARKED)) return false;
        unsigned char *at = self->at, *last = self->end - LONGEST_MARKED;
        for (; i < count && at <= last; i++) at = put_number(at, numbers[i * stride]);
        self->at = at;
    }
    return true;
}

static void release_before(held_column *self, arena *memory, const held_segment *kept) {
    while (self->first != kept) {
        held_segment *passed = self->first;
        self->first = passed->next;
        arena_release(memory, passed);
    }
}

void held_column_release(held_column *self, arena *memory) {
    release_before(self, memory, NULL);
    self->last = NULL;
    self->at = self->end = NULL;
}

/* ---- Reading ---- */

static void enter_segment(column_cursor *self, held_segment *segment) {
    self->segment = segment;
    self->at = segment->bytes;
    self->end = segment->next ? segment->bytes + segment->length : self->column->at;
}

/* A short text is copied to where CELL_READABLE bytes can be read. */
bool cursor_open(column_cursor *self, held_column *column, arena *memory) {
    *self = (column_cursor){.column = column};
    if (column->first) enter_segment(self, column->first);
    size_t count = column->texts.count;
    if (count == 0) return true;
    size_t size = count * sizeof(cell) + CELL_READABLE;
    for (size_t i = 0; i < count; i++) size += column->lengths[i] < CELL_READABLE ? column->lengths[i] : 0;
    self->texts = arena_resize(memory, NULL, size);
    if (!self->texts) return false;
    char *copies = (char *)(self->texts + count);
    for (size_t i = 0; i < count; i++) {
        cell text = {.text = column->texts.names[i], .length = column->lengths[i], .form = CELL_QUOTED};
        if (text.length < CELL_READABLE) {
            text.text = memcpy(copies, text.text, text.length);
            copies += text.length;
        }
        self->texts[i] = text;
    }
    return true;
}

/* Of a mark with more after it. */
static cell read_marked(column_cursor *self) {
    unsigned char mark = *self->at++;
    cell value = {.form = CELL_ABSENT};
    if (mark == MARK_ANY_NUMBER) {
        value.form = CELL_NUMBER;
        memcpy(&value.number, self->at, sizeof value.number);
        self->at += sizeof value.number;
    } else if (mark == MARK_GAP) {
        memcpy(&self->absent, self->at, sizeof self->absent);
        self->at += sizeof self->absent;
        self->absent--;
    } else if (mark == MARK_TEXT_NUMBER) {
        uint32_t number;
        memcpy(&number, self->at, sizeof number);
        value = self->texts[number];
        self->at += sizeof number;
    } else {
        uint16_t length;
        memcpy(&length, self->at, sizeof length);
        value = (cell){.text = (const char *)self->at + sizeof length, .length = length, .form = CELL_QUOTED};
        self->at += sizeof length + length;
    }
    return value;
}

/* Reads the common cells that come next in this segment, and returns how many. */
static size_t read_run(column_cursor *self, cell *cells, size_t most) {
    const unsigned char *at = self->at, *end = self->end;
    size_t count = 0;
    for (; count < most && at != end; count++) {
        unsigned mark = *at;
        if (mark - FIRST_EXPONENT < EXPONENTS) {
            uint64_t bits;
            memcpy(&bits, at, sizeof bits);
            bits = be64toh(bits);
            bits = bits >> 1 | bits << 63;
            cells[count] = (cell){.form = CELL_NUMBER};
            memcpy(&cells[count].number, &bits, sizeof bits);
            at += sizeof bits;
        } else if (mark >= FIRST_TEXT || mark < MARK_ANY_NUMBER) {
            cells[count] = mark >= FIRST_TEXT ? self->texts[mark - FIRST_TEXT] : lone_marks[mark];
            at++;
        } else {
            break;
        }
    }
    self->at = at;
    return count;
}

void cursor_read(column_cursor *self, cell *cells, size_t count) {
    for (size_t row = 0; row < count;) {
        if (self->absent > 0) {
            size_t absent = self->absent < count - row ? self->absent : count - row;
            memset(cells + row, 0, absent * sizeof *cells);
            self->absent -= absent;
            row += absent;
        } else if (self->at != self->end) {
            row += read_run(self, cells + row, count - row);
            if (row < count && self->at != self->end) cells[row++] = read_marked(self);
        } else if (self->segment && self->segment->next) {
            enter_segment(self, self->segment->next);
        } else {
            self->absent = UINT64_MAX;
        }
    }
}

void cursor_release_passed(column_cursor *self, arena *memory) { release_before(self->column, memory, self->segment); }

void cursor_close(column_cursor *self, arena *memory) { arena_release(memory, self->texts); }
