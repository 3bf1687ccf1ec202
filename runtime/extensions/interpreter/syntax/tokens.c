// From the tokenizer's tokens to the parser's, and what all rules share.
#include "parser.h"

Array *php___scan_tokens(String *code);

// The end is repeated, so that rules may look ahead.
enum { LOOKAHEAD = 3 };

static void read_tokens(Parser *parser, String *source, int64_t start, Array *scanned) {
    Token *next = parser->tokens = heap_allocate((scanned->count / TOKEN_WORDS + LOOKAHEAD) * sizeof(Token));
    Token token = {.line = 1, .end = start};
    for (const int64_t *word = array_words(scanned), *end = word + scanned->count; word < end; word += TOKEN_WORDS) {
        token.id = word[0];
        token.start = token.end;
        token.end += word[1];
        token.line = word[2] + (start > 0);
        if (token.id == T_WHITESPACE || token.id == T_OPEN_TAG) continue;
        if (token.id == T_COMMENT || token.id == T_DOC_COMMENT) {
            const char *text = source->data + token.start, *last = source->data + token.end - 1;
            bool is_open = text[0] == '/' && text[1] == '*' && (word[1] < 4 || last[-1] != '*' || *last != '/');
            if (token.id == T_DOC_COMMENT) token.doc_start = token.start, token.doc_end = token.end;
            if (!is_open) continue;
            token.id = T_COMMENT;
        } else if (token.id == T_CLOSE_TAG) token.id = ';';
        else if (token.id == T_OPEN_TAG_WITH_ECHO) token.id = T_ECHO;
        else if (token.id >= T_AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG && token.id < T_BAD_CHARACTER) token.id = '&';
        *next++ = token;
        token.doc_end = 0;
    }
    for (const char *byte = source->data + token.start; token.id && byte < source->data + token.end; byte++)
        token.line += *byte == '\n' || (*byte == '\r' && byte[1] != '\n');
    for (int index = 0; index < LOOKAHEAD; index++)
        *next++ = (Token){END_OF_FILE, token.line, token.end, token.end, 0, 0};
    parser->token = parser->tokens;
    parser->documented = parser->token->doc_end ? parser->token : NULL;
}

static bool parse_unless_failed(Parser *parser) {
    if (setjmp(parser->failure)) return false;
    parser->tree->statements = parse_file(parser);
    return true;
}

bool tree_parse_scanned(Tree *tree, Unit *unit, String *source, int64_t start, Array *scanned) {
    *tree = (Tree){.source = source, .tables = array_new(0), .halt_offset = -1};
    Parser parser = {.unit = unit, .tree = tree, .text = source->data};
    read_tokens(&parser, source, start, scanned);
    tree->body = parse_enter_body(&parser);
    tree->body->has_table = true;
    bool is_parsed = parse_unless_failed(&parser);
    heap_free(parser.tokens);
    return is_parsed;
}

bool tree_parse(Tree *tree, Unit *unit, String *source, int64_t start) {
    String *rest = start ? string_new(source->data + start, source->length - start) : string_retain(source);
    Array *scanned = php___scan_tokens(rest);
    string_release(rest);
    bool is_parsed = tree_parse_scanned(tree, unit, source, start, scanned);
    array_release(scanned);
    return is_parsed;
}

void tree_free(Tree *tree) {
    array_release(tree->tables);
    arena_free(&tree->arena);
}

// As in PHP, a doc comment waits for the next declaration, until a `}`.
String *parse_doc_comment(Parser *parser) {
    const Token *token = parser->documented;
    parser->documented = NULL;
    if (!token) return NULL;
    return unit_string(parser->unit, string_new(parser->text + token->doc_start, token->doc_end - token->doc_start));
}

Node *parse_list(Parser *parser, Rule item) {
    Node *list, **end = &list;
    do append(&end, item(parser));
    while (take_if(parser, ','));
    return list;
}

Node *parse_open_list(Parser *parser, bool (*starts)(int), Rule item) {
    Node *list = NULL, **end = &list;
    while (starts(parser->token->id)) {
        append(&end, item(parser));
        if (!take_if(parser, ',')) break;
    }
    return list;
}

Body *parse_enter_body(Parser *parser) {
    Body *body = arena_allocate(&parser->tree->arena, sizeof(Body));
    body->outer = parser->body;
    body->variables = array_new_hash(SMALL_HASH_LIMIT);
    array_push(parser->tree->tables, array_value(body->variables));
    return parser->body = body;
}

bool is_superglobal(String *name) {
    if (name->data[0] != '_') return false;
    String *const names[] = {LITERAL("_GET"), LITERAL("_POST"),    LITERAL("_COOKIE"),  LITERAL("_FILES"),
                             LITERAL("_ENV"), LITERAL("_REQUEST"), LITERAL("_SESSION"), LITERAL("_SERVER")};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++)
        if (string_equals(name, names[index])) return true;
    return false;
}

Node *parse_variable_named(Parser *parser, String *name, int32_t line) {
    Node *node = node_new(parser, NODE_VARIABLE, line);
    node->name = name;
    node->index = -1;
    if (is_this(node)) parser->body->uses_this = true;
    else if (!is_globals(node) && !is_superglobal(name)) {
        Value *index = array_slot(parser->body->variables, string_value(name));
        if (index->tag != TAG_INT) *index = int_value(parser->body->variables->count - 1);
        node->index = index->bits;
    }
    return node;
}
