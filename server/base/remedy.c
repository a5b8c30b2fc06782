#include "base/remedy.h"

#include <string.h>

void remedies_add(remedy_list *list, arena *memory, const remedy_field *fields) {
    if (list->count == MAX_REMEDIES) return;
    size_t count = 0;
    while (fields[count].name) count++;
    size_t size = (count + 1) * sizeof *fields;
    remedy_field *copy = arena_alloc(memory, size);
    if (copy) list->items[list->count++] = memcpy(copy, fields, size);
}

text_list text_list_plus(arena *memory, text_list list, const char *item) {
    const char **items = arena_alloc(memory, (list.count + 1) * sizeof *items);
    if (!items) return (text_list){0};
    for (size_t i = 0; i < list.count; i++) items[i] = list.items[i];
    items[list.count] = item;
    return (text_list){items, list.count + 1, list.from_query};
}

count_list count_list_plus(arena *memory, count_list list, uint64_t item) {
    uint64_t *items = arena_alloc(memory, (list.count + 1) * sizeof *items);
    if (!items) return (count_list){0};
    for (size_t i = 0; i < list.count; i++) items[i] = list.items[i];
    items[list.count] = item;
    return (count_list){items, list.count + 1};
}

static void write_map(writer *out, const char *key, text_map map) {
    write_object(out, key);
    for (size_t i = 0; i < map.count;) {
        const char *name = map.entries[i].name;
        write_key(out, name);
        write_array(out, NULL);
        for (; i < map.count && strcmp(map.entries[i].name, name) == 0; i++)
            write_text(out, NULL, map.entries[i].value);
        write_array_end(out);
    }
    write_object_end(out);
}

static void write_field(writer *out, const remedy_field *field) {
    switch (field->kind) {
    case REMEDY_TEXT:
        write_text(out, field->name, field->text);
        break;
    case REMEDY_FLAG:
        write_bool(out, field->name, field->flag);
        break;
    case REMEDY_NUMBER:
        write_number(out, field->name, field->number);
        break;
    case REMEDY_TEXTS:
        write_texts(out, field->name, field->texts.items, field->texts.count);
        break;
    case REMEDY_COUNTS:
        write_array(out, field->name);
        for (size_t i = 0; i < field->counts.count; i++) write_count(out, NULL, field->counts.items[i]);
        write_array_end(out);
        break;
    case REMEDY_MAP:
        write_map(out, field->name, field->map);
        break;
    }
}

void remedies_write(const remedy_list *list, writer *out) {
    if (list->count == 0) return;
    write_array(out, "remedies");
    for (size_t i = 0; i < list->count; i++) {
        write_object(out, NULL);
        for (const remedy_field *field = list->items[i]; field->name; field++) write_field(out, field);
        write_object_end(out);
    }
    write_array_end(out);
}
