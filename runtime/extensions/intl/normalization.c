// Normalization, as UAX 15 defines it.
#include "normalization.h"

#include <stdlib.h>

enum { SYLLABLES = 0xac00, LEADS = 0x1100, VOWELS = 0x1161, TRAILS = 0x11a7 };
enum { LEAD_COUNT = 19, VOWEL_COUNT = 21, TRAIL_COUNT = 28, COMPOSITION_SLOTS = 2048 };

static bool is_among(int32_t code, int32_t first, uint32_t count) { return (uint32_t)(code - first) < count; }
static bool is_syllable(int32_t code) { return is_among(code, SYLLABLES, LEAD_COUNT * VOWEL_COUNT * TRAIL_COUNT); }

// Hangul is computed, into `room`.
static const int32_t *raw_decomposition(int32_t code, int form, int32_t room[3]) {
    if (is_syllable(code)) {
        int32_t trail = (code - SYLLABLES) % TRAIL_COUNT, pair = (code - SYLLABLES) / TRAIL_COUNT;
        room[0] = 2;
        room[1] = trail ? code - trail : LEADS + pair / VOWEL_COUNT;
        room[2] = trail ? TRAILS + trail : VOWELS + pair % VOWEL_COUNT;
        return room;
    }
    const int32_t *mapping = form == FORM_KC_CF ? mapping_of(&folding_mappings, code) : NULL;
    if (!mapping && form != FORM_D && form != FORM_C) mapping = mapping_of(&compatibility_mappings, code);
    return mapping ? mapping : mapping_of(&canonical_mappings, code);
}

void codes_add_decomposed(Codes *codes, int32_t code, int form) {
    int32_t room[3], flags = form_flag(form) | form_flag(FORM_D);
    const int32_t *mapping =
        property_of(&normalization_properties, code) & flags ? raw_decomposition(code, form, room) : NULL;
    if (!mapping) return codes_add(codes, code);
    for (int index = 1; index <= mapping[0]; index++) codes_add_decomposed(codes, mapping[index], form);
}

static int compare_keys(const void *left, const void *right) {
    return *(const uint64_t *)left < *(const uint64_t *)right ? -1 : 1;
}

// The position in each key keeps marks of one class in their order.
static void sort_marks(int32_t *marks, int64_t count) {
    uint64_t *keys = heap_allocate(count * sizeof *keys);
    for (int64_t index = 0; index < count; index++)
        keys[index] = (uint64_t)combining_class(marks[index]) << 56 | index << 21 | marks[index];
    qsort(keys, count, sizeof *keys, compare_keys);
    for (int64_t index = 0; index < count; index++) marks[index] = keys[index] & 0x1fffff;
    heap_free(keys);
}

static void order_marks(int32_t *codes, int64_t count) {
    for (int64_t start = 1, end; start < count; start = end + 1) {
        int class = combining_class(codes[end = start]);
        if (class == 0 || class >= combining_class(codes[start - 1])) continue;
        while (start > 0 && combining_class(codes[start - 1])) start--;
        while (end < count && combining_class(codes[end])) end++;
        sort_marks(codes + start, end - start);
    }
}

typedef struct {
    int32_t first, second, composite;
} Composition;

static Composition *composition_slot(Composition *slots, int32_t first, int32_t second) {
    uint32_t index = (first * 0x9e3779b1u + second * 0x85ebca6bu) >> 21;
    while (slots[index].composite && (slots[index].first != first || slots[index].second != second))
        index = (index + 1) % COMPOSITION_SLOTS;
    return &slots[index];
}

// Zero if there is none.
static int32_t composite_of(int32_t first, int32_t second) {
    static Composition slots[COMPOSITION_SLOTS];
    static bool is_filled;
    if (is_among(first, LEADS, LEAD_COUNT) && is_among(second, VOWELS, VOWEL_COUNT))
        return SYLLABLES + ((first - LEADS) * VOWEL_COUNT + second - VOWELS) * TRAIL_COUNT;
    if (is_syllable(first) && (first - SYLLABLES) % TRAIL_COUNT == 0 && is_among(second, TRAILS + 1, TRAIL_COUNT - 1))
        return first + second - TRAILS;
    for (const char *cursor = packed_compositions; !is_filled; is_filled = !*cursor) {
        int32_t left = packed_read(&cursor), right = packed_read(&cursor);
        *composition_slot(slots, left, right) = (Composition){left, right, packed_read(&cursor)};
    }
    return composition_slot(slots, first, second)->composite;
}

static int64_t compose(int32_t *codes, int64_t count) {
    int64_t kept = 0, starter = -1;
    for (int64_t index = 0, last_class = 0; index < count; index++) {
        int32_t code = codes[index], facts = property_of(&normalization_properties, code), class = facts & 0xff;
        bool may_join = facts & form_flag(FORM_C) && starter >= 0 && (starter == kept - 1 || last_class < class);
        int32_t composite = may_join ? composite_of(codes[starter], code) : 0;
        if (composite) {
            codes[starter] = composite;
            continue;
        }
        if (class == 0) starter = kept;
        last_class = class;
        codes[kept++] = code;
    }
    return kept;
}

void codes_normalize(Codes *decomposed, int form) {
    order_marks(codes_data(decomposed), codes_count(decomposed));
    if (form >= FORM_C) codes_truncate(decomposed, compose(codes_data(decomposed), codes_count(decomposed)));
}

// Where the first stretch that may change begins, or NULL. `*cursor` is left within it, or at malformed text.
static const char *find_doubt(const char **cursor, const char *end, int form) {
    const char *at = *cursor, *start = at;
    for (int last_class = 0; at < end;) {
        if ((uint8_t)*at < 0x80 && form != FORM_KC_CF) {
            start = (at = skip_ascii(at, end)) - 1;
            last_class = 0;
            continue;
        }
        *cursor = at;
        int32_t code = utf8_read(&at, end);
        if (code == MALFORMED) return *cursor;
        int32_t facts = property_of(&normalization_properties, code), class = facts & 0xff;
        if (facts & form_flag(form) || (class && class < last_class)) return start;
        if (class == 0) start = *cursor;
        last_class = class;
    }
    return NULL;
}

// Decomposes from `at` to the first character after `doubt` that nothing before it can affect. NULL if malformed.
static const char *read_stretch(Codes *codes, const char *at, const char *doubt, const char *end, int form) {
    codes_truncate(codes, 0);
    for (const char *next = at; at < end; at = next) {
        int32_t code = utf8_read(&next, end);
        if (code == MALFORMED) return NULL;
        if (at > doubt && !(property_of(&normalization_properties, code) & (form_flag(form) | 0xff))) break;
        codes_add_decomposed(codes, code, form);
    }
    return at;
}

Value php___normalize(String *text, int64_t form) {
    const char *copied = text->data, *at = copied, *end = string_end(text);
    Builder result = {0};
    Codes codes = {0};
    for (const char *start; at && (start = find_doubt(&at, end, form)); copied = at) {
        if (!result.string) builder_reserve(&result, text->length + 16);
        builder_add_span(&result, copied, start);
        at = read_stretch(&codes, start, at, end, form);
        codes_normalize(&codes, form);
        builder_add_codes(&result, codes_data(&codes), codes_count(&codes));
    }
    codes_discard(&codes);
    if (!at) return builder_discard(&result), FALSE_VALUE;
    if (!result.string) return string_value(string_retain(text));
    builder_add_span(&result, copied, end);
    return string_value(builder_finish(&result));
}

// Null if the text is malformed.
Value php___is_normalized(String *text, int64_t form) {
    const char *at = text->data, *end = string_end(text);
    Builder stretch = {0};
    Codes codes = {0};
    bool is_same = true;
    for (const char *start; at && is_same && (start = find_doubt(&at, end, form));) {
        at = read_stretch(&codes, start, at, end, form);
        codes_normalize(&codes, form);
        stretch.length = 0;
        builder_add_codes(&stretch, codes_data(&codes), codes_count(&codes));
        is_same = at && stretch.length == at - start && memcmp(stretch.string->data, start, at - start) == 0;
    }
    codes_discard(&codes);
    builder_discard(&stretch);
    return at && (is_same || utf8_is_valid(at, end)) ? bool_value(is_same) : NULL_VALUE;
}

// Null if there is none; for bad input, 0 unless it is one sequence, and 1 if that is malformed.
Value php___raw_decomposition(String *text, int64_t form) {
    const char *at = text->data;
    int32_t room[3], code = utf8_read(&at, string_end(text));
    if (at != string_end(text) || code == MALFORMED) return int_value(at == string_end(text));
    const int32_t *mapping = raw_decomposition(code, form, room);
    if (!mapping) return NULL_VALUE;
    Builder result = {0};
    builder_add_codes(&result, mapping + 1, mapping[0]);
    return string_value(builder_finish(&result));
}
