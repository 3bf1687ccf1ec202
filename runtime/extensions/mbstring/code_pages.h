// East Asian encodings. A character's key is its one or two bytes as a number. One of the three that EUC-JP starts
// with 0x8f has the other two as its key, less 0x8000. ISO-2022-JP is worked on in the form of EUC-JP.
#pragma once

#include "encoding.h"

enum { RISING_RUN = 0x8000 };
enum { FORM_PLAIN, FORM_EUC_JP, FORM_ISO_2022_JP };
enum { ROMAN_YEN = 0x80, ROMAN_OVERLINE = 0x81 }; // the keys of what ISO-2022-JP has in place of "\" and "~"

// Each list ends with a zero. ASCII is itself unless a run says otherwise.
typedef struct CodePage {
    const struct CodePage *base; // whose runs come first, or NULL
    // A count, a first key, and then a code point or zero for each. With RISING_RUN, only the first code point.
    const uint16_t *runs;
    const uint16_t *preferences; // a code point and its key or zero, where that is not the lowest key that reads as it
    const uint16_t *ranges;      // of GB18030's four-byte characters: a count, the first's number and its code point
    const char *leads;           // these take the next byte with them even if the two mean nothing
    const uint16_t *exceptions;  // to that: a count and a first key
    const uint16_t *sizes;       // by which text is cut: how many bytes those from this one on claim, and the byte
    uint8_t form;
    uint16_t *codes, *keys; // by key and by code point, made on first use
} CodePage;

char *code_page_decode(char *out, const char *at, const char *end, CodePage *page); // writes up to thrice as much
bool code_page_add(Builder *builder, CodePage *page, int32_t code);
// The same for as much of a UTF-8 text as is ASCII, or three bytes that become two. Gives where it stopped.
const char *code_page_add_usual(Builder *builder, CodePage *page, const char *text, const char *end);
int code_page_claimed_size(const char *at, const CodePage *page); // whether or not the character is well-formed
String *iso_2022_from_euc(OWNED String *bytes);
String *iso_2022_to_euc(String *bytes, bool *ends_in_ascii);
