// Closures: of a closure's body, with its variables, or of a function or method that has a name.
#include "descriptions.h"

static inline int64_t variable_count(Function *function) {
    return function->flags & IS_CLOSURE ? function->capture_count + function->static_count : 0;
}

Object *op_closure_new(Function *function, Object *this, Class *scope, Class *called) {
    int64_t count = variable_count(function);
    if (unlikely(!class_Closure.number)) class_ready(&class_Closure);
    Closure *closure = (Closure *)object_allocate(&class_Closure, sizeof(Closure) + count * sizeof(Value));
    closure->function = function;
    closure->this = this && !(function->flags & MODIFIER_STATIC) ? object_retain(this) : NULL;
    closure->scope = scope;
    closure->called = called;
    for (int64_t index = 0; index < count; index++) closure->variables[index] = UNDEF_VALUE;
    return (Object *)closure;
}

Object *op_closure_from(Callee callee) {
    Function *function = callee_function(callee);
    void *context = callee_context(callee);
    if (function->flags & IS_CLOSURE) return object_retain(context);
    stand_in_count_closure(function, 1);
    if (!function->class || (function->flags & MODIFIER_STATIC))
        return op_closure_new(function, NULL, function->class, function->class ? context : NULL);
    return op_closure_new(function, context, function->class, ((Object *)context)->class);
}

// The copy has static variables of its own, and shares what is captured by reference.
static Object *closure_copy(Closure *original, Object *this, Class *scope, Class *called) {
    stand_in_count_closure(original->function, 1);
    Closure *copy = (Closure *)op_closure_new(original->function, this, scope, called);
    for (int64_t index = 0; index < variable_count(original->function); index++) {
        Value variable = original->variables[index];
        bool is_separated = variable.tag == TAG_REF && as_ref(variable)->refcount == 1;
        copy->variables[index] =
            is_separated ? ref_value(ref_new(value_retain(value_deref(variable)))) : value_retain(variable);
    }
    return (Object *)copy;
}

static Object *closure_duplicate(Object *object) {
    Closure *closure = (Closure *)object;
    return closure_copy(closure, closure->this, closure->scope, closure->called);
}

static void closure_traverse(Object *object, Visit visit) {
    Closure *closure = (Closure *)object;
    for (int64_t index = 0; index < variable_count(closure->function); index++) visit(closure->variables[index]);
    if (closure->this) visit(object_value(closure->this));
}

static void closure_free(Object *object) {
    Function *function = ((Closure *)object)->function;
    closure_traverse(object, value_release);
    if (unlikely(!(function->flags & IS_CLOSURE))) stand_in_count_closure(function, -1);
}

static bool is_same_function(Function *left, Function *right) {
    if (!is_magic_stand_in(left) || !is_magic_stand_in(right)) return left == right;
    return ((StandIn *)left)->target == ((StandIn *)right)->target && string_equals(left->name, right->name);
}

static int64_t closure_compare(Object *left_object, Object *right_object) {
    Closure *left = (Closure *)left_object, *right = (Closure *)right_object;
    return (left->function->flags & IS_CLOSURE) || !is_same_function(left->function, right->function) ||
           left->this != right->this || left->called != right->called;
}

COLD Array *function_variables(const Function *function, const Value *values, bool with_statics) {
    Array *variables = array_new(0);
    int64_t captures = function->capture_count;
    for (int64_t index = 0; values && index < captures + with_statics * function->static_count; index++) {
        Value value = value_unshared(values[index]);
        if (value.tag == TAG_UNDEF && index < captures) continue;
        array_set_string(variables, function->variable_names[index],
                         value.tag == TAG_UNDEF
                             ? initializer_evaluate(initial_statics(function)[index - captures], NULL)
                             : value_retain(value));
    }
    return variables;
}

COLD static Array *variables_info(Closure *closure) {
    Function *function = closure->function;
    return function_variables(function, function->flags & IS_CLOSURE ? closure->variables : function->statics, true);
}

COLD static Array *parameters_info(Function *function) {
    Array *parameters = array_new(0);
    for (int64_t index = 0; index < function->parameter_count; index++) {
        Parameter *parameter = &function->parameters[index];
        String *key = string_printf("%s$%s", parameter->flags & IS_BY_REFERENCE ? "&" : "", parameter->name->data);
        String *need = index < function->required_count ? LITERAL("<required>") : LITERAL("<optional>");
        array_set_string(parameters, key, string_value(string_retain(need)));
        string_release(key);
    }
    return parameters;
}

static void add_unless_empty(Array *info, String *key, OWNED Array *section) {
    if (section->count) array_set_string(info, key, array_value(section));
    else array_release(section);
}

COLD static Array *closure_properties(Object *object, int purpose) {
    if (purpose != PURPOSE_DEBUG) return NULL;
    Closure *closure = (Closure *)object;
    Function *function = closure->function;
    Array *info = array_new(0);
    if (!(function->flags & IS_CLOSURE)) {
        array_set_string(info, LITERAL("function"), string_value(function_full_name(function)));
    } else if (function->file) {
        array_set_string(info, LITERAL("name"), string_value(string_retain(function->name)));
        array_set_string(info, LITERAL("file"), string_value(string_retain(op_file_path(function->file))));
        array_set_string(info, LITERAL("line"), int_value(function->line));
    }
    add_unless_empty(info, LITERAL("static"), variables_info(closure));
    if (closure->this) array_set_string(info, LITERAL("this"), object_value(object_retain(closure->this)));
    add_unless_empty(info, LITERAL("parameter"), parameters_info(function));
    return info;
}

const NativeClass closure_native = {
    .free = closure_free,
    .traverse = closure_traverse,
    .duplicate = closure_duplicate,
    .compare = closure_compare,
    .properties = closure_properties,
    .refusal = "Instantiation of class Closure is not allowed",
};

#define REFUSE_BINDING(format, ...)                                                                                    \
    (raise_error(E_WARNING, format ", this will be an error in PHP 9", ##__VA_ARGS__), false)

COLD static bool may_bind(Closure *closure, Object *this, Class *scope) {
    Function *function = closure->function;
    bool is_named = !(function->flags & IS_CLOSURE), is_static = function->flags & MODIFIER_STATIC;
    if (this && is_static) return REFUSE_BINDING("Cannot bind an instance to a static closure");
    if (this && is_named && function->class && !class_is(this->class, function->class))
        return REFUSE_BINDING("Cannot bind method %s::%s() to object of class %s", function->class->name->data,
                              function->name->data, this->class->name->data);
    if (!this && is_named && function->class && !is_static) return REFUSE_BINDING("Cannot unbind $this of method");
    if (!this && !is_named && closure->this && (function->flags & USES_THIS))
        return REFUSE_BINDING("Cannot unbind $this of closure using $this");
    if (scope && scope != closure->scope && (scope->flags & IS_BUILTIN))
        return REFUSE_BINDING("Cannot bind closure to scope of internal class %s", scope->name->data);
    if (is_named && scope != closure->scope)
        return REFUSE_BINDING("Cannot rebind scope of closure created from %s",
                              function->class ? "method" : "function");
    return true;
}

COLD Value php_Closure_bindTo(Object *object, Value new_this, Value new_scope) {
    Closure *closure = (Closure *)object;
    Object *this = new_this.tag == TAG_OBJECT ? as_object(new_this) : NULL;
    Class *scope = new_scope.tag == TAG_OBJECT ? as_object(new_scope)->class : NULL;
    if (new_scope.tag == TAG_STRING) {
        String *name = as_string(new_scope);
        bool is_kept = string_equals(name, LITERAL("static"));
        scope = is_kept ? closure->scope : class_find(name, true);
        if (!scope && !is_kept && !pending_exception) raise_error(E_WARNING, "Class \"%s\" not found", name->data);
        if (!scope && !is_kept) return NULL_VALUE;
    }
    if (!may_bind(closure, this, scope)) return NULL_VALUE;
    // An object needs some scope to be bound in.
    bool needs_scope = this && !scope && (closure->function->flags & IS_CLOSURE);
    return object_value(closure_copy(closure, this, needs_scope ? &class_Closure : scope, this ? this->class : scope));
}

Value php_Closure_bind(Class *called, Object *closure, Value new_this, Value new_scope) {
    (void)called;
    return php_Closure_bindTo(closure, new_this, new_scope);
}

COLD Value php_Closure_call(Object *object, Object *this, Array *arguments) {
    Closure *closure = (Closure *)object;
    if (!may_bind(closure, this, this->class)) return NULL_VALUE;
    Closure *bound = (Closure *)closure_copy(closure, this, this->class, this->class);
    Value result = callee_call_array(object_invocation((Object *)bound), arguments);
    // The call was one of the original, as far as its static variables can tell.
    for (int64_t index = 0; index < variable_count(closure->function); index++) {
        Value stale = closure->variables[index];
        closure->variables[index] = value_retain(bound->variables[index]);
        value_release(stale);
    }
    object_release((Object *)bound);
    return result;
}

Object *php_Closure_fromCallable(Class *called, Value callable) {
    (void)called;
    if (op_instance_of_class(callable, &class_Closure)) return object_retain(as_object(callable));
    Callee callee;
    String *why_not;
    if (callable_resolve(callable, &callee, &why_not)) return op_closure_from(callee);
    if (!pending_exception) throw_error(&class_TypeError, "Failed to create closure from callable: %s", why_not->data);
    string_release(why_not);
    return NULL;
}

COLD Object *php_Closure_getCurrent(Class *called) {
    (void)called;
    Frame *frame = current_frame;
    while (frame && (frame->function->flags & IS_BUILTIN)) frame = frame->caller;
    if (frame && (frame->function->flags & IS_CLOSURE) && frame->context) return object_retain(frame->context);
    throw_error(&class_Error, "Current function is not a closure");
    return NULL;
}
