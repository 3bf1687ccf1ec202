// The top level of a file: its namespaces, directives and constants, and what it declares before it starts to run.
#include "compiler.h"

static bool follows_only_declares(const Compiler *c, const Node *node) {
    const Node *statement = c->file->tree->statements;
    while (statement && statement != node && statement->kind == NODE_DECLARE) statement = statement->next;
    return statement == node;
}

static void compile_directive(Compiler *c, Node *node, Node *item) {
    String *name = item->key->name;
    bool is_first = follows_only_declares(c, node), is_encoding = IS_WORD(name, "encoding");
    if (item->value->kind != NODE_LITERAL) {
        if (is_encoding) compile_refuse(c, node->line, "Encoding must be a literal");
        compile_refuse(c, node->line, "declare(%s) value must be a literal", name->data);
    }
    Value value = item->value->literal;
    if (is_encoding) {
        COMPILE_WARN(c, node->line, E_COMPILE_WARNING,
                     "declare(encoding=...) ignored because Zend multibyte feature is turned off by settings");
        if (!is_first)
            compile_refuse(c, node->line, "Encoding declaration pragma must be the very first statement in the script");
    } else if (IS_WORD(name, "strict_types")) {
        if (!is_first)
            compile_refuse(c, node->line, "strict_types declaration must be the very first statement in the script");
        if (node->flags & NODE_HAS_BRACES)
            compile_refuse(c, node->line, "strict_types declaration must not use block mode");
        if (value.tag != TAG_INT || (uint64_t)value.bits > 1)
            compile_refuse(c, node->line, "strict_types declaration must have 0 or 1 as its value");
        c->file->is_strict |= value.bits;
        c->site = NULL;
    } else if (IS_WORD(name, "ticks")) c->file->ticks = value_to_int(value);
    else COMPILE_WARN(c, node->line, E_COMPILE_WARNING, "Unsupported declare '%s'", name->data);
}

void compile_declare(Compiler *c, Node *node) {
    int64_t ticks = c->file->ticks;
    EACH(item, node->tests) compile_directive(c, node, item);
    if (!(node->flags & NODE_HAS_BRACES)) return;
    compile_statements(c, node->body);
    c->file->ticks = ticks;
}

void compile_constants(Compiler *c, Node *node) {
    int32_t mark = c->top;
    if (node->attributes && node->items->next)
        compile_refuse(c, node->line, "Cannot apply attributes to multiple constants at once");
    EACH(item, node->items) {
        String *word = item->key->name, *name = name_qualify(c, word);
        constant_expression_check(c, item->value, node->line, true);
        if (IS_WORD(word, "true") || IS_WORD(word, "false") || IS_WORD(word, "null"))
            compile_refuse(c, item->line, "Cannot redeclare constant '%s'", word->data);
        name_declare(c, SYMBOL_CONSTANT, name, item->line);
        Annotations *annotations = compile_annotations(c, &(Declaration){.attributes = node->attributes}, node->line,
                                                       ON_CONSTANT, NULL, &(int64_t){0});
        Operand value = compile_constant_expression(c, item->value);
        emit_instruction(c, OP_declare_constant, NO_OPERAND, emit_constant(c, string_value(name)), value)->data =
            annotations;
        c->file->unit->is_lasting |= annotations != NULL;
        c->top = mark;
    }
}

static void compile_top_statements(Compiler *c, Node *statements);

static void compile_namespace(Compiler *c, Node *node) {
    FileScope *file = c->file;
    bool has_braces = node->flags & NODE_HAS_BRACES;
    if (file->first_namespace && has_braces != !!(file->first_namespace->flags & NODE_HAS_BRACES))
        compile_refuse(c, node->line,
                       "Cannot mix bracketed namespace declarations with unbracketed namespace declarations");
    if (file->is_in_braced_namespace) compile_refuse(c, node->line, "Namespace declarations cannot be nested");
    if (!file->first_namespace && !follows_only_declares(c, node))
        compile_refuse(c, node->line,
                       "Namespace declaration statement has to be the very first statement or after any declare call "
                       "in the script");
    if (node->name && IS_WORD(node->name, "namespace"))
        compile_refuse(c, node->line, "Cannot use '%s' as namespace name", node->name->data);
    file->first_namespace = file->first_namespace ?: node;
    compile_leave_namespace(file);
    compile_enter_namespace(file, node->name);
    file->is_in_braced_namespace = has_braces;
    compile_top_statements(c, node->body);
    file->is_in_braced_namespace = false;
}

static void declare_function_now(Compiler *c, Node *node) {
    Function *function = compile_function(c, node);
    const Site *outer = current_site;
    loaded_function_declare(c->file->unit, function, &(Site){.file = function->file, .line = node->line});
    current_site = outer;
}

static void compile_top_statements(Compiler *c, Node *statements) {
    FileScope *file = c->file;
    EACH(node, statements) {
        c->line = node->line;
        if (node->kind == NODE_NAMESPACE) compile_namespace(c, node);
        else if (node->kind == NODE_BLOCK) compile_top_statements(c, node->body);
        else if (node->kind == NODE_FUNCTION) declare_function_now(c, node);
        else if (node->kind == NODE_CLASS) compile_class_statement(c, node, true);
        else compile_statement(c, node);
        bool is_outside =
            file->first_namespace && (file->first_namespace->flags & NODE_HAS_BRACES) && !file->is_in_braced_namespace;
        if (is_outside && node->kind != NODE_NAMESPACE && node->kind != NODE_HALT)
            compile_refuse(c, node->line, "No code may exist outside of namespace {}");
    }
}

// `result` is what it gives if it runs to its end.
Function *compile_file(Unit *unit, Tree *tree, Value result) {
    FileScope file = {.unit = unit, .tree = tree};
    Compiler c = compiler_inside(&(Compiler){.file = &file}, tree->body);
    LoadedFunction *main = compile_start_function(&c, (String *)&empty_string, IS_FILE, 0);
    int32_t named_count = compile_assign_registers(&c, 0);
    compile_enter_namespace(&file, NULL);
    compile_top_statements(&c, tree->statements);
    compile_leave_namespace(&file);
    compile_check_gotos(&c);
    emit_instruction(&c, OP_return, NO_OPERAND, emit_constant(&c, result), NO_OPERAND)->number = -1;
    main->function.entry = interpret_file;
    main->code = emit_finish(&c, named_count);
    return &main->function;
}
