#include "base/folding.h"

#include <stdlib.h>
#include <unicase.h>

#include "base/text.h"

/* Nearly all names are ASCII, and a table may have 100,000 of them. */
static bool fold_ascii(const char *text, size_t length, folded_text *folded) {
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)text[i] >= 0x80) return false;
        folded->text[i] = lowered_letter(text[i]);
    }
    folded->length = length;
    return true;
}

static bool is_ascii(const char *text, size_t length) {
    unsigned char all = 0;
    for (size_t i = 0; i < length; i++) all |= (unsigned char)text[i];
    return all < 0x80;
}

static bool is_in_room(uint8_t *result, const folded_text *room) {
    if (result == (const uint8_t *)room->text) return true;
    free(result);
    return false;
}

bool normalise(const char *text, size_t length, folded_text *normal) {
    if (length > MAX_TOKEN_BYTES) return false;
    if (is_ascii(text, length)) {
        normal->length = length;
        memcpy(normal->text, text, length);
        return true;
    }
    normal->length = sizeof normal->text;
    return is_in_room(
        u8_normalize(UNINORM_NFC, (const uint8_t *)text, length, (uint8_t *)normal->text, &normal->length), normal);
}

bool fold_case(const char *text, size_t length, folded_text *folded) {
    if (length > MAX_TOKEN_BYTES) return false;
    if (fold_ascii(text, length, folded)) return true;
    uint8_t *room = (uint8_t *)folded->text;
    folded->length = sizeof folded->text;
    return is_in_room(u8_casefold((const uint8_t *)text, length, NULL, UNINORM_NFC, room, &folded->length), folded);
}
