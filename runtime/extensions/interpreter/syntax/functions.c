// Functions of every kind, and what they are declared with: attributes, modifiers, types and parameters.
#include "parser.h"

static bool starts_attribute(int id) { return starts_name(id) || id == T_STATIC; }

static Node *parse_attribute(Parser *parser) {
    Node *name = parse_any_name(parser), *node = node_of(parser, NODE_ATTRIBUTE, 0, name, NULL, name->line);
    return at(parser, '(') ? parse_arguments(parser, node) : node;
}

Node *parse_attributes(Parser *parser) {
    Node *attributes = NULL, **end = &attributes;
    while (take_if(parser, T_ATTRIBUTE)) {
        if (!(*end = parse_open_list(parser, starts_attribute, parse_attribute))) parse_unexpected(parser, NULL);
        while (*end) end = &(*end)->next;
        expect(parser, ']');
    }
    return attributes;
}

int modifier_of_token(int id) {
    switch (id) {
    case T_PUBLIC: return MODIFIER_PUBLIC;
    case T_PROTECTED: return MODIFIER_PROTECTED;
    case T_PRIVATE: return MODIFIER_PRIVATE;
    case T_PUBLIC_SET: return MODIFIER_PUBLIC_SET;
    case T_PROTECTED_SET: return MODIFIER_PROTECTED_SET;
    case T_PRIVATE_SET: return MODIFIER_PRIVATE_SET;
    case T_STATIC: return MODIFIER_STATIC;
    case T_ABSTRACT: return MODIFIER_ABSTRACT;
    case T_FINAL: return MODIFIER_FINAL;
    case T_READONLY: return MODIFIER_READONLY;
    default: return 0;
    }
}

const Token *parse_skip_modifiers(Parser *parser, int among) {
    const Token *first = parser->token;
    while (modifier_of_token(parser->token->id) & among) take(parser);
    return first;
}

int parse_combine_modifiers(Parser *parser, const Token *first, const Token *end, int allowed, const char *target) {
    int modifiers = 0;
    for (const Token *token = first; token < end; token++) {
        int bit = modifier_of_token(token->id), group = bit & VISIBILITY ? VISIBILITY : SET_VISIBILITY;
        const char *word = token_spelling(token->id, NULL);
        if (!(bit & allowed))
            parse_fail(parser, THROWN_COMPILE_ERROR, token->line, "Cannot use the %s modifier on %s %s", word,
                       *target == 'a' ? "an" : "a", target);
        if (bit & group && modifiers & group)
            parse_fail(parser, THROWN_COMPILE_ERROR, token->line, "Multiple access type modifiers are not allowed");
        if (modifiers & bit)
            parse_fail(parser, THROWN_COMPILE_ERROR, token->line, "Multiple %s modifiers are not allowed", word);
        modifiers |= bit;
        if (modifiers & MODIFIER_FINAL && modifiers & MODIFIER_ABSTRACT)
            parse_fail(parser, THROWN_COMPILE_ERROR, token->line, "Cannot use the final modifier on an abstract %s",
                       target);
    }
    return modifiers;
}

static int parse_modifiers(Parser *parser, int allowed, const char *target) {
    const Token *first = parse_skip_modifiers(parser, ~0);
    return parse_combine_modifiers(parser, first, parser->token, allowed, target);
}

static bool starts_simple_type(int id) { return starts_name(id) || id == T_ARRAY || id == T_CALLABLE; }

bool starts_type(int id) { return starts_simple_type(id) || id == '?' || id == '('; }

// Whether the next `&` marks a parameter as by reference, rather than joining two types.
static bool at_reference_mark(Parser *parser) {
    return at(parser, '&') && (starts_simple_variable(peek(parser, 1)) || peek(parser, 1) == T_ELLIPSIS);
}

static Node *parse_simple_type(Parser *parser, bool allows_static) {
    if (!starts_simple_type(parser->token->id) && !(allows_static && at(parser, T_STATIC)))
        parse_unexpected(parser, NULL);
    return parse_any_name(parser);
}

static Node *composite_type(Parser *parser, int token, Node *members) {
    Node *node = node_of(parser, NODE_COMPOSITE_TYPE, token, NULL, NULL, members->line);
    node->items = members;
    return node;
}

static Node *parse_intersection(Parser *parser, Node *head, bool allows_static) {
    Node **end = &head->next;
    while (!at_reference_mark(parser) && take_if(parser, '&')) append(&end, parse_simple_type(parser, allows_static));
    return head->next ? composite_type(parser, '&', head) : head;
}

static Node *parse_union_member(Parser *parser, bool allows_static) {
    if (!take_if(parser, '(')) return parse_simple_type(parser, allows_static);
    Node *type = parse_intersection(parser, parse_simple_type(parser, allows_static), allows_static);
    if (type->kind == NODE_NAME) parse_unexpected(parser, "token \"&\"");
    expect_among(parser, ')', "token \"&\" or \")\"");
    return type;
}

Node *parse_type(Parser *parser, bool allows_static) {
    if (take_if(parser, '?')) return composite_type(parser, '?', parse_simple_type(parser, allows_static));
    Node *head = parse_union_member(parser, allows_static), **end = &head->next;
    if (head->kind == NODE_NAME && !at(parser, '|')) return parse_intersection(parser, head, allows_static);
    expect(parser, '|');
    do append(&end, parse_union_member(parser, allows_static));
    while (take_if(parser, '|'));
    return composite_type(parser, '|', head);
}

Node *parse_declaration(Parser *parser, NodeKind kind, int32_t line, Node *attributes, int modifiers) {
    Node *node = node_new(parser, kind, line);
    node->start = parser->token->start;
    node->declaration = arena_allocate(&parser->tree->arena, sizeof(Declaration));
    node->declaration->attributes = attributes;
    node->declaration->modifiers = modifiers;
    return node;
}

static bool starts_parameter(int id) { return id != ')'; }

static Node *parse_parameter(Parser *parser) {
    Node *attributes = parse_attributes(parser);
    int modifiers =
        parse_modifiers(parser, VISIBILITY | SET_VISIBILITY | MODIFIER_READONLY | MODIFIER_FINAL, "parameter");
    Node *node = parse_declaration(parser, NODE_PARAMETER, parser->token->line, attributes, modifiers);
    Declaration *parameter = node->declaration;
    if (starts_type(parser->token->id)) parameter->type = parse_type(parser, false);
    if (at_reference_mark(parser) && take(parser)) node->flags |= NODE_IS_BY_REFERENCE;
    if (take_if(parser, T_ELLIPSIS)) node->flags |= NODE_IS_SPREAD;
    parameter->name = parse_plain_variable(parser)->name;
    parameter->doc_comment = parse_doc_comment(parser);
    if (take_if(parser, '=')) parameter->value = parse_expression(parser);
    if (at(parser, '{')) parse_hooks(parser, parameter);
    if (modifiers || parameter->has_hooks) parser->body->uses_this = true;
    return node;
}

static Node *parse_parameters(Parser *parser) {
    expect(parser, '(');
    Node *parameters = parse_open_list(parser, starts_parameter, parse_parameter);
    expect(parser, ')');
    return parameters;
}

static bool starts_use(int id) { return id == T_VARIABLE || id == '&'; }

// An item whose key is the variable outside the closure, and whose value is the one inside.
static Node *capture_new(Parser *parser, Node *inner) {
    Body *body = parser->body;
    parser->body = body->outer;
    Node *outer = parse_variable_named(parser, inner->name, inner->line);
    parser->body = body;
    return node_of(parser, NODE_ITEM, 0, outer, inner, inner->line);
}

static Node *parse_use(Parser *parser) {
    bool is_by_reference = take_if(parser, '&');
    Node *capture = capture_new(parser, parse_plain_variable(parser));
    capture->flags = is_by_reference ? NODE_IS_BY_REFERENCE : 0;
    return capture;
}

static void start_function(Parser *parser, Declaration *function) {
    function->doc_comment = parse_doc_comment(parser);
    function->body = parse_enter_body(parser);
}

static Node *finish_function(Parser *parser, Node *node) {
    // PHP has read one more token by the time it knows that an arrow function is over.
    node->declaration->end_line = parser->token[node->token == T_FN ? 0 : -1].line;
    node->end = parser->token[-1].end;
    parser->body = parser->body->outer;
    return node;
}

static void parse_signature(Parser *parser, Node *node) {
    Declaration *function = node->declaration;
    start_function(parser, function);
    function->parameters = parse_parameters(parser);
    if (node->kind == NODE_CLOSURE && node->token == T_FUNCTION && take_if(parser, T_USE)) {
        expect(parser, '(');
        if (!(function->uses = parse_open_list(parser, starts_use, parse_use)))
            parse_unexpected(parser, "variable or \"&\" or token \"&\"");
        expect(parser, ')');
    }
    if (take_if(parser, ':')) function->type = parse_type(parser, true);
}

Node *parse_function(Parser *parser, Node *attributes, int modifiers, bool is_method) {
    Node *node = parse_declaration(parser, NODE_FUNCTION, take(parser)->line, attributes, modifiers);
    if (take_if(parser, '&')) node->flags = NODE_IS_BY_REFERENCE;
    node->declaration->name = as_string(parse_identifier(parser)->literal);
    parse_signature(parser, node);
    if (!is_method || at(parser, '{')) node->declaration->block = parse_block(parser, false);
    else expect_among(parser, ';', "\";\" or \"{\"");
    return finish_function(parser, node);
}

static Node *short_block(Parser *parser, Node *value, bool returns) {
    Node *block = node_new(parser, NODE_BLOCK, value->line);
    block->body = node_of(parser, returns ? NODE_RETURN : NODE_EXPRESSION, 0, NULL, value, value->line);
    return block;
}

// An arrow function captures every variable that it mentions.
static void capture_implicitly(Parser *parser, Node *node) {
    Array *variables = parser->body->variables;
    Node **end = &node->declaration->uses;
    for (int64_t index = nodes_count(node->declaration->parameters); index < variables->count; index++) {
        Node *inner = parse_variable_named(parser, as_string(array_key_at(variables, index)), node->line);
        append(&end, capture_new(parser, inner));
    }
}

Node *parse_closure(Parser *parser, Node *attributes) {
    Node *node = parse_declaration(parser, NODE_CLOSURE, 0, attributes, 0);
    Declaration *function = node->declaration;
    if (take_if(parser, T_STATIC)) function->modifiers = MODIFIER_STATIC;
    if (!at(parser, T_FN) && !at(parser, T_FUNCTION))
        parse_unexpected(parser, function->modifiers ? "\"function\" or \"fn\""
                                                     : "\"function\" or \"fn\" or \"static\" or \"#[\"");
    node->line = parser->token->line;
    node->token = take(parser)->id;
    if (take_if(parser, '&')) node->flags = NODE_IS_BY_REFERENCE;
    parse_signature(parser, node);
    if (node->token == T_FN) {
        expect(parser, T_DOUBLE_ARROW);
        bool is_never = function->type && function->type->kind == NODE_NAME && IS_WORD(function->type->name, "never");
        function->block = short_block(parser, parse_expression(parser), !is_never);
        capture_implicitly(parser, node);
    } else function->block = parse_block(parser, false);
    return finish_function(parser, node);
}

static Node *parse_short_hook(Parser *parser, String *property, bool is_setter) {
    Node *value = parse_expression(parser);
    int32_t line = value->line;
    expect_among(parser, ';', NULL);
    if (!is_setter) return short_block(parser, value, true);
    Node *this = parse_variable_named(parser, LITERAL("this"), line);
    Node *target = node_of(parser, NODE_PROPERTY, 0, this, literal_new(parser, string_value(property), line), line);
    return short_block(parser, node_of(parser, NODE_ASSIGN, '=', target, value, line), false);
}

static Node *parse_hook(Parser *parser, Declaration *property) {
    Node *attributes = parse_attributes(parser);
    Node *node = parse_declaration(parser, NODE_FUNCTION, 0, attributes,
                                   parse_modifiers(parser, MODIFIER_FINAL, "property hook"));
    Declaration *hook = node->declaration;
    if (take_if(parser, '&')) node->flags = NODE_IS_BY_REFERENCE;
    node->line = parser->token->line;
    hook->name = token_text(parser, expect(parser, T_STRING), 0);
    bool is_setter = IS_WORD(hook->name, "set");
    start_function(parser, hook);
    if (at(parser, '(')) {
        node->flags |= NODE_HAS_BRACES;
        hook->parameters = parse_parameters(parser);
    } else if (is_setter) {
        hook->parameters = parse_declaration(parser, NODE_PARAMETER, node->line, NULL, 0);
        hook->parameters->declaration->name = parse_variable_named(parser, LITERAL("value"), node->line)->name;
        hook->parameters->declaration->type = property->type;
    }
    if (take_if(parser, T_DOUBLE_ARROW)) hook->block = parse_short_hook(parser, property->name, is_setter);
    else if (at(parser, '{')) hook->block = parse_block(parser, false);
    else expect_among(parser, ';', "\"=>\" or \";\" or \"{\"");
    return finish_function(parser, node);
}

void parse_hooks(Parser *parser, Declaration *property) {
    Node **end = &property->members;
    property->has_hooks = true;
    descend(parser, NESTING_COST);
    for (take(parser); !take_if(parser, '}');) append(&end, parse_hook(parser, property));
    parser->depth -= NESTING_COST;
}
