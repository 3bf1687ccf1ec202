// Functions, methods, hooks and closures: their metadata, their registers, and what runs before the body.
#include "compiler.h"
#include "core/descriptions.h"

Compiler compiler_inside(Compiler *outer, Body *body) {
    return (Compiler){.file = outer->file,
                      .class = outer->class,
                      .body = body,
                      .this = NO_OPERAND,
                      .table = NO_OPERAND,
                      .line = outer->line};
}

LoadedFunction *compile_start_function(Compiler *c, String *name, int64_t flags, int32_t line) {
    Unit *unit = c->file->unit;
    LoadedFunction *loaded = UNIT_NEW(unit, LoadedFunction, 1);
    Function *function = c->function = &loaded->function;
    *function = (Function){.name = name,
                           .class = c->class ? &c->class->loaded->class : NULL,
                           .flags = flags,
                           .file = unit->file,
                           .line = line};
    if (!c->body) return loaded;
    function->flags |= (c->body->uses_this ? USES_THIS : 0) | (c->body->has_finally ? HAS_FINALLY : 0);
    function->capture_count = c->node ? nodes_count(c->node->declaration->uses) : 0;
    int64_t statics = function->static_count = c->body->static_count;
    function->variable_names = arena_allocate(&unit->arena, variable_names_size(function) + statics * sizeof(Value));
    for (int64_t index = 0; index < statics; index++)
        function->variable_names[function->capture_count + index] = (String *)&empty_string;
    if (statics && !(flags & IS_CLOSURE)) function->statics = UNIT_NEW(unit, Value, statics);
    return loaded;
}

// Gives the number of registers that are not temporaries.
int32_t compile_assign_registers(Compiler *c, int32_t variable_count) {
    c->top = c->most = variable_count * REGISTER;
    if (c->body->uses_this) c->this = borrowed(temporary_new(c));
    if (c->body->has_table) c->table = borrowed(temporary_new(c));
    return c->top / REGISTER;
}

const char *function_display_name(Compiler *c) {
    bool is_method = c->class && !(c->function->flags & IS_CLOSURE);
    return is_method ? PRINTED(c, "%s::%s", class_name_of(c), c->function->name->data)->data : c->function->name->data;
}

static void describe_captures(Compiler *c) {
    Function *function = c->function;
    const Node *first = c->node->declaration->uses;
    int64_t index = 0;
    for (const Node *use = first; use; use = use->next, index++) {
        const Node *variable = use->value;
        const char *name = variable->name->data;
        if (is_this(variable)) compile_refuse(c, first->line, "Cannot use $this as lexical variable");
        if (variable->index < 0) compile_refuse(c, first->line, "Cannot use auto-global as lexical variable");
        if (variable->index < function->parameter_count)
            compile_refuse(c, first->line, "Cannot use lexical variable $%s as a parameter name", name);
        if (variable->index != function->parameter_count + index)
            compile_refuse(c, first->line, "Cannot use variable $%s twice", name);
        function->variable_names[index] = variable->name;
    }
}

static bool allows_generator(const Type *type) {
    for (int64_t index = 0, count = type_entry_count(type); index < count; index++) {
        String *name = type->classes[index] ? type->classes[index]->name : NULL;
        if (name && (IS_WORD(name, "Traversable") || IS_WORD(name, "Iterator") || IS_WORD(name, "Generator")))
            return true;
    }
    return type->mask & (TAG_BIT(TAG_OBJECT) | TYPE_ITERABLE);
}

static void check_return_type(Compiler *c) {
    const Function *function = c->function;
    const Type *type = function->return_type;
    int32_t line = c->node->line;
    if (!type) return;
    if ((function->flags & IS_GENERATOR) && !allows_generator(type)) {
        EACH(parameter, c->node->declaration->parameters) line = parameter->line;
        compile_refuse(c, line, "Generator return type must be a supertype of Generator, %s given", type->text->data);
    }
    if ((function->flags & MUST_USE_RESULT) && (type->mask & (TYPE_VOID | TYPE_NEVER)) && !c->property)
        compile_refuse(c, line, "A %s %s does not return a value, but #[\\NoDiscard] requires a return value",
                       type->mask & TYPE_VOID ? "void" : "never returning", c->class ? "method" : "function");
}

static void describe_registers(Compiler *c, Code *code, int32_t variable_count) {
    Unit *unit = c->file->unit;
    const Function *function = c->function;
    code->variable_names = UNIT_NEW(unit, String *, variable_count);
    for (int32_t index = 0; index < variable_count; index++)
        code->variable_names[index] = as_string(array_key_at(c->body->variables, index));
    code->fixed_count = function->parameter_count - !!(function->flags & IS_VARIADIC);
    int32_t *masks = UNIT_NEW(unit, int32_t, code->fixed_count);
    for (int32_t index = 0; index < code->fixed_count; index++) {
        const Parameter *parameter = &function->parameters[index];
        masks[index] = parameter->type ? parameter->type->mask & ALL_VALUE_TAGS : ALL_VALUE_TAGS;
        if (parameter->flags & IS_BY_REFERENCE) masks[index] = masks[index] == ALL_VALUE_TAGS ? TAG_BIT(TAG_REF) : 0;
    }
    code->parameter_masks = masks;
}

static void compile_body(Compiler *c, int32_t received_count) {
    const Declaration *declaration = c->node->declaration;
    c->line = c->node->line;
    if (c->table != NO_OPERAND)
        emit_instruction(c, OP_make_table, c->table, NO_OPERAND, NO_OPERAND)->number = received_count;
    compile_promotions(c);
    if (c->function->flags & IS_GENERATOR) {
        c->line = c->node->line;
        emit_instruction(c, OP_start_generator, NO_OPERAND, NO_OPERAND, NO_OPERAND);
        emit_instruction(c, OP_receive, NO_OPERAND, NO_OPERAND, NO_OPERAND);
    }
    if (declaration->block) compile_statements(c, declaration->block->body);
    compile_check_gotos(c);
    c->line = declaration->end_line;
    compile_final_return(c);
}

// `c` is the function's own. `implied_type` is what a hook or __toString returns without saying so.
Function *compile_function_in(Compiler *c, Node *node, String *name, int64_t flags, Type *implied_type) {
    Declaration *declaration = node->declaration;
    c->node = node;
    flags |= (node->flags & NODE_IS_BY_REFERENCE ? IS_BY_REFERENCE : 0) | (c->body->has_yield ? IS_GENERATOR : 0);
    LoadedFunction *loaded = compile_start_function(c, name, flags, node->line);
    Function *function = c->function;
    function->end_line = declaration->end_line;
    int targets = c->class && node->kind == NODE_FUNCTION ? ON_METHOD : ON_FUNCTION;
    function->annotations = compile_annotations(c, declaration, node->line, targets, NULL, &function->flags);
    function->return_type = declaration->type ? compile_type(c, declaration->type, node->line, 0) : implied_type;
    if ((flags & IS_BY_REFERENCE) && function->return_type && (function->return_type->mask & TYPE_VOID))
        COMPILE_WARN(c, node->line, E_DEPRECATED, "%s(): Returning by reference from a void function is deprecated",
                     function_display_name(c));
    int32_t received_count = nodes_count(declaration->parameters) + function->capture_count;
    int32_t variable_count = c->body->has_table ? received_count : (int32_t)c->body->variables->count;
    int32_t named_count = compile_assign_registers(c, variable_count);
    compile_parameters(c);
    check_return_type(c);
    describe_captures(c);
    compile_body(c, received_count);
    Code *code = emit_finish(c, named_count);
    describe_registers(c, code, variable_count);
    loaded->code = code;
    function->entry = declaration->block ? interpret_function : NULL;
    return function;
}

static String *closure_name(Compiler *outer, const Node *node) {
    if (!outer->node) return PRINTED(outer, "{closure:%s:%d}", op_file_path(outer->file->unit->file)->data, node->line);
    return PRINTED(outer, "{closure:%s%s:%d}", function_display_name(outer),
                   outer->node->kind == NODE_CLOSURE ? "" : "()", node->line);
}

Function *compile_function(Compiler *outer, Node *node) {
    Declaration *declaration = node->declaration;
    Compiler c = compiler_inside(outer, declaration->body);
    if (node->kind == NODE_CLOSURE)
        return compile_function_in(&c, node, closure_name(outer, node),
                                   IS_CLOSURE | MODIFIER_PUBLIC | declaration->modifiers, NULL);
    String *name = name_qualify(outer, declaration->name);
    name_declare(outer, SYMBOL_FUNCTION, name, node->line);
    if (IS_WORD(name, "__autoload"))
        compile_refuse(outer, node->line, "__autoload() is no longer supported, use spl_autoload_register() instead");
    if (IS_WORD(declaration->name, "assert"))
        compile_refuse(outer, node->line,
                       "Defining a custom assert() function is not allowed, as the function has special semantics");
    c.class = NULL;
    return compile_function_in(&c, node, name, 0, NULL);
}

Operand compile_closure(Compiler *c, Node *node) {
    Function *function = compile_function(c, node);
    c->line = node->line;
    Operand closure = emit_result(c, OP_closure, c->top, NO_OPERAND, NO_OPERAND);
    last_instruction(c)->data = function;
    int32_t mark = c->top, index = 0;
    EACH(use, node->declaration->uses) {
        // An arrow function leaves a variable that is undefined here undefined in it too.
        int absence = node->token == T_FN ? ABSENT_STAYS : ABSENT_WARNS;
        Operand value = use->flags & NODE_IS_BY_REFERENCE ? compile_reference(c, use->key, NULL)
                                                          : compile_variable(c, use->key, absence, mark);
        emit_instruction(c, OP_capture, NO_OPERAND, borrowed(closure), value)->number = index++;
        c->top = mark;
    }
    return closure;
}
