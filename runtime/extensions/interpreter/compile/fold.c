// The expressions whose value the text decides. Whatever could warn or throw is left to run.
#include "compiler.h"

static Value text_value(String *text) { return string_value(text ?: (String *)&empty_string); }

static Value named_constant(Compiler *c, const Node *name) {
    String *fallback, *resolved = name_with_fallback(c, name, SYMBOL_CONSTANT, &fallback), *word = fallback ?: resolved;
    if (IS_WORD(word, "null")) return NULL_VALUE;
    if (IS_WORD(word, "true") || IS_WORD(word, "false")) return bool_value(word->length == 4);
    bool is_offset = c->file->tree->halt_offset >= 0 && string_equals(word, LITERAL("__COMPILER_HALT_OFFSET__"));
    return is_offset ? int_value(c->file->tree->halt_offset) : UNDEF_VALUE;
}

static Value magic_constant(Compiler *c, const Node *node) {
    Unit *unit = c->file->unit;
    bool is_closure = c->node && c->node->kind == NODE_CLOSURE;
    String *class = c->class ? c->class->loaded->declaration.name : NULL,
           *function = c->node ? c->function->name : NULL;
    switch (node->token) {
    case T_LINE: return int_value(node->line);
    case T_FILE: return string_value(op_file_path(unit->file));
    case T_DIR: return string_value(op_file_directory(unit->file));
    case T_NS_C: return text_value(c->file->namespace);
    case T_PROPERTY_C: return text_value(c->property);
    case T_TRAIT_C: return text_value(class && c->class->node->token == T_TRAIT ? class : NULL);
    case T_FUNC_C: return text_value(function);
    case T_METHOD_C:
        return text_value(function && !is_closure ? unit_string(unit, function_full_name(c->function)) : function);
    default: return is_class_known(c) ? text_value(class) : UNDEF_VALUE;
    }
}

static Value class_name(Compiler *c, Node *class) {
    if (class->kind != NODE_NAME) return UNDEF_VALUE;
    // Only here may `self` and its kin be written with a backslash.
    Node plain = *class;
    plain.token = T_STRING;
    int which = name_relative(c, &plain, class->line);
    if (which < 0) return string_value(name_of_class(c, class));
    if (which == RELATIVE_STATIC || !is_class_known(c)) return UNDEF_VALUE;
    const ClassDeclaration *own = &c->class->loaded->declaration;
    return string_value(which == RELATIVE_SELF ? own->name : own->parent);
}

static Value unary(Compiler *c, Node *node) {
    int token = node->token;
    if ((token != '-' && token != '+' && token != '!' && token != '~') || !compile_fold(c, node->value))
        return UNDEF_VALUE;
    Value operand = node->value->literal;
    if (token == '!') return bool_value(!value_to_bool(operand));
    if (token == '~') return operand.tag == TAG_INT ? int_value(~operand.bits) : UNDEF_VALUE;
    return number_update(UPDATE_MULTIPLY, operand, int_value(token == '-' ? -1 : 1));
}

// Unlike `compile_fold`, it knows NAN and INF, whose names a default value must keep.
static Value number_of(Compiler *c, Node *node) {
    if (node->kind == NODE_LITERAL) return node->literal;
    if (node->kind == NODE_CONSTANT) {
        String *fallback, *name = name_with_fallback(c, node->base, SYMBOL_CONSTANT, &fallback);
        if (string_equals(name, LITERAL("NAN"))) return float_value(__builtin_nan(""));
        return string_equals(name, LITERAL("INF")) ? float_value(__builtin_inf()) : UNDEF_VALUE;
    }
    if (node->kind == NODE_UNARY && (node->token == '-' || node->token == '+'))
        return number_update(UPDATE_MULTIPLY, number_of(c, node->value), int_value(node->token == '-' ? -1 : 1));
    int update = node->kind == NODE_BINARY ? update_of_token(node->token) : -1;
    Value right = update >= 0 && update <= UPDATE_DIVIDE ? number_of(c, node->right) : UNDEF_VALUE;
    return value_is_number(right) ? number_update(update, number_of(c, node->left), right) : UNDEF_VALUE;
}

// PHP converts such an operand while it compiles, and warns then.
static void convert_nan(Compiler *c, Node *operand, Value converted, int warnings) {
    if (!value_is_nan(number_of(c, operand))) return;
    while (warnings--)
        COMPILE_WARN(c, operand->line, E_WARNING, "unexpected NAN value was coerced to %s",
                     converted.tag == TAG_STRING ? "string" : "bool");
    operand->kind = NODE_LITERAL;
    operand->literal = converted;
}

static Value binary(Compiler *c, Node *node) {
    int token = node->token, update = update_of_token(token);
    bool is_logical = token == T_BOOLEAN_AND || token == T_BOOLEAN_OR;
    if (is_logical) convert_nan(c, node->left, TRUE_VALUE, token == T_BOOLEAN_OR ? 2 : 1);
    if (update == UPDATE_CONCAT) {
        convert_nan(c, node->left, string_value(LITERAL("NAN")), 1);
        convert_nan(c, node->right, string_value(LITERAL("NAN")), 1);
    }
    if (!compile_fold(c, node->left)) return UNDEF_VALUE;
    Value left = node->left->literal;
    if (is_logical && value_to_bool(left) == (token == T_BOOLEAN_OR)) return bool_value(token == T_BOOLEAN_OR);
    if (is_logical) convert_nan(c, node->right, TRUE_VALUE, 1);
    if ((update < 0 && !is_logical) || !compile_fold(c, node->right)) return UNDEF_VALUE;
    Value right = node->right->literal;
    if (is_logical) return bool_value(value_to_bool(right));
    if (update != UPDATE_CONCAT) return number_update(update, left, right);
    // The text of a float depends on a setting.
    if (left.tag == TAG_FLOAT || left.tag == TAG_ARRAY || right.tag == TAG_FLOAT || right.tag == TAG_ARRAY)
        return UNDEF_VALUE;
    return unit_hold(c->file->unit, string_value(op_concat_two(left, right)));
}

static bool is_constant_item(Compiler *c, Node *item) {
    if (!item->value || (item->flags & NODE_IS_BY_REFERENCE) || !compile_fold(c, item->value)) return false;
    return !item->key || compile_fold(c, item->key);
}

static Value array(Compiler *c, Node *node) {
    if (node->token == T_LIST) return UNDEF_VALUE;
    if (!node->items) return array_value(&empty_array);
    bool may_warn = false;
    EACH(item, node->items) {
        if (!is_constant_item(c, item)) return UNDEF_VALUE;
    }
    EACH(item, node->items) {
        Value key = item->key ? item->key->literal : int_value(0), value = item->value->literal;
        if (key.tag == TAG_ARRAY) compile_refuse(c, node->line, "Illegal offset type");
        if ((item->flags & NODE_IS_SPREAD) && value.tag != TAG_ARRAY)
            compile_refuse(c, node->line, "Only arrays and Traversables can be unpacked, %s given",
                           value_given_name(value));
        if (key.tag == TAG_STRING) key = string_to_key(as_string(key));
        may_warn |= key.tag != TAG_STRING && (key.tag != TAG_INT || key.bits > INT64_MAX - ARRAY_SIZE_LIMIT);
    }
    if (may_warn) return UNDEF_VALUE;
    Array *built = array_new(nodes_count(node->items));
    EACH(item, node->items) {
        Value value = item->value->literal;
        if (item->flags & NODE_IS_SPREAD) op_array_spread(built, value, current_site);
        else op_array_add(built, item->key ? item->key->literal : UNDEF_VALUE, value_retain(value), current_site);
    }
    return unit_hold(c->file->unit, array_value(built));
}

static Value folded(Compiler *c, Node *node) {
    switch (node->kind) {
    case NODE_CONSTANT: return named_constant(c, node->base);
    case NODE_MAGIC_CONSTANT: return magic_constant(c, node);
    case NODE_CLASS_NAME: return class_name(c, node->base);
    case NODE_UNARY: return unary(c, node);
    case NODE_BINARY: return binary(c, node);
    case NODE_ARRAY: return array(c, node);
    default: return UNDEF_VALUE;
    }
}

bool compile_fold(Compiler *c, Node *node) {
    if (node->kind == NODE_LITERAL || (node->flags & NODE_IS_VARYING)) return node->kind == NODE_LITERAL;
    Value value = folded(c, node);
    node->flags |= value.tag == TAG_UNDEF ? NODE_IS_VARYING : NODE_IS_FOLDED;
    if (value.tag == TAG_UNDEF) return false;
    node->kind = NODE_LITERAL;
    node->literal = value;
    return true;
}
