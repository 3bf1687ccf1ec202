// Encodings. Text in any other is worked on as UTF-8, in which the byte 0xff stands for what was malformed.
#pragma once

#include "../standard/utf8.h"

enum {
    ENCODING_UTF8,
    ENCODING_BYTES,
    ENCODING_UTF16,
    ENCODING_UCS2,
    ENCODING_UTF32,
    ENCODING_UCS4,
    ENCODING_MULTIBYTE
};
enum { ORDER_MARKED, ORDER_BIG, ORDER_LITTLE }; // without a byte order mark, the first is big-endian

typedef struct {
    const char *name;
    const char *mime_name; // NULL if only iconv has it
    const char *aliases;   // separated by spaces
    uint8_t kind, order;
    const uint16_t *upper_half; // of ENCODING_BYTES: the code points of bytes from 128, or zero
    struct CodePage *page;      // of ENCODING_MULTIBYTE
} Encoding;

typedef struct {
    const Encoding *list;
    int count;
} Encodings;

extern const Encoding encodings[];
extern const int encodings_count;
extern const char unsupported_encodings[], east_asian_names[];
Encodings east_asian_encodings(void); // none unless the program has __EastAsianEncodings

#define UTF8 (&encodings[0])

// How to write a character that is malformed or missing from the target: a code point, or one of these.
enum { SUBSTITUTE_NONE = -1, SUBSTITUTE_LONG = -2, SUBSTITUTE_ENTITY = -3 };

extern const Encoding *internal_encoding;

const Encoding *encoding_find(const char *name); // NULL if there is none
// These two also throw, if PHP has it and this program does not.
const Encoding *encoding_find_for_iconv(const char *name);
const Encoding *encoding_find_for_mbstring(String *name);
const Encoding *encoding_named(String *name, int64_t position); // throws about that argument, and gives NULL

static inline const Encoding *encoding_argument(Value name, int64_t position) {
    return name.tag == TAG_STRING ? encoding_named(as_string(name), position) : internal_encoding;
}

// In bytes, or zero if characters vary in size.
static inline int64_t encoding_width(const Encoding *encoding) {
    return (const uint8_t[]){0, 1, 0, 2, 4, 4, 0}[encoding->kind];
}

static inline int32_t encoding_decode_byte(const Encoding *encoding, uint8_t byte) {
    return byte < 128 ? byte : encoding->upper_half[byte - 128] ? encoding->upper_half[byte - 128] : MALFORMED;
}

bool encoding_add(Builder *builder, const Encoding *encoding, int32_t code); // false if it has no such character
String *encoding_finish(Builder *builder, const Encoding *encoding);         // what `encoding_add` has gathered
String *text_decode(String *bytes, const Encoding *encoding);
String *text_encode(OWNED String *text, const Encoding *encoding); // with substitutes for what does not fit
bool text_is_valid(String *bytes, const Encoding *encoding);

// Of UTF-8 text.
int64_t text_length(const char *start, const char *end);
const char *text_skip(const char *at, const char *end, int64_t characters); // NULL if there are fewer
String *text_fold(String *text);
