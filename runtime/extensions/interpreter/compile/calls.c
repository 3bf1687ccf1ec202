// Calls: first the callee is found, then each argument is evaluated in the way that the callee takes it.
//
// A callee takes two temporaries, its context and its Function, and the arguments follow them.
#include "compiler.h"

enum { CALLEE_SIZE = 2 * REGISTER };

static Operand emit_callee(Compiler *c, Opcode opcode, int32_t mark, Operand left, Operand right) {
    Operand callee = emit_result(c, opcode, mark, left, right);
    temporary_new(c);
    return borrowed(callee);
}

static Operand emit_function_name(Compiler *c, FunctionName name) {
    Operand callee = emit_callee(c, OP_find_function, c->top, NO_OPERAND, NO_OPERAND);
    *(FunctionName *)(last_instruction(c)->data = UNIT_NEW(c->file->unit, FunctionName, 1)) = name;
    return callee;
}

Operand compile_callee(Compiler *c, Function *function) {
    return emit_function_name(c, (FunctionName){function, function->name, NULL});
}

// `known` gets the function if it exists already.
static Operand compile_function_callee(Compiler *c, Node *callee, int32_t line, Function **known) {
    int32_t mark = c->top;
    if (callee->kind != NODE_NAME) {
        Operand value = compile_expression(c, callee);
        c->line = line;
        return emit_callee(c, OP_find_callable, mark, value, NO_OPERAND);
    }
    FunctionName name = {0};
    name.name = name_with_fallback(c, callee, SYMBOL_FUNCTION, &name.fallback);
    *known = name.function = function_find(name.name);
    c->line = line;
    return emit_function_name(c, name);
}

static Operand compile_method_name(Compiler *c, Node *name) {
    int32_t mark = c->top;
    if (compile_fold(c, name) && !is_text(name)) compile_refuse(c, name->line, "Method name must be a string");
    Operand value = compile_expression(c, name);
    return is_text(name) ? value : emit_result(c, OP_method_name, mark, value, NO_OPERAND);
}

static Operand compile_method_callee(Compiler *c, Node *node) {
    int32_t mark = c->top;
    if ((node->flags & NODE_MAKES_CLOSURE) && (node->flags & NODE_MAY_BE_SKIPPED))
        compile_refuse(c, node->line, "Cannot combine nullsafe operator with Closure creation");
    Operand object = compile_link(c, node->base, FETCH_READ);
    if (node->flags & NODE_IS_NULLSAFE) emit_tag_test(c, borrowed(object), TAG_BIT(TAG_NULL), true, c->short_circuit);
    Operand name = compile_method_name(c, node->member);
    c->line = node->line;
    Operand callee = emit_callee(c, OP_find_method, mark, object, name);
    emit_cache(c, node->member);
    return callee;
}

// Whether it is `parent::$property::get()` or `parent::$property::set()`.
static bool is_parent_hook_call(const Node *node) {
    const Node *property = node->base;
    if (property->kind != NODE_STATIC_PROPERTY || (property->flags & NODE_IS_PARENTHESIZED) ||
        !is_text(property->member))
        return false;
    if (property->base->kind != NODE_NAME || !IS_WORD(property->base->name, "parent") || !is_text(node->member))
        return false;
    return IS_WORD(as_string(node->member->literal), "get") || IS_WORD(as_string(node->member->literal), "set");
}

static Operand compile_parent_hook_callee(Compiler *c, Node *node) {
    int32_t mark = c->top;
    String *property = as_string(node->base->member->literal), *hook = as_string(node->member->literal);
    const char *call = PRINTED(c, "parent::$%s::%s()", property->data, hook->data)->data;
    if (!c->class) compile_refuse(c, node->line, "Cannot use \"parent\" when no class scope is active");
    if (node->flags & NODE_MAKES_CLOSURE)
        compile_refuse(c, node->line, "Cannot create Closure for parent property hook call");
    if (!c->property) compile_refuse(c, node->line, "Must not use %s outside a property hook", call);
    if (!string_equals(c->property, property))
        compile_refuse(c, node->line, "Must not use %s in a different property ($%s)", call, c->property->data);
    if (!has_name(c->node->declaration->name, hook))
        compile_refuse(c, node->line, "Must not use %s in a different property hook (%s)", call,
                       c->node->declaration->name->data);
    c->line = node->line;
    Operand parent = compile_relative_class(c, RELATIVE_PARENT, true);
    Operand callee = emit_callee(c, OP_find_parent_hook, mark, parent, emit_constant(c, string_value(property)));
    last_instruction(c)->mode = IS_WORD(hook, "set");
    return callee;
}

static Operand compile_static_callee(Compiler *c, Node *node) {
    if (is_parent_hook_call(node)) return compile_parent_hook_callee(c, node);
    int32_t mark = c->top;
    Operand class = compile_class_operand(c, node->base, false), name = compile_method_name(c, node->member);
    c->line = node->line;
    Operand callee = emit_callee(c, OP_find_static_method, mark, class, name);
    last_instruction(c)->mode = node->base->kind == NODE_NAME && relative_class_keyword(node->base->name) >= 0;
    emit_cache(c, node->member);
    return callee;
}

typedef struct {
    Operand callee;
    Function *known;
    int32_t position;
    Operand name; // of a named argument, or NO_OPERAND
} Passing;

static void describe_passing(Compiler *c, Passing passing) { emit_value(c, passing.name)->number = passing.position; }

// The keys are evaluated once, and the fetches are there for both ways.
static void compile_undecided_place(Compiler *c, Node *value, Passing passing) {
    int32_t mark = c->top;
    Label by_value = {0}, done = {0};
    chain_prepare(c, value, FETCH_WRITE);
    int32_t prepared = c->top;
    c->line = value->line;
    emit_instruction(c, OP_jump_if_by_value, NO_OPERAND, NO_OPERAND, passing.callee);
    describe_passing(c, passing);
    emit_target(c, &by_value, true);
    if (place_is_in_temporary(value)) emit_error(c, mark, "Cannot use temporary expression in write context");
    else place_write(c, value, ACTION_REFERENCE, NO_OPERAND, true, mark);
    emit_jump(c, &done);
    emit_label(c, &by_value);
    c->top = prepared;
    emit_in_temporary(c, chain_fetch(c, value, FETCH_READ | READ_MAY_APPEND, mark), mark);
    emit_label(c, &done);
}

// Into the next temporary. The call itself refuses any other value where a reference is needed.
static void compile_argument(Compiler *c, Node *argument, Passing passing) {
    Node *value = argument->value;
    String *name = argument->key ? as_string(argument->key->literal) : NULL;
    bool is_result = is_call(value) || value->kind == NODE_NEW || value->kind == NODE_ASSIGN_REFERENCE;
    bool is_plain = (!is_place(value) && !is_result) || is_globals(value) ||
                    (is_place(value) && (value->flags & NODE_MAY_BE_SKIPPED));
    int64_t mode = passing.known ? op_passing_mode(callee_of(passing.known, NULL), passing.position, name) : -1;
    if (is_plain || !mode) return (void)compile_temporary(c, value);
    if (name) passing.name = emit_constant(c, string_value(name));
    if (is_result) {
        emit_instruction(c, OP_pass_result, NO_OPERAND, borrowed(compile_reference_or_value(c, value)), passing.callee);
        describe_passing(c, passing);
    } else if (mode == 1) compile_reference(c, value, NULL);
    else if (is_in_register(c, value)) {
        emit_result(c, OP_pass_variable, c->top, value->index * REGISTER, passing.callee);
        describe_passing(c, passing);
    } else compile_undecided_place(c, value, passing);
}

// False if the arguments are plain and positional.
static bool check_arguments(Compiler *c, const Node *call) {
    bool has_name = false, has_spread = false;
    EACH(argument, call->items) {
        bool is_spread = argument->flags & NODE_IS_SPREAD;
        if (is_spread && has_name) compile_refuse(c, call->line, "Cannot use argument unpacking after named arguments");
        if (!is_spread && !argument->key && (has_spread || has_name))
            compile_refuse(c, call->line, "Cannot use positional argument after %s",
                           has_spread ? "argument unpacking" : "named argument");
        has_name |= argument->key != NULL;
        has_spread |= is_spread;
    }
    return has_name || has_spread;
}

static void compile_gathered_arguments(Compiler *c, Node *call, Passing passing) {
    emit_result(c, OP_new_array, c->top, NO_OPERAND, NO_OPERAND);
    last_instruction(c)->right = nodes_count(call->items);
    int32_t mark = c->top;
    EACH(argument, call->items) {
        Node *value = argument->value;
        if (!(argument->flags & NODE_IS_SPREAD)) {
            compile_argument(c, argument, passing);
            emit_instruction(c, OP_add_argument, NO_OPERAND, mark | OPERAND_OWNED, passing.callee);
            emit_value(c, argument->key ? emit_constant(c, argument->key->literal) : NO_OPERAND)->number =
                passing.position;
        } else if (value->kind == NODE_VARIABLE && value->index >= 0 && !is_in_register(c, value)) {
            // The callee may take references to the elements of the variable itself.
            Operand name = emit_constant(c, string_value(value->name));
            emit_instruction(c, OP_variable_slot, NO_OPERAND, c->table, name)->mode = FETCH_UPDATE;
            last_instruction(c)->value = false;
            emit_instruction(c, OP_spread_arguments, NO_OPERAND, OPERAND_IN_SLOT, passing.callee);
        } else {
            Operand source = is_in_register(c, value) ? compile_expression(c, value) : compile_temporary(c, value);
            emit_instruction(c, OP_spread_arguments, NO_OPERAND, source, passing.callee);
        }
        passing.position++;
        c->top = mark;
    }
}

static Operand emit_call(Compiler *c, Opcode opcode, Operand callee, int result) {
    int32_t count = (c->top - callee - CALLEE_SIZE) / REGISTER;
    c->top = callee;
    Operand value = result < RESULT_UNUSED ? temporary_new(c) : NO_OPERAND;
    Instruction *call = emit_instruction(c, opcode, value, callee, NO_OPERAND);
    call->right = count;
    call->mode = result;
    return value;
}

// The arguments are all temporaries above the callee.
Operand compile_finish_call(Compiler *c, Operand callee, int result) { return emit_call(c, OP_call, callee, result); }

static Operand compile_arguments_and_call(Compiler *c, Node *call, Operand callee, Function *known, int result) {
    if (call->flags & NODE_MAKES_CLOSURE)
        return emit_result(c, OP_closure_from, callee, callee | OPERAND_OWNED, NO_OPERAND);
    Passing passing = {callee, known, 0, NO_OPERAND};
    bool is_gathered = check_arguments(c, call);
    if (is_gathered) compile_gathered_arguments(c, call, passing);
    else EACH(argument, call->items) {
            compile_argument(c, argument, passing);
            passing.position++;
        }
    c->line = call->line;
    return emit_call(c, is_gathered ? OP_call_array : OP_call, callee, result);
}

static Operand compile_new(Compiler *c, Node *node) {
    int32_t mark = c->top;
    Operand class;
    if (node->base->kind == NODE_CLASS) {
        LoadedClass *loaded = compile_class(c, node->base);
        c->line = node->base->line;
        emit_instruction(c, OP_declare_class, NO_OPERAND, NO_OPERAND, NO_OPERAND)->data = loaded;
        class = emit_constant(c, int_value((int64_t)&loaded->class));
    } else if (node->base->flags & NODE_MAY_BE_SKIPPED)
        class = emit_result(c, OP_class_of, mark, compile_expression(c, node->base), NO_OPERAND);
    else class = compile_class_operand(c, node->base, false);
    if (node->flags & NODE_MAKES_CLOSURE) compile_refuse(c, node->line, "Cannot create Closure for new expression");
    c->line = node->line;
    Operand object = emit_result(c, OP_new, mark, class, NO_OPERAND), callee = borrowed(temporary_new(c));
    temporary_new(c);
    int32_t start = position_of(c);
    compile_arguments_and_call(c, node, callee, NULL, RESULT_IGNORED);
    emit_handler(c, HANDLER_CONSTRUCTION, start, position_of(c), object);
    return object;
}

static Operand compile_pipe(Compiler *c, Node *node, int result) {
    int32_t mark = c->top;
    Node *right = node->right;
    if (right->kind == NODE_CLOSURE && right->token == T_FN && !(right->flags & NODE_IS_PARENTHESIZED))
        compile_refuse(c, node->left->line, "Arrow functions on the right hand side of |> must be parenthesized");
    Operand value = compile_temporary(c, node->left);
    bool is_named = right->kind == NODE_CALL && (right->flags & NODE_MAKES_CLOSURE);
    Operand callee = compile_function_callee(c, is_named ? right->base : right, right->line, &(Function *){NULL});
    emit_result(c, OP_move, c->top, value, NO_OPERAND);
    return emit_settled(c, compile_finish_call(c, callee, result), mark);
}

Operand compile_plain_call(Compiler *c, Node *node, int result) {
    Function *known = NULL;
    Operand callee = compile_function_callee(c, node->base, node->line, &known);
    return compile_arguments_and_call(c, node, callee, known, result);
}

// Inside the short circuit of its chain. For a result that is not used, it may give NO_OPERAND.
Operand compile_call(Compiler *c, Node *node, int result) {
    switch (node->kind) {
    case NODE_NEW: return compile_new(c, node);
    case NODE_BINARY: return compile_pipe(c, node, result);
    case NODE_METHOD_CALL: return compile_arguments_and_call(c, node, compile_method_callee(c, node), NULL, result);
    case NODE_STATIC_CALL: return compile_arguments_and_call(c, node, compile_static_callee(c, node), NULL, result);
    default: {
        Operand special = compile_special_function(c, node);
        return special == NO_OPERAND ? compile_plain_call(c, node, result) : special;
    }
    }
}
