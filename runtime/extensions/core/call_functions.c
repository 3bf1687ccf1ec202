// The builtins that call what a value names, or step through an iterator.
#include "core/members.h"

static String *callable_name(Value callable) {
    if (callable.tag == TAG_OBJECT) {
        Closure *closure = (Closure *)callable.bits;
        if (closure->class != &class_Closure) return string_printf("%s::__invoke", closure->class->name->data);
        Function *function = closure->function;
        return function->flags & IS_CLOSURE ? string_retain(function->name) : function_full_name(function);
    }
    if (callable.tag != TAG_ARRAY) return value_to_string(callable);
    Array *pair = as_array(callable);
    Value owner = value_deref(array_get_int(pair, 0)), method = value_deref(array_get_int(pair, 1));
    if (pair->count != 2 || method.tag != TAG_STRING || (owner.tag != TAG_STRING && owner.tag != TAG_OBJECT))
        return NULL;
    String *class_name = owner.tag == TAG_STRING ? as_string(owner) : as_object(owner)->class->name;
    return op_concat((Value[]){string_value(class_name), string_value(LITERAL("::")), method}, 3);
}

bool php_is_callable(Value value, bool is_syntax_only, Ref *name_target) {
    String *name = name_target || is_syntax_only ? callable_name(value) : NULL;
    bool is_callable;
    Callee callee;
    if (is_syntax_only && (value.tag == TAG_STRING || value.tag == TAG_ARRAY)) is_callable = name;
    else if (value.tag == TAG_STRING && is_left_out("function", as_string(value))) is_callable = true;
    else is_callable = callable_resolve(value, &callee, NULL);
    if (name_target) ref_assign(name_target, string_value(name ? name : string_retain(LITERAL("Array"))));
    else if (name) string_release(name);
    return is_callable;
}

// PHP compiles a direct call of these into the call that they make, so that traces do not show them.
Value php_call_user_func_array(Value callable, Array *arguments) {
    Callee callee;
    if (!callable_resolve(callable, &callee, NULL)) return NULL_VALUE;
    const Site *site = current_site, *call = site ? site->parent : current_frame->call_site;
    Frame *frame = current_frame;
    if (!site_is_internal(call) && !site_is_strict(call)) {
        current_site = call;
        if (!site) current_frame = frame->caller;
    }
    Value result = callee_call_array(callee, arguments);
    current_frame = frame;
    current_site = site;
    return result;
}

Value php_call_user_func(Value callable, Array *arguments) { return php_call_user_func_array(callable, arguments); }

Value php_forward_static_call_array(Value callable, Array *arguments) {
    Callee callee;
    if (!callable_resolve(callable, &callee, NULL)) return NULL_VALUE;
    Function *function = callee_function(callee);
    Class *called = calling_code().called;
    bool is_static_method = (function->flags & (MODIFIER_STATIC | IS_CLOSURE)) == MODIFIER_STATIC;
    if (called && is_static_method && class_is(called, callee_context(callee))) callee = callee_of(function, called);
    return callee_call_array(callee, arguments);
}

Value php_forward_static_call(Value callable, Array *arguments) {
    if (calling_scope()) return php_forward_static_call_array(callable, arguments);
    throw_error(&class_Error, "Cannot call forward_static_call() when no class scope is active");
    return NULL_VALUE;
}

Array *php_get_defined_functions(bool excludes_disabled) {
    (void)excludes_disabled;
    function_register_builtins();
    Array *internal = array_new(0), *user = array_new(0), *both = array_new(0);
    for (uint32_t index = 0; index < declared_functions.count; index++) {
        Function *function = declared_functions.entries[index].item;
        if (!(function->flags & IS_HIDDEN))
            array_push(function->flags & IS_BUILTIN ? internal : user, string_value(string_lower(function->name)));
    }
    array_set_string(both, LITERAL("internal"), array_value(internal));
    array_set_string(both, LITERAL("user"), array_value(user));
    return both;
}

// Unlike `foreach`, this never asks for the current element.
static int64_t iterator_walk(Value iterable, Callee callee, Array *arguments) {
    const Site *site = current_site;
    Value subject = op_iterate(iterable, NULL, site);
    int64_t count = 0;
    for (bool goes_on = true; goes_on && !pending_exception && op_iterator_seek(subject, count, site) >= 0; count++) {
        Value answer = callee_function(callee) ? callee_call_array(callee, arguments) : TRUE_VALUE;
        goes_on = value_to_bool(answer);
        value_release(answer);
    }
    value_release(subject);
    return count;
}

int64_t php_iterator_count(Value iterable) {
    return iterable.tag == TAG_ARRAY ? as_array(iterable)->count : iterator_walk(iterable, NO_CALLEE, NULL);
}

int64_t php_iterator_apply(Object *iterator, Value callable, Value arguments) {
    Callee callee;
    if (!callable_resolve(callable, &callee, NULL)) return 0;
    return iterator_walk(object_value(iterator), callee,
                         arguments.tag == TAG_ARRAY ? as_array(arguments) : &empty_array);
}
