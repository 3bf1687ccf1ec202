// The statements of a file's top level: namespaces, imports, constants and directives.
#include "parser.h"

Node *parse_namespace(Parser *parser) {
    Node *node = node_new(parser, NODE_NAMESPACE, take(parser)->line);
    if (at(parser, T_NAME_QUALIFIED)) node->name = token_text(parser, take(parser), 0);
    else if (is_member_name(parser->token->id)) node->name = as_string(parse_identifier(parser)->literal);
    parse_doc_comment(parser);
    if (node->name && take_if(parser, ';')) return node;
    node->flags = NODE_HAS_BRACES;
    node->body = parse_block(parser, true)->body;
    return node;
}

static int parse_import_kind(Parser *parser) {
    return at(parser, T_FUNCTION) || at(parser, T_CONST) ? take(parser)->id : T_CLASS;
}

static String *parse_import_name(Parser *parser, bool is_grouped) {
    if (!at(parser, T_STRING) && !at(parser, T_NAME_QUALIFIED) && (is_grouped || !at(parser, T_NAME_FULLY_QUALIFIED)))
        parse_unexpected(parser, is_grouped ? "identifier or namespaced name"
                                            : "identifier or fully qualified name or namespaced name");
    return parse_any_name(parser)->name;
}

static Node *parse_import(Parser *parser, int kind, String *prefix, int32_t line) {
    Node *node = node_of(parser, NODE_IMPORT, kind, NULL, NULL, line);
    node->name = parse_import_name(parser, prefix);
    if (prefix) node->name = unit_string(parser->unit, string_printf("%s\\%s", prefix->data, node->name->data));
    if (!take_if(parser, T_AS)) return node;
    if (!at(parser, T_STRING)) parse_missing(parser, T_STRING);
    node->key = parse_any_name(parser);
    return node;
}

static Node *parse_import_group(Parser *parser, int kind, int32_t line) {
    Node *imports = NULL, **end = &imports;
    String *prefix = parse_import_name(parser, false);
    take(parser);
    expect(parser, '{');
    do {
        bool has_kind = kind == T_CLASS && (at(parser, T_FUNCTION) || at(parser, T_CONST));
        if (!has_kind && !at(parser, T_STRING) && !at(parser, T_NAME_QUALIFIED)) {
            if (imports) break;
            if (kind == T_CLASS) parse_unexpected(parser, "identifier or namespaced name or \"function\" or \"const\"");
        }
        append(&end, parse_import(parser, has_kind ? parse_import_kind(parser) : kind, prefix, line));
    } while (take_if(parser, ','));
    expect(parser, '}');
    expect(parser, ';');
    return imports;
}

Node *parse_imports(Parser *parser) {
    Node *block = node_new(parser, NODE_BLOCK, take(parser)->line), **end = &block->body;
    int kind = parse_import_kind(parser);
    if (kind == T_CLASS && (!starts_name(parser->token->id) || at(parser, T_NAME_RELATIVE)))
        parse_unexpected(parser, NULL);
    if (peek(parser, 1) == T_NS_SEPARATOR) {
        block->body = parse_import_group(parser, kind, block->line);
        return block;
    }
    do append(&end, parse_import(parser, kind, NULL, block->line));
    while (take_if(parser, ','));
    expect_among(parser, ';', EXPECTING_COMMA_OR_END);
    return block;
}

static Node *parse_named_value(Parser *parser) {
    if (!at(parser, T_STRING)) parse_missing(parser, T_STRING);
    Node *name = parse_any_name(parser);
    expect(parser, '=');
    Node *item = node_of(parser, NODE_ITEM, 0, name, parse_expression(parser), name->line);
    parse_doc_comment(parser);
    return item;
}

Node *parse_constants(Parser *parser, Node *attributes) {
    Node *node = node_of(parser, NODE_CONST, 0, attributes, NULL, take(parser)->line);
    node->items = parse_list(parser, parse_named_value);
    expect_among(parser, ';', EXPECTING_COMMA_OR_END);
    return node;
}

Node *parse_declare(Parser *parser) {
    Node *node = node_new(parser, NODE_DECLARE, take(parser)->line);
    expect(parser, '(');
    node->tests = parse_list(parser, parse_named_value);
    expect_among(parser, ')', "\",\" or \")\"");
    if (take_if(parser, ';')) return node;
    node->flags = NODE_HAS_BRACES;
    node->body = parse_body_until(parser, T_ENDDECLARE);
    return node;
}

Node *parse_halt(Parser *parser, bool is_top) {
    Node *node = node_new(parser, NODE_HALT, take(parser)->line);
    expect(parser, '(');
    expect(parser, ')');
    parser->tree->halt_offset = expect(parser, ';')->end;
    if (!is_top)
        parse_fail(parser, THROWN_COMPILE_ERROR, node->line,
                   "__HALT_COMPILER() can only be used from the outermost scope");
    take_if(parser, T_INLINE_HTML);
    return node;
}
