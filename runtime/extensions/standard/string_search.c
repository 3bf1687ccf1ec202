// Finding and comparing strings.
#include "blocks.h"

static Value reject_offset(void) { return REJECT_ARGUMENT_VALUE(3, "must be contained in argument #1 ($haystack)"); }

static Value position_of(const char *found, String *haystack) {
    return found ? int_value(found - haystack->data) : FALSE_VALUE;
}

static const char *find(String *haystack, String *needle, int64_t offset) {
    return bytes_find(haystack->data + offset, string_end(haystack), needle->data, needle->length);
}

static int64_t compare_ignoring_case(const char *left, const char *right, int64_t length) {
    int64_t index = 0;
    for (; length - index >= (int64_t)sizeof(Block); index += sizeof(Block)) {
        Block first = block_load(left + index), second = block_load(right + index);
        if (block_mask((first | case_bits(first, 'A')) != (second | case_bits(second, 'A')))) break;
    }
    for (; index < length; index++) {
        if (left[index] == right[index]) continue;
        int difference = (uint8_t)byte_lower(left[index]) - (uint8_t)byte_lower(right[index]);
        if (difference) return difference;
    }
    return 0;
}

// Looks for both cases of the first byte, in growing windows, so that an absent case is not sought to the end on every
// call.
static const char *find_ignoring_case(String *haystack, String *needle, int64_t offset) {
    const char *at = haystack->data + offset, *limit = string_end(haystack) - needle->length + 1;
    if (needle->length == 0) return at;
    char lower = byte_lower(needle->data[0]), upper = byte_upper(lower);
    while (at < limit) {
        const char *stop = at + smaller(limit - at, 256 + (at - haystack->data - offset));
        const char *next_lower = memchr(at, lower, stop - at);
        const char *next_upper = lower == upper ? NULL : memchr(at, upper, stop - at);
        while (next_lower || next_upper) {
            const char **next = !next_upper || (next_lower && next_lower < next_upper) ? &next_lower : &next_upper;
            if (compare_ignoring_case(*next + 1, needle->data + 1, needle->length - 1) == 0) return *next;
            *next = memchr(*next + 1, **next, stop - *next - 1);
        }
        at = stop;
    }
    return NULL;
}

bool php_str_contains(String *haystack, String *needle) { return find(haystack, needle, 0); }

Value php_strpos(String *haystack, String *needle, int64_t offset) {
    if (offset < 0) offset += haystack->length;
    if ((uint64_t)offset > (uint64_t)haystack->length) return reject_offset();
    return position_of(find(haystack, needle, offset), haystack);
}

Value php_stripos(String *haystack, String *needle, int64_t offset) {
    if (offset < 0) offset += haystack->length;
    if ((uint64_t)offset > (uint64_t)haystack->length) return reject_offset();
    return position_of(find_ignoring_case(haystack, needle, offset), haystack);
}

Value php_strrpos(String *haystack, String *needle, int64_t offset) {
    if (offset > haystack->length || offset < -haystack->length) return reject_offset();
    const char *end = string_end(haystack) + (offset < 0 ? smaller(0, offset + needle->length) : 0);
    return position_of(bytes_find_last(haystack->data + larger(offset, 0), end, needle->data, needle->length),
                       haystack);
}

Value php_strripos(String *haystack, String *needle, int64_t offset) {
    if (offset > haystack->length || offset < -haystack->length) return reject_offset();
    int64_t last = smaller(haystack->length - needle->length, haystack->length + smaller(offset, 0));
    for (int64_t position = last; position >= larger(offset, 0); position--) {
        if (compare_ignoring_case(haystack->data + position, needle->data, needle->length) == 0) {
            return int_value(position);
        }
    }
    return FALSE_VALUE;
}

static Value part_around(const char *found, String *haystack, bool before) {
    if (!found) return FALSE_VALUE;
    int64_t position = found - haystack->data;
    return string_value(before ? string_slice(haystack, 0, position)
                               : string_slice(haystack, position, haystack->length - position));
}

Value php_strstr(String *haystack, String *needle, bool before) {
    return part_around(find(haystack, needle, 0), haystack, before);
}

Value php_stristr(String *haystack, String *needle, bool before) {
    return part_around(find_ignoring_case(haystack, needle, 0), haystack, before);
}

Value php_strrchr(String *haystack, String *needle, bool before) {
    return part_around(bytes_find_last(haystack->data, string_end(haystack), needle->data, 1), haystack, before);
}

// NULL unless the string is a literal, whose address can come to mean no other.
static inline const ByteSet *literal_byte_set(String *characters) {
    static struct {
        String *characters;
        ByteSet set;
    } recent[64];
    if (characters->refcount < IMMORTAL_COUNT / 2) return NULL;
    size_t slot = (uintptr_t)characters / 16 % 64;
    if (unlikely(recent[slot].characters != characters)) {
        recent[slot].characters = characters;
        recent[slot].set = byte_set_of(characters);
    }
    return &recent[slot].set;
}

// How many leading bytes are, or are not, among `characters`.
static inline int64_t span_length(const char *bytes, int64_t length, String *characters, bool among) {
    int64_t count = 0;
    if (characters->length == 1) {
        char only = characters->data[0];
        if (!among) {
            const char *found = memchr(bytes, only, length);
            return found ? found - bytes : length;
        }
        while (count < length && bytes[count] == only) count++;
        return count;
    }
    const ByteSet *known = literal_byte_set(characters);
    for (; known && count < smaller(length, sizeof(Block)); count++)
        if (byte_set_has(known, bytes[count]) != among) return count;
    // Short spans and few characters are the rule, and comparing blocks needs no table.
    for (; count < length && characters->length * count <= 8 * count + 256; count += sizeof(Block)) {
        Block block = block_load_last(bytes + count, bytes + length), found = {0};
        for (int64_t index = 0; index < characters->length; index++) found |= block == (int8_t)characters->data[index];
        uint32_t stops = block_mask(among ? ~found : found);
        if (stops) return smaller(count + __builtin_ctz(stops), length);
    }
    if (count >= length) return length;
    bool listed[256] = {0};
    for (int64_t index = 0; index < characters->length; index++) listed[(uint8_t)characters->data[index]] = true;
    const uint8_t *text = (const uint8_t *)bytes;
    while (length - count >= 4 &&
           listed[text[count]] + listed[text[count + 1]] + listed[text[count + 2]] + listed[text[count + 3]] ==
               4 * among)
        count += 4;
    while (count < length && listed[text[count]] == among) count++;
    return count;
}

int64_t php_strspn(String *string, String *characters, int64_t offset, Value length) {
    int64_t count = range_clamp(string->length, &offset, length);
    return span_length(string->data + offset, count, characters, true);
}

int64_t php_strcspn(String *string, String *characters, int64_t offset, Value length) {
    int64_t count = range_clamp(string->length, &offset, length);
    return span_length(string->data + offset, count, characters, false);
}

Value php_strpbrk(String *string, String *characters) {
    if (characters->length == 0) return REJECT_ARGUMENT_VALUE(2, "must be a non-empty string");
    int64_t position = span_length(string->data, string->length, characters, false);
    return part_around(position < string->length ? string->data + position : NULL, string, false);
}

int64_t php_substr_count(String *haystack, String *needle, int64_t offset, Value length) {
    if (needle->length == 0) return REJECT_ARGUMENT_VALUE(2, "must not be empty").bits;
    if (offset < 0) offset += haystack->length;
    if ((uint64_t)offset > (uint64_t)haystack->length) return reject_offset().bits;
    int64_t rest = haystack->length - offset;
    int64_t count = length.tag != TAG_INT ? rest : length.bits < 0 ? length.bits + rest : length.bits;
    if (count < 0 || count > rest) return REJECT_ARGUMENT_VALUE(4, "must be contained in argument #1 ($haystack)").bits;
    return bytes_count(haystack->data + offset, haystack->data + offset + count, needle);
}

// The difference of the first bytes that differ, which not every memcmp gives.
static int64_t compare_bytes(const char *left, const char *right, int64_t length) {
    int64_t index = 0;
    for (; length - index > 256 && memcmp(left + index, right + index, 256) == 0;) index += 256;
    for (; length - index >= 8 && load_word(left + index) == load_word(right + index);) index += 8;
    for (; index < length; index++) {
        if (left[index] != right[index]) return (uint8_t)left[index] - (uint8_t)right[index];
    }
    return 0;
}

static inline int64_t compare_prefixes(String *left, int64_t offset, String *right, int64_t limit, bool ignore_case) {
    int64_t left_length = smaller(left->length - offset, limit), right_length = smaller(right->length, limit);
    int64_t order = (ignore_case ? compare_ignoring_case : compare_bytes)(left->data + offset, right->data,
                                                                          smaller(left_length, right_length));
    return order ? order : (left_length > right_length) - (left_length < right_length);
}

int64_t php_strcmp(String *left, String *right) { return compare_prefixes(left, 0, right, INT64_MAX, false); }
int64_t php_strcasecmp(String *left, String *right) { return compare_prefixes(left, 0, right, INT64_MAX, true); }
int64_t php_strcoll(String *left, String *right) { return strcmp(left->data, right->data); }

static int64_t reject_negative(int64_t position) {
    return REJECT_ARGUMENT_VALUE(position, "must be greater than or equal to 0").bits;
}

int64_t php_strncmp(String *left, String *right, int64_t length) {
    return length < 0 ? reject_negative(3) : compare_prefixes(left, 0, right, length, false);
}

int64_t php_strncasecmp(String *left, String *right, int64_t length) {
    return length < 0 ? reject_negative(3) : compare_prefixes(left, 0, right, length, true);
}

int64_t php_substr_compare(String *haystack, String *needle, int64_t offset, Value length, bool ignore_case) {
    int64_t limit = length.tag == TAG_INT ? length.bits : INT64_MAX;
    if (limit <= 0) return limit < 0 ? reject_negative(4) : 0;
    if (offset < 0) offset = larger(0, offset + haystack->length);
    if (offset > haystack->length) return reject_offset().bits;
    return compare_prefixes(haystack, offset, needle, limit, ignore_case);
}
