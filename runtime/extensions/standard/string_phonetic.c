// Soundex and Metaphone: keys for how an English word sounds.
#include "text.h"

String *php_soundex(String *string) {
    // By letter. '0' separates equal digits, and '-' does not.
    static const char digits[] = "0123012-02245501262301-202";
    char key[] = "0000", last = 0;
    int length = 0;
    for (const char *at = string->data; at < string_end(string) && length < 4; at++) {
        if (!byte_is(*at, BYTE_ALPHA)) continue;
        char digit = digits[byte_upper(*at) - 'A'];
        if (length == 0) key[length++] = byte_upper(*at);
        else if (digit > '0' && digit != last) key[length++] = digit;
        if (digit != '-') last = digit;
    }
    return string_new(key, 4);
}

static bool is_among(char letter, const char *letters) { return letter && strchr(letters, letter); }
static bool is_vowel(char letter) { return is_among(letter, "AEIOU"); }
static bool softens(char letter) { return is_among(letter, "EIY"); }
static bool starts(const char *at, const char *letters) { return strncmp(at, letters, strlen(letters)) == 0; }

typedef struct {
    const char *sound; // NULL for the letter itself
    int skipped;       // further letters that it covers
} Phoneme;

static Phoneme sound_of_g(const char *at) {
    if (at[1] == 'H') return is_among(at[-3], "BDH") || at[-4] == 'H' ? (Phoneme){"", 0} : (Phoneme){"F", 1};
    if (at[1] == 'N') return (Phoneme){!byte_is(at[2], BYTE_ALPHA) || starts(at + 2, "ED") ? "" : "K", 0};
    return (Phoneme){softens(at[1]) && at[-1] != 'G' ? "J" : "K", 0};
}

// The word is in upper case, with four zero bytes before it.
static Phoneme sound_of(const char *at) {
    bool before_ia = starts(at + 1, "IA"), before_io = starts(at + 1, "IO");
    switch (*at) {
    case 'B': return (Phoneme){at[-1] == 'M' ? "" : "B", 0};
    case 'C':
        if (softens(at[1])) return (Phoneme){before_ia ? "X" : at[-1] == 'S' ? "" : "S", 0};
        return at[1] == 'H' ? (Phoneme){"X", 1} : (Phoneme){"K", 0};
    case 'D': return at[1] == 'G' && softens(at[2]) ? (Phoneme){"J", 1} : (Phoneme){"T", 0};
    case 'G': return sound_of_g(at);
    case 'H': return (Phoneme){is_vowel(at[1]) && !is_among(at[-1], "CGPST") ? "H" : "", 0};
    case 'K': return (Phoneme){at[-1] == 'C' ? "" : "K", 0};
    case 'P': return (Phoneme){at[1] == 'H' ? "F" : "P", 0};
    case 'Q': return (Phoneme){"K", 0};
    case 'S': return (Phoneme){before_ia || before_io || at[1] == 'H' ? "X" : "S", at[1] == 'H'};
    case 'T':
        if (before_ia || before_io) return (Phoneme){"X", 0};
        if (at[1] == 'H') return (Phoneme){"0", 1};
        return (Phoneme){starts(at + 1, "CH") ? "" : "T", 0};
    case 'V': return (Phoneme){"F", 0};
    case 'W':
    case 'Y': return (Phoneme){is_vowel(at[1]) ? NULL : "", 0};
    case 'X': return (Phoneme){"KS", 0};
    case 'Z': return (Phoneme){"S", 0};
    default: return (Phoneme){is_vowel(*at) ? "" : NULL, 0};
    }
}

static Phoneme first_sound_of(const char *at) {
    if (starts(at, "AE")) return (Phoneme){"E", 1};
    if (is_among(*at, "GKP") && at[1] == 'N') return (Phoneme){"N", 1};
    if (starts(at, "WR")) return (Phoneme){"R", 1};
    if (*at == 'W' && (at[1] == 'H' || is_vowel(at[1]))) return (Phoneme){"W", 1};
    if (*at == 'X') return (Phoneme){"S", 0};
    return is_vowel(*at) ? (Phoneme){NULL, 0} : sound_of(at);
}

String *php_metaphone(String *string, int64_t limit) {
    enum { MARGIN = 4 };
    if (limit < 0) return REJECT_ARGUMENT(2, "must be greater than or equal to 0");
    String *word = string_allocate(string->length + MARGIN);
    memset(word->data, 0, MARGIN);
    for (int64_t index = 0; index < string->length; index++)
        word->data[MARGIN + index] = byte_upper(string->data[index]);
    Builder key = {0};
    bool is_first = true;
    for (const char *at = word->data + MARGIN; *at && (!limit || key.length < limit); at++) {
        if (!byte_is(*at, BYTE_ALPHA) || (*at == at[-1] && *at != 'C')) continue;
        Phoneme phoneme = is_first ? first_sound_of(at) : sound_of(at);
        is_first = false;
        if (phoneme.sound) builder_add_c(&key, phoneme.sound);
        else builder_add_byte(&key, *at);
        at += phoneme.skipped;
    }
    string_release(word);
    return builder_finish(&key);
}
