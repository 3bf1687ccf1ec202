// Prints an expression back from its tree, in the layout of PHP's assert() messages and Reflection's defaults.
//
// Parentheses come from precedence, not from the source. Closures and anonymous classes are quoted as written.
#include "tree.h"

#include <string.h>

typedef struct {
    Builder text;
    const Tree *tree;
    Resolver resolve;
    void *context;
    int indentation;
} Printer;

// Floors are doubled precedences, so that an odd one lies between two.
static void print_above(Printer *printer, const Node *node, int floor);

static void put(Printer *printer, const char *text) { builder_add_c(&printer->text, text); }
static void print(Printer *printer, const Node *node) { print_above(printer, node, 0); }
static void put_token(Printer *printer, int token) { put(printer, token_spelling(token, (char[2]){0})); }

static void print_around(Printer *printer, const char *before, const Node *node, const char *after) {
    put(printer, before);
    if (node) print(printer, node);
    put(printer, after);
}

static bool is_label_byte(uint8_t byte) {
    return byte >= 127 || byte == '_' || (byte >= '0' && byte <= '9') || ((byte | 32) >= 'a' && (byte | 32) <= 'z');
}

static bool is_label(String *text) {
    for (int64_t index = 0; index < text->length; index++)
        if (!is_label_byte(text->data[index])) return false;
    return text->length && (text->data[0] < '0' || text->data[0] > '9');
}

static void print_escaped(Printer *printer, String *text, char quote) {
    static const char bytes[] = "\n\r\t\f\v\033", letters[] = "nrtfve";
    for (int64_t index = 0; index < text->length; index++) {
        uint8_t byte = text->data[index];
        const char *named = byte ? strchr(bytes, byte) : NULL;
        if (named) builder_printf(&printer->text, "\\%c", letters[named - bytes]);
        else if (byte < ' ') builder_printf(&printer->text, "\\%03o", byte);
        else
            builder_printf(&printer->text,
                           byte == quote || byte == '\\' || (byte == '$' && quote != '\'') ? "\\%c" : "%c", byte);
    }
}

static void print_literal(Printer *printer, Value value) {
    Builder *text = &printer->text;
    if (value.tag == TAG_STRING) {
        char quote = '\'';
        for (int64_t index = 0; index < as_string(value)->length; index++)
            if ((uint8_t)as_string(value)->data[index] < ' ') quote = '"';
        builder_add_byte(text, quote);
        print_escaped(printer, as_string(value), quote);
        builder_add_byte(text, quote);
    } else if (value.tag == TAG_FLOAT) {
        char digits[FLOAT_TEXT_SIZE];
        digits[float_format(digits, as_float(value), ini_precision)] = 0;
        builder_printf(text, strpbrk(digits, ".EN") ? "%s" : "%s.0", digits);
    } else if (value.tag == TAG_INT) builder_add_int(text, value.bits);
    else if (value.tag != TAG_ARRAY)
        put(printer, value.tag == TAG_NULL ? "null" : value.tag == TAG_TRUE ? "true" : "false");
    else {
        Array *array = as_array(value);
        put(printer, "[");
        ARRAY_EACH(array, position) {
            if (position) put(printer, ", ");
            if (!array_is_list(array)) print_literal(printer, array_key_at(array, position)), put(printer, " => ");
            print_literal(printer, array_value_at(array, position));
        }
        put(printer, "]");
    }
}

static void print_interpolation(Printer *printer, const Node *node) {
    put_token(printer, node->token);
    EACH(part, node->items) {
        String *next = part->next && is_text(part->next) ? as_string(part->next->literal) : NULL;
        bool runs_on = next && (is_label_byte(next->data[0]) || next->data[0] == '[');
        if (is_text(part)) print_escaped(printer, as_string(part->literal), node->token);
        else if (part->kind == NODE_VARIABLE && !runs_on) print(printer, part);
        else print_around(printer, "{", part, "}");
    }
    put_token(printer, node->token);
}

static void print_member(Printer *printer, const char *before, const Node *name) {
    put(printer, before);
    if (is_text(name) && is_label(as_string(name->literal))) put(printer, as_string(name->literal)->data);
    else if (name->kind == NODE_VARIABLE || name->kind == NODE_VARIABLE_VARIABLE) print(printer, name);
    else print_around(printer, "{", name, "}");
}

static void print_items(Printer *printer, const Node *node) {
    bool is_array = node->kind == NODE_ARRAY;
    put(printer, is_array ? "[" : node->flags & NODE_MAKES_CLOSURE ? "(..." : "(");
    EACH(item, node->items) {
        if (item->key && is_array) print_above(printer, item->key, 2 * PRECEDENCE_ASSIGNMENT), put(printer, " => ");
        else if (item->key) builder_printf(&printer->text, "%s: ", as_string(item->key->literal)->data);
        put(printer, item->flags & NODE_IS_SPREAD ? "..." : item->flags & NODE_IS_BY_REFERENCE ? "&" : "");
        if (item->value) print_above(printer, item->value, is_array ? 2 * PRECEDENCE_ASSIGNMENT : 0);
        if (item->next) put(printer, ", ");
    }
    put(printer, is_array ? "]" : ")");
}

static void print_match(Printer *printer, const Node *node) {
    print_around(printer, "match (", node->subject, ") {\n");
    printer->indentation += 4;
    EACH(arm, node->items) {
        builder_printf(&printer->text, "%*s%s", printer->indentation, "", arm->tests ? "" : "default");
        EACH(test, arm->tests) print_around(printer, "", test, test->next ? ", " : "");
        print_around(printer, " => ", arm->body, ",\n");
    }
    builder_printf(&printer->text, "%*s}", printer->indentation -= 4, "");
}

static bool takes_parentheses(int token) {
    return token == T_EMPTY || token == T_CLONE || (token >= T_INCLUDE && token <= T_REQUIRE_ONCE);
}

static int precedence_of(const Node *node) {
    switch (node->kind) {
    case NODE_BINARY: return infix_precedences[node->token];
    case NODE_TERNARY: return PRECEDENCE_TERNARY;
    case NODE_ASSIGN:
    case NODE_ASSIGN_REFERENCE: return PRECEDENCE_ASSIGNMENT;
    case NODE_YIELD: return PRECEDENCE_YIELD;
    case NODE_UPDATE: return PRECEDENCE_UNARY;
    case NODE_ISSET: return node->items->next ? PRECEDENCE_AND : PRECEDENCE_CLONE;
    case NODE_UNARY:
        if (node->token == T_THROW || takes_parentheses(node->token)) return PRECEDENCE_CLONE;
        return node->token == T_PRINT        ? PRECEDENCE_PRINT
               : node->token == T_YIELD_FROM ? PRECEDENCE_YIELD
                                             : PRECEDENCE_UNARY;
    default: return PRECEDENCE_CLONE;
    }
}

static void print_operator(Printer *printer, const Node *node) {
    int precedence = precedence_of(node), own = 2 * precedence;
    if (node->kind == NODE_UNARY) {
        if (node->token == T_CLONE) put(printer, "\\");
        put_token(printer, node->token);
        if (takes_parentheses(node->token)) return print_around(printer, "(", node->value, ")");
        if (node->token == T_PRINT || node->token == T_YIELD_FROM || node->token == T_THROW) put(printer, " ");
        return print_above(printer, node->value, node->token == T_THROW ? 0 : own + 1);
    }
    bool to_right = node->kind != NODE_BINARY || node->token == T_POW || node->token == T_COALESCE;
    bool to_left = !to_right && precedence != PRECEDENCE_EQUALITY && precedence != PRECEDENCE_COMPARISON;
    print_above(printer, node->left, own + !to_left);
    builder_printf(&printer->text, node->kind == NODE_ASSIGN_REFERENCE ? " %s& " : " %s ",
                   token_spelling(node->token, (char[2]){0}));
    print_above(printer, node->right, own + !to_right);
}

static void print_access(Printer *printer, const Node *node) {
    NodeKind kind = node->kind;
    if (kind == NODE_NEW) put(printer, "new ");
    if (kind == NODE_CALL && node->base->kind == NODE_CLOSURE) print_around(printer, "(", node->base, ")");
    else print_above(printer, node->base, kind == NODE_INDEX ? 2 * PRECEDENCE_CLONE : 0);
    if (kind == NODE_INDEX) print_around(printer, "[", node->member, "]");
    else if (kind == NODE_CLASS_NAME) put(printer, "::class");
    else if (kind == NODE_PROPERTY || kind == NODE_METHOD_CALL)
        print_member(printer, node->flags & NODE_IS_NULLSAFE ? "?->" : "->", node->member);
    else if (node->member) print_member(printer, kind == NODE_STATIC_PROPERTY ? "::$" : "::", node->member);
    if (kind >= NODE_CALL && kind <= NODE_NEW && node->base->kind != NODE_CLASS) print_items(printer, node);
}

static void print_name(Printer *printer, const Node *name, bool is_class) {
    bool is_absolute =
        printer->resolve ? is_class && relative_class_keyword(name->name) < 0 : name->token == T_NAME_FULLY_QUALIFIED;
    put(printer, is_absolute ? "\\" : !printer->resolve && name->token == T_NAME_RELATIVE ? "namespace\\" : "");
    put(printer, (printer->resolve ? printer->resolve(printer->context, name, is_class) : name->name)->data);
}

static void print_bare(Printer *printer, const Node *node) {
    switch (node->kind) {
    case NODE_LITERAL: return print_literal(printer, node->literal);
    case NODE_NAME: return print_name(printer, node, true);
    case NODE_CONSTANT: return print_name(printer, node->base, false);
    case NODE_MAGIC_CONSTANT: return put_token(printer, node->token);
    case NODE_VARIABLE:
        return builder_printf(&printer->text, is_label(node->name) ? "$%s" : "${'%s'}", node->name->data);
    case NODE_VARIABLE_VARIABLE: return print_member(printer, "$", node->member);
    case NODE_INDEX ... NODE_CLASS_NAME: return print_access(printer, node);
    case NODE_ARRAY: return print_items(printer, node);
    case NODE_INTERPOLATION: return print_interpolation(printer, node);
    case NODE_MATCH: return print_match(printer, node);
    case NODE_UPDATE:
        if (node->flags & NODE_IS_PREFIX)
            return print_around(printer, token_spelling(node->token, NULL), node->target, "");
        return print_around(printer, "", node->target, token_spelling(node->token, NULL));
    case NODE_TERNARY:
        print_above(printer, node->condition, 2 * PRECEDENCE_TERNARY);
        put(printer, node->consequent ? " ? " : " ?");
        if (node->consequent) print_above(printer, node->consequent, 2 * PRECEDENCE_TERNARY + 1);
        put(printer, node->consequent ? " : " : ": ");
        return print_above(printer, node->alternate, 2 * PRECEDENCE_TERNARY + 1);
    case NODE_INSTANCEOF: print(printer, node->left); return print_around(printer, " instanceof ", node->right, "");
    case NODE_ISSET: EACH(item, node->items) print_around(printer, "isset(", item, item->next ? ") && " : ")"); return;
    case NODE_YIELD:
        put(printer, "yield ");
        if (node->key) print_above(printer, node->key, 2 * PRECEDENCE_YIELD), put(printer, " => ");
        if (node->value) print_above(printer, node->value, 2 * PRECEDENCE_YIELD);
        return;
    case NODE_CLOSURE:
    case NODE_CLASS:
        return builder_add(&printer->text, printer->tree->source->data + node->start, node->end - node->start);
    default: return print_operator(printer, node);
    }
}

static void print_above(Printer *printer, const Node *node, int floor) {
    bool is_grouped = floor > 2 * precedence_of(node);
    if (is_grouped) put(printer, "(");
    print_bare(printer, node);
    if (is_grouped) put(printer, ")");
}

String *tree_print(const Tree *tree, const Node *expression, Resolver resolve, void *context) {
    Printer printer = {.tree = tree, .resolve = resolve, .context = context};
    print(&printer, expression);
    return builder_finish(&printer.text);
}
