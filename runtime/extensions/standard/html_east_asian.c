// The forms of characters in the East Asian charsets, as far as escaping HTML checks them.
#include "html.h"

static bool is_between(uint8_t byte, uint8_t low, uint8_t high) { return byte >= low && byte <= high; }

// Of the character that starts with this byte, or zero if none does.
static int east_asian_length(EastAsian charset, uint8_t lead) {
    if (lead < 0x80) return 1;
    switch (charset) {
    case BIG5:
    case BIG5_HKSCS: return is_between(lead, 0x81, 0xfe) ? 2 : 1;
    case SHIFT_JIS: return is_between(lead, 0xa1, 0xdf) ? 1 : is_between(lead, 0x81, 0xfc) && lead != 0xa0 ? 2 : 0;
    default:
        if (lead == 0x8e || lead == 0x8f) return charset == GB2312 ? 0 : lead == 0x8e ? 2 : 3;
        return lead < 0xa0 ? 1 : is_between(lead, 0xa1, 0xfe) ? 2 : 0;
    }
}

static bool is_east_asian_trail(EastAsian charset, uint8_t lead, uint8_t byte) {
    if (charset == EUC_JP && lead == 0x8e) return is_between(byte, 0xa1, 0xdf); // half-width katakana
    if (charset == SHIFT_JIS) return is_between(byte, 0x40, 0xfc) && byte != 0x7f;
    return is_between(byte, 0xa1, 0xfe) || ((charset == BIG5 || charset == BIG5_HKSCS) && is_between(byte, 0x40, 0x7e));
}

// Whether a malformed character takes this following byte along. Any other is read again.
static bool is_east_asian_stray(EastAsian charset, uint8_t byte) {
    if (charset == SHIFT_JIS) return byte > 0xfc;
    if (charset == BIG5_HKSCS) return byte == 0x80 || byte == 0xff;
    return (charset == GB2312 || charset == EUC_JP) && !east_asian_length(charset, byte);
}

COLD bool html_skip_east_asian(EastAsian charset, const char **cursor) {
    const uint8_t *bytes = (const uint8_t *)*cursor;
    int length = east_asian_length(charset, bytes[0]), taken = 1;
    while (taken < length && is_east_asian_trail(charset, bytes[0], bytes[taken])) taken++;
    bool is_whole = taken == length;
    if (!is_whole) taken = 1;
    while (taken < length && is_east_asian_stray(charset, bytes[taken])) taken++;
    *cursor += taken;
    return is_whole;
}
