// Operands that can be indexed, called or have members, and the chains of accesses that follow them.
#include "parser.h"

#include <string.h>
#include <strings.h>

bool starts_operand(int id) {
    return starts_name(id) || starts_simple_variable(id) || id == T_CONSTANT_ENCAPSED_STRING || id == '"' ||
           id == '(' || id == '[' || id == T_ARRAY || id == T_NEW || id == T_STATIC || id == T_READONLY ||
           (id >= T_LINE && id <= T_NS_C);
}

// What the grammar lets stand before `=` or after `&`. The compiler refuses writes to calls.
bool is_writable_syntax(const Node *node) {
    return node->kind >= NODE_VARIABLE && node->kind <= NODE_STATIC_CALL && !(node->flags & NODE_IS_PARENTHESIZED);
}

Node *parse_any_name(Parser *parser) {
    const Token *token = take(parser);
    int skipped = token->id == T_NAME_FULLY_QUALIFIED ? 1 : token->id == T_NAME_RELATIVE ? strlen("namespace\\") : 0;
    Node *node = node_of(parser, NODE_NAME, starts_name(token->id) ? token->id : T_STRING, NULL, NULL, token->line);
    node->name = token->id == T_STATIC ? LITERAL("static") : token_text(parser, token, skipped);
    return node;
}

Node *parse_class_name(Parser *parser) {
    if (!starts_name(parser->token->id) && !at(parser, T_STATIC)) parse_unexpected(parser, NULL);
    return parse_any_name(parser);
}

Node *parse_identifier(Parser *parser) {
    if (!is_member_name(parser->token->id)) parse_unexpected(parser, NULL);
    const Token *token = take(parser);
    if (parser->text[token->start] == '<')
        parse_fail(parser, E_PARSE, token->line, "Cannot use \"<?=\" as an identifier");
    return literal_new(parser, string_value(token_text(parser, token, 0)), token->line);
}

Node *parse_variable(Parser *parser) {
    Node *node = parse_operand(parser);
    if (!is_writable_syntax(node)) parse_unexpected(parser, EXPECTING_ACCESS);
    return node;
}

Node *parse_plain_variable(Parser *parser) {
    const Token *token = expect(parser, T_VARIABLE);
    return parse_variable_named(parser, token_text(parser, token, 1), token->line);
}

Node *parse_variable_named_by(Parser *parser, Node *name, int32_t line) {
    if (is_text(name)) return parse_variable_named(parser, as_string(name->literal), line);
    parser->body->has_table = true;
    return node_of(parser, NODE_VARIABLE_VARIABLE, 0, NULL, name, line);
}

// `{expression}`, or a variable that holds the name.
static Node *parse_computed_name(Parser *parser) {
    if (starts_simple_variable(parser->token->id)) return parse_simple_variable(parser);
    expect_among(parser, '{', "variable or \"{\" or \"$\"");
    Node *name = parse_expression(parser);
    expect_among(parser, '}', NULL);
    return name;
}

Node *parse_simple_variable(Parser *parser) {
    if (at(parser, T_VARIABLE)) return parse_plain_variable(parser);
    int32_t line = expect_among(parser, '$', "variable or \"$\"")->line;
    descend(parser, NESTING_COST);
    return parse_variable_named_by(parser, parse_computed_name(parser), line);
}

static Node *link_new(Parser *parser, NodeKind kind, Node *base, Node *member, int32_t line) {
    Node *node = node_of(parser, kind, 0, base, member, line);
    node->flags = base->flags & NODE_MAY_BE_SKIPPED;
    return node;
}

static Node *parse_index(Parser *parser, Node *base) {
    take(parser);
    Node *index = starts_expression(parser->token->id) ? parse_expression(parser) : NULL;
    expect(parser, ']');
    return link_new(parser, NODE_INDEX, base, index, (index ?: base)->line);
}

static Node *parse_member_access(Parser *parser, Node *object, bool may_call) {
    bool is_nullsafe = take(parser)->id == T_NULLSAFE_OBJECT_OPERATOR;
    if (!at(parser, T_STRING) && !at(parser, '{') && !starts_simple_variable(parser->token->id))
        parse_unexpected(parser, "identifier or variable or \"{\" or \"$\"");
    Node *name = at(parser, T_STRING) ? parse_identifier(parser) : parse_computed_name(parser);
    bool is_call = may_call && at(parser, '(');
    Node *node = link_new(parser, is_call ? NODE_METHOD_CALL : NODE_PROPERTY, object, name, name->line);
    if (is_nullsafe) node->flags |= NODE_IS_NULLSAFE | NODE_MAY_BE_SKIPPED;
    return is_call ? parse_arguments(parser, node) : node;
}

static Node *parse_static_property(Parser *parser, Node *class) {
    const Token *token = parser->token;
    if (!starts_simple_variable(token->id)) parse_unexpected(parser, "variable or \"$\"");
    take(parser);
    Node *name = token->id == '$' ? parse_computed_name(parser)
                                  : literal_new(parser, string_value(token_text(parser, token, 1)), token->line);
    return link_new(parser, NODE_STATIC_PROPERTY, class, name, class->line);
}

static Node *parse_static_access(Parser *parser, Node *class) {
    expect(parser, T_DOUBLE_COLON);
    int id = parser->token->id;
    Node *name;
    if (starts_simple_variable(id) && (id == '$' || peek(parser, 1) != '(')) {
        Node *property = parse_static_property(parser, class);
        if (!at(parser, '(')) return property;
        name = parse_variable_named_by(parser, property->member, property->line);
    } else name = id == T_VARIABLE || id == '{' ? parse_computed_name(parser) : parse_identifier(parser);
    if (at(parser, '(')) return parse_arguments(parser, link_new(parser, NODE_STATIC_CALL, class, name, name->line));
    if (id == T_CLASS) return node_of(parser, NODE_CLASS_NAME, 0, class, NULL, class->line);
    return node_of(parser, NODE_CLASS_CONSTANT, 0, class, name, name->line);
}

Node *parse_accesses(Parser *parser, Node *node) {
    for (int depth = parser->depth;; descend(parser, 1)) {
        int id = parser->token->id;
        bool is_magic = node->kind == NODE_MAGIC_CONSTANT && !(node->flags & NODE_IS_PARENTHESIZED);
        if (id == T_OBJECT_OPERATOR || id == T_NULLSAFE_OBJECT_OPERATOR) node = parse_member_access(parser, node, true);
        else if (id == '[') node = parse_index(parser, node);
        else if (id == '(' && !is_magic)
            node = parse_arguments(parser, node_of(parser, NODE_CALL, 0, node, NULL, node->line));
        else if (id == T_DOUBLE_COLON && !is_magic) node = parse_static_access(parser, node);
        else {
            parser->depth = depth;
            return node;
        }
    }
}

static bool starts_argument(int id) { return starts_expression(id) || id == T_ELLIPSIS || is_member_name(id); }

static Node *parse_argument(Parser *parser) {
    int id = parser->token->id;
    Node *argument = node_new(parser, NODE_ITEM, parser->token->line);
    if (is_member_name(id) && (peek(parser, 1) == ':' || !starts_expression(id))) {
        argument->key = parse_identifier(parser);
        expect(parser, ':');
    } else if (take_if(parser, T_ELLIPSIS)) argument->flags = NODE_IS_SPREAD;
    else if (id != T_STRING && id != T_FUNCTION && id != T_FN && is_member_name(id))
        parser->argument_word = parser->token;
    argument->value = parse_expression(parser);
    return argument;
}

Node *parse_arguments(Parser *parser, Node *call) {
    expect(parser, '(');
    if (peek(parser, 1) == ')' && take_if(parser, T_ELLIPSIS)) call->flags |= NODE_MAKES_CLOSURE;
    call->items = parse_open_list(parser, starts_argument, parse_argument);
    expect_among(parser, ')', call->items ? "\")\"" : NULL);
    return call;
}

// The class after `new` or `instanceof`: a name, a variable without calls, or an expression in parentheses.
Node *parse_class_reference(Parser *parser, const char *expected) {
    if (at(parser, '(')) return parse_parenthesized(parser);
    bool is_named = starts_name(parser->token->id) || at(parser, T_STATIC);
    if (!is_named && !starts_simple_variable(parser->token->id)) parse_unexpected(parser, expected);
    for (Node *node = is_named ? parse_any_name(parser) : parse_simple_variable(parser);; descend(parser, 1)) {
        if (take_if(parser, T_DOUBLE_COLON)) node = parse_static_property(parser, node);
        else if (node->kind == NODE_NAME) return node;
        else if (at(parser, '[')) node = parse_index(parser, node);
        else if (at(parser, T_OBJECT_OPERATOR) || at(parser, T_NULLSAFE_OBJECT_OPERATOR))
            node = parse_member_access(parser, node, false);
        else return node;
    }
}

static Node *parse_new(Parser *parser) {
    Node *node = node_new(parser, NODE_NEW, take(parser)->line);
    int id = parser->token->id;
    if (id == T_CLASS || id == T_ATTRIBUTE || id == T_ABSTRACT || id == T_FINAL || id == T_READONLY)
        return parse_accesses(parser, parse_anonymous_class(parser, node));
    node->base = parse_class_reference(parser, "\"class\"");
    node->line = node->base->line;
    return at(parser, '(') ? parse_accesses(parser, parse_arguments(parser, node)) : node;
}

static Node *parse_item_value(Parser *parser, Node *item) {
    if (!take_if(parser, '&'))
        return at(parser, T_LIST) ? parse_assignment(parser, parse_array(parser)) : parse_expression(parser);
    item->flags = NODE_IS_BY_REFERENCE;
    return parse_variable(parser);
}

static Node *parse_array_item(Parser *parser) {
    Node *item = node_new(parser, NODE_ITEM, parser->token->line);
    if (take_if(parser, T_ELLIPSIS)) {
        item->flags = NODE_IS_SPREAD;
        item->value = parse_expression(parser);
    } else if (starts_expression(parser->token->id) || at(parser, '&')) {
        item->value = parse_item_value(parser, item);
        bool is_list = item->value->kind == NODE_ARRAY && item->value->token == T_LIST;
        if (item->flags || is_list || !take_if(parser, T_DOUBLE_ARROW)) return item;
        item->key = item->value;
        item->value = parse_item_value(parser, item);
    }
    return item;
}

Node *parse_array(Parser *parser) {
    const Token *open = take(parser);
    Node *node = node_of(parser, NODE_ARRAY, open->id, NULL, NULL, open->line), **last = &node->items;
    if (open->id != '[') expect(parser, '(');
    descend(parser, 1);
    node->items = parse_list(parser, parse_array_item);
    parser->depth--;
    if (node->items->value) node->line = node->items->line;
    while ((*last)->next) last = &(*last)->next;
    if ((*last)->flags & NODE_IS_BY_REFERENCE) expect_among(parser, open->id == '[' ? ']' : ')', EXPECTING_ACCESS);
    else expect(parser, open->id == '[' ? ']' : ')');
    if (!(*last)->value) *last = NULL;
    return node;
}

static bool reaches_variables(String *function) {
    const char *name = last_segment(function);
    return !strcasecmp(name, "compact") || !strcasecmp(name, "extract") || !strcasecmp(name, "get_defined_vars");
}

static Node *parse_named_operand(Parser *parser) {
    int id = parser->token->id;
    Node *name = parse_any_name(parser);
    if (id == T_STATIC || (id != T_READONLY && at(parser, T_DOUBLE_COLON))) return parse_static_access(parser, name);
    if (id != T_READONLY && !at(parser, '(')) return node_of(parser, NODE_CONSTANT, 0, name, NULL, name->line);
    if (reaches_variables(name->name)) parser->body->has_table = true;
    return parse_arguments(parser, node_of(parser, NODE_CALL, 0, name, NULL, name->line));
}

Node *parse_operand(Parser *parser) {
    const Token *token = parser->token;
    switch (token->id) {
    case T_VARIABLE:
    case '$': return parse_accesses(parser, parse_simple_variable(parser));
    case T_CONSTANT_ENCAPSED_STRING: return parse_accesses(parser, parse_quoted_string(parser));
    case T_STRING ... T_NAME_QUALIFIED:
    case T_STATIC:
    case T_READONLY: return parse_accesses(parser, parse_named_operand(parser));
    case '(': {
        Node *inner = parse_parenthesized(parser);
        inner->flags |= NODE_IS_PARENTHESIZED;
        return parse_accesses(parser, inner);
    }
    case '[':
    case T_ARRAY: return parse_accesses(parser, parse_array(parser));
    case '"': return parse_accesses(parser, parse_interpolation(parser));
    case T_NEW: return parse_new(parser);
    case T_LINE ... T_NS_C:
        return parse_accesses(parser, node_of(parser, NODE_MAGIC_CONSTANT, take(parser)->id, NULL, NULL, token->line));
    default: parse_unexpected(parser, NULL);
    }
}
