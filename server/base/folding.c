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

bool fold_case(const char *text, size_t length, folded_text *folded) {
    if (length > MAX_TOKEN_BYTES) return false;
    if (fold_ascii(text, length, folded)) return true;
    uint8_t *room = (uint8_t *)folded->text;
    folded->length = sizeof folded->text;
    uint8_t *result = u8_casefold((const uint8_t *)text, length, NULL, UNINORM_NFC, room, &folded->length);
    if (result == room) return true;
    free(result);
    return false;
}
