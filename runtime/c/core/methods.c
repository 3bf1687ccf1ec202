// Finding the function or method that a call reaches.
#include "members.h"

NameTable declared_functions;

void function_register_builtins(void) {
    static bool is_registered;
    if (likely(is_registered)) return;
    is_registered = true;
    for (int64_t index = 0; index < php_program.function_count; index++)
        names_add(&declared_functions, php_program.functions[index]->name, php_program.functions[index]);
}

Function *function_find(String *name) {
    function_register_builtins();
    return names_find_declared(&declared_functions, name);
}

void op_function_declare(Function *function, const Site *site) {
    function_register_builtins();
    if (likely(names_add(&declared_functions, function->name, function))) return;
    current_site = site;
    Function *earlier = function_find(function->name);
    if (earlier->file)
        raise_error(E_COMPILE_ERROR, "Cannot redeclare function %s() (previously declared in %s:%d)",
                    function->name->data, op_file_path(earlier->file)->data, (int)earlier->line);
    else raise_error(E_COMPILE_ERROR, "Cannot redeclare function %s()", function->name->data);
}

Callee function_name_load(FunctionName *name, const Site *site) {
    current_site = site;
    name->function = function_find(name->name);
    if (!name->function && name->fallback) name->function = function_find(name->fallback);
    if (name->function) return callee_of(name->function, NULL);
    refuse_if_left_out("function", name->fallback ? name->fallback : name->name);
    throw_error(&class_Error, "Call to undefined function %s()%s", name->name->data,
                absence_note(name->fallback ? name->fallback : name->name));
    return NO_CALLEE;
}

// A protected method is visible to the relatives of the first class that declared it.
static Class *method_root(Function *method) {
    Class *root = method->class;
    for (Function *inherited; root->parent && (inherited = class_method(root->parent, method->name));) {
        bool is_unrelated = inherited == root->parent->magic[MAGIC_CONSTRUCT] && inherited->entry;
        if ((inherited->flags & MODIFIER_PRIVATE) || is_unrelated) break;
        root = inherited->class;
    }
    return root;
}

bool method_is_visible(Function *method, Class *scope) {
    bool needs_root = (method->flags & MODIFIER_PROTECTED) && scope && !class_is(scope, method->class);
    return member_is_visible(method->flags, method->class, needs_root ? method_root(method) : method->class, scope);
}

Function *method_find(Class *class, String *name, Class *scope, bool *is_visible) {
    Function *method = class_method(class, name);
    // A private method of the running class wins over whatever a subclass declares.
    if (method && scope && method->class != scope && class_is(class, scope)) {
        Function *own = class_method(scope, name);
        if (own && own->class == scope && (own->flags & MODIFIER_PRIVATE)) method = own;
    }
    *is_visible = method && method_is_visible(method, scope);
    return method && !*is_visible && (method->flags & IS_HIDDEN) ? NULL : method;
}

COLD static Callee method_refuse(Class *class, String *name, Function *invisible, Class *scope) {
    if (!invisible) throw_error(&class_Error, "Call to undefined method %s::%s()", class->name->data, name->data);
    else
        throw_error(&class_Error, "Call to %s method %s::%s() from %s%s", visibility_name(invisible->flags),
                    invisible->class->name->data, name->data, SCOPE_WORDS(scope));
    return NO_CALLEE;
}

static Lookup method_lookups[LOOKUP_COUNT];

// A static method of a builtin does something else on an object if it has a hidden twin, whose name starts with `__`.
static Callee static_on_object(Function *method, Object *object) {
    if (!(method->flags & IS_BUILTIN)) return callee_of(method, object->class);
    String *name = string_printf("__%s", method->name->data);
    Function *hidden = class_method(method->class, name);
    string_release(name);
    if (!hidden || (hidden->flags & MODIFIER_STATIC)) return callee_of(method, object->class);
    return callee_of(hidden, object);
}

__attribute__((noinline)) static Callee method_search(Value subject, String *name, Cache *cache, Class *scope,
                                                      const Site *site) {
    current_site = site;
    if (subject.tag != TAG_OBJECT) {
        throw_error(&class_Error, "Call to a member function %s() on %s", name->data, value_given_name(subject));
        return NO_CALLEE;
    }
    Object *object = as_object(subject);
    Class *class = object->class;
    String *interned = name_interned(name);
    Lookup *lookup = lookup_find(method_lookups, class, interned, scope);
    if (lookup) return callee_of(lookup->member, object);
    bool is_visible;
    Function *method = method_find(class, interned, scope, &is_visible);
    if (!is_visible) {
        if (class == &class_Closure && has_name(name, LITERAL("__invoke"))) return object_invocation(object);
        if (!class->magic[MAGIC_CALL]) return method_refuse(class, name, method, scope);
        method = magic_stand_in(class->magic[MAGIC_CALL], name, NULL);
    }
    if (method->flags & MODIFIER_STATIC) return static_on_object(method, object);
    if (cache) {
        cache->class = class;
        cache->method = method;
    }
    // The stand-in for a computed name does not last.
    if (!(method->flags & IS_HIDDEN)) lookup_add(method_lookups, class, is_visible ? interned : name, scope, method);
    return callee_of(method, object);
}

Callee method_resolve(Value subject, String *name, Cache *cache, Class *scope, const Site *site) {
    if (likely(subject.tag == TAG_OBJECT)) {
        Class *class = as_object(subject)->class;
        Lookup *lookup = lookup_find(method_lookups, class, name, scope);
        if (lookup) {
            if (cache) {
                cache->class = class;
                cache->method = lookup->member;
            }
            return callee_of(lookup->member, as_object(subject));
        }
    }
    return method_search(subject, name, cache, scope, site);
}

Callee static_fallback(Class *class, String *name, Object *this, String *callable) {
    if (class->magic[MAGIC_CALL] && this && class_is(this->class, class))
        return callee_of(magic_stand_in(this->class->magic[MAGIC_CALL], name, callable), this);
    if (class->magic[MAGIC_CALL_STATIC])
        return callee_of(magic_stand_in(class->magic[MAGIC_CALL_STATIC], name, callable), class);
    return NO_CALLEE;
}

static Function *constructor_search(Class *class, Object *this) {
    Function *constructor = class->magic[MAGIC_CONSTRUCT];
    if (!constructor) throw_error(&class_Error, "Cannot call constructor");
    else if (this && this->class != constructor->class && (constructor->flags & MODIFIER_PRIVATE))
        throw_error(&class_Error, "Cannot call private %s::__construct()", class->name->data);
    else return constructor;
    return NULL;
}

OUTLINED Function *static_search(Class *class, String *name, Cache *cache, Class *scope, Object *this) {
    bool is_constructor = cache && has_name(name, LITERAL("__construct"));
    Function *method =
        is_constructor ? constructor_search(class_ready(class), this) : class_method(class_ready(class), name);
    if (is_constructor && !method) return NULL;
    if (!is_constructor && (!method || !method_is_visible(method, scope))) {
        Function *invisible = method && !(method->flags & IS_HIDDEN) ? method : NULL;
        if (!(method = callee_function(static_fallback(class, name, this, NULL)))) {
            method_refuse(class, name, invisible, scope);
            return NULL;
        }
        cache = NULL;
    }
    Function *target = is_magic_stand_in(method) ? ((StandIn *)method)->target : method;
    if (!target->entry) {
        throw_error(&class_Error, "Cannot call abstract method %s::%s()", method->class->declaration->name->data,
                    method->name->data);
        return NULL;
    }
    if (method->class->flags & IS_TRAIT) {
        raise_error(
            E_DEPRECATED,
            "Calling static trait method %s::%s is deprecated, it should only be called on a class using the trait",
            method->class->name->data, method->name->data);
        return pending_exception ? NULL : method;
    }
    if (cache) {
        cache->class = class;
        cache->method = method;
    }
    return method;
}

OUTLINED Callee any_static_method(Class *class, String *name, Cache *cache, Class *scope, Object *this, Class *called) {
    Function *method = cache && cache->class == class ? cache->method : static_search(class, name, cache, scope, this);
    if (unlikely(!method)) return NO_CALLEE;
    if (method->flags & MODIFIER_STATIC) return callee_of(method, called ? called : class);
    if (likely(this && class_is(this->class, class))) return callee_of(method, this);
    throw_error(&class_Error, "Non-static method %s::%s() cannot be called statically", method->class->name->data,
                method->name->data);
    return NO_CALLEE;
}

Callee op_static_method(Class *class, String *name, Cache *cache, Class *scope, Object *this, Class *called,
                        const Site *site) {
    current_site = site;
    if (likely(cache && cache->class == class)) {
        if (cache->method->flags & MODIFIER_STATIC) return callee_of(cache->method, called ?: class);
        if (likely(this && class_is(this->class, class))) return callee_of(cache->method, this);
    }
    return any_static_method(class, name, cache, scope, this, called);
}

static Value do_nothing(void *context, Value *args, int64_t count, Function *function) {
    (void)context, (void)function;
    for (int64_t index = 0; index < count; index++) value_release(args[index]);
    return NULL_VALUE;
}

Callee constructor_resolve(Object *object, Class *scope, const Site *site) {
    static Function no_constructor = {.entry = do_nothing, .name = (String *)&empty_string};
    Function *constructor = object->class->magic[MAGIC_CONSTRUCT];
    if (!constructor) return callee_of(&no_constructor, object);
    current_site = site;
    if (method_is_visible(constructor, scope) || ((constructor->flags & IS_BUILTIN) && site_is_internal(site)))
        return callee_of(constructor, object);
    throw_error(&class_Error, "Call to %s %s::%s() from %s%s", visibility_name(constructor->flags),
                constructor->class->name->data, constructor->name->data, SCOPE_WORDS(scope));
    op_construction_failed(object);
    return NO_CALLEE;
}

// `parent::$name::get()` and `set()`, where the parent has no such hook, reach the slot itself.
static Value access_slot(void *context, Value *args, int64_t count, Function *function) {
    Property *property = ((StandIn *)function)->target;
    Value result = NULL_VALUE, object = object_value(context);
    Frame frame;
    op_frame_enter(&frame, function, context, args, count);
    op_check_argument_count(&frame);
    current_frame = frame.caller;
    if (!pending_exception && count)
        property_set(object, property->name, NULL, property->class, FETCH_WRITE | FETCH_RAW, value_retain(args[0]),
                     &result, frame.call_site);
    else if (!pending_exception)
        result = property_get(object, property->name, NULL, property->class, FETCH_READ | FETCH_RAW, frame.call_site);
    op_frame_leave(&frame);
    return result;
}

Callee op_parent_hook(Class *parent, String *name, bool is_set, Object *this, const Site *site) {
    current_site = site;
    Property *property = names_find(&parent->properties, name);
    if (!property || (property->flags & MODIFIER_PRIVATE)) {
        throw_error(&class_Error, property ? "Cannot access private property %s::$%s" : "Undefined property %s::$%s",
                    parent->name->data, name->data);
        return NO_CALLEE;
    }
    Function *hook = is_set ? property->set : property->get;
    if (hook && hook->entry) return callee_of(hook, this);
    static Parameter value;
    value.name = LITERAL("value");
    String *title = string_printf("$%s::%s", name->data, is_set ? "set" : "get");
    hook = stand_in_for(property, title,
                        (Function){.entry = access_slot,
                                   .class = property->class,
                                   .flags = MODIFIER_PUBLIC | IS_BUILTIN,
                                   .required_count = is_set,
                                   .parameter_count = is_set,
                                   .parameters = &value});
    string_release(title);
    return callee_of(hook, this);
}
