// Splits PHP source into tokens as `token_get_all` does: every byte is in one token, and nothing is an error.
//
// The source ends in a zero byte, which no rule matches, so looking ahead stops there without a bounds check.
// Each `{` saves the current mode and its `}` restores it.
#include "core/array_storage.h"

#include "tokens.h"

#include <string.h>

typedef struct {
    enum { MODE_HTML, MODE_CODE, MODE_QUOTED, MODE_HEREDOC, MODE_NOWDOC } kind;
    const char *closer; // the quote, or the heredoc's label
    int64_t closer_length;
} Mode;

typedef struct {
    const char *cursor, *end;
    int64_t line;
    Mode mode;
    Builder saved_modes;
    int previous;     // the last token that is not white space or a comment
    int until_halted; // how many more of those follow `__halt_compiler`, or -1
    Array *tokens;
} Scanner;

static const Mode code_mode = {.kind = MODE_CODE};

static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
static bool is_line_break(char byte) { return byte == '\n' || byte == '\r'; }
static bool is_label_start(char byte) {
    return ((byte | 32) >= 'a' && (byte | 32) <= 'z') || byte == '_' || byte & 128;
}
static bool is_label_part(char byte) { return is_label_start(byte) || is_digit(byte); }
static bool is_variable(const char *text) { return text[0] == '$' && is_label_start(text[1]); }

INLINED bool is_one_of(char byte, const char *set) {
    bool is_found = false;
#pragma GCC unroll 32
    for (size_t index = 0; index < strlen(set); index++) is_found |= byte == set[index];
    return is_found;
}

// `word` is in lower case.
static inline bool starts_with(const char *text, const char *word) {
    for (; *word; text++, word++)
        if (*text + (*text >= 'A' && *text <= 'Z' ? 32 : 0) != *word) return false;
    return true;
}

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

static const char *skip_spaces(const char *text) {
    while (is_one_of(*text, " \t\r\n")) text++;
    return text;
}

static const char *skip_label(const char *text) {
    while (is_label_part(*text)) text++;
    return text;
}

static const char *skip_line_break(const char *text) {
    return text + (text[0] == '\r' && text[1] == '\n' ? 2 : is_line_break(*text));
}

static void emit(Scanner *scanner, int id, const char *end) {
    Array *tokens = scanner->tokens;
    if (unlikely(tokens->used + TOKEN_WORDS > tokens->capacity)) vector_reserve(tokens, 2 * (int64_t)tokens->capacity);
    int64_t *token = array_words(tokens) + tokens->used;
    token[0] = id, token[1] = end - scanner->cursor, token[2] = scanner->line;
    array_set_length(tokens, tokens->used + TOKEN_WORDS);
    for (const char *byte = scanner->cursor; byte < end; byte++) {
        if (unlikely((uint8_t)*byte <= '\r')) scanner->line += *byte == '\n' || (*byte == '\r' && byte[1] != '\n');
    }
    scanner->cursor = end;
    if (id == T_WHITESPACE || id == T_COMMENT || id == T_DOC_COMMENT || id == T_OPEN_TAG) return;
    scanner->previous = id;
    if (scanner->until_halted > 0) scanner->until_halted--;
    else if (id == T_HALT_COMPILER) scanner->until_halted = 3;
}

static void emit_byte(Scanner *scanner) { emit(scanner, *scanner->cursor, scanner->cursor + 1); }

static void enter_braces(Scanner *scanner) {
    builder_add(&scanner->saved_modes, (const char *)&scanner->mode, sizeof(Mode));
    scanner->mode = code_mode;
}

static void leave_braces(Scanner *scanner) {
    Builder *saved = &scanner->saved_modes;
    if (saved->length == 0) return;
    saved->length -= sizeof(Mode);
    memcpy(&scanner->mode, saved->string->data + saved->length, sizeof(Mode));
}

static void scan_html(Scanner *scanner) {
    const char *tag = scanner->cursor;
    while (tag < scanner->end && !(tag[0] == '<' && tag[1] == '?')) tag++;
    if (tag > scanner->cursor) emit(scanner, T_INLINE_HTML, tag);
    if (tag == scanner->end) return;
    if (tag[2] == '=') emit(scanner, T_OPEN_TAG_WITH_ECHO, tag + 3);
    else if (!starts_with(tag + 2, "php")) emit(scanner, T_OPEN_TAG, tag + 2);
    else if (tag[5] == ' ' || tag[5] == '\t') emit(scanner, T_OPEN_TAG, tag + 6);
    else if (is_line_break(tag[5]) || tag + 5 == scanner->end) emit(scanner, T_OPEN_TAG, skip_line_break(tag + 5));
    else emit(scanner, T_OPEN_TAG, tag + 2);
    scanner->mode = code_mode;
}

// Comments

static bool is_comment(const char *text) {
    return text[0] == '#' ? text[1] != '[' : text[0] == '/' && (text[1] == '/' || text[1] == '*');
}

static const char *skip_comment(const Scanner *scanner, const char *text) {
    if (text[0] == '/' && text[1] == '*') {
        for (text += 2; text < scanner->end; text++) {
            if (text[0] == '*' && text[1] == '/') return text + 2;
        }
        return scanner->end;
    }
    while (text < scanner->end && !is_line_break(*text) && !(text[0] == '?' && text[1] == '>')) text++;
    return text;
}

static const char *skip_spaces_and_comments(const Scanner *scanner, const char *text) {
    for (text = skip_spaces(text); is_comment(text);) text = skip_spaces(skip_comment(scanner, text));
    return text;
}

// Numbers

static int digit_value(char byte) {
    if (is_digit(byte)) return byte - '0';
    return (byte | 32) >= 'a' && (byte | 32) <= 'f' ? (byte | 32) - 'a' + 10 : 16;
}

static const char *skip_digits(const char *text, int radix) {
    while (digit_value(*text) < radix) text += text[1] == '_' && digit_value(text[2]) < radix ? 2 : 1;
    return text;
}

// The radix that a prefix such as `0x` gives, or 0.
static int prefixed_radix(const char *text) {
    if (text[0] != '0') return 0;
    int radix = (text[1] | 32) == 'x' ? 16 : (text[1] | 32) == 'o' ? 8 : (text[1] | 32) == 'b' ? 2 : 0;
    return radix && digit_value(text[2]) < radix ? radix : 0;
}

static const char *skip_integer(const char *text) {
    int radix = prefixed_radix(text);
    return radix ? skip_digits(text + 2, radix) : skip_digits(text, 10);
}

static bool overflows(const char *digits, const char *end, int radix) {
    int64_t value = 0;
    for (; digits < end && (*digits == '_' || digit_value(*digits) < radix); digits++) {
        if (*digits == '_') continue;
        if (__builtin_mul_overflow(value, radix, &value)) return true;
        if (__builtin_add_overflow(value, digit_value(*digits), &value)) return true;
    }
    return false;
}

static void scan_number(Scanner *scanner) {
    const char *start = scanner->cursor, *integer_end = skip_integer(start), *end = integer_end;
    int radix = prefixed_radix(start);
    if (!radix && *end == '.') end = skip_digits(end + 1, 10);
    if (!radix && (*end | 32) == 'e') {
        const char *exponent = end + 1 + is_one_of(end[1], "+-");
        if (is_digit(*exponent)) end = skip_digits(exponent, 10);
    }
    bool is_float =
        end > integer_end || (radix ? overflows(start + 2, end, radix) : overflows(start, end, *start == '0' ? 8 : 10));
    emit(scanner, is_float ? T_DNUMBER : T_LNUMBER, end);
}

// Strings

static bool interpolates(const char *text) {
    return is_variable(text) || (text[0] == '$' && text[1] == '{') || (text[0] == '{' && text[1] == '$');
}

static const char *skip_content(const Scanner *scanner, const char *text, char quote) {
    while (text < scanner->end && *text != quote && (quote == '\'' || !interpolates(text))) {
        text += *text == '\\' && text + 1 < scanner->end ? 2 : 1;
    }
    return text;
}

static void scan_string(Scanner *scanner, const char *quote) {
    const char *end = skip_content(scanner, quote + 1, *quote);
    if (*end == *quote && *quote != '`') emit(scanner, T_CONSTANT_ENCAPSED_STRING, end + 1);
    else if (*quote == '\'') emit(scanner, T_ENCAPSED_AND_WHITESPACE, end);
    else {
        emit(scanner, *quote, quote + 1);
        scanner->mode = (Mode){MODE_QUOTED, quote, 1};
    }
}

static const char single_byte_tokens[] = ";:,.|^&+-/*=%!~$<>?@[](){}\"`";

// The `[key]` of "$array[key]".
static void scan_interpolated_index(Scanner *scanner) {
    while (scanner->cursor < scanner->end && scanner->previous != ']') {
        const char *text = scanner->cursor;
        if (is_digit(*text)) emit(scanner, T_NUM_STRING, skip_integer(text));
        else if (is_label_start(*text)) emit(scanner, T_STRING, skip_label(text));
        else if (is_variable(text)) emit(scanner, T_VARIABLE, skip_label(text + 1));
        else if (is_one_of(*text, single_byte_tokens)) emit_byte(scanner);
        else if (!is_one_of(*text, " \t\r\n\\'#")) emit(scanner, T_BAD_CHARACTER, text + 1);
        else {
            emit(scanner, T_ENCAPSED_AND_WHITESPACE, text);
            return;
        }
    }
}

static void scan_interpolation(Scanner *scanner) {
    const char *text = scanner->cursor;
    if (is_variable(text)) {
        emit(scanner, T_VARIABLE, text = skip_label(text + 1));
        const char *arrow = text + (*text == '?');
        if (*text == '[') scan_interpolated_index(scanner);
        else if (starts_with(arrow, "->") && is_label_start(arrow[2])) {
            emit(scanner, arrow == text ? T_OBJECT_OPERATOR : T_NULLSAFE_OBJECT_OPERATOR, arrow + 2);
            emit(scanner, T_STRING, skip_label(arrow + 2));
        }
        return;
    }
    enter_braces(scanner);
    if (*text == '{') {
        emit(scanner, T_CURLY_OPEN, text + 1);
        return;
    }
    emit(scanner, T_DOLLAR_OPEN_CURLY_BRACES, text + 2);
    const char *name_end = skip_label(text + 2);
    if (is_label_start(text[2]) && is_one_of(*name_end, "[}")) emit(scanner, T_STRING_VARNAME, name_end);
}

static void scan_quoted_part(Scanner *scanner) {
    char quote = *scanner->mode.closer;
    if (*scanner->cursor == quote) {
        emit_byte(scanner);
        scanner->mode = code_mode;
    } else if (interpolates(scanner->cursor)) scan_interpolation(scanner);
    else emit(scanner, T_ENCAPSED_AND_WHITESPACE, skip_content(scanner, scanner->cursor, quote));
}

static bool scan_heredoc_start(Scanner *scanner, const char *text) {
    if (!starts_with(text, "<<<")) return false;
    const char *quote = skip_blanks(text + 3);
    bool is_quoted = *quote == '\'' || *quote == '"';
    const char *label = quote + is_quoted, *label_end = skip_label(label);
    if (!is_label_start(*label) || (is_quoted && *label_end != *quote)) return false;
    if (!is_line_break(label_end[is_quoted])) return false;
    emit(scanner, T_START_HEREDOC, skip_line_break(label_end + is_quoted));
    scanner->mode = (Mode){*quote == '\'' ? MODE_NOWDOC : MODE_HEREDOC, label, label_end - label};
    return true;
}

// The end of the closing label, if `text` starts a line that has it.
static const char *closing_label_end(const Scanner *scanner, const char *text) {
    if (!is_line_break(text[-1])) return NULL;
    const char *label = skip_blanks(text), *end = skip_label(label);
    int64_t length = scanner->mode.closer_length;
    return end - label == length && end < scanner->end && !memcmp(label, scanner->mode.closer, length) ? end : NULL;
}

static void scan_heredoc_part(Scanner *scanner) {
    bool is_heredoc = scanner->mode.kind == MODE_HEREDOC;
    const char *end = scanner->cursor;
    while (end < scanner->end && !closing_label_end(scanner, end) && !(is_heredoc && interpolates(end))) {
        end += is_heredoc && *end == '\\' && end + 1 < scanner->end && !is_line_break(end[1]) ? 2 : 1;
    }
    if (end > scanner->cursor) emit(scanner, T_ENCAPSED_AND_WHITESPACE, end);
    else if (interpolates(end)) scan_interpolation(scanner);
    else {
        emit(scanner, T_END_HEREDOC, closing_label_end(scanner, end));
        scanner->mode = code_mode;
    }
}

// Words

static const char *skip_namespaced(const char *text) {
    while (text[0] == '\\' && is_label_start(text[1])) text = skip_label(text + 1);
    return text;
}

static bool is_word(const char *start, const char *end, const char *word) {
    return (size_t)(end - start) == strlen(word) && starts_with(start, word);
}

// The tokens whose spellings start with one byte form a chain, which ends in zero.
static uint16_t next_spelled_alike[AFTER_LAST_TOKEN];

static int first_spelled_with(uint8_t byte) {
    static uint16_t firsts[256];
    for (int id = firsts[0] ? AFTER_LAST_TOKEN : FIRST_TOKEN; id < AFTER_LAST_TOKEN; id++) {
        uint8_t first = token_kinds[id - FIRST_TOKEN].spelling[0];
        next_spelled_alike[id] = firsts[first];
        firsts[first] = id;
    }
    return byte ? firsts[byte] : 0;
}

static int keyword_id(const char *start, const char *end) {
    for (int id = first_spelled_with(*start | (*start == '_' ? 0 : 32)); id; id = next_spelled_alike[id]) {
        const TokenKind *kind = &token_kinds[id - FIRST_TOKEN];
        if (kind->length == end - start && starts_with(start, kind->spelling)) return id;
    }
    return is_word(start, end, "die") ? T_EXIT : T_STRING;
}

static void scan_keyword(Scanner *scanner, const char *end) {
    int id = keyword_id(scanner->cursor, end);
    if (id >= T_PRIVATE && id <= T_PUBLIC && starts_with(end, "(set)")) {
        emit(scanner, id - T_PRIVATE + T_PRIVATE_SET, end + strlen("(set)"));
        return;
    }
    const char *next = id == T_YIELD || id == T_ENUM ? skip_spaces_and_comments(scanner, end) : end;
    if (id == T_YIELD && is_word(next, skip_label(next), "from")) emit(scanner, T_YIELD_FROM, skip_label(next));
    else if (id != T_ENUM) emit(scanner, id, end);
    else {
        bool declares = is_label_start(*next) && !starts_with(next, "extends") && !starts_with(next, "implements");
        emit(scanner, declares ? T_ENUM : T_STRING, end);
    }
}

static bool follows_arrow(const Scanner *scanner) {
    return scanner->previous == T_OBJECT_OPERATOR || scanner->previous == T_NULLSAFE_OBJECT_OPERATOR;
}

static void scan_word(Scanner *scanner) {
    const char *start = scanner->cursor, *end = skip_label(start), *name_end = skip_namespaced(end);
    bool is_binary_prefix = is_word(start, end, "b");
    if (follows_arrow(scanner)) emit(scanner, T_STRING, end);
    else if (name_end > end)
        emit(scanner, is_word(start, end, "namespace") ? T_NAME_RELATIVE : T_NAME_QUALIFIED, name_end);
    else if (is_binary_prefix && is_one_of(*end, "'\"")) scan_string(scanner, end);
    else if (!is_binary_prefix || !scan_heredoc_start(scanner, end)) scan_keyword(scanner, end);
}

// Symbols

static bool scan_cast(Scanner *scanner) {
    static const struct {
        const char *word;
        int id;
    } casts[] = {
        {"int", T_INT_CAST},       {"integer", T_INT_CAST},   {"float", T_DOUBLE_CAST},  {"double", T_DOUBLE_CAST},
        {"real", T_DOUBLE_CAST},   {"string", T_STRING_CAST}, {"binary", T_STRING_CAST}, {"array", T_ARRAY_CAST},
        {"object", T_OBJECT_CAST}, {"bool", T_BOOL_CAST},     {"boolean", T_BOOL_CAST},  {"unset", T_UNSET_CAST},
        {"void", T_VOID_CAST},
    };
    const char *word = skip_blanks(scanner->cursor + 1), *word_end = skip_label(word), *close = skip_blanks(word_end);
    for (size_t index = 0; *close == ')' && index < sizeof casts / sizeof *casts; index++) {
        if (!is_word(word, word_end, casts[index].word)) continue;
        emit(scanner, casts[index].id, close + 1);
        return true;
    }
    return false;
}

static void scan_symbol(Scanner *scanner) {
    const char *text = scanner->cursor;
    int longest = 0, length = 0;
    for (int id = first_spelled_with(*text); id; id = next_spelled_alike[id]) {
        const TokenKind *kind = &token_kinds[id - FIRST_TOKEN];
        if (kind->length <= length || !starts_with(text, kind->spelling)) continue;
        longest = id;
        length = kind->length;
    }
    if (longest) emit(scanner, longest, text + length);
    else if (*text == '&') {
        const char *next = skip_spaces_and_comments(scanner, text + 1);
        bool marks_reference = *next == '$' || starts_with(next, "...");
        emit(scanner,
             marks_reference ? T_AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG : T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG,
             text + 1);
    } else if (is_one_of(*text, single_byte_tokens)) emit_byte(scanner);
    else emit(scanner, T_BAD_CHARACTER, text + 1);
    if (*text == '{') enter_braces(scanner);
    else if (*text == '}') leave_braces(scanner);
}

static void scan_code(Scanner *scanner) {
    const char *text = scanner->cursor;
    if (is_one_of(*text, " \t\r\n")) emit(scanner, T_WHITESPACE, skip_spaces(text));
    else if (is_label_start(*text)) scan_word(scanner);
    else if (is_variable(text)) emit(scanner, T_VARIABLE, skip_label(text + 1));
    else if (is_digit(*text) || (*text == '.' && is_digit(text[1]))) scan_number(scanner);
    else if (is_one_of(*text, "'\"`")) scan_string(scanner, text);
    else if (is_comment(text) || (*text == '#' && follows_arrow(scanner))) {
        bool is_doc = starts_with(text, "/**") && is_one_of(text[3], " \t\r\n");
        emit(scanner, is_doc ? T_DOC_COMMENT : T_COMMENT, skip_comment(scanner, text));
    } else if (skip_namespaced(text) > text) emit(scanner, T_NAME_FULLY_QUALIFIED, skip_namespaced(text));
    else if (starts_with(text, "<>")) emit(scanner, T_IS_NOT_EQUAL, text + 2);
    else if (starts_with(text, "?>")) {
        emit(scanner, T_CLOSE_TAG, skip_line_break(text + 2));
        scanner->mode.kind = MODE_HTML;
    } else if (!(*text == '(' ? scan_cast(scanner) : scan_heredoc_start(scanner, text))) scan_symbol(scanner);
}

Array *php___scan_tokens(String *code) {
    Scanner scanner = {
        .cursor = code->data,
        .end = code->data + code->length,
        .line = 1,
        .until_halted = -1,
        .tokens = array_new_of_kind(ARRAY_INTS, TOKEN_WORDS * 64),
    };
    while (scanner.cursor < scanner.end) {
        if (scanner.until_halted == 0) emit(&scanner, T_INLINE_HTML, scanner.end);
        else if (scanner.mode.kind == MODE_CODE) scan_code(&scanner);
        else if (scanner.mode.kind == MODE_HTML) scan_html(&scanner);
        else if (scanner.mode.kind == MODE_QUOTED) scan_quoted_part(&scanner);
        else scan_heredoc_part(&scanner);
    }
    builder_discard(&scanner.saved_modes);
    return scanner.tokens;
}
