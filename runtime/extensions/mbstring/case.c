// Changing the case of Unicode text.
#include "encoding.h"
#include "unicode.h"

enum { CASE_UPPER, CASE_LOWER, CASE_TITLE, CASE_FOLD, CASE_SIMPLE }; // the last is a flag: one character for one
enum { CAPITAL_SIGMA = 0x3a3, FINAL_SIGMA = 0x3c2, CAPITAL_DOTTED_I = 0x130, SMALL_DOTLESS_I = 0x131 };
enum { MEMO_SIZE = 512 };

typedef struct {
    int32_t code, simple;
    const uint16_t *expansion; // or NULL
} Mapped;

static Mapped look_up(int32_t code, int mapping) {
    const struct {
        const CaseRun *runs;
        const CaseExpansion *expansions;
        int run_count, expansion_count;
    } tables = {
        (const CaseRun *[]){upper_runs, lower_runs, title_runs, fold_runs}[mapping],
        (const CaseExpansion *[]){upper_expansions, lower_expansions, title_expansions, fold_expansions}[mapping],
        (int[]){upper_runs_count, lower_runs_count, title_runs_count, fold_runs_count}[mapping],
        (int[]){upper_expansions_count, lower_expansions_count, title_expansions_count, fold_expansions_count}[mapping],
    };
    Mapped mapped = {code, code, NULL};
    int index = entries_up_to(tables.runs, tables.run_count, sizeof(CaseRun), code) - 1;
    const CaseRun *run = &tables.runs[larger(index, 0)];
    if (index >= 0 && code - run->first <= run->span && (code - run->first) % run->step == 0)
        mapped.simple += run->shift;
    index = entries_up_to(tables.expansions, tables.expansion_count, sizeof(CaseExpansion), code) - 1;
    if (index >= 0 && tables.expansions[index].code == code) mapped.expansion = tables.expansions[index].result;
    return mapped;
}

// A text uses few alphabets, so remembering recent answers spares nearly every search.
static char *write_mapped(char *out, int32_t code, int mapping, bool is_simple) {
    static Mapped memo[4][MEMO_SIZE];
    Mapped *mapped = &memo[mapping][code % MEMO_SIZE];
    if (mapped->code != code) *mapped = look_up(code, mapping);
    if (is_simple || !mapped->expansion) return utf8_write(out, mapped->simple);
    for (int index = 0; index < 3 && mapped->expansion[index]; index++) out = utf8_write(out, mapped->expansion[index]);
    return out;
}

static bool is_ignorable(int32_t code) {
    return !(code < 128 && byte_is(code, BYTE_ALNUM | BYTE_SPACE)) && HAS_PROPERTY(case_ignorable_characters, code);
}

static bool is_cased(int32_t code) {
    return code < 128 ? byte_is(code, BYTE_ALPHA) : HAS_PROPERTY(cased_characters, code);
}

static bool word_goes_on(const char *at, const char *end) {
    while (at < end) {
        int32_t code = utf8_read(&at, end);
        if (!is_ignorable(code)) return is_cased(code);
    }
    return false;
}

static bool word_has_begun(const char *start, const char *at) {
    while (at > start) {
        const char *stop = at;
        do at--;
        while (at > start && is_continuation(*at));
        const char *cursor = at;
        int32_t code = utf8_read(&cursor, stop);
        if (!is_ignorable(code)) return is_cased(code);
    }
    return false;
}

static String *convert(String *text, int mode, bool is_turkish) {
    const char *at = text->data, *end = string_end(text);
    int kind = mode & ~CASE_SIMPLE;
    if (kind != CASE_TITLE && !is_turkish && skip_ascii(at, end) == end) {
        return kind == CASE_UPPER ? php_strtoupper(text) : php_strtolower(text);
    }
    String *result = string_allocate(3 * text->length);
    char *out = result->data;
    for (bool in_word = false; at < end;) {
        const char *start = at;
        int32_t code = utf8_read(&at, end);
        int mapping = kind == CASE_TITLE && in_word ? CASE_LOWER : kind;
        bool raises = mapping == CASE_UPPER || mapping == CASE_TITLE;
        if (is_turkish && (raises ? code == 'i' : code == 'I' || code == CAPITAL_DOTTED_I)) {
            out = utf8_write(out, raises ? CAPITAL_DOTTED_I : code == 'I' ? SMALL_DOTLESS_I : 'i');
        } else if (code < 128) {
            *out++ = raises ? byte_upper(code) : byte_lower(code); // MALFORMED becomes 0xff
        } else if (code == CAPITAL_SIGMA && mapping == CASE_LOWER && mode == kind &&
                   word_has_begun(text->data, start) && !word_goes_on(at, end)) {
            out = utf8_write(out, FINAL_SIGMA);
        } else {
            out = write_mapped(out, code, mapping, mode != kind);
        }
        if (kind == CASE_TITLE && code != MALFORMED && !is_ignorable(code)) in_word = is_cased(code);
    }
    return string_truncate(result, out);
}

String *text_fold(String *text) { return convert(text, CASE_FOLD | CASE_SIMPLE, false); }

static String *convert_in(String *string, int mode, const Encoding *encoding) {
    if (!encoding) return NULL;
    String *text = text_decode(string, encoding);
    String *converted = convert(text, mode, encoding != UTF8 && strcmp(encoding->name, "ISO-8859-9") == 0);
    string_release(text);
    return text_encode(converted, encoding);
}

String *php_mb_strtoupper(String *string, Value name) {
    return convert_in(string, CASE_UPPER, encoding_argument(name, 2));
}
String *php_mb_strtolower(String *string, Value name) {
    return convert_in(string, CASE_LOWER, encoding_argument(name, 2));
}

String *php_mb_convert_case(String *string, int64_t mode, Value name) {
    const Encoding *encoding = encoding_argument(name, 3);
    if (encoding && (mode < 0 || mode > (CASE_FOLD | CASE_SIMPLE)))
        return REJECT_ARGUMENT(2, "must be one of the MB_CASE_* constants");
    return convert_in(string, mode, encoding);
}
