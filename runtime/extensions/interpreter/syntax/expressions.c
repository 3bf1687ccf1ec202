// Operators, by precedence climbing.
//
// Two rules of PHP's grammar cut across precedence. A prefix operator may start any operand, and takes everything that
// binds tighter than itself (`-!$a instanceof B`). An assignment binds to the variable before it whatever precedes that
// (`!$a = f()`).
#include "parser.h"

#include <string.h>
#include <strings.h>

const uint8_t infix_precedences[AFTER_LAST_TOKEN] = {
    [T_LOGICAL_OR] = PRECEDENCE_WORD_OR,
    [T_LOGICAL_XOR] = PRECEDENCE_WORD_XOR,
    [T_LOGICAL_AND] = PRECEDENCE_WORD_AND,
    ['?'] = PRECEDENCE_TERNARY,
    [T_COALESCE] = PRECEDENCE_COALESCE,
    [T_BOOLEAN_OR] = PRECEDENCE_OR,
    [T_BOOLEAN_AND] = PRECEDENCE_AND,
    ['|'] = PRECEDENCE_BIT_OR,
    ['^'] = PRECEDENCE_BIT_XOR,
    ['&'] = PRECEDENCE_BIT_AND,
    [T_IS_EQUAL... T_IS_NOT_IDENTICAL] = PRECEDENCE_EQUALITY,
    [T_SPACESHIP] = PRECEDENCE_EQUALITY,
    ['<'] = PRECEDENCE_COMPARISON,
    ['>'] = PRECEDENCE_COMPARISON,
    [T_IS_SMALLER_OR_EQUAL... T_IS_GREATER_OR_EQUAL] = PRECEDENCE_COMPARISON,
    [T_PIPE] = PRECEDENCE_PIPE,
    ['.'] = PRECEDENCE_CONCATENATION,
    [T_SL... T_SR] = PRECEDENCE_SHIFT,
    ['+'] = PRECEDENCE_SUM,
    ['-'] = PRECEDENCE_SUM,
    ['*'] = PRECEDENCE_PRODUCT,
    ['/'] = PRECEDENCE_PRODUCT,
    ['%'] = PRECEDENCE_PRODUCT,
    [T_INSTANCEOF] = PRECEDENCE_INSTANCEOF,
    [T_POW] = PRECEDENCE_POWER,
};

static const bool prefix_tokens[AFTER_LAST_TOKEN] = {
    [T_LNUMBER] = true,
    [T_DNUMBER] = true,
    [T_START_HEREDOC] = true,
    ['`'] = true,
    ['!'] = true,
    ['~'] = true,
    ['+'] = true,
    ['-'] = true,
    ['@'] = true,
    [T_INC... T_UNSET_CAST] = true,
    [T_ATTRIBUTE] = true,
    [T_INCLUDE... T_REQUIRE_ONCE] = true,
    [T_PRINT... T_YIELD_FROM] = true,
    [T_CLONE] = true,
    [T_THROW] = true,
    [T_ISSET] = true,
    [T_EMPTY] = true,
    [T_EXIT] = true,
    [T_LIST] = true,
    [T_MATCH] = true,
    [T_FUNCTION] = true,
    [T_FN] = true,
};

bool starts_expression(int id) { return prefix_tokens[id] || starts_operand(id); }

static Node *parse_prefix(Parser *parser);

// An expression whose infix operators all bind tighter than `floor`.
static Node *parse_above(Parser *parser, int floor) {
    int depth = parser->depth;
    descend(parser, NESTING_COST);
    Node *node = parse_infixes(parser, parse_prefix(parser), floor);
    parser->depth = depth;
    return node;
}

Node *parse_expression(Parser *parser) { return parse_above(parser, PRECEDENCE_LOWEST); }

Node *parse_parenthesized(Parser *parser) {
    expect(parser, '(');
    Node *node = parse_expression(parser);
    expect_among(parser, ')', NULL);
    return node;
}

// PHP's parser joins literals too, and long generated strings then add no depth.
static Node *join_literals(Parser *parser, Node *left, Node *right) {
    Array *held = parser->unit->held;
    Value *joined = left->index ? array_slot_at(held, left->index - 1) : NULL;
    if (joined) {
        left->literal = *joined = string_value(op_append(as_string(*joined), right->literal));
        return left;
    }
    Builder text = {0};
    builder_add_string(&text, as_string(left->literal));
    builder_add_string(&text, as_string(right->literal));
    Node *node = literal_new(parser, unit_hold(parser->unit, string_value(builder_finish(&text))), left->line);
    node->index = held->count;
    return node;
}

static Node *parse_infix(Parser *parser, Node *left, int precedence) {
    int id = take(parser)->id;
    if (id == T_INSTANCEOF)
        return node_of(parser, NODE_INSTANCEOF, 0, left, parse_class_reference(parser, NULL), left->line);
    if (id == '?') {
        Node *node =
            node_of(parser, NODE_TERNARY, 0, left, at(parser, ':') ? NULL : parse_expression(parser), left->line);
        expect_among(parser, ':', NULL);
        node->alternate = parse_above(parser, precedence);
        return node;
    }
    Node *right = parse_above(parser, id == T_POW || id == T_COALESCE ? precedence - 1 : precedence);
    bool chains = precedence != PRECEDENCE_EQUALITY && precedence != PRECEDENCE_COMPARISON;
    if (!chains && infix_precedences[parser->token->id] == precedence) parse_unexpected(parser, NULL);
    if (id == '.' && is_text(left) && is_text(right)) return join_literals(parser, left, right);
    id = id == T_LOGICAL_AND ? T_BOOLEAN_AND : id == T_LOGICAL_OR ? T_BOOLEAN_OR : id;
    return node_of(parser, NODE_BINARY, id, left, right, right->line);
}

Node *parse_infixes(Parser *parser, Node *left, int floor) {
    for (int precedence; (precedence = infix_precedences[parser->token->id]) > floor;) {
        left = parse_infix(parser, left, precedence);
        if (left->kind != NODE_LITERAL) descend(parser, 1);
    }
    return left;
}

Node *parse_assignment(Parser *parser, Node *target) {
    int id = parser->token->id;
    bool is_pattern =
        id == '=' && target->kind == NODE_ARRAY && target->token != T_ARRAY && !(target->flags & NODE_IS_PARENTHESIZED);
    bool assigns = id == '=' || (id >= T_PLUS_EQUAL && id <= T_COALESCE_EQUAL) || id == T_POW_EQUAL;
    if ((!assigns && id != T_INC && id != T_DEC) || (!is_pattern && !is_writable_syntax(target))) return target;
    take(parser);
    if (!assigns) return node_of(parser, NODE_UPDATE, id, target, NULL, target->line);
    if (id == '=' && !is_pattern && take_if(parser, '&'))
        return node_of(parser, NODE_ASSIGN_REFERENCE, id, target, parse_variable(parser), target->line);
    return node_of(parser, NODE_ASSIGN, id, target, parse_above(parser, PRECEDENCE_ASSIGNMENT), target->line);
}

static Node *parse_unary(Parser *parser, int precedence) {
    const Token *token = take(parser);
    return node_of(parser, NODE_UNARY, token->id, NULL, parse_above(parser, precedence), token->line);
}

static Node *parse_cast(Parser *parser) {
    const Token *token = parser->token;
    const char *word = parser->text + token->start + 1, *usual = token_spelling(token->id, NULL);
    word += strspn(word, " \t");
    int length = strcspn(word, " \t)");
    if ((*word | 32) == 'r')
        parse_fail(parser, E_PARSE, token->line, "The (real) cast has been removed, use (float) instead");
    if (length + 2 != (int)strlen(usual) || strncasecmp(word, usual + 1, length)) {
        String *written = unit_string(parser->unit, string_lower(unit_intern(parser->unit, word, length)));
        raise_at(parser->unit->file, token->line, E_DEPRECATED,
                 "Non-canonical cast (%s) is deprecated, use the %s cast instead", written->data, usual);
    }
    return parse_unary(parser, PRECEDENCE_UNARY);
}

static Node *parse_yield(Parser *parser) {
    Node *node = node_new(parser, NODE_YIELD, take(parser)->line);
    parser->body->has_yield = true;
    if (starts_expression(parser->token->id)) node->value = parse_above(parser, PRECEDENCE_YIELD);
    if (!node->value || !take_if(parser, T_DOUBLE_ARROW)) return node;
    node->key = node->value;
    node->value = parse_above(parser, PRECEDENCE_YIELD);
    return node;
}

// The call that `exit` or `clone` stands for.
static Node *parse_keyword_call(Parser *parser) {
    const Token *token = take(parser);
    Node *name = node_of(parser, NODE_NAME, T_NAME_FULLY_QUALIFIED, NULL, NULL, token->line);
    name->name = token->id == T_EXIT ? LITERAL("exit") : LITERAL("clone");
    Node *call = node_of(parser, NODE_CALL, 0, name, NULL, token->line);
    return at(parser, '(') ? parse_arguments(parser, call) : call;
}

static Node *parse_clone(Parser *parser) {
    if (peek(parser, 1) != '(') return parse_unary(parser, PRECEDENCE_CLONE);
    Node *call = parse_keyword_call(parser), *argument = call->items;
    if (!argument || argument->next || peek(parser, -2) == ',' || argument->key || (argument->flags & NODE_IS_SPREAD))
        return call;
    // One plain argument is only an operand in parentheses, and may go on: `clone ($a)->b`.
    argument->value->flags |= NODE_IS_PARENTHESIZED;
    Node *operand = parse_assignment(parser, parse_accesses(parser, argument->value));
    return node_of(parser, NODE_UNARY, T_CLONE, NULL, operand, call->line);
}

static Node *parse_isset(Parser *parser) {
    Node *node = node_new(parser, NODE_ISSET, take(parser)->line);
    expect(parser, '(');
    if (!(node->items = parse_open_list(parser, starts_expression, parse_expression))) parse_unexpected(parser, NULL);
    expect(parser, ')');
    return node;
}

static bool starts_arm(int id) { return id == T_DEFAULT || starts_expression(id); }

static Node *parse_arm(Parser *parser) {
    Node *arm = node_new(parser, NODE_CASE, parser->token->line);
    if (take_if(parser, T_DEFAULT)) take_if(parser, ',');
    else arm->tests = parse_open_list(parser, starts_expression, parse_expression);
    expect(parser, T_DOUBLE_ARROW);
    arm->body = parse_expression(parser);
    return arm;
}

static Node *parse_match(Parser *parser) {
    Node *node = node_new(parser, NODE_MATCH, take(parser)->line);
    node->subject = parse_parenthesized(parser);
    expect(parser, '{');
    node->items = parse_open_list(parser, starts_arm, parse_arm);
    expect(parser, '}');
    return node;
}

static Node *parse_prefix(Parser *parser) {
    const Token *token = parser->token;
    if (!prefix_tokens[token->id]) {
        bool is_closure = token->id == T_STATIC && (peek(parser, 1) == T_FUNCTION || peek(parser, 1) == T_FN);
        return is_closure ? parse_closure(parser, NULL) : parse_assignment(parser, parse_operand(parser));
    }
    if (token->id >= T_INCLUDE && token->id <= T_REQUIRE_ONCE) parser->body->has_table = true;
    switch (token->id) {
    case T_LNUMBER:
    case T_DNUMBER: return parse_number_literal(parser);
    case T_START_HEREDOC: return parse_heredoc(parser);
    case '`': return parse_interpolation(parser);
    case '!': return parse_unary(parser, PRECEDENCE_NOT);
    case '~':
    case '+':
    case '-':
    case '@': return parse_unary(parser, PRECEDENCE_UNARY);
    case T_INT_CAST ... T_UNSET_CAST: return parse_cast(parser);
    case T_INC:
    case T_DEC: {
        take(parser);
        Node *node = node_of(parser, NODE_UPDATE, token->id, parse_variable(parser), NULL, token->line);
        node->flags = NODE_IS_PREFIX;
        return node;
    }
    case T_PRINT: return parse_unary(parser, PRECEDENCE_PRINT);
    case T_YIELD_FROM: parser->body->has_yield = true; return parse_unary(parser, PRECEDENCE_YIELD);
    case T_YIELD: return parse_yield(parser);
    case T_CLONE: return parse_clone(parser);
    case T_ISSET: return parse_isset(parser);
    case T_EMPTY:
    case T_EVAL: {
        take(parser);
        Node *operand = parse_parenthesized(parser);
        return node_of(parser, NODE_UNARY, token->id, NULL, operand, operand->line);
    }
    case T_EXIT: return parse_keyword_call(parser);
    case T_LIST: {
        Node *pattern = parse_array(parser);
        if (!at(parser, '=')) parse_missing(parser, '=');
        return parse_assignment(parser, pattern);
    }
    case T_MATCH: return parse_match(parser);
    case T_FUNCTION:
    case T_FN:
    case T_ATTRIBUTE: return parse_closure(parser, parse_attributes(parser));
    default: return parse_unary(parser, PRECEDENCE_LOWEST); // `throw`, `include` and its kin
    }
}
