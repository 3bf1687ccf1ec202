// Numbers, and strings of all kinds.
#include "parser.h"

#include <ctype.h>
#include <string.h>

static int digit_of(char byte) { return byte <= '9' ? byte - '0' : (byte | 32) - 'a' + 10; }

Node *parse_number_literal(Parser *parser) {
    const Token *token = take(parser);
    const char *text = parser->text + token->start, *end = parser->text + token->end;
    int prefix = text[0] == '0' && end - text > 1 ? text[1] | 32 : 0;
    int radix = prefix == 'x' ? 16 : prefix == 'b' ? 2 : prefix ? 8 : 10;
    if (radix == 16 || radix == 2 || prefix == 'o') text += 2;
    for (const char *byte = text; radix == 8 && byte < end; byte++)
        if (*byte == '.' || (*byte | 32) == 'e') radix = 10;
    if (token->id == T_DNUMBER && radix == 10) {
        Builder digits = {0};
        for (; text < end; text++)
            if (*text != '_') builder_add_byte(&digits, *text);
        String *plain = unit_string(parser->unit, builder_finish(&digits));
        return literal_new(parser, float_value(string_to_float(plain)), token->line);
    }
    uint64_t whole = 0;
    double rounded = 0;
    for (; text < end; text++) {
        if (*text == '_') continue;
        if (digit_of(*text) >= radix) parse_fail(parser, E_PARSE, token->line, "Invalid numeric literal");
        whole = whole * radix + digit_of(*text);
        // Below 16 PHP adds each digit's character code and then subtracts that of 0, and so rounds twice.
        rounded = radix == 16 ? rounded * radix + digit_of(*text) : rounded * radix + *text - '0';
    }
    return literal_new(parser, token->id == T_LNUMBER ? int_value(whole) : float_value(rounded), token->line);
}

static Node *text_node(Parser *parser, const char *bytes, int64_t length, int32_t line) {
    enum { LONGEST_INTERNED = 64 };
    String *text = length <= LONGEST_INTERNED ? unit_intern(parser->unit, bytes, length)
                                              : unit_string(parser->unit, string_new(bytes, length));
    return literal_new(parser, string_value(text), line);
}

static char *write_code_point(char *out, uint32_t point) {
    int trailing = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *out++ = trailing ? 0xff80 >> trailing | point >> 6 * trailing : point;
    while (trailing--) *out++ = 0x80 | (point >> 6 * trailing & 63);
    return out;
}

// `*text` is after the `u{`.
static uint32_t read_code_point(Parser *parser, const char **text, const char *end, int32_t line) {
    const char *first = *text;
    uint32_t point = 0;
    for (; *text < end && isxdigit((uint8_t) * *text); ++*text)
        point = point > 0x10ffff ? point : point * 16 + digit_of(**text);
    if (*text == first || *text == end || *(*text)++ != '}')
        parse_fail(parser, E_PARSE, line, "Invalid UTF-8 codepoint escape sequence");
    if (point > 0x10ffff)
        parse_fail(parser, E_PARSE, line, "Invalid UTF-8 codepoint escape sequence: Codepoint too large");
    return point;
}

// `quote` is the delimiter, which a backslash also escapes; a heredoc has a backslash for one.
static Node *decoded_node(Parser *parser, const char *text, int64_t length, char quote, int32_t first_line) {
    static const char letters[] = "nrtvef$", bytes[] = "\n\r\t\v\033\f$";
    if (!memchr(text, '\\', length)) return text_node(parser, text, length, first_line);
    char *start = arena_allocate(&parser->tree->arena, length), *out = start;
    int32_t line = first_line;
    for (const char *end = text + length; text < end;) {
        line += *text == '\n';
        if ((*out++ = *text++) != '\\' || text == end) continue;
        const char *letter = *text ? strchr(letters, *text) : NULL;
        if (*text == quote || *text == '\\') out[-1] = *text++;
        else if (quote == '\'') continue;
        else if (letter) out[-1] = bytes[letter - letters], text++;
        else if (*text >= '0' && *text <= '7') {
            const char *first = text;
            int code = 0;
            while (text < end && text < first + 3 && *text >= '0' && *text <= '7') code = code * 8 + *text++ - '0';
            if (code > 255)
                raise_at(parser->unit->file, line, E_COMPILE_WARNING,
                         "Octal escape sequence overflow \\%.3s is greater than \\377", first);
            out[-1] = code;
        } else if ((*text | 32) == 'x' && text + 1 < end && isxdigit((uint8_t)text[1])) {
            out[-1] = digit_of(text[1]);
            text += 2;
            if (text < end && isxdigit((uint8_t)*text)) out[-1] = out[-1] * 16 + digit_of(*text++);
        } else if (*text == 'u' && text + 1 < end && text[1] == '{') {
            text += 2;
            out = write_code_point(out - 1, read_code_point(parser, &text, end, line));
        }
    }
    return text_node(parser, start, out - start, first_line);
}

Node *parse_quoted_string(Parser *parser) {
    const Token *token = take(parser);
    const char *start = parser->text + token->start, *last = parser->text + token->end - 1;
    start += *start == *last ? 1 : 2;
    return decoded_node(parser, start, last - start, *last, token->line);
}

// The key in "$array[key]": an integer only if it is written as PHP would print it.
static Node *parse_bare_key(Parser *parser) {
    const Token *first = parser->token;
    if (at(parser, T_VARIABLE)) return parse_plain_variable(parser);
    if (at(parser, T_STRING)) return parse_identifier(parser);
    if (!take_if(parser, '-') && !at(parser, T_NUM_STRING))
        parse_unexpected(parser, "\"-\" or identifier or variable or number");
    int32_t end = expect(parser, T_NUM_STRING)->end;
    Node *key = text_node(parser, parser->text + first->start, end - first->start, first->line);
    key->literal = string_to_key(as_string(key->literal));
    return key;
}

static Node *parse_dollar_brace(Parser *parser) {
    int32_t line = take(parser)->line;
    Node *node;
    if (at(parser, T_STRING_VARNAME)) {
        node = parse_variable_named(parser, token_text(parser, take(parser), 0), line);
        if (take_if(parser, '[')) {
            node = node_of(parser, NODE_INDEX, 0, node, parse_expression(parser), line);
            expect_among(parser, ']', NULL);
        }
        expect(parser, '}');
    } else {
        node = parse_variable_named_by(parser, parse_expression(parser), line);
        node->token = '$';
        expect_among(parser, '}', NULL);
    }
    node->flags |= NODE_IS_DOLLAR_BRACE;
    return node;
}

static Node *parse_embedded(Parser *parser) {
    if (at(parser, T_DOLLAR_OPEN_CURLY_BRACES)) return parse_dollar_brace(parser);
    if (take_if(parser, T_CURLY_OPEN)) {
        Node *variable = parse_variable(parser);
        expect_among(parser, '}', EXPECTING_ACCESS);
        return variable;
    }
    Node *node = parse_plain_variable(parser);
    if (take_if(parser, '[')) {
        node = node_of(parser, NODE_INDEX, 0, node, parse_bare_key(parser), node->line);
        expect(parser, ']');
    } else if (at(parser, T_OBJECT_OPERATOR) || at(parser, T_NULLSAFE_OBJECT_OPERATOR)) {
        bool is_nullsafe = take(parser)->id == T_NULLSAFE_OBJECT_OPERATOR;
        node = node_of(parser, NODE_PROPERTY, 0, node, parse_identifier(parser), node->line);
        node->flags = is_nullsafe ? NODE_IS_NULLSAFE | NODE_MAY_BE_SKIPPED : 0;
    }
    return node;
}

static const char *expected_part(int closer, bool has_text, bool has_variable) {
    if (closer == '`') return "\"`\"";
    if (has_variable) return NULL;
    if (closer != '"') return has_text ? "variable or heredoc end or \"${\" or \"{$\"" : NULL;
    return has_text ? "variable or \"${\" or \"{$\"" : "variable or string content or \"${\" or \"{$\"";
}

// Text stays undecoded, since a heredoc's indentation is known only at its end.
static Node *parse_parts(Parser *parser, int closer) {
    Node *parts = NULL, **end = &parts;
    for (bool has_variable = false; !take_if(parser, closer);) {
        const Token *token = parser->token;
        if (take_if(parser, T_ENCAPSED_AND_WHITESPACE)) {
            Node *text = append(&end, node_new(parser, NODE_LITERAL, token->line));
            text->start = token->start;
            text->end = token->end;
        } else if (at(parser, T_VARIABLE) || at(parser, T_CURLY_OPEN) || at(parser, T_DOLLAR_OPEN_CURLY_BRACES)) {
            append(&end, parse_embedded(parser));
            has_variable = true;
        } else parse_unexpected(parser, expected_part(closer, parts, has_variable));
    }
    return parts;
}

Node *parse_interpolation(Parser *parser) {
    const Token *open = take(parser);
    Node *node = node_of(parser, NODE_INTERPOLATION, open->id, NULL, NULL, open->line);
    node->items = parse_parts(parser, open->id);
    EACH(part, node->items) {
        if (part->kind != NODE_LITERAL) continue;
        part->literal =
            decoded_node(parser, parser->text + part->start, part->end - part->start, open->id, part->line)->literal;
    }
    return node;
}

typedef struct {
    char byte;
    int width;
} Indentation;

static _Noreturn void refuse_indentation(Parser *parser, int32_t line, bool is_mixed, Indentation indentation) {
    if (is_mixed) parse_fail(parser, E_PARSE, line, "Invalid indentation - tabs and spaces cannot be mixed");
    parse_fail(parser, E_PARSE, line, "Invalid body indentation level (expecting an indentation level of at least %d)",
               indentation.width);
}

// Takes away the closing label's indentation, and the line break before that label.
static void dedent(Parser *parser, Node *part, Indentation indentation, bool is_first, bool is_nowdoc) {
    const char *text = parser->text + part->start, *end = parser->text + part->end;
    if (!part->next) end -= end - text > 1 && end[-2] == '\r' && end[-1] == '\n' ? 2 : 1;
    char *start = arena_allocate(&parser->tree->arena, end - text + 1), *out = start;
    int32_t line = part->line;
    for (bool starts_line = is_first;; starts_line = true, line++) {
        for (int column = 0; starts_line && column < indentation.width; column++, text++) {
            if (text == end ? !part->next : *text == '\n' || *text == '\r') break;
            if (text == end || *text != indentation.byte)
                refuse_indentation(parser, line, text < end && (*text == ' ' || *text == '\t'), indentation);
        }
        while (text < end && *text != '\n' && !(*text == '\r' && text[1] != '\n')) *out++ = *text++;
        if (text == end) break;
        *out++ = *text++;
    }
    part->literal = (is_nowdoc ? text_node(parser, start, out - start, part->line)
                               : decoded_node(parser, start, out - start, '\\', part->line))
                        ->literal;
}

Node *parse_heredoc(Parser *parser) {
    const Token *open = take(parser);
    bool is_nowdoc = memchr(parser->text + open->start, '\'', open->end - open->start);
    Node *parts = parse_parts(parser, T_END_HEREDOC), *last = parts;
    const char *label = parser->text + parser->token[-1].start;
    Indentation indentation = {*label, strspn(label, " \t")};
    while (last && last->next) last = last->next;
    if (memchr(label, *label == ' ' ? '\t' : ' ', indentation.width))
        refuse_indentation(parser, last ? last->line : parser->token[-1].line, true, indentation);
    if (!parts) return text_node(parser, "", 0, open->line);
    if (indentation.width && parts->kind != NODE_LITERAL) refuse_indentation(parser, parts->line, false, indentation);
    EACH(part, parts) {
        if (part->kind == NODE_LITERAL) dedent(parser, part, indentation, part == parts, is_nowdoc);
    }
    if (!parts->next && parts->kind == NODE_LITERAL) return literal_new(parser, parts->literal, open->line + 1);
    Node *node = node_of(parser, NODE_INTERPOLATION, '"', NULL, NULL, open->line + 1);
    node->items = parts;
    return node;
}
