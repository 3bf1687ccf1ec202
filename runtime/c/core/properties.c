// Finding and reading properties: visibility, hooks, and the magic methods with their guards.
#include "members.h"
#include "overloads.h"

static Property *property_lookup(Class *class, String *name, Class *scope) {
    Property *declared = names_find(&class->properties, name);
    if (!scope || scope == class || !class_is(class, scope)) return declared;
    // A private property of the running class wins over a subclass's, unless it alone is static.
    Property *own = names_find(&scope->properties, name);
    if (!own || own->class != scope || !(own->flags & MODIFIER_PRIVATE)) return declared;
    return declared && (own->flags & ~declared->flags & MODIFIER_STATIC) ? declared : own;
}

void property_refuse(Class *class, String *name, Property *property) {
    if (!property) throw_error(&class_Error, "Cannot access property starting with \"\\0\"");
    else
        throw_error(&class_Error, "Cannot access %s property %s::$%s", visibility_name(property->flags),
                    class->name->data, name->data);
}

Lookup property_lookups[LOOKUP_COUNT];

OUTLINED Found property_search(Class *class, String *name, Class *scope, bool is_quiet, Property **found) {
    Property *property = *found = property_lookup(class, name, scope);
    if (!property && name->data[0] == '\0' && name->length) return FOUND_FORBIDDEN;
    if (property && !member_is_visible(property->flags, property->class, property->root, scope)) {
        bool is_unknown =
            (property->flags & IS_HIDDEN) || ((property->flags & MODIFIER_PRIVATE) && property->class != class);
        if (!is_unknown) return FOUND_FORBIDDEN;
        *found = NULL;
        return FOUND_DYNAMIC;
    }
    if (property && (property->flags & MODIFIER_STATIC)) {
        if (!is_quiet)
            raise_error(E_NOTICE, "Accessing static property %s::$%s as non static", class->name->data, name->data);
        *found = NULL;
        return FOUND_DYNAMIC;
    }
    bool depends_on_site = property && (property->flags & IS_HIDDEN) && !(scope && (scope->flags & IS_BUILTIN));
    if (!depends_on_site) lookup_add(property_lookups, class, name, scope, property);
    return property ? FOUND_DECLARED : FOUND_DYNAMIC;
}

Found property_find(Class *class, String *name, Class *scope, bool is_quiet, Property **found) {
    Lookup *lookup = lookup_find(property_lookups, class, name, scope);
    if (!lookup) return property_search(class, name, scope, is_quiet, found);
    *found = lookup->member;
    return *found ? FOUND_DECLARED : FOUND_DYNAMIC;
}

bool property_is_writable(Property *property, Class *scope) {
    if (property->flags & MODIFIER_PRIVATE_SET) return scope == property->class;
    if (!(property->flags & MODIFIER_PROTECTED_SET)) return true;
    return member_is_visible(MODIFIER_PROTECTED, property->class, property->root, scope);
}

SharedCache shared_caches[LOOKUP_COUNT];

void property_remember(Cache *cache, Class *class, String *name, Property *property, Class *scope) {
    if ((cache ? cache->class == class : !is_immortal(name)) || property->get || property->set) return;
    Cache unshared = {0};
    if (!cache) cache = &unshared;
    int64_t mask = !property->type || (property->type->mask & TYPE_MIXED) ? ALL_VALUE_TAGS : property->type->mask;
    bool is_writable = property_is_writable(property, scope);
    cache->class = class;
    cache->offset = offsetof(Object, slots) + property->slot * sizeof(Value);
    cache->accepted = is_writable ? mask & ALL_VALUE_TAGS : 0;
    cache->replaced = !is_writable || (property->flags & MODIFIER_READONLY) ? 0 : ALL_VALUE_TAGS;
    // An empty slot may have been unset, and then belongs to __set. In __clone, a readonly one counts its writes.
    bool counts_writes = (property->flags & MODIFIER_READONLY) && class->magic[MAGIC_CLONE];
    if (is_writable && !class->magic[MAGIC_SET] && !counts_writes)
        cache->replaced |= lazy_hooks ? FILLS_UNLESS_LAZY : TAG_BIT(TAG_UNDEF);
    cache->accepted_class = NULL;
    if ((property->flags & IS_HIDDEN) && !(scope && (scope->flags & IS_BUILTIN))) return;
    SharedCache *shared = shared_cache(class, name, scope);
    *shared = (SharedCache){name, *cache};
    shared->cache.scope = scope;
}

// The magic calls under way, in a list for each object handle, so that deep recursion does not slow the search.
static Mark **guards;
static size_t guard_capacity;

// While a builtin says that it takes the properties, its own magic methods serve. At other times only a subclass's do.
static Function *magic_method(Object *object, int magic) {
    Function *method = object->class->magic[magic], *question = object->class->magic[MAGIC_TAKES_PROPERTIES];
    if (likely(!question)) return method;
    Function *own = question->class->magic[magic];
    if (callee_call(callee_of(question, object), 0, NULL).tag == TAG_TRUE) return own;
    return method == own ? NULL : method;
}

bool magic_takes_purpose(Object *object, int magic) {
    Function *method = magic_method(object, magic);
    return method && method->parameter_count == 2;
}

bool magic_is_available(Object *object, String *name, int magic) {
    if (!magic_method(object, magic)) return false;
    for (Mark *guard = object->handle < guard_capacity ? guards[object->handle] : NULL; guard; guard = guard->next) {
        bool is_same_call = guard->subject == object && (intptr_t)guard->data == magic;
        if (is_same_call && string_equals(guard->name, name)) return false;
    }
    // A magic method that runs on a proxy counts for its instance too.
    Object *proxy = unlikely(lazy_hooks) ? lazy_hooks->proxy(object) : NULL;
    return !proxy || !proxy->class->magic[magic] || magic_is_available(proxy, name, magic);
}

static COLD void guards_grow(size_t capacity) {
    guards = heap_reallocate(guards, capacity * sizeof *guards);
    while (guard_capacity < capacity) guards[guard_capacity++] = NULL;
}

Value magic_call(Object *object, String *name, int magic, const Value *value) {
    size_t handle = object->handle;
    if (unlikely(handle >= guard_capacity)) guards_grow(2 * handle + 16);
    Mark guard = {.subject = object_retain(object), .name = string_retain(name), .data = (void *)(intptr_t)magic};
    mark_add(&guards[handle], &guard);
    Value args[] = {string_value(name), value ? *value : NULL_VALUE};
    Value result = callee_enter(callee_of(magic_method(object, magic), object), value ? 2 : 1, args);
    mark_remove(&guards[handle], &guard);
    string_release(name);
    object_release(object);
    return result;
}

Value hook_call(Object *object, Function *hook, const Value *value) {
    Value result = callee_enter(callee_of(hook, object_retain(object)), value != NULL, value);
    object_release(object);
    return result;
}

static bool magic_says_set(Object *object, String *name) {
    Value answer = dereference_owned(magic_call(object, name, MAGIC_ISSET, NULL));
    bool is_set = value_to_bool(answer);
    value_release(answer);
    return is_set && !pending_exception;
}

void property_refuse_uninitialized(Property *property) {
    throw_error(&class_Error, "Typed property %s::$%s must not be accessed before initialization",
                property->class->name->data, property->name->data);
}

static bool is_for_writing(int64_t fetch) { return (fetch & FETCH_KIND) >= FETCH_WRITE; }

static bool is_a_copy(Value value) { return value.tag != TAG_REF && value.tag != TAG_OBJECT && !pending_exception; }

COLD static Value missing_read(Class *class, String *name, Property *property, int64_t fetch) {
    if ((fetch & FETCH_KIND) == FETCH_QUIET) return NULL_VALUE;
    if (property && property->type) property_refuse_uninitialized(property);
    else raise_error(E_WARNING, "Undefined property: %s::$%s", class->name->data, name->data);
    return NULL_VALUE;
}

static Value hooked_read(Object *object, Property *property, int64_t fetch) {
    const char *class_name = object->class->name->data, *name = property->name->data;
    bool is_raw = fetch & FETCH_RAW;
    Value value = NULL_VALUE;
    if (property->get && !is_raw) value = hook_call(object, property->get, NULL);
    else if (property->slot < 0 && is_raw)
        throw_error(&class_Error, "Must not read from virtual property %s::$%s", class_name, name);
    else if (property->slot < 0) throw_error(&class_Error, "Property %s::$%s is write-only", class_name, name);
    else if (object->slots[property->slot].tag == TAG_UNDEF)
        return missing_read(object->class, property->name, property, fetch);
    else value = value_retain(value_deref(object->slots[property->slot]));
    if (is_for_writing(fetch) && is_a_copy(value))
        throw_error(&class_Error, "Indirect modification of %s::$%s is not allowed", class_name, name);
    return value;
}

static Value magic_read(Object *object, String *name, Property *property, int64_t fetch) {
    Class *class = object->class;
    Value creates = bool_value((fetch & FETCH_KIND) != FETCH_UNSET);
    const Value *purpose = is_for_writing(fetch) && magic_takes_purpose(object, MAGIC_GET) ? &creates : NULL;
    Value value = magic_call(object, name, MAGIC_GET, purpose);
    if (is_for_writing(fetch) && is_a_copy(value))
        raise_error(E_NOTICE, "Indirect modification of overloaded property %s::$%s has no effect", class->name->data,
                    name->data);
    if (!property || !property->type || pending_exception) return value;
    Value *inner = value.tag == TAG_REF ? &as_ref(value)->value : &value;
    Type *type = property->type;
    if (!type_accepts(type, *inner, NULL) && !type_coerce(type->mask, inner, site_is_strict(current_site)))
        throw_error(
            &class_TypeError,
            "Value of type %s returned from %s::__get() must be compatible with unset property %s::$%s of type %s",
            value_type_name(*inner), property->class->name->data, property->class->name->data, name->data,
            type->text->data);
    return value;
}

// What the object itself holds under the name, or UNDEF.
static Value stored_value(Object *object, String *name, Found found, Property *property) {
    if (found == FOUND_DECLARED) return object->slots[property->slot];
    return found == FOUND_DYNAMIC && object->dynamic ? array_get_string(object->dynamic, name) : UNDEF_VALUE;
}

Value property_fetch(Object *object, String *name, Cache *cache, Class *scope, int64_t fetch) {
    const Accessors *accessors = property_accessors(object, name);
    if (accessors) return accessors_read(accessors, object, string_value(name), fetch);
    if (!(object = receiver_of(object, name, scope, fetch, MAGIC_GET))) return NULL_VALUE;
    Class *class = object->class;
    bool is_quiet = (fetch & FETCH_KIND) == FETCH_QUIET;
    Property *property;
    Found found = property_find(class, name, scope, is_quiet || class->magic[MAGIC_GET], &property);
    if (found == FOUND_DECLARED) {
        if (property->get || property->set) return hooked_read(object, property, fetch);
        property_remember(cache, class, name, property, scope);
    }
    Value value = stored_value(object, name, found, property);
    if (likely(value.tag != TAG_UNDEF)) return value_retain(value);
    // Only unset() hands a typed property over to the magic methods.
    if (found == FOUND_DECLARED && !value.bits) return missing_read(class, name, property, fetch);

    object_retain(object);
    bool is_denied = is_quiet && magic_is_available(object, name, MAGIC_ISSET) && !magic_says_set(object, name);
    if (is_denied) value = NULL_VALUE;
    else if (magic_is_available(object, name, MAGIC_GET))
        value = magic_read(object, name, found == FOUND_DECLARED ? property : NULL, fetch);
    else if (found == FOUND_FORBIDDEN && !is_quiet) property_refuse(class, name, property);
    else missing_read(class, name, property, fetch);
    object_release(object);
    if (likely(!pending_exception && value.tag != TAG_UNDEF)) return value;
    value_release(value); // compiled code would take it for one of the property's type
    return NULL_VALUE;
}

// UNDEF for anything that takes a search, so that the callers save no registers.
INLINED BORROWED Value value_at_hand(Value object, String *name, Cache *cache, Class *scope) {
    Value *undeclared = undeclared_slot_at_hand(object, name, scope);
    if (undeclared) return *undeclared;
    cache = cache_for(cache, object, name, scope);
    return cache ? value_deref(*cached_slot(cache, object)) : UNDEF_VALUE;
}

// Whether the object is sure to have nothing under the name, and nobody to ask for it.
static inline bool is_plainly_absent(Value subject, String *name, Cache *cache, Class *scope) {
    Object *object = as_object(subject);
    if (object->class->magic[MAGIC_ISSET] || object->class->native || is_lazy(object)) return false;
    if (object->class != &class_stdClass) {
        if ((cache = cache_for(cache, subject, name, scope))) return cached_slot(cache, subject)->tag == TAG_UNDEF;
        Lookup *lookup = lookup_find(property_lookups, object->class, name, scope);
        if (!lookup || lookup->member) return false;
    }
    return !object->dynamic || !hash_find_field(object->dynamic, name);
}

OUTLINED Value any_property(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site) {
    String *interned = property_name_interned(object, name);
    if (interned != name) return property_get(object, interned, cache, scope, fetch, site);
    Value *slot = undeclared_slot(object, name, scope);
    if (slot) return value_retain(*slot);
    if (fetch == FETCH_QUIET && object.tag == TAG_OBJECT && !as_object(object)->class->magic[MAGIC_GET] &&
        is_plainly_absent(object, name, cache, scope))
        return NULL_VALUE;
    current_site = site;
    if (likely(object.tag == TAG_OBJECT))
        return dereference_owned(property_fetch(as_object(object), name, cache, scope, fetch));
    if ((fetch & FETCH_KIND) != FETCH_QUIET)
        raise_error(E_WARNING, "Attempt to read property \"%s\" on %s", name->data, value_given_name(object));
    return NULL_VALUE;
}

Value property_get(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site) {
    Value value = value_at_hand(object, name, cache, scope);
    return value.tag != TAG_UNDEF ? value_retain(value) : any_property(object, name, cache, scope, fetch, site);
}

Value property_borrow(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site) {
    Value value = value_at_hand(object, name, cache, scope);
    if (value.tag != TAG_UNDEF) return value;
    value = any_property(object, name, cache, scope, fetch, site);
    value_release(value); // the object still holds it
    return value;
}

Value property_read(Object *object, String *name, Class *scope) {
    if (object->class->flags & CLASS_IS_THROWABLE) throwable_expose(object);
    return property_get(object_value(object), name, NULL, scope, FETCH_READ, current_site);
}

static bool passes_test(OWNED Value value, bool must_be_true, const Site *site) {
    bool passes = must_be_true ? op_to_bool(value_deref(value), site) : value_deref(value).tag > TAG_NULL;
    value_release(value);
    return passes;
}

bool property_test(Value subject, String *name, Cache *cache, Class *scope, int64_t fetch, bool must_be_true,
                   const Site *site) {
    if (subject.tag != TAG_OBJECT) return false;
    name = property_name_interned(subject, name);
    Value known = value_at_hand(subject, name, cache, scope);
    if (known.tag != TAG_UNDEF) return passes_test(value_retain(known), must_be_true, site);
    if (is_plainly_absent(subject, name, cache, scope)) return false;
    current_site = site;
    Object *object = as_object(subject);
    const Accessors *accessors = property_accessors(object, name);
    if (accessors) return accessors_test(accessors, object, string_value(name), must_be_true);
    if (!(object = receiver_of(object, name, scope, fetch & FETCH_RAW, MAGIC_ISSET))) return false;
    Property *property;
    Found found = property_find(object->class, name, scope, true, &property);
    if (found == FOUND_DECLARED) {
        if (property->get || property->set)
            return passes_test(hooked_read(object, property, FETCH_QUIET | (fetch & FETCH_RAW)), must_be_true, site);
        property_remember(cache, object->class, name, property, scope);
    }
    Value value = stored_value(object, name, found, property);
    if (value.tag != TAG_UNDEF) return passes_test(value_retain(value), must_be_true, site);
    if ((found == FOUND_DECLARED && !value.bits) || !magic_is_available(object, name, MAGIC_ISSET)) return false;
    object_retain(object);
    bool passes = magic_says_set(object, name);
    if (passes && must_be_true)
        passes = magic_is_available(object, name, MAGIC_GET) &&
                 passes_test(magic_call(object, name, MAGIC_GET, NULL), true, site);
    object_release(object);
    return passes;
}
