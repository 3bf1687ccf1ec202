// Reading `$container[$key]`. The container is held across every warning, whose handler may drop it.
#include "overloads.h"
#include "shortcuts.h"

BORROWED Value value_to_key(Value value) {
    switch (value.tag) {
    case TAG_INT: return value;
    case TAG_STRING: return string_to_key(as_string(value));
    case TAG_FALSE:
    case TAG_TRUE: return int_value(value.tag == TAG_TRUE);
    case TAG_FLOAT: value = int_value(float_to_int_implicitly(as_float(value))); break;
    case TAG_RESOURCE:
        value = int_value(as_resource(value)->id);
        raise_error(E_WARNING, "Resource ID#%lld used as offset, casting to integer (%lld)", (long long)value.bits,
                    (long long)value.bits);
        break;
    case TAG_ARRAY:
    case TAG_OBJECT:
        throw_error(&class_TypeError, "Cannot access offset of type %s on array", value_type_name(value));
        break;
    default:
        raise_error(E_DEPRECATED, "Using null as an array offset is deprecated, use an empty string instead");
        value = string_value((String *)&empty_string);
    }
    return pending_exception ? UNDEF_VALUE : value;
}

void warn_undefined_key(Value key) {
    if (key.tag == TAG_INT) raise_error(E_WARNING, "Undefined array key %lld", (long long)key.bits);
    else raise_error(E_WARNING, "Undefined array key \"%s\"", as_string(key)->data);
}

static Value offset_access(const Accessors *accessors, Object *object, OffsetMethod method, Value key, Value value) {
    switch (method) {
    case OFFSET_GET: return accessors_read(accessors, object, key, FETCH_READ);
    case OFFSET_LEND: return accessors_read(accessors, object, key, FETCH_WRITE);
    case OFFSET_EXISTS: return bool_value(accessors_test(accessors, object, key, false));
    case OFFSET_SET: accessors_write(accessors, object, key, value); break;
    case OFFSET_UNSET: accessors_unset(accessors, object, key);
    }
    return NULL_VALUE;
}

// A builtin container makes no element for `[]`, or on the way to an unset().
static bool has_nothing_to_lend(Value object, Value key, int64_t fetch) {
    if (key.tag == TAG_UNDEF) return true;
    return fetch == FETCH_UNSET && !value_to_bool(offset_call(object, OFFSET_EXISTS, key, NULL_VALUE));
}

// With OFFSET_LEND, `value` is the kind of fetch.
OUTLINED Value offset_method_call(Value object, OffsetMethod method, Value key, Value value) {
    static int64_t caches[OFFSET_UNSET + 1][CACHE_WORDS];
    const Accessors *accessors = element_accessors(as_object(object));
    if (accessors) return offset_access(accessors, as_object(object), method, key, value);
    if (!class_is(as_object(object)->class, &class_ArrayAccess)) {
        throw_error(&class_Error, "Cannot use object of type %s as array", value_type_name(object));
        return NULL_VALUE;
    }
    String *name = method <= OFFSET_LEND     ? LITERAL("offsetGet")
                   : method == OFFSET_SET    ? LITERAL("offsetSet")
                   : method == OFFSET_EXISTS ? LITERAL("offsetExists")
                                             : LITERAL("offsetUnset");
    const Site *site = current_site;
    Callee callee = op_method(object, name, (Cache *)caches[method], NULL, site);
    if (!callee_function(callee)) return NULL_VALUE;
    bool is_builtin = callee_function(callee)->flags & IS_BUILTIN;
    if (unlikely(is_builtin) && (method == OFFSET_LEND || method == OFFSET_EXISTS)) {
        // A builtin container has hidden methods to lend an element by reference, and to count null as not set.
        Function *own =
            class_method(as_object(object)->class, method == OFFSET_LEND ? LITERAL("__element") : LITERAL("__has"));
        if (own && (own->flags & IS_HIDDEN)) {
            if (method == OFFSET_LEND && has_nothing_to_lend(object, key, value.bits)) return NULL_VALUE;
            callee.bits = (int64_t)own;
        }
    }
    Value args[] = {key.tag == TAG_UNDEF ? NULL_VALUE : value_retain(key), value};
    if (method == OFFSET_SET) value_retain(value);
    value_retain(object);
    Value result = op_call(callee, args, method == OFFSET_SET ? 2 : 1, site);
    current_site = site;
    value_release(object);
    return result;
}

Value offset_call(Value object, OffsetMethod method, Value key, Value value) {
    Value result = offset_shortcut(as_object(object), method, key, value);
    return result.tag != TAG_UNDEF ? result : offset_method_call(object, method, key, value);
}

static bool offset_exists(Value object, Value key) {
    Value answer = offset_call(object, OFFSET_EXISTS, key, NULL_VALUE);
    if (likely(answer.tag <= TAG_TRUE)) return answer.tag == TAG_TRUE && !pending_exception;
    bool exists = value_to_bool(value_deref(answer));
    value_release(answer);
    return exists && !pending_exception;
}

bool string_offset(Value key, bool quiet, int64_t *offset) {
    *offset = key.bits;
    if (key.tag == TAG_INT) return true;
    if (key.tag < TAG_STRING) {
        if (!quiet) raise_error(E_WARNING, "String offset cast occurred");
        *offset = key.tag == TAG_FLOAT ? float_to_int(as_float(key)) : key.tag == TAG_TRUE;
        return !pending_exception;
    }
    if (key.tag == TAG_STRING) {
        bool whole;
        Value number = string_to_number(as_string(key)->data, as_string(key)->length, &whole);
        *offset = number.bits;
        if (number.tag == TAG_INT && !whole)
            raise_error(E_WARNING, "Illegal string offset \"%s\"", as_string(key)->data);
        if (number.tag == TAG_INT) return !pending_exception;
        if (quiet) return false;
    }
    throw_error(&class_TypeError, "Cannot access offset of type %s on string", value_type_name(key));
    return false;
}

static BORROWED Value byte_at(String *string, int64_t offset) {
    if (offset < 0) offset += string->length;
    return (uint64_t)offset < (uint64_t)string->length ? string_value(string_of_byte(string->data[offset]))
                                                       : NULL_VALUE;
}

static BORROWED Value read_string(String *string, Value key, bool quiet) {
    int64_t offset;
    if (!string_offset(key, quiet, &offset)) return NULL_VALUE;
    Value byte = byte_at(string, offset);
    if (byte.tag != TAG_NULL || quiet) return byte;
    raise_error(E_WARNING, "Uninitialized string offset %lld", (long long)offset);
    return string_value((String *)&empty_string);
}

static BORROWED Value read_array(Array *array, Value key, bool quiet) {
    key = value_to_key(key);
    if (key.tag == TAG_UNDEF) return NULL_VALUE;
    Value element = array_get(array, key);
    if (element.tag != TAG_UNDEF) return value_deref(element);
    if (!quiet) warn_undefined_key(key);
    return NULL_VALUE;
}

BORROWED Value element_peek_slow(Value container, Value key, int64_t fetch, const Site *site) {
    current_site = site;
    fetch &= FETCH_KIND;
    if (container.tag == TAG_ARRAY || (container.tag == TAG_STRING && fetch != FETCH_LIST)) {
        value_retain(container);
        Value element = container.tag == TAG_ARRAY ? read_array(as_array(container), key, fetch == FETCH_QUIET)
                                                   : read_string(as_string(container), key, fetch == FETCH_QUIET);
        if (container.tag == TAG_ARRAY && as_array(container)->refcount == 1) element = NULL_VALUE;
        value_release(container);
        return element;
    }
    if (container.tag == TAG_OBJECT)
        throw_error(&class_Error, "Cannot use object of type %s as array", value_type_name(container));
    else if (fetch == FETCH_LIST && container.tag > TAG_NULL)
        raise_error(E_WARNING, "Cannot use %s as array", value_type_name(container));
    else if (fetch != FETCH_LIST && fetch != FETCH_QUIET)
        raise_error(E_WARNING, "Trying to access array offset on %s", value_given_name(container));
    return NULL_VALUE;
}

Value element_slow(Value container, Value key, int64_t fetch, const Site *site) {
    if (container.tag != TAG_OBJECT) return value_retain(element_peek_slow(container, key, fetch, site));
    Value *items = indexed_items(container, key);
    if (items) return value_retain(array_get_int(as_array(value_deref(*items)), key.bits));
    current_site = site;
    const Accessors *accessors = element_accessors(as_object(container));
    if (accessors)
        return accessors_read(accessors, as_object(container), key, fetch == FETCH_QUIET ? FETCH_QUIET : FETCH_READ);
    Value element = NULL_VALUE;
    value_retain(container);
    value_retain(key);
    if ((fetch & FETCH_KIND) != FETCH_QUIET || offset_exists(container, key))
        element = dereference_owned(offset_call(container, OFFSET_GET, key, NULL_VALUE));
    value_release(key);
    value_release(container);
    return element;
}

// What `isset` and `empty` see in anything but an object.
static BORROWED Value inspect(Value container, Value key, const Site *site) {
    current_site = site;
    if (container.tag == TAG_ARRAY) {
        if (key.tag != TAG_ARRAY && key.tag != TAG_OBJECT) return op_element_peek(container, key, FETCH_QUIET, site);
        throw_error(&class_TypeError, "Cannot access offset of type %s in isset or empty", value_type_name(key));
    }
    if (container.tag != TAG_STRING || key.tag > TAG_STRING) return NULL_VALUE;
    if (key.tag == TAG_STRING) {
        bool whole;
        key = string_to_number(as_string(key)->data, as_string(key)->length, &whole);
        if (!whole || key.tag != TAG_INT) return NULL_VALUE;
    }
    value_retain(container);
    Value byte = byte_at(as_string(container),
                         key.tag == TAG_FLOAT ? float_to_int_implicitly(as_float(key)) : value_to_int(key));
    value_release(container);
    return byte;
}

bool element_isset_slow(Value container, Value key, const Site *site) {
    current_site = site;
    return container.tag == TAG_OBJECT ? offset_exists(container, key) : inspect(container, key, site).tag != TAG_NULL;
}

bool element_empty_slow(Value container, Value key, const Site *site) {
    if (container.tag != TAG_OBJECT) return !op_to_bool(inspect(container, key, site), site);
    current_site = site;
    const Accessors *accessors = element_accessors(as_object(container));
    if (accessors) return !accessors_test(accessors, as_object(container), key, true);
    Value element = element_slow(container, key, FETCH_QUIET, site);
    bool truth = op_to_bool(element, site);
    value_release(element);
    return !truth;
}
