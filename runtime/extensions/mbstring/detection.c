// Guessing an encoding as PHP does: the one in which the text has the fewest and the most usual characters wins.
#include "encoding.h"
#include "unicode.h"

enum { MOST_CANDIDATES = 256 };

static inline int64_t cost_of(int32_t code) {
    if (code == MALFORMED) return 1000;
    if (code > 0xffff) return 40;
    if (code >= '!' && code <= '/') return 6;
    return usual_characters[code >> 5] >> (code & 31) & 1 ? 1 : 30;
}

// It may stop counting once past `enough`.
static uint64_t text_cost(String *bytes, const Encoding *encoding, uint64_t enough) {
    uint64_t cost = 0;
    if (encoding->kind == ENCODING_BYTES) {
        for (int64_t index = 0; index < bytes->length && cost <= enough; index++)
            cost += cost_of(encoding_decode_byte(encoding, bytes->data[index]));
        return cost;
    }
    String *text = text_decode(bytes, encoding);
    const char *at = text->data, *end = string_end(text);
    bool may_have_mark = encoding == UTF8 || (encoding->kind == ENCODING_UTF16 && encoding->order != ORDER_MARKED);
    if (may_have_mark && strncmp(at, "\xef\xbb\xbf", 3) == 0) at += 3;
    while (at < end && cost <= enough) cost += cost_of(utf8_read(&at, end));
    string_release(text);
    return cost;
}

// Those listed earlier are favoured, if the list `is_ranked`.
Value mb_detect(String *bytes, Array *names, bool is_strict, bool is_ranked) {
    const Encoding *fitting[MOST_CANDIDATES];
    int ranks[MOST_CANDIDATES], count = 0, total = smaller(names->count, MOST_CANDIDATES);
    bool reads_alike = skip_ascii(bytes->data, string_end(bytes)) == string_end(bytes);
    for (int rank = 0; rank < total; rank++) {
        const Encoding *encoding = encoding_named(as_string(array_get_int(names, rank)), 2);
        if (is_strict && !text_is_valid(bytes, encoding)) continue;
        reads_alike &= encoding == UTF8 || encoding->kind == ENCODING_BYTES;
        fitting[count] = encoding;
        ranks[count++] = rank;
    }
    int best = 0;
    uint64_t lowest = UINT64_MAX;
    for (int index = 0; index < count && count > 1 && !reads_alike; index++) {
        float handicap = is_ranked ? 1 + 0.3 * ranks[index] / total : 1;
        uint64_t cost = text_cost(bytes, fitting[index], lowest) * (double)handicap;
        if (cost < lowest) best = index, lowest = cost;
    }
    return count ? value_retain(array_get_int(names, ranks[best])) : FALSE_VALUE;
}
