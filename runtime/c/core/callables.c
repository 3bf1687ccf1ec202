// Values that name something to call. `$f()` and a builtin's callback follow slightly different rules, and word their
// errors differently.
#include "members.h"

static Caller caller_in(Function *function, void *context) {
    Class *class = function->class;
    if (!context) return (Caller){class, class, NULL};
    if (function->flags & IS_FILE) {
        IncludeContext *file = context;
        return (Caller){file->scope, file->called, file->this};
    }
    if (function->flags & IS_CLOSURE) {
        Closure *closure = context;
        return (Caller){closure->scope, closure->called, closure->this};
    }
    if (!class) return (Caller){0};
    if (function->flags & MODIFIER_STATIC) return (Caller){class, context, NULL};
    return (Caller){class, ((Object *)context)->class, context};
}

// A method that has no frame does not show its `$this`. To check a callable, any object of its class will do.
static Caller frameless_caller(Function *function, Object *any_object) {
    if (!any_object || !function->class || (function->flags & (MODIFIER_STATIC | IS_CLOSURE | IS_FILE)))
        return caller_in(function, NULL);
    any_object->class = function->class;
    return caller_in(function, any_object);
}

static Caller nearest_caller(Object *any_object) {
    const Site *site = current_site;
    for (Frame *frame = current_frame;; site = frame->call_site, frame = frame->caller) {
        for (; site && site->function; site = site->parent)
            if (!(site->function->flags & IS_BUILTIN)) return frameless_caller(site->function, any_object);
        if (!frame) return (Caller){0};
        if (!(frame->function->flags & IS_BUILTIN)) return caller_in(frame->function, frame->context);
    }
}

Caller calling_code(void) { return nearest_caller(NULL); }
Class *calling_scope(void) { return calling_code().scope; }

Callee object_invocation(Object *object) {
    if (object->class != &class_Closure) return callee_of(object->class->magic[MAGIC_INVOKE], object);
    Closure *closure = (Closure *)object;
    Function *function = closure->function;
    if (function->flags & IS_CLOSURE) return callee_of(function, closure);
    return callee_of(function, function->flags & MODIFIER_STATIC ? (void *)closure->called : (void *)closure->this);
}

static String *name_part(const char *bytes, int64_t length) {
    String *part = string_new(bytes, length), *interned = string_retain(name_interned(part));
    string_release(part);
    return interned;
}

// Splits "Class::method" at its last "::". The last one is kept, since a callback is checked before it is called.
static bool name_split(String *name, String **class_name, String **method_name) {
    static String *whole, *before, *after;
    if (!whole || !string_equals(whole, name)) {
        int64_t colon = name->length - 1;
        while (colon > 0 && name->data[colon] != ':') colon--;
        if (colon <= 0 || name->data[colon - 1] != ':') return false;
        string_discard(whole), string_discard(before), string_discard(after);
        whole = string_new(name->data, name->length);
        before = name_part(name->data, colon - 1);
        after = name_part(name->data + colon + 1, name->length - colon - 1);
    }
    *class_name = string_retain(before);
    *method_name = string_retain(after);
    return true;
}

typedef struct {
    Caller caller;
    Class *class, *called;
    Object *object;
    bool is_class_explicit, deprecates;
    String **why_not;
    Callee callee;
    String *text; // the string in the callable, which whoever keeps the result keeps too
} Resolution;

#define REFUSE(resolution, ...)                                                                                        \
    ((resolution)->why_not ? *(resolution)->why_not = string_printf(__VA_ARGS__), false : false)

static bool resolve_class(Resolution *found, String *name, Class *scope) {
    Caller caller = found->caller;
    int which = relative_class_keyword(name);
    found->is_class_explicit = which != 0;
    if (which < 0) {
        Class *class = found->class = class_find(name, true);
        if (!class) return REFUSE(found, "class \"%s\" not found", name->data);
        if (!found->object && caller.this && caller.scope && class_is(caller.scope, class)) found->object = caller.this;
        found->called = found->object ? found->object->class : class;
        return true;
    }
    const char *keyword = which == 0 ? "self" : which == 1 ? "parent" : "static";
    found->class = which == 0 ? scope : which == 2 ? caller.called : scope ? scope->parent : NULL;
    if (!found->class && scope && which == 1)
        return REFUSE(found, "cannot access \"parent\" when current class scope has no parent");
    if (!found->class) return REFUSE(found, "cannot access \"%s\" when no class scope is active", keyword);
    if (found->deprecates) raise_error(E_DEPRECATED, "Use of \"%s\" in callables is deprecated", keyword);
    found->called = caller.called && class_is(caller.called, found->class) ? caller.called : found->class;
    if (!found->object) found->object = caller.this;
    return true;
}

static bool resolve_method(Resolution *found, String *name) {
    Class *class = found->class, *scope = found->caller.scope;
    Object *object = found->object;
    bool is_visible;
    Function *method = method_find(class, name, found->is_class_explicit ? NULL : scope, &is_visible);
    if (is_visible && method->entry && (method->flags & MODIFIER_STATIC))
        return callee_function(found->callee = callee_of(method, object ? object->class : found->called));
    if (!method || !method_is_visible(method, scope)) {
        if (object && class == &class_Closure && has_name(name, LITERAL("__invoke")))
            return callee_function(found->callee = object_invocation(object));
        if (object && class->magic[MAGIC_CALL])
            found->callee = callee_of(magic_stand_in(class->magic[MAGIC_CALL], name, found->text), object);
        else if (!object || class != object->class)
            found->callee = static_fallback(class, name, found->caller.this, found->text);
        if (!(method = callee_function(found->callee) ?: method))
            return REFUSE(found, "class %s does not have a method \"%s\"", class->name->data, name->data);
        if (callee_function(found->callee) && !(method->flags & MODIFIER_STATIC)) return true;
    }
    if (!method->entry)
        return REFUSE(found, "cannot call abstract method %s::%s()", class->name->data, method->name->data);
    if (!object && !(method->flags & MODIFIER_STATIC))
        return REFUSE(found, "non-static method %s::%s() cannot be called statically", class->name->data,
                      method->name->data);
    if (!method_is_visible(method, scope))
        return REFUSE(found, "cannot access %s method %s::%s()", visibility_name(method->flags), class->name->data,
                      name->data);
    Class *called = object ? object->class : found->called;
    found->callee = callee_of(method, method->flags & MODIFIER_STATIC ? (void *)called : (void *)object);
    return true;
}

static bool resolve_qualified(Resolution *found, String *whole, String *class_name, String *method_name) {
    Class *outer = found->class;
    bool deprecates = found->deprecates;
    if (!class_name->length) return REFUSE(found, "invalid function name");
    if (outer) found->deprecates = false;
    if (!resolve_class(found, class_name, outer ? outer : found->caller.scope)) return false;
    if (outer && !class_is(outer, found->class))
        return REFUSE(found, "class %s is not a subclass of %s", outer->name->data, found->class->name->data);
    if (outer && deprecates)
        raise_error(E_DEPRECATED, "Callables of the form [\"%s\", \"%s\"] are deprecated", outer->name->data,
                    whole->data);
    return resolve_method(found, method_name);
}

static bool resolve_name(Resolution *found, String *name) {
    if (found->class && class_method(found->class, name)) return resolve_method(found, name);
    String *class_name, *method_name;
    if (name_split(name, &class_name, &method_name)) {
        bool is_found = resolve_qualified(found, name, class_name, method_name);
        string_release(class_name);
        string_release(method_name);
        return is_found;
    }
    if (found->class) return resolve_method(found, name);
    refuse_if_left_out("function", name);
    return REFUSE(found, "function \"%s\" not found or invalid function name%s", name->data, absence_note(name));
}

OUTLINED Function *unconditional_method_search(Class *class, String *name) {
    Function *method = class_method(class, name);
    int64_t flags = method && method->entry ? method->flags : 0;
    if ((flags & (MODIFIER_PUBLIC | MODIFIER_STATIC | IS_HIDDEN)) != MODIFIER_PUBLIC) return NULL;
    // An ancestor may have a private one, which its own code would reach.
    for (Class *ancestor = method->class->parent; ancestor; ancestor = ancestor->parent) {
        Function *inherited = class_method(ancestor, name);
        if (inherited && (inherited->flags & MODIFIER_PRIVATE)) return NULL;
    }
    return method;
}

// What the callable means if that is the same for every caller, or NO_CALLEE.
INLINED Callee unconditional_callee(Value callable) {
    static Lookup lookups[LOOKUP_COUNT];
    if (callable.tag == TAG_OBJECT) return object_invocation(as_object(callable));
    if (callable.tag == TAG_STRING) return callee_of(function_find(as_string(callable)), NULL);
    Array *pair = as_array(callable);
    if (callable.tag != TAG_ARRAY || pair->kind != ARRAY_VALUES || pair->count != 2) return NO_CALLEE;
    Value owner = array_values(pair)[0], method = array_values(pair)[1];
    if (owner.tag != TAG_OBJECT || method.tag != TAG_STRING) return NO_CALLEE;
    Class *class = as_object(owner)->class;
    String *name = name_interned(as_string(method));
    Lookup *lookup = lookup_find(lookups, class, name, NULL);
    Function *found = lookup ? lookup->member : unconditional_method_search(class, name);
    if (!lookup) lookup_add(lookups, class, name, NULL, found);
    return callee_of(found, as_object(owner));
}

static bool resolve_in_scope(Resolution *found, Value callable, Object *any_object) {
    if (callable.tag != TAG_STRING && callable.tag != TAG_ARRAY) return REFUSE(found, "no array or string given");
    found->caller = nearest_caller(any_object);
    if (callable.tag == TAG_STRING) return resolve_name(found, found->text = as_string(callable));
    Array *pair = as_array(callable);
    Value owner = value_deref(array_get_int(pair, 0)), method = value_deref(array_get_int(pair, 1));
    if (pair->count != 2) return REFUSE(found, "array callback must have exactly two members");
    if (owner.tag == TAG_UNDEF || method.tag == TAG_UNDEF)
        return REFUSE(found, "array callback has to contain indices 0 and 1");
    if (owner.tag != TAG_STRING && owner.tag != TAG_OBJECT)
        return REFUSE(found, "first array member is not a valid class name or object");
    if (method.tag != TAG_STRING) return REFUSE(found, "second array member is not a valid method");
    if (owner.tag == TAG_STRING && !resolve_class(found, as_string(owner), found->caller.scope)) return false;
    if (owner.tag == TAG_OBJECT) found->class = (found->object = as_object(owner))->class;
    // A reference can let go of its string, so a literal takes its place.
    found->text = array_get_int(pair, 1).tag == TAG_REF ? LITERAL("") : as_string(method);
    return resolve_name(found, as_string(method));
}

OUTLINED Callee scoped_callee(Value callable, bool is_only_checked, String **why_not) {
    Resolution found = {.deprecates = !is_only_checked, .why_not = why_not};
    return resolve_in_scope(&found, callable, is_only_checked ? &(Object){0} : NULL) ? found.callee : NO_CALLEE;
}

bool callable_resolve(Value callable, Callee *callee, String **why_not) {
    *callee = unconditional_callee(callable);
    if (!callee_function(*callee)) *callee = scoped_callee(callable, false, why_not);
    return callee_function(*callee);
}

bool callable_check(Value callable, String **why_not) {
    return callee_function(unconditional_callee(callable)) || callee_function(scoped_callee(callable, true, why_not));
}

static Callee static_invocation(String *class_name, String *method_name, Class *scope, Object *this, const Site *site) {
    Class *class = class_require(class_name, "Class");
    if (!class) return NO_CALLEE;
    Callee callee =
        op_static_method(class, method_name, NULL, scope, class->magic[MAGIC_CALL] ? this : NULL, NULL, site);
    Function *method = callee_function(callee);
    if (!method || (method->flags & MODIFIER_STATIC)) return callee;
    throw_error(&class_Error, "Non-static method %s::%s() cannot be called statically", method->class->name->data,
                method->name->data);
    return NO_CALLEE;
}

static Callee string_invocation(String *name, Class *scope, Object *this, const Site *site) {
    String *class_name, *method_name;
    if (!name_split(name, &class_name, &method_name)) return function_name_load(&(FunctionName){.name = name}, site);
    Callee callee = static_invocation(class_name, method_name, scope, this, site);
    string_release(class_name);
    string_release(method_name);
    return callee;
}

static Callee array_invocation(Array *pair, Class *scope, Object *this, const Site *site) {
    Value owner = value_deref(array_get_int(pair, 0)), method = value_deref(array_get_int(pair, 1));
    if (pair->count != 2) throw_error(&class_Error, "Array callback must have exactly two elements");
    else if (owner.tag == TAG_UNDEF || method.tag == TAG_UNDEF)
        throw_error(&class_Error, "Array callback has to contain indices 0 and 1");
    else if (owner.tag != TAG_STRING && owner.tag != TAG_OBJECT)
        throw_error(&class_Error, "First array member is not a valid class name or object");
    else if (method.tag != TAG_STRING) throw_error(&class_Error, "Second array member is not a valid method");
    else if (owner.tag == TAG_OBJECT) return method_resolve(owner, as_string(method), NULL, scope, site);
    else return static_invocation(as_string(owner), as_string(method), scope, this, site);
    return NO_CALLEE;
}

Callee callable_invocation(Value callable, Class *scope, Object *this, const Site *site) {
    current_site = site;
    Callee callee = unconditional_callee(callable);
    if (callee_function(callee)) return callee;
    // The library calls back in the scope of its caller.
    if (site_is_internal(site) && callee_function(callee = scoped_callee(callable, false, NULL))) return callee;
    if (pending_exception) return NO_CALLEE;
    if (callable.tag == TAG_STRING) return string_invocation(as_string(callable), scope, this, site);
    if (callable.tag == TAG_ARRAY) return array_invocation(as_array(callable), scope, this, site);
    throw_error(&class_Error, "%s of type %s is not callable", callable.tag == TAG_OBJECT ? "Object" : "Value",
                value_type_name(callable));
    return NO_CALLEE;
}
