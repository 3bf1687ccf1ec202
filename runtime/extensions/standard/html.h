// What escaping and decoding HTML share: flags, charsets, and the named entities of each kind of document.
#pragma once

#include "../mbstring/encoding.h"

enum {
    ENT_SINGLE_QUOTES = 1,
    ENT_DOUBLE_QUOTES = 2,
    ENT_IGNORE = 4,
    ENT_SUBSTITUTE = 8,
    ENT_HTML401 = 0,
    ENT_XML1 = 16,
    ENT_XHTML = 32,
    ENT_HTML5 = 48,
    ENT_DOCTYPE = 48,
    ENT_DISALLOWED = 128,
};

extern const char html4_entities[], html5_entities[], html5_synonyms[];

// Texts are UTF-8, of one or two characters.
typedef struct {
    Array *texts;    // by name
    Array *entities; // "&name;", by text
} Entities;

typedef enum { NOT_EAST_ASIAN, BIG5, BIG5_HKSCS, GB2312, SHIFT_JIS, EUC_JP } EastAsian;

// In an East Asian charset, only ASCII is understood. Other characters are just checked for their form.
typedef struct {
    const Encoding *encoding;
    EastAsian east_asian;
} HtmlCharset;

HtmlCharset html_charset(Value name);                              // warns about an unknown one, and assumes UTF-8
bool html_skip_east_asian(EastAsian charset, const char **cursor); // false if the character is malformed
const Entities *html_entities(int64_t doctype);
BORROWED Value html_lookup(Array *table, const char *bytes, int64_t length); // a string, or UNDEF
bool html_allows(int32_t code, int64_t doctype);
// Reads what follows an `&`. Returns the `;`, or NULL. `*code` is MALFORMED for a name.
const char *html_read_entity(const char *at, int32_t *code);
BORROWED Value html_named_text(const char *name, const char *end, int64_t doctype, bool only_basic);
