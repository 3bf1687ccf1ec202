// Classes, interfaces, traits and enums, and their members.
#include "parser.h"

enum {
    CLASS_MODIFIERS = MODIFIER_ABSTRACT | MODIFIER_FINAL | MODIFIER_READONLY,
    METHOD_MODIFIERS = VISIBILITY | MODIFIER_STATIC | MODIFIER_ABSTRACT | MODIFIER_FINAL,
};

static Node *parse_trait_rule(Parser *parser) {
    int id = parser->token->id;
    Node *rule = node_new(parser, NODE_TRAIT_RULE, parser->token->line);
    if ((starts_name(id) || id == T_STATIC) && peek(parser, 1) != T_AS) {
        rule->base = parse_any_name(parser);
        expect(parser, T_DOUBLE_COLON);
    }
    rule->name = as_string(parse_identifier(parser)->literal);
    if (rule->base && take_if(parser, T_INSTEADOF)) {
        rule->items = parse_list(parser, parse_class_name);
        return rule;
    }
    expect(parser, T_AS);
    if (modifier_of_token(parser->token->id)) {
        const Token *modifier = take(parser);
        rule->index = parse_combine_modifiers(parser, modifier, modifier + 1, METHOD_MODIFIERS, "method");
    }
    if (!rule->index || is_member_name(parser->token->id)) rule->member = parse_identifier(parser);
    return rule;
}

static Node *parse_trait_use(Parser *parser) {
    Node *node = node_new(parser, NODE_TRAIT_USE, take(parser)->line), **end = &node->items;
    node->types = parse_list(parser, parse_class_name);
    if (!take_if(parser, '{')) expect_among(parser, ';', "\",\" or \";\" or \"{\"");
    else
        while (!take_if(parser, '}')) {
            append(&end, parse_trait_rule(parser));
            expect(parser, ';');
        }
    return node;
}

static Declaration *add_member(Parser *parser, Node ***end, int token, int32_t line, Node *attributes, int modifiers) {
    Node *node = append(end, parse_declaration(parser, NODE_MEMBER, line, attributes, modifiers));
    node->token = token;
    return node->declaration;
}

static void parse_properties(Parser *parser, Node ***end, Node *attributes, int modifiers) {
    int32_t line = parser->token->line;
    Node *type = starts_type(parser->token->id) ? parse_type(parser, false) : NULL;
    for (bool is_first = true; is_first || take_if(parser, ','); is_first = false) {
        Declaration *property = add_member(parser, end, T_VARIABLE, line, attributes, modifiers);
        property->type = type;
        property->name = token_text(parser, expect(parser, T_VARIABLE), 1);
        if (take_if(parser, '=')) property->value = parse_expression(parser);
        property->doc_comment = parse_doc_comment(parser);
        if (is_first && at(parser, '{')) return parse_hooks(parser, property);
    }
    expect_among(parser, ';', EXPECTING_COMMA_OR_END);
}

static void parse_class_constants(Parser *parser, Node ***end, Node *attributes, int modifiers) {
    int id = parser->token->id;
    bool is_typed = (starts_type(id) || id == T_STATIC) && !(is_member_name(id) && peek(parser, 1) == '=');
    Node *type = is_typed ? parse_type(parser, true) : NULL;
    int32_t line = parser->token->line;
    do {
        Declaration *constant = add_member(parser, end, T_CONST, line, attributes, modifiers);
        constant->type = type;
        constant->name = as_string(parse_identifier(parser)->literal);
        expect(parser, '=');
        constant->value = parse_expression(parser);
        constant->doc_comment = parse_doc_comment(parser);
    } while (take_if(parser, ','));
    expect_among(parser, ';', EXPECTING_COMMA_OR_END);
}

static void parse_enum_case(Parser *parser, Node ***end, Node *attributes) {
    Declaration *member = add_member(parser, end, T_CASE, parser->token->line, attributes, 0);
    member->doc_comment = parse_doc_comment(parser);
    member->name = as_string(parse_identifier(parser)->literal);
    if (take_if(parser, '=')) member->value = parse_expression(parser);
    expect(parser, ';');
}

static void parse_member(Parser *parser, Node ***end) {
    if (at(parser, T_USE)) return (void)append(end, parse_trait_use(parser));
    Node *attributes = parse_attributes(parser);
    if (take_if(parser, T_CASE)) return parse_enum_case(parser, end, attributes);
    if (take_if(parser, T_VAR)) return parse_properties(parser, end, attributes, MODIFIER_PUBLIC);
    const Token *first = parse_skip_modifiers(parser, ~0), *last = parser->token;
    if (at(parser, T_FUNCTION)) {
        int modifiers = parse_combine_modifiers(parser, first, last, METHOD_MODIFIERS, "method");
        append(end, parse_function(parser, attributes, modifiers, true));
    } else if (take_if(parser, T_CONST)) {
        int modifiers = parse_combine_modifiers(parser, first, last, VISIBILITY | MODIFIER_FINAL, "class constant");
        parse_class_constants(parser, end, attributes, modifiers);
    } else if (first == last) parse_missing(parser, T_FUNCTION);
    else parse_properties(parser, end, attributes, parse_combine_modifiers(parser, first, last, ~0, "property"));
}

static Node *parse_class_rest(Parser *parser, Node *node) {
    Declaration *class = node->declaration;
    if (node->token == T_ENUM && take_if(parser, ':')) class->type = parse_type(parser, true);
    if (node->token == T_CLASS && take_if(parser, T_EXTENDS)) class->parent = parse_class_name(parser);
    if (node->token != T_TRAIT && take_if(parser, node->token == T_INTERFACE ? T_EXTENDS : T_IMPLEMENTS))
        class->interfaces = parse_list(parser, parse_class_name);
    class->doc_comment = parse_doc_comment(parser);
    expect(parser, '{');
    descend(parser, NESTING_COST);
    for (Node **end = &class->members; !at(parser, '}');) parse_member(parser, &end);
    parser->depth -= NESTING_COST;
    class->end_line = parser->token->line;
    node->end = take(parser)->end;
    return node;
}

static Node *parse_class_head(Parser *parser, Node *attributes, bool is_anonymous) {
    const Token *first = parse_skip_modifiers(parser, CLASS_MODIFIERS);
    int modifiers = is_anonymous
                        ? parse_combine_modifiers(parser, first, parser->token, MODIFIER_READONLY, "anonymous class")
                        : parse_combine_modifiers(parser, first, parser->token, CLASS_MODIFIERS, "class");
    if (is_anonymous && !at(parser, T_CLASS)) parse_missing(parser, T_CLASS);
    if (modifiers && !at(parser, T_CLASS))
        parse_unexpected(parser, "\"abstract\" or \"final\" or \"readonly\" or \"class\"");
    Node *node = parse_declaration(parser, NODE_CLASS, parser->token->line, attributes, modifiers);
    node->token = take(parser)->id;
    return node;
}

Node *parse_class(Parser *parser, Node *attributes) {
    Node *node = parse_class_head(parser, attributes, false);
    node->declaration->name = token_text(parser, expect(parser, T_STRING), 0);
    return parse_class_rest(parser, node);
}

Node *parse_anonymous_class(Parser *parser, Node *creation) {
    creation->base = parse_class_head(parser, parse_attributes(parser), true);
    if (at(parser, '(')) parse_arguments(parser, creation);
    parse_class_rest(parser, creation->base);
    return creation;
}
