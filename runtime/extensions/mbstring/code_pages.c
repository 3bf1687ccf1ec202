// Reading and writing the encodings that code_pages.h describes.
#include "code_pages.h"

#include <stdlib.h>

enum { KEY_COUNT = 0x10000, THREE_BYTE_LEAD = 0x8f, KANA_LEAD = 0x8e, FIRST_ASTRAL_NUMBER = 189000 };

static uint16_t *new_table(void) {
    uint16_t *table = calloc(KEY_COUNT, sizeof *table);
    if (!table) raise_fatal("Out of memory for the table of an encoding");
    return table;
}

static void apply_runs(uint16_t *codes, const CodePage *page) {
    if (page->base) apply_runs(codes, page->base);
    for (const uint16_t *run = page->runs; *run; run += 2 + (*run & RISING_RUN ? 1 : *run)) {
        for (int index = 0; index < (*run & ~RISING_RUN); index++)
            codes[run[1] + index] = *run & RISING_RUN ? run[2] + index : run[2 + index];
    }
}

static const uint16_t *codes_of(CodePage *page) {
    if (likely(page->codes)) return page->codes;
    page->codes = new_table();
    for (int byte = 0; byte < 128; byte++) page->codes[byte] = byte;
    apply_runs(page->codes, page);
    return page->codes;
}

COLD static void make_keys(CodePage *page) {
    const uint16_t *codes = codes_of(page);
    page->keys = new_table();
    for (int key = KEY_COUNT; --key;) page->keys[codes[key]] = key;
    page->keys[0] = 0;
    for (const uint16_t *pair = page->preferences; *pair; pair += 2) page->keys[pair[0]] = pair[1];
}

static bool is_digit(uint8_t byte) { return byte >= '0' && byte <= '9'; }
static bool is_gb_lead(uint8_t byte) { return byte > 0x80 && byte < 0xff; }

// `cursor` is past the first two.
static int32_t read_four_bytes(const uint8_t **cursor, const uint8_t *end, const CodePage *page) {
    const uint8_t *bytes = *cursor - 2;
    if ((bytes[0] > 0x84 && bytes[0] < 0x90) || bytes[0] > 0xe3) return MALFORMED;
    if (*cursor == end || !is_gb_lead(*(*cursor)++) || *cursor == end || !is_digit(*(*cursor)++)) return MALFORMED;
    int32_t number = (((bytes[0] - 0x81) * 10 + bytes[1] - '0') * 126 + bytes[2] - 0x81) * 10 + bytes[3] - '0';
    for (const uint16_t *range = page->ranges; *range; range += 3)
        if (number >= range[1] && number < range[1] + range[0]) return range[2] + number - range[1];
    int32_t code = number - FIRST_ASTRAL_NUMBER + 0x10000;
    return code >= 0x10000 && code <= LAST_CODE_POINT ? code : MALFORMED;
}

static int32_t read_character(const uint8_t **cursor, const uint8_t *end, const CodePage *page) {
    const uint8_t *at = *cursor;
    uint8_t lead = *at;
    int32_t code = page->codes[lead];
    if (code || !lead) return ++*cursor, code;
    if (page->form != FORM_PLAIN && lead == THREE_BYTE_LEAD && end - at > 2 && at[1] > 0x80) {
        if ((code = page->codes[(at[1] << 8 | at[2]) - 0x8000])) return *cursor += 3, code;
    } else if (lead >= 0x80 && end - at > 1) {
        if ((code = page->codes[lead << 8 | at[1]])) return *cursor += 2, code;
        if (page->ranges && is_gb_lead(lead) && is_digit(at[1]))
            return *cursor += 2, read_four_bytes(cursor, end, page);
        for (const uint16_t *run = page->exceptions; *run; run += 2)
            if ((unsigned)((lead << 8 | at[1]) - run[1]) < run[0]) return ++*cursor, MALFORMED;
    }
    int size = !strchr(page->leads, lead) ? 1 : page->form != FORM_PLAIN && lead == THREE_BYTE_LEAD ? 3 : 2;
    *cursor += smaller(size, end - at);
    return MALFORMED;
}

char *code_page_decode(char *out, const char *start, const char *stop, CodePage *page) {
    const uint16_t *codes = codes_of(page);
    for (const uint8_t *at = (const uint8_t *)start, *end = (const uint8_t *)stop; at < end;) {
        int32_t code = codes[*at];
        if (code && code < 0x80) {
            *out++ = code, at++;
        } else if (*at >= 0x80 && !code && (code = codes[*at << 8 | at[1]]) >= 0x800) { // a text ends in a zero byte
            out[0] = 0xe0 | code >> 12, out[1] = 0x80 | (code >> 6 & 0x3f), out[2] = 0x80 | (code & 0x3f);
            out += 3, at += 2;
        } else {
            const uint8_t *cursor = at;
            code = read_character(&cursor, end, page);
            at = cursor;
            if (code == MALFORMED) *out++ = '\xff';
            else out = utf8_write(out, code);
        }
    }
    return out;
}

int code_page_claimed_size(const char *at, const CodePage *page) {
    if (page->ranges) return !is_gb_lead(at[0]) ? 1 : is_digit(at[1]) ? 4 : 2;
    int size = 1;
    for (const uint16_t *step = page->sizes; *step && step[1] <= (uint8_t)*at; step += 2) size = step[0];
    return size;
}

static bool add_four_bytes(Builder *builder, const CodePage *page, int32_t code) {
    int32_t number = code - 0x10000 + FIRST_ASTRAL_NUMBER;
    if (code <= 0xffff) {
        const uint16_t *range = page->ranges;
        while (*range && (code < range[2] || code >= range[2] + range[0])) range += 3;
        if (!*range) return false;
        number = range[1] + code - range[2];
    }
    char bytes[] = {number / 12600 + 0x81, number / 1260 % 10 + '0', number / 10 % 126 + 0x81, number % 10 + '0'};
    builder_add(builder, bytes, sizeof bytes);
    return true;
}

bool code_page_add(Builder *builder, CodePage *page, int32_t code) {
    if (unlikely(!page->keys)) make_keys(page);
    int key = code <= 0xffff ? page->keys[code] : 0;
    if (!key && code) return page->ranges && add_four_bytes(builder, page, code);
    char *start = builder_reserve(builder, 3), *out = start;
    if (key > 0xff && key < 0x8000) *out++ = (char)THREE_BYTE_LEAD;
    if (key > 0xff) *out++ = key >> 8 | 0x80;
    *out++ = key;
    builder->length += out - start;
    return true;
}

const char *code_page_add_usual(Builder *builder, CodePage *page, const char *text, const char *end) {
    if (unlikely(!page->keys)) make_keys(page);
    const uint16_t *keys = page->keys;
    const uint8_t *at = (const uint8_t *)text;
    char *start = builder_reserve(builder, end - text), *out = start;
    for (int key; at < (const uint8_t *)end;) {
        if (*at < 0x80 && (key = keys[*at]) && key < 0x100) {
            *out++ = key, at++;
        } else if (*at > 0xe0 && *at < 0xf0 && is_continuation(at[1]) && is_continuation(at[2]) &&
                   (key = keys[(*at & 15) << 12 | (at[1] & 0x3f) << 6 | (at[2] & 0x3f)]) >= 0x8000) {
            out[0] = key >> 8, out[1] = key;
            out += 2, at += 3;
        } else {
            break;
        }
    }
    builder->length += out - start;
    return (const char *)at;
}

// The character sets that ISO-2022-JP switches between.
enum { SET_ASCII, SET_ROMAN, SET_KANA, SET_KANJI, SET_MORE_KANJI, NO_SET };
static const char *const escapes[] = {"\033(B", "\033(J", "\033(I", "\033$B", "\033$(D"};

// The cursor is past the escape character. It stays there for an unknown sequence, unless the text ends within that.
static int read_escape(const char **cursor, const char *end) {
    static const struct {
        const char *text;
        int set;
    } known[] = {{"(B", SET_ASCII}, {"(H", SET_ASCII},  {"(J", SET_ROMAN},  {"(I", SET_KANA},       {"$B", SET_KANJI},
                 {"$@", SET_KANJI}, {"$(B", SET_KANJI}, {"$(@", SET_KANJI}, {"$(D", SET_MORE_KANJI}};
    for (size_t index = 0; index < sizeof known / sizeof *known; index++) {
        int64_t length = strlen(known[index].text), present = smaller(length, end - *cursor);
        if (memcmp(*cursor, known[index].text, present)) continue;
        *cursor += present;
        return present == length ? known[index].set : NO_SET;
    }
    return NO_SET;
}

String *iso_2022_from_euc(String *bytes) {
    Builder builder = {0};
    int current = SET_ASCII;
    for (const uint8_t *at = (const uint8_t *)bytes->data, *end = at + bytes->length; at < end;) {
        int set = *at < 0x80               ? SET_ASCII
                  : *at <= ROMAN_OVERLINE  ? SET_ROMAN
                  : *at == KANA_LEAD       ? SET_KANA
                  : *at == THREE_BYTE_LEAD ? SET_MORE_KANJI
                                           : SET_KANJI;
        if (set != current) builder_add_c(&builder, escapes[current = set]);
        at += set == SET_KANA || set == SET_MORE_KANJI;
        if (set >= SET_KANJI) builder_add_byte(&builder, *at++ & 0x7f);
        builder_add_byte(&builder, set != SET_ROMAN ? *at & 0x7f : *at == ROMAN_YEN ? '\\' : '~');
        at++;
    }
    if (current != SET_ASCII) builder_add_c(&builder, escapes[SET_ASCII]);
    string_release(bytes);
    return builder_finish(&builder);
}

// What is malformed becomes 0xff, which it is in EUC-JP too.
String *iso_2022_to_euc(String *bytes, bool *ends_in_ascii) {
    String *euc = string_allocate(2 * bytes->length);
    char *out = euc->data;
    int set = SET_ASCII;
    for (const char *at = bytes->data, *end = string_end(bytes); at < end;) {
        uint8_t byte = *at++;
        if (byte == '\033') {
            int next = read_escape(&at, end);
            if (next == NO_SET) *out++ = '\xff';
            else set = next;
        } else if (byte == '\016' || byte == '\017') {
            set = byte == '\016' ? SET_KANA : SET_ASCII;
        } else if ((byte > 0xa0 && byte < 0xe0) || (set == SET_KANA && byte > ' ' && byte < 0x60)) {
            *out++ = (char)KANA_LEAD;
            *out++ = byte | 0x80;
        } else if (set >= SET_KANJI && byte > ' ' && byte < 0x7f) {
            bool is_whole = at<end && * at> ' ' && *at < 0x7f;
            if (is_whole && set == SET_MORE_KANJI) *out++ = (char)THREE_BYTE_LEAD;
            if (is_whole) *out++ = byte | 0x80;
            *out++ = is_whole ? *at | 0x80 : 0xff;
            at += at < end;
        } else if (set == SET_ROMAN && (byte == '\\' || byte == '~')) {
            *out++ = (char)(byte == '~' ? ROMAN_OVERLINE : ROMAN_YEN);
        } else {
            *out++ = byte < 0x80 ? byte : 0xff;
        }
    }
    *ends_in_ascii = set == SET_ASCII || set == SET_ROMAN;
    return string_truncate(euc, out);
}
