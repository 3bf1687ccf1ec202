// International domain names: the processing of UTS 46, with the checks of RFC 5892 and RFC 5893.
#include "punycode.h"

enum { USE_STD3_RULES = 2, CHECK_BIDI = 4, CHECK_CONTEXTJ = 8, KEEP_TO_ASCII = 16, KEEP_TO_UNICODE = 32 };
enum {
    EMPTY_LABEL = 1,
    LABEL_TOO_LONG = 2,
    NAME_TOO_LONG = 4,
    LEADING_HYPHEN = 8,
    TRAILING_HYPHEN = 16,
    HYPHEN_3_4 = 32,
    LEADING_MARK = 64,
    DISALLOWED = 128,
    BAD_PUNYCODE = 256,
    LABEL_HAS_DOT = 512,
    INVALID_ACE_LABEL = 1024,
    BAD_BIDI = 2048,
    BAD_JOINER = 4096,
    SEVERE = LEADING_MARK | DISALLOWED | BAD_PUNYCODE | LABEL_HAS_DOT | INVALID_ACE_LABEL,
};
// Sets of bidirectional classes, and joining types, by the numbers of IntlChar.
enum { LEFT = 1, RIGHT = 1 << 1 | 1 << 13, EUROPEAN_NUMBER = 1 << 2, ARABIC_NUMBER = 1 << 5, NONSPACING = 1 << 17 };
enum { NEUTRAL = 1 << 3 | 1 << 4 | 1 << 6 | 1 << 10 | 1 << 18 | NONSPACING };
enum { JOINS_BOTH = 2, JOINS_LEFT = 3, JOINS_RIGHT = 4, TRANSPARENT = 5 };
enum { SHARP_S = 0xdf, FINAL_SIGMA = 0x3c2, SIGMA = 0x3c3, NON_JOINER = 0x200c, JOINER = 0x200d, VIRAMA = 9 };
enum { LONGEST_LABEL = 63, LONGEST_NAME = 253, PREFIX_LENGTH = 4 };

static const int32_t ace_prefix[PREFIX_LENGTH] = {'x', 'n', '-', '-'};

typedef struct {
    Codes result;
    int64_t flags, errors;
    bool to_ascii, has_deviation, is_bidi, breaks_bidi_rule, is_refused;
} Name;

static void add_mapped(Codes *codes, int32_t code) {
    if (code >= 0 && code < 0x80) return codes_add(codes, byte_lower(code));
    if (code == MALFORMED || property_of(&domain_properties, code) & DOMAIN_DISALLOWED)
        return codes_add(codes, REPLACEMENT_CHARACTER);
    const int32_t *mapping = mapping_of(&domain_mappings, code);
    if (mapping) codes_add_all(codes, mapping + 1, mapping[0]);
    else codes_add_decomposed(codes, code, FORM_KC_CF);
}

static bool is_deviation(int32_t code) {
    return code == SHARP_S || code == FINAL_SIGMA || code == NON_JOINER || code == JOINER;
}

// The four characters that IDNA 2003 replaced.
static void map_deviations(Codes *codes) {
    Codes mapped = {0};
    for (int64_t index = 0; index < codes_count(codes); index++) {
        int32_t code = codes_data(codes)[index];
        if (code == SHARP_S) codes_add_all(&mapped, (int32_t[]){'s', 's'}, 2);
        else if (code == FINAL_SIGMA) codes_add(&mapped, SIGMA);
        else if (!is_deviation(code)) codes_add_decomposed(&mapped, code, FORM_C);
    }
    codes_normalize(&mapped, FORM_C);
    codes_discard(codes);
    *codes = mapped;
}

static bool is_mapped(const int32_t *label, int64_t count) {
    Codes mapped = {0};
    for (int64_t index = 0; index < count; index++) add_mapped(&mapped, label[index]);
    codes_normalize(&mapped, FORM_C);
    bool is_same = codes_count(&mapped) == count && memcmp(codes_data(&mapped), label, count * sizeof *label) == 0;
    codes_discard(&mapped);
    return is_same;
}

static int32_t direction_of(int32_t code) { return 1 << (property_of(&domain_properties, code) & 31); }
static int joining_type(int32_t code) { return property_of(&domain_properties, code) >> 5 & 7; }

static void check_bidi(Name *name, const int32_t *label, int64_t count) {
    int32_t first = direction_of(label[0]), last = first, all = 0, numbers = EUROPEAN_NUMBER | ARABIC_NUMBER;
    for (int64_t index = 0; index < count; index++) {
        int32_t direction = direction_of(label[index]);
        all |= direction;
        if (direction != NONSPACING) last = direction;
    }
    int32_t ends = first == LEFT ? LEFT | EUROPEAN_NUMBER : RIGHT | numbers;
    name->breaks_bidi_rule |=
        !(first & (LEFT | RIGHT)) || !(last & ends) || all & ~(ends | NEUTRAL) || (all & numbers) == numbers;
    name->is_bidi |= (all & (RIGHT | ARABIC_NUMBER)) != 0;
}

static bool joins_towards(const int32_t *label, int64_t count, int64_t at, int step, int type) {
    do at += step;
    while (at >= 0 && at < count && joining_type(label[at]) == TRANSPARENT);
    return at >= 0 && at < count && (joining_type(label[at]) == type || joining_type(label[at]) == JOINS_BOTH);
}

static bool has_stray_joiner(const int32_t *label, int64_t count) {
    for (int64_t at = 0; at < count; at++) {
        if ((label[at] != JOINER && label[at] != NON_JOINER) || (at > 0 && combining_class(label[at - 1]) == VIRAMA))
            continue;
        if (label[at] == JOINER || !joins_towards(label, count, at, -1, JOINS_LEFT) ||
            !joins_towards(label, count, at, 1, JOINS_RIGHT))
            return true;
    }
    return false;
}

static bool is_host_character(int32_t code) { return code == '-' || (code < 0x80 && byte_is(code, BYTE_ALNUM)); }

static bool is_ascii(const int32_t *codes, int64_t count) {
    int32_t all = 0;
    for (int64_t index = 0; index < count; index++) all |= codes[index];
    return all < 0x80;
}

static bool breaks_std3(Name *name, int32_t code) {
    return name->flags & USE_STD3_RULES && code < 0x80 && !is_host_character(code);
}

// Gives the errors, and puts U+FFFD in place of what is not allowed.
static int check_characters(Name *name, int32_t *label, int64_t count) {
    int errors = (label[0] == '-' ? LEADING_HYPHEN : 0) | (label[count - 1] == '-' ? TRAILING_HYPHEN : 0);
    if (count >= 4 && label[2] == '-' && label[3] == '-') errors |= HYPHEN_3_4;
    for (int64_t index = 0; index < count; index++) {
        if (label[index] != REPLACEMENT_CHARACTER && !breaks_std3(name, label[index])) continue;
        errors |= DISALLOWED;
        label[index] = REPLACEMENT_CHARACTER;
    }
    if (label[0] < 0x80 || !(property_of(&domain_properties, label[0]) & DOMAIN_MARK)) return errors;
    label[0] = REPLACEMENT_CHARACTER;
    return errors | LEADING_MARK;
}

// False if the label has a severe error.
static bool check_label(Name *name, int32_t *label, int64_t count) {
    int errors = check_characters(name, label, count);
    name->errors |= errors;
    if (errors & SEVERE) return false;
    if (name->flags & CHECK_BIDI) check_bidi(name, label, count);
    if (name->flags & CHECK_CONTEXTJ && has_stray_joiner(label, count)) name->errors |= BAD_JOINER;
    return true;
}

static void add_label(Name *name, const int32_t *label, int64_t count, bool is_measured) {
    codes_add_all(&name->result, label, count);
    if (is_measured && name->to_ascii && count > LONGEST_LABEL) name->errors |= LABEL_TOO_LONG;
}

// The result must not look like a valid label.
static void add_bad_ace_label(Name *name, int32_t *label, int64_t count, int error) {
    bool looks_valid = true;
    name->errors |= error;
    for (int64_t index = PREFIX_LENGTH; index < count; index++) {
        looks_valid &= is_host_character(label[index]);
        if (breaks_std3(name, label[index])) label[index] = REPLACEMENT_CHARACTER;
    }
    add_label(name, label, count, !looks_valid && is_ascii(label, count));
    if (looks_valid) codes_add(&name->result, REPLACEMENT_CHARACTER);
}

static void process_ace_label(Name *name, int32_t *label, int64_t count) {
    Codes decoded = {0};
    if (count == PREFIX_LENGTH || (count > PREFIX_LENGTH + 1 && label[count - 1] == '-'))
        add_bad_ace_label(name, label, count, INVALID_ACE_LABEL);
    else if (!punycode_decode(&decoded, label + PREFIX_LENGTH, count - PREFIX_LENGTH))
        add_bad_ace_label(name, label, count, BAD_PUNYCODE);
    else if (!is_mapped(codes_data(&decoded), codes_count(&decoded)) ||
             !check_label(name, codes_data(&decoded), codes_count(&decoded)))
        add_bad_ace_label(name, label, count, INVALID_ACE_LABEL);
    else if (name->to_ascii) add_label(name, label, count, true);
    else add_label(name, codes_data(&decoded), codes_count(&decoded), false);
    codes_discard(&decoded);
}

static void process_label(Name *name, int32_t *label, int64_t count) {
    if (count >= PREFIX_LENGTH && memcmp(label, ace_prefix, sizeof ace_prefix) == 0)
        return process_ace_label(name, label, count);
    bool is_sound = check_label(name, label, count);
    if (!is_sound || !name->to_ascii || is_ascii(label, count)) return add_label(name, label, count, is_sound);
    int64_t start = codes_count(&name->result);
    codes_add_all(&name->result, ace_prefix, PREFIX_LENGTH);
    name->is_refused |= !punycode_encode(&name->result, label, count);
    if (codes_count(&name->result) - start > LONGEST_LABEL) name->errors |= LABEL_TOO_LONG;
}

static void process_name(Name *name, int32_t *codes, int64_t count) {
    for (int64_t start = 0, end = 0; start == 0 || start < count; start = ++end) {
        while (end < count && codes[end] != '.') end++;
        if (end == start) name->errors |= EMPTY_LABEL;
        else process_label(name, codes + start, end - start);
        if (end < count) codes_add(&name->result, '.');
    }
    int64_t length = codes_count(&name->result);
    const int32_t *result = codes_data(&name->result);
    if (name->is_bidi && name->breaks_bidi_rule && !(name->errors & SEVERE)) name->errors |= BAD_BIDI;
    if (name->to_ascii && length > LONGEST_NAME && length - (result[length - 1] == '.') > LONGEST_NAME &&
        is_ascii(result, length))
        name->errors |= NAME_TOO_LONG;
}

// Null if a label is too long to encode. `facts` gets the errors, doubled, plus one if IDNA 2003 would differ.
Value php___convert_domain(String *domain, int64_t flags, bool to_ascii, Ref *facts) {
    Name name = {.flags = flags, .to_ascii = to_ascii};
    Codes codes = {0};
    for (const char *at = domain->data, *end = string_end(domain); at < end;) add_mapped(&codes, utf8_read(&at, end));
    if (!is_ascii(codes_data(&codes), codes_count(&codes))) {
        codes_normalize(&codes, FORM_C);
        for (int64_t index = 0; index < codes_count(&codes); index++)
            name.has_deviation |= is_deviation(codes_data(&codes)[index]);
        if (name.has_deviation && !(flags & (to_ascii ? KEEP_TO_ASCII : KEEP_TO_UNICODE))) map_deviations(&codes);
    }
    process_name(&name, codes_data(&codes), codes_count(&codes));
    Builder text = {0};
    builder_add_codes(&text, codes_data(&name.result), codes_count(&name.result));
    codes_discard(&codes);
    codes_discard(&name.result);
    ref_assign(facts, int_value(name.errors << 1 | name.has_deviation));
    return name.is_refused ? (builder_discard(&text), NULL_VALUE) : string_value(builder_finish(&text));
}
