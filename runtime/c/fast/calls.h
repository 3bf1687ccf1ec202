// The fast paths of calls: finding the callee, entering it, and checking what goes in and comes out.
#pragma once

COLD Callee function_name_load(FunctionName *name, const Site *site);
Callee method_resolve(Value object, String *name, Cache *cache, Class *scope, const Site *site);
Callee constructor_resolve(Object *object, Class *scope, const Site *site);
Callee callable_invocation(Value callable, Class *scope, Object *this, const Site *site);
int64_t passing_mode_find(Function *function, int64_t index, String *name);
COLD void result_unused_warn(Function *function, const Site *site);
BORROWED Value parameter_check(Frame *frame, int64_t index);
COLD void argument_count_refuse(Frame *frame);
Value argument_check(OWNED Value value, Function *function, int64_t index, const Site *site);
Value result_check(OWNED Value value, Function *function, Class *called, const Site *site);

FAST Callee callee_of(Function *function, void *context) { return (Callee){(int64_t)function, (uint64_t)context}; }

FAST Callee op_function_named(FunctionName *name, const Site *site) {
    return likely(name->function) ? callee_of(name->function, NULL) : function_name_load(name, site);
}

FAST Callee op_method(Value object, String *name, Cache *cache, Class *scope, const Site *site) {
    if (cache_fits(cache, object)) return callee_of(cache->method, as_object(object));
    return method_resolve(object, name, cache, scope, site);
}

FAST Callee op_constructor(Object *object, Class *scope, const Site *site) {
    Function *constructor = object->class->magic[MAGIC_CONSTRUCT];
    if (likely(constructor && (constructor->flags & MODIFIER_PUBLIC))) return callee_of(constructor, object);
    return constructor_resolve(object, scope, site);
}

FAST Callee op_callable(Value callable, Class *scope, Object *this, const Site *site) {
    Closure *closure = (Closure *)callable.bits;
    if (likely(callable.tag == TAG_OBJECT && closure->class == &class_Closure &&
               (closure->function->flags & IS_CLOSURE)))
        return callee_of(closure->function, closure);
    return callable_invocation(callable, scope, this, site);
}

FAST int64_t op_passing_mode(Callee callee, int64_t index, String *name) {
    Function *function = callee_function(callee);
    return likely(!(function->flags & HAS_REFERENCE_PARAMETER)) ? 0 : passing_mode_find(function, index, name);
}

FAST Value op_call(Callee callee, OWNED Value *args, int64_t count, const Site *site) {
    Function *function = callee_function(callee);
    current_site = site;
    return function->entry(callee_context(callee), args, count, function);
}

FAST void op_result_unused(Callee callee, const Site *site) {
    if (unlikely(callee_function(callee)->flags & MUST_USE_RESULT)) result_unused_warn(callee_function(callee), site);
}

// Whether the value is an instance of the first class that the type names, if that stands alone.
FAST bool type_starts_with_class_of(const Type *type, Value value) {
    if (value.tag != TAG_OBJECT || !type || !type->group_count || type->classes[1]) return false;
    Class *wanted = type->classes[0]->class;
    return wanted && class_is(as_object(value)->class, wanted);
}

FAST BORROWED Value op_parameter(Frame *frame, int64_t index, int64_t mask) {
    if (likely(index < frame->count)) {
        Value value = frame->args[index];
        if (likely(mask >> value.tag & 1)) return value;
        if (type_starts_with_class_of(frame->function->parameters[index].type, value)) return value;
    }
    return parameter_check(frame, index);
}

FAST void op_check_argument_count(Frame *frame) {
    Function *function = frame->function;
    bool has_too_many = frame->count > function->parameter_count && !(function->flags & IS_VARIADIC);
    if (unlikely(frame->count < function->required_count || has_too_many)) argument_count_refuse(frame);
}

FAST Value op_verify_argument(OWNED Value value, int64_t mask, Function *function, int64_t index, const Site *site) {
    if (likely(mask >> value_deref(value).tag & 1)) return value;
    if (index < function->parameter_count && type_starts_with_class_of(function->parameters[index].type, value))
        return value;
    return argument_check(value, function, index, site);
}

FAST Value op_verify_return(OWNED Value value, int64_t mask, Function *function, Class *called, const Site *site) {
    if (likely(mask >> value.tag & 1) || type_starts_with_class_of(function->return_type, value)) return value;
    return result_check(value, function, called, site);
}
