// Syntax errors, in PHP's words.
#include "parser.h"

#include <stdarg.h>
#include <string.h>

void parse_fail(Parser *parser, int64_t level, int32_t line, const char *format, ...) {
    va_list values;
    va_start(values, format);
    raise_list_at(parser->unit->file, line, level, format, values);
    va_end(values);
    longjmp(parser->failure, 1);
}

// The tokenizer has no one spelling for these, or has it in lower case.
static const char *const spellings[AFTER_LAST_TOKEN] = {
    [T_YIELD_FROM] = "yield from",
    [T_PRIVATE_SET] = "private(set)",
    [T_PROTECTED_SET] = "protected(set)",
    [T_PUBLIC_SET] = "public(set)",
    [T_LINE] = "__LINE__",
    [T_FILE] = "__FILE__",
    [T_DIR] = "__DIR__",
    [T_CLASS_C] = "__CLASS__",
    [T_TRAIT_C] = "__TRAIT__",
    [T_METHOD_C] = "__METHOD__",
    [T_FUNC_C] = "__FUNCTION__",
    [T_PROPERTY_C] = "__PROPERTY__",
    [T_NS_C] = "__NAMESPACE__",
    [T_INT_CAST] = "(int)",
    [T_DOUBLE_CAST] = "(float)",
    [T_STRING_CAST] = "(string)",
    [T_ARRAY_CAST] = "(array)",
    [T_OBJECT_CAST] = "(object)",
    [T_BOOL_CAST] = "(bool)",
    [T_UNSET_CAST] = "(unset)",
    [T_VOID_CAST] = "(void)",
    [T_DOLLAR_OPEN_CURLY_BRACES] = "${",
    [T_CURLY_OPEN] = "{$",
};

// The tokens that are quoted with their text.
static const char *const descriptions[AFTER_LAST_TOKEN] = {
    [T_LNUMBER] = "integer",
    [T_DNUMBER] = "floating-point number",
    [T_STRING] = "identifier",
    [T_NAME_FULLY_QUALIFIED] = "fully qualified name",
    [T_NAME_RELATIVE] = "namespace-relative name",
    [T_NAME_QUALIFIED] = "namespaced name",
    [T_VARIABLE] = "variable",
    [T_INLINE_HTML] = "T_INLINE_HTML",
    [T_ENCAPSED_AND_WHITESPACE] = "string content",
    [T_CONSTANT_ENCAPSED_STRING] = "quoted string",
    [T_STRING_VARNAME] = "variable name",
    [T_NUM_STRING] = "number",
    [T_START_HEREDOC] = "heredoc start",
    [T_END_HEREDOC] = "heredoc end",
};

const char *token_spelling(int token, char room[2]) {
    if (token >= FIRST_TOKEN) return spellings[token] ?: token_kinds[token - FIRST_TOKEN].spelling;
    room[0] = token;
    room[1] = 0;
    return room;
}

static String *describe_unexpected(Parser *parser, const Token *token) {
    enum { LONGEST_QUOTATION = 30 };
    const char *text = parser->text + token->start, *name = descriptions[token->id];
    if (token->id == END_OF_FILE) return string_from_c("end of file");
    if (token->id == '"') return string_from_c("double-quote mark");
    if (token->id == T_BAD_CHARACTER) return string_printf("character 0x%02X", (uint8_t)*text);
    if (!name) return string_printf("token \"%s\"", token_spelling(token->id, (char[2]){0}));
    if (token->id == T_CONSTANT_ENCAPSED_STRING && (*text == '"' || *text == '\''))
        name = *text == '"' ? "double-quoted string" : "single-quoted string";
    int length = 0;
    while (length < token->end - token->start && text[length] != '\n') length++;
    if (length && (*text == '"' || *text == '\'')) text++, length--;
    if (length && (text[length - 1] == '"' || text[length - 1] == '\'')) length--;
    bool is_cut = length > LONGEST_QUOTATION + 3;
    return string_printf("%s \"%.*s%s\"", name, is_cut ? LONGEST_QUOTATION : length, text, is_cut ? "..." : "");
}

static int opener_of(int id) {
    if (id == T_CURLY_OPEN || id == T_DOLLAR_OPEN_CURLY_BRACES) return '{';
    return id == T_ATTRIBUTE ? '[' : id == '(' || id == '[' || id == '{' ? id : 0;
}

static int opener_for(int closer) { return closer == ')' ? '(' : closer == ']' ? '[' : closer == '}' ? '{' : 0; }

// Fails if the current token leaves the brackets before it unbalanced.
static void check_brackets(Parser *parser) {
    const Token *token = parser->token, *open = token;
    if (token->id != END_OF_FILE && !opener_for(token->id)) return;
    int depth = 1;
    while (depth && open > parser->tokens) {
        open--;
        depth += !!opener_for(open->id) - !!opener_of(open->id);
    }
    if (depth && token->id != END_OF_FILE) parse_fail(parser, E_PARSE, token->line, "Unmatched '%c'", token->id);
    if (depth || opener_of(open->id) == opener_for(token->id)) return;
    Builder text = {0};
    builder_printf(&text, "Unclosed '%c'", opener_of(open->id));
    if (open->line != token->line) builder_printf(&text, " on line %d", open->line);
    if (token->id != END_OF_FILE) builder_printf(&text, " does not match '%c'", token->id);
    parse_fail(parser, E_PARSE, token->line, "%s", unit_string(parser->unit, builder_finish(&text))->data);
}

void parse_unexpected(Parser *parser, const char *expected) {
    const Token *token = parser->token;
    int32_t line = token->line;
    if (token->id == T_COMMENT) parse_fail(parser, E_PARSE, line, "Unterminated comment starting line %d", line);
    check_brackets(parser);
    // PHP has counted the lines of a token by the time it rejects it, except a closing tag's or an open string's.
    bool is_counted =
        token->id != ';' && (token->id != T_ENCAPSED_AND_WHITESPACE || parser->text[token->start] != '\'');
    for (int32_t offset = token->start; is_counted && offset < token->end; offset++)
        line += parser->text[offset] == '\n';
    if (parser->argument_word && token == parser->argument_word + 1) expected = "\":\"";
    String *found = unit_string(parser->unit, describe_unexpected(parser, token));
    parse_fail(parser, E_PARSE, line, "syntax error, unexpected %s%s%s", found->data, expected ? ", expecting " : "",
               expected ?: "");
}

void parse_missing(Parser *parser, int id) {
    if (descriptions[id]) parse_unexpected(parser, descriptions[id]);
    String *quoted = unit_string(parser->unit, string_printf("\"%s\"", token_spelling(id, (char[2]){0})));
    parse_unexpected(parser, quoted->data);
}
