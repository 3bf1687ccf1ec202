// Statements. PHP's grammar has three levels of them: those of the top of a file, which may import and declare
// constants; those of a block, which may declare functions and classes; and the lone body of an `if` or a loop, which
// may do neither.
#include "parser.h"

static Node *parse_statement(Parser *parser);
static Node *parse_declaration_or_statement(Parser *parser, bool is_top);

static const bool statement_tokens[AFTER_LAST_TOKEN] = {
    ['{'] = true,
    [';'] = true,
    [T_VOID_CAST] = true,
    [T_INLINE_HTML] = true,
    [T_IF] = true,
    [T_WHILE] = true,
    [T_DO] = true,
    [T_FOR] = true,
    [T_FOREACH] = true,
    [T_SWITCH] = true,
    [T_BREAK... T_GOTO] = true,
    [T_RETURN] = true,
    [T_GLOBAL] = true,
    [T_ECHO] = true,
    [T_UNSET] = true,
    [T_DECLARE] = true,
    [T_TRY] = true,
    [T_ABSTRACT] = true,
    [T_FINAL] = true,
    [T_HALT_COMPILER... T_ENUM] = true,
};

// Up to the first token that starts none.
static Node *parse_statements(Parser *parser, bool is_top) {
    Node *statements = NULL, **end = &statements;
    descend(parser, NESTING_COST);
    for (;;) {
        int id = parser->token->id;
        bool is_for_top = id == T_NAMESPACE || id == T_USE || id == T_CONST;
        if (!statement_tokens[id] && !starts_expression(id) && !(is_top && is_for_top)) break;
        Node *statement = parse_declaration_or_statement(parser, is_top);
        if (statement) append(&end, statement);
    }
    parser->depth -= NESTING_COST;
    return statements;
}

Node *parse_file(Parser *parser) {
    Node *statements = parse_statements(parser, true);
    expect_among(parser, END_OF_FILE, "end of file");
    return statements;
}

Node *parse_block(Parser *parser, bool is_top) {
    Node *block = node_new(parser, NODE_BLOCK, parser->token->line);
    block->start = expect(parser, '{')->start;
    block->body = parse_statements(parser, is_top);
    block->end = expect_among(parser, '}', NULL)->end;
    return block;
}

static Node *parse_lone_statement(Parser *parser) {
    if (at(parser, '{')) return parse_block(parser, false)->body;
    descend(parser, NESTING_COST);
    Node *statement = parse_statement(parser);
    parser->depth -= NESTING_COST;
    return statement;
}

Node *parse_body_until(Parser *parser, int closer) {
    if (!take_if(parser, ':')) return parse_lone_statement(parser);
    Node *body = parse_statements(parser, false);
    expect_among(parser, closer, NULL);
    expect(parser, ';');
    return body;
}

// From `if` or `elseif`. The first branch decides between braces and the alternative syntax for all.
static Node *parse_if(Parser *parser, bool has_colons) {
    const Token *keyword = take(parser);
    Node *node = node_of(parser, NODE_IF, 0, parse_parenthesized(parser), NULL, keyword->line);
    if (keyword->id == T_IF) has_colons = at(parser, ':');
    if (has_colons) expect(parser, ':');
    node->consequent = has_colons ? parse_statements(parser, false) : parse_lone_statement(parser);
    if (at(parser, T_ELSEIF)) {
        descend(parser, 1);
        node->alternate = parse_if(parser, has_colons);
        parser->depth--;
    } else if (take_if(parser, T_ELSE)) {
        if (has_colons && !at(parser, ':')) parse_missing(parser, ':');
        node->alternate = has_colons ? parse_body_until(parser, T_ENDIF) : parse_lone_statement(parser);
    } else if (has_colons) {
        expect_among(parser, T_ENDIF, "\"elseif\" or \"else\" or \"endif\"");
        expect(parser, ';');
    }
    return node;
}

// An expression whose value is not used, so that `(void)` may precede it.
static Node *parse_dropped_expression(Parser *parser) {
    int32_t line = parser->token->line;
    if (!take_if(parser, T_VOID_CAST)) return parse_expression(parser);
    return node_of(parser, NODE_UNARY, T_VOID_CAST, NULL, parse_expression(parser), line);
}

static Node *parse_for_clause(Parser *parser) {
    bool is_empty = !starts_expression(parser->token->id) && !at(parser, T_VOID_CAST);
    return is_empty ? NULL : parse_list(parser, parse_dropped_expression);
}

static void parse_for(Parser *parser, Node *node) {
    expect(parser, '(');
    node->starts = parse_for_clause(parser);
    expect(parser, ';');
    node->tests = parse_for_clause(parser);
    EACH(test, node->tests) {
        if (!test->next && test->kind == NODE_UNARY && test->token == T_VOID_CAST) parse_missing(parser, ',');
    }
    expect(parser, ';');
    node->steps = parse_for_clause(parser);
    expect(parser, ')');
    node->body = parse_body_until(parser, T_ENDFOR);
}

static void parse_loop(Parser *parser, Node *node) {
    if (node->token == T_FOR) return parse_for(parser, node);
    if (node->token == T_WHILE) {
        node->tests = parse_parenthesized(parser);
        node->body = parse_body_until(parser, T_ENDWHILE);
        return;
    }
    node->body = parse_lone_statement(parser);
    expect(parser, T_WHILE);
    node->tests = parse_parenthesized(parser);
    expect(parser, ';');
}

static void parse_foreach_target(Parser *parser, Node *item) {
    item->flags = take_if(parser, '&') ? NODE_IS_BY_REFERENCE : 0;
    Node *target = item->value = !item->flags && at(parser, T_LIST) ? parse_array(parser) : parse_operand(parser);
    bool is_pattern =
        target->kind == NODE_ARRAY && target->token != T_ARRAY && !(target->flags & NODE_IS_PARENTHESIZED);
    if ((item->flags || !is_pattern) && !is_writable_syntax(target)) parse_unexpected(parser, EXPECTING_ACCESS);
}

static void parse_foreach(Parser *parser, Node *node) {
    expect(parser, '(');
    node->subject = parse_expression(parser);
    node->line = node->subject->line;
    expect_among(parser, T_AS, NULL);
    Node *item = node->value = node_new(parser, NODE_ITEM, node->line);
    parse_foreach_target(parser, item);
    if (take_if(parser, T_DOUBLE_ARROW)) {
        item->key = item->value;
        item->key->flags |= item->flags;
        parse_foreach_target(parser, item);
    }
    expect_among(parser, ')', item->value->token == T_LIST ? "\")\"" : EXPECTING_ACCESS);
    node->body = parse_body_until(parser, T_ENDFOREACH);
}

static Node *parse_case(Parser *parser, const char *expected) {
    Node *node = node_new(parser, NODE_CASE, parser->token->line);
    if (!take_if(parser, T_DEFAULT)) {
        expect_among(parser, T_CASE, expected);
        node->tests = parse_expression(parser);
    }
    node->token =
        at(parser, ';') ? take(parser)->id : expect_among(parser, ':', node->tests ? NULL : "\":\" or \";\"")->id;
    node->body = parse_statements(parser, false);
    return node;
}

static void parse_switch(Parser *parser, Node *node) {
    node->subject = parse_parenthesized(parser);
    bool has_colon = take_if(parser, ':');
    if (!has_colon) expect_among(parser, '{', "\":\" or \"{\"");
    take_if(parser, ';');
    const char *expected = has_colon ? "\"endswitch\" or \"case\" or \"default\"" : "\"case\" or \"default\" or \"}\"";
    for (Node **end = &node->items; !take_if(parser, has_colon ? T_ENDSWITCH : '}');)
        append(&end, parse_case(parser, expected));
    if (has_colon) expect(parser, ';');
}

static Node *parse_catch(Parser *parser) {
    Node *node = node_new(parser, NODE_CATCH, take(parser)->line), **end = &node->types;
    expect(parser, '(');
    do append(&end, parse_class_name(parser));
    while (take_if(parser, '|'));
    if (at(parser, T_VARIABLE)) node->value = parse_plain_variable(parser);
    expect(parser, ')');
    node->body = parse_block(parser, false)->body;
    return node;
}

static void parse_try(Parser *parser, Node *node) {
    node->body = parse_block(parser, false)->body;
    for (Node **end = &node->catches; at(parser, T_CATCH);) append(&end, parse_catch(parser));
    if (!take_if(parser, T_FINALLY)) return;
    parser->body->has_finally = true;
    node->cleanup = parse_block(parser, false);
}

static Node *parse_static_variable(Parser *parser) {
    Node *variable = parse_plain_variable(parser);
    parser->body->static_count++;
    return node_of(parser, NODE_ITEM, 0, variable, take_if(parser, '=') ? parse_expression(parser) : NULL,
                   variable->line);
}

static void parse_unset(Parser *parser, Node *node) {
    expect(parser, '(');
    if (!(node->items = parse_open_list(parser, starts_operand, parse_variable))) parse_unexpected(parser, NULL);
    expect_among(parser, ')', peek(parser, -1) == ',' ? "\")\"" : EXPECTING_ACCESS);
    expect(parser, ';');
}

static void parse_jump(Parser *parser, Node *node) {
    if (node->kind == NODE_GOTO) node->name = token_text(parser, expect(parser, T_STRING), 0);
    else if (starts_expression(parser->token->id)) node->value = parse_expression(parser);
    if (node->kind == NODE_RETURN) node->line = node->value ? node->value->line : parser->token->line;
    expect(parser, ';');
}

static void parse_keyword_list(Parser *parser, Node *node) {
    Rule item = node->kind == NODE_ECHO     ? parse_expression
                : node->kind == NODE_GLOBAL ? parse_simple_variable
                                            : parse_static_variable;
    node->items = parse_list(parser, item);
    expect_among(parser, ';', EXPECTING_COMMA_OR_END);
}

static void parse_label(Parser *parser, Node *node) {
    node->name = token_text(parser, parser->token - 1, 0);
    take(parser);
    Node *copy = node_new(parser, NODE_LABEL, node->line);
    *copy = *node;
    copy->next = parser->body->labels;
    parser->body->labels = copy;
}

static void parse_inline_html(Parser *parser, Node *node) {
    const Token *token = parser->token - 1;
    String *text = unit_string(parser->unit, string_new(parser->text + token->start, token->end - token->start));
    node->items = literal_new(parser, string_value(text), token->line);
}

// `rest` reads what follows the first token.
static Node *parse_after_keyword(Parser *parser, NodeKind kind, void (*rest)(Parser *, Node *)) {
    const Token *keyword = take(parser);
    Node *node = node_of(parser, kind, keyword->id, NULL, NULL, keyword->line);
    node->start = keyword->start;
    rest(parser, node);
    node->end = parser->token[-1].end;
    return node;
}

static Node *finish_expression_statement(Parser *parser, int32_t line, Node *expression) {
    expect_among(parser, ';', NULL);
    return node_of(parser, NODE_EXPRESSION, 0, NULL, expression, line);
}

// NULL for a lone `;`.
static Node *parse_statement(Parser *parser) {
    int32_t line = parser->token->line;
    switch (parser->token->id) {
    case ';': take(parser); return NULL;
    case '{': return parse_block(parser, false);
    case T_IF: return parse_if(parser, false);
    case T_DECLARE: return parse_declare(parser);
    case T_RETURN: return parse_after_keyword(parser, NODE_RETURN, parse_jump);
    case T_BREAK:
    case T_CONTINUE: return parse_after_keyword(parser, NODE_BREAK, parse_jump);
    case T_GOTO: return parse_after_keyword(parser, NODE_GOTO, parse_jump);
    case T_WHILE:
    case T_DO:
    case T_FOR: return parse_after_keyword(parser, NODE_LOOP, parse_loop);
    case T_FOREACH: return parse_after_keyword(parser, NODE_FOREACH, parse_foreach);
    case T_SWITCH: return parse_after_keyword(parser, NODE_SWITCH, parse_switch);
    case T_TRY: return parse_after_keyword(parser, NODE_TRY, parse_try);
    case T_ECHO: return parse_after_keyword(parser, NODE_ECHO, parse_keyword_list);
    case T_GLOBAL: return parse_after_keyword(parser, NODE_GLOBAL, parse_keyword_list);
    case T_INLINE_HTML: return parse_after_keyword(parser, NODE_ECHO, parse_inline_html);
    case T_UNSET: return parse_after_keyword(parser, NODE_UNSET, parse_unset);
    case T_STATIC:
        if (peek(parser, 1) == T_VARIABLE) return parse_after_keyword(parser, NODE_STATIC, parse_keyword_list);
        break;
    case T_STRING:
        if (peek(parser, 1) == ':') return parse_after_keyword(parser, NODE_LABEL, parse_label);
        break;
    }
    return finish_expression_statement(parser, line, parse_dropped_expression(parser));
}

static bool at_function_declaration(Parser *parser) {
    int name = peek(parser, peek(parser, 1) == '&' ? 2 : 1);
    return at(parser, T_FUNCTION) && (name == T_STRING || name == T_READONLY);
}

static bool at_class_declaration(Parser *parser) {
    int id = parser->token->id;
    return (id >= T_CLASS && id <= T_ENUM) || id == T_ABSTRACT || id == T_FINAL ||
           (id == T_READONLY && peek(parser, 1) != '(');
}

static Node *parse_declaration_or_statement(Parser *parser, bool is_top) {
    int32_t line = parser->token->line;
    if (at(parser, T_NAMESPACE)) return parse_namespace(parser);
    if (at(parser, T_USE)) return parse_imports(parser);
    if (at(parser, T_HALT_COMPILER)) return parse_halt(parser, is_top);
    Node *attributes = parse_attributes(parser);
    if (at_function_declaration(parser)) return parse_function(parser, attributes, 0, false);
    if (at_class_declaration(parser)) return parse_class(parser, attributes);
    if (is_top && at(parser, T_CONST)) return parse_constants(parser, attributes);
    if (!attributes) return parse_statement(parser);
    if (!at(parser, T_FUNCTION) && !at(parser, T_FN) && !at(parser, T_STATIC)) parse_unexpected(parser, NULL);
    return finish_expression_statement(parser, line,
                                       parse_infixes(parser, parse_closure(parser, attributes), PRECEDENCE_LOWEST));
}
