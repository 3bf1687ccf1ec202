// Finding the bounds of grapheme clusters. A malformed sequence counts as U+FFFD.
#include "graphemes.h"

// The order is that of GRAPHEME_CLASSES in scripts/tables/intl.php. The first four extend what precedes them.
enum { EXTEND, COMBINING, LINKER, JOINER, SPACING_MARK, OTHER, CONTROL, PREPEND, REGIONAL, PICTOGRAPH, CONSONANT };
enum { LEAD = CONSONANT + 1, VOWEL, TRAIL, OPEN_SYLLABLE, CLOSED_SYLLABLE };

// How far a sequence has come that joins characters across marks.
enum { NO_SEQUENCE, AFTER_PICTOGRAPH, PICTOGRAPH_JOINED, AFTER_CONSONANT, CONSONANT_LINKED, AFTER_REGIONAL };

static inline int read_class(const char **cursor, const char *end) {
    int32_t code = utf8_read(cursor, end);
    return code == MALFORMED ? OTHER : property_of(&grapheme_classes, code);
}

static inline int advance(int sequence, int class) {
    bool is_conjunct = sequence == AFTER_CONSONANT || sequence == CONSONANT_LINKED;
    if (class == PICTOGRAPH) return AFTER_PICTOGRAPH;
    if (class == CONSONANT) return AFTER_CONSONANT;
    if (class == REGIONAL) return sequence == AFTER_REGIONAL ? NO_SEQUENCE : AFTER_REGIONAL;
    if (class > JOINER) return NO_SEQUENCE;
    if (sequence == AFTER_PICTOGRAPH) return class == JOINER ? PICTOGRAPH_JOINED : sequence;
    return !is_conjunct || class == EXTEND ? NO_SEQUENCE : class == LINKER ? CONSONANT_LINKED : sequence;
}

static inline bool joins(int last, int next, int sequence) {
    if (next <= SPACING_MARK || last == PREPEND) return next != CONTROL;
    if (next == PICTOGRAPH) return sequence == PICTOGRAPH_JOINED;
    if (next == CONSONANT) return sequence == CONSONANT_LINKED;
    if (next == REGIONAL) return sequence == AFTER_REGIONAL;
    if (next < LEAD || last < LEAD) return false;
    if (last == LEAD) return next != TRAIL;
    return next == TRAIL || (next == VOWEL && (last == VOWEL || last == OPEN_SYLLABLE));
}

// Strings are terminated, so the byte at `end` can be read.
static inline const char *cluster_end(const char *at, const char *end) {
    if ((uint8_t)(at[0] | at[1]) < 0x80) return at + 1 + (at[0] == '\r' && at[1] == '\n' && at + 1 < end);
    int last = read_class(&at, end), sequence = NO_SEQUENCE;
    for (const char *after = at; at < end && last != CONTROL; at = after) {
        int next = read_class(&after, end);
        if (next == OTHER && last != PREPEND) break;
        if (!joins(last, next, sequence = advance(sequence, last))) break;
        last = next;
    }
    return at;
}

const char *grapheme_end(const char *at, const char *end) { return cluster_end(at, end); }

static bool is_plain(const char *at, const char *end) {
    return skip_ascii(at, end) == end && !bytes_find(at, end, "\r\n", 2);
}

int64_t grapheme_count(const char *at, const char *end) {
    if (is_plain(at, end)) return end - at;
    int64_t count = 0;
    for (; at < end; count++) at = cluster_end(at, end);
    return count;
}

const char *grapheme_skip(const char *at, const char *end, int64_t count) {
    while (count-- > 0 && at < end) at = cluster_end(at, end);
    return at;
}

// A cluster cannot be read backwards, so this goes back over characters that surely start one, and counts from there.
const char *grapheme_skip_back(const char *start, const char *at, int64_t count) {
    const char *sure = at;
    int64_t found = 0;
    for (int following = EXTEND; sure > start;) {
        const char *before = sure - 1, *cursor;
        while (is_continuation(*before)) before--;
        cursor = before;
        int class = read_class(&cursor, sure);
        if (following == OTHER && class != PREPEND && ++found >= count) break;
        following = class;
        sure = before;
    }
    return grapheme_skip(sure, at, grapheme_count(sure, at) - count);
}

bool php___has_byte_graphemes(String *text) { return is_plain(text->data, string_end(text)); }
int64_t php___grapheme_count(String *text) { return grapheme_count(text->data, string_end(text)); }

int64_t php___grapheme_skip(String *text, int64_t offset, int64_t count) {
    return grapheme_skip(text->data + offset, string_end(text), count) - text->data;
}

int64_t php___grapheme_skip_back(String *text, int64_t count) {
    return grapheme_skip_back(text->data, string_end(text), count) - text->data;
}

Array *php___grapheme_split(String *text, int64_t length) {
    Array *parts = array_new(0);
    for (const char *at = text->data, *end = string_end(text), *next; at < end; at = next) {
        next = grapheme_skip(at, end, length);
        array_push(parts, span_value(at, next));
    }
    return parts;
}

// The end of the last whole cluster within `size` bytes or characters from `offset`.
int64_t php___grapheme_fit(String *text, int64_t offset, int64_t size, bool counts_characters) {
    const char *at = text->data + offset, *end = string_end(text);
    for (const char *next; at < end; at = next) {
        next = cluster_end(at, end);
        for (const char *byte = at; byte < next; size--) {
            if (counts_characters) utf8_read(&byte, next);
            else byte++;
        }
        if (size < 0) break;
    }
    return at - text->data;
}
