// The parser's position in the tokens, and its rules. It descends recursively, and the first error ends it.
//
// PHP's "expecting ..." comes from its LALR tables, so each rule says what PHP would list there, often nothing.
#pragma once

#include "tree.h"

#include <setjmp.h>

enum { END_OF_FILE = 0 };

typedef struct {
    int32_t id, line, start, end;
    int32_t doc_start, doc_end; // of the last doc comment before it
} Token;

typedef struct {
    Unit *unit;
    Tree *tree;
    const char *text;
    Token *tokens, *token;
    const Token *documented;    // the one whose doc comment waits for a declaration
    const Token *argument_word; // the last keyword that started an argument, and so might have been its name
    Body *body;
    int depth;
    jmp_buf failure;
} Parser;

// The compiler recurses over the tree, so its depth is bounded as in a build. A link of a chain costs 1.
enum { MAXIMUM_DEPTH = 1500, NESTING_COST = 3 };

COLD _Noreturn void parse_fail(Parser *parser, int64_t level, int32_t line, const char *format, ...) PRINTF(4);
COLD _Noreturn void parse_unexpected(Parser *parser, const char *expected); // which may be NULL
COLD _Noreturn void parse_missing(Parser *parser, int id);

static inline bool at(const Parser *parser, int id) { return parser->token->id == id; }
static inline int peek(const Parser *parser, int distance) { return parser->token[distance].id; }

static inline Token *take(Parser *parser) {
    Token *token = parser->token;
    if (token->id != END_OF_FILE) parser->token++;
    if (token->id == '}') parser->documented = NULL;
    if (parser->token->doc_end) parser->documented = parser->token;
    return token;
}

static inline bool take_if(Parser *parser, int id) { return at(parser, id) && take(parser); }

static inline Token *expect(Parser *parser, int id) {
    if (!at(parser, id)) parse_missing(parser, id);
    return take(parser);
}

static inline Token *expect_among(Parser *parser, int id, const char *expected) {
    if (!at(parser, id)) parse_unexpected(parser, expected);
    return take(parser);
}

static inline void descend(Parser *parser, int cost) {
    if (unlikely((parser->depth += cost) > MAXIMUM_DEPTH))
        parse_fail(parser, THROWN_COMPILE_ERROR, parser->token->line, "This code is nested too deeply to compile");
}

static inline Node *node_new(Parser *parser, NodeKind kind, int32_t line) {
    Node *node = arena_allocate(&parser->tree->arena, sizeof(Node));
    node->kind = kind;
    node->line = line;
    return node;
}

static inline Node *node_of(Parser *parser, NodeKind kind, int token, Node *left, Node *right, int32_t line) {
    Node *node = node_new(parser, kind, line);
    node->token = token;
    node->left = left;
    node->right = right;
    return node;
}

static inline Node *literal_new(Parser *parser, Value value, int32_t line) {
    Node *node = node_new(parser, NODE_LITERAL, line);
    node->literal = value;
    return node;
}

// `*end` is where the next node of a list goes.
static inline Node *append(Node ***end, Node *node) {
    **end = node;
    *end = &node->next;
    return node;
}

static inline String *token_text(Parser *parser, const Token *token, int skipped) {
    return unit_intern(parser->unit, parser->text + token->start + skipped, token->end - token->start - skipped);
}

static inline bool starts_name(int id) { return id >= T_STRING && id <= T_NAME_QUALIFIED; }
static inline bool starts_simple_variable(int id) { return id == T_VARIABLE || id == '$'; }

// What may name a method, a class constant or an argument.
static inline bool is_member_name(int id) {
    if (id == T_HALT_COMPILER || id == T_YIELD_FROM || (id >= T_PRIVATE_SET && id <= T_PUBLIC_SET)) return false;
    return id == T_STRING || (id >= T_INCLUDE && id <= T_NS_C);
}

#define EXPECTING_ACCESS "\"->\" or \"?->\" or \"[\""
#define EXPECTING_COMMA_OR_END "\",\" or \";\""

typedef Node *(*Rule)(Parser *parser);

// tokens.c
String *parse_doc_comment(Parser *parser);
Node *parse_list(Parser *parser, Rule item);                           // between commas
Node *parse_open_list(Parser *parser, bool (*starts)(int), Rule item); // may be empty, or end in a comma
Body *parse_enter_body(Parser *parser);
Node *parse_variable_named(Parser *parser, String *name, int32_t line);

// literals.c
Node *parse_number_literal(Parser *parser);
Node *parse_quoted_string(Parser *parser);
Node *parse_interpolation(Parser *parser);
Node *parse_heredoc(Parser *parser);

// expressions.c
bool starts_expression(int id);
Node *parse_expression(Parser *parser);
Node *parse_parenthesized(Parser *parser);
Node *parse_infixes(Parser *parser, Node *left, int floor);
Node *parse_assignment(Parser *parser, Node *target);

// operands.c
bool starts_operand(int id);
bool is_writable_syntax(const Node *node);
Node *parse_operand(Parser *parser);
Node *parse_variable(Parser *parser);
Node *parse_plain_variable(Parser *parser);
Node *parse_simple_variable(Parser *parser);
Node *parse_variable_named_by(Parser *parser, Node *name, int32_t line);
Node *parse_accesses(Parser *parser, Node *node);
Node *parse_any_name(Parser *parser); // whatever the token is
Node *parse_class_name(Parser *parser);
Node *parse_identifier(Parser *parser); // as a literal
Node *parse_class_reference(Parser *parser, const char *expected);
Node *parse_arguments(Parser *parser, Node *call);
Node *parse_array(Parser *parser);

// functions.c
Node *parse_attributes(Parser *parser);
int modifier_of_token(int id);
const Token *parse_skip_modifiers(Parser *parser, int among);
// Those from `first` up to `end`. What is allowed is known only after the token that follows them.
int parse_combine_modifiers(Parser *parser, const Token *first, const Token *end, int allowed, const char *target);
bool starts_type(int id);
Node *parse_type(Parser *parser, bool allows_static);
Node *parse_declaration(Parser *parser, NodeKind kind, int32_t line, Node *attributes, int modifiers);
Node *parse_function(Parser *parser, Node *attributes, int modifiers, bool is_method);
Node *parse_closure(Parser *parser, Node *attributes);
void parse_hooks(Parser *parser, Declaration *property);

// classes.c
Node *parse_class(Parser *parser, Node *attributes);
Node *parse_anonymous_class(Parser *parser, Node *creation);

// statements.c and declarations.c
Node *parse_file(Parser *parser);
Node *parse_block(Parser *parser, bool is_top);
Node *parse_body_until(Parser *parser, int closer);
Node *parse_namespace(Parser *parser);
Node *parse_imports(Parser *parser);
Node *parse_constants(Parser *parser, Node *attributes);
Node *parse_declare(Parser *parser);
Node *parse_halt(Parser *parser, bool is_top);
