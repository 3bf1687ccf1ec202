// Writing to `$container[$key]`.
//
// An array is held across each warning. An error handler that writes to it then gets a copy, and one that drops or
// shares it makes the write come to nothing, as in PHP.
#include "members.h"
#include "shortcuts.h"

#include <string.h>

static bool is_still_owned(OWNED Array *held) {
    bool has_one_owner = held->refcount == 2;
    array_release(held);
    return has_one_owner;
}

static bool survived(OWNED Array *held) { return is_still_owned(held) && !pending_exception; }

// These give TAG_FAILED when the write must not happen.
static COLD Value unusual_key(Array *array, Value key) {
    array_retain(array);
    warn_if_undefined_key(key);
    key = pending_exception ? key : value_to_key(key);
    return survived(array) ? key : failed_slot;
}

static inline Value key_for_write(Array *array, Value key) {
    if (key.tag == TAG_STRING) return string_to_key(as_string(key));
    return likely(key.tag == TAG_INT || key.tag == TAG_UNDEF) ? key : unusual_key(array, key);
}

static COLD Value *fail(const char *message) {
    if (!pending_exception) throw_error(&class_Error, "%s", message);
    return &failed_slot;
}

static COLD Value *add_undefined(Array *array, Value key) {
    array_retain(array);
    warn_undefined_key(value_retain(key));
    Value *slot = survived(array) ? array_slot(array, key) : &failed_slot;
    value_release(key);
    return slot;
}

static inline Value *slot_for_key(Array *array, Value key, int64_t fetch) {
    if (unlikely(key.tag == TAG_FAILED)) return &failed_slot;
    if (key.tag == TAG_UNDEF) {
        uint32_t count = array->count;
        array_push(array, NULL_VALUE);
        return array->count == count ? &failed_slot : array_slot_at(array, array->used - 1);
    }
    if ((fetch == FETCH_UPDATE || fetch == FETCH_UNSET) && array_find(array, key) < 0)
        return fetch == FETCH_UNSET ? &failed_slot : add_undefined(array, key);
    return array_slot(array, key);
}

Value *array_slot_slow(Array *array, Value key, int64_t fetch, const Site *site) {
    current_site = site;
    return slot_for_key(array, key_for_write(array, key), fetch & FETCH_KIND);
}

OUTLINED void assign_any_key(Array *array, Value key, OWNED Value value, Value *result, const Site *site) {
    key = key_for_write(array, key);
    if (key.tag == TAG_UNDEF) {
        result_set(result, value);
        array_push_slow(array, value);
    } else if (key.tag == TAG_INT && array->kind != ARRAY_HASH && array_get_int(array, key.bits).tag != TAG_REF) {
        result_set(result, value);
        array_set(array, key, value);
    } else {
        op_slot_assign(key.tag == TAG_FAILED ? &failed_slot : array_slot(array, key), value, result, site);
    }
}

INLINED void assign_in_array(Array *array, Value key, OWNED Value value, Value *result, const Site *site) {
    current_site = site;
    bool is_key = key.tag == TAG_INT || (key.tag == TAG_STRING && !string_may_be_index(as_string(key)));
    if (is_key && array->kind == ARRAY_HASH) op_slot_assign(hash_slot(array, key), value, result, site);
    else if (key.tag == TAG_UNDEF && !result) array_push(array, value);
    else assign_any_key(array, key, value, result, site);
}

void array_assign_slow(Array *array, Value key, OWNED Value value, const Site *site) {
    assign_in_array(array, key, value, NULL, site);
}

void array_update_slow(Array *array, Value key, int64_t update, Value operand, Value *result, const Site *site) {
    current_site = site;
    key = key_for_write(array, key);
    if (key.tag == TAG_INT && array_try_update(array, key, update, operand, result)) return;
    Value *slot = array_probe_slot(array, key);
    if (!slot) slot = slot_for_key(array, key, FETCH_UPDATE);
    if (slot == &failed_slot) return result_set(result, NULL_VALUE);
    array_retain(array);
    slot_update_slow(slot, update, operand, result, site);
    array_release(array);
}

void op_array_unset(Array *array, Value key, const Site *site) {
    current_site = site;
    if (unlikely(key.tag == TAG_ARRAY || key.tag == TAG_OBJECT))
        return throw_error(&class_TypeError, "Cannot unset offset of type %s on array", value_type_name(key));
    key = key.tag == TAG_NULL ? string_value((String *)&empty_string) : key_for_write(array, key);
    if (key.tag != TAG_FAILED) array_remove(array, key);
}

static COLD void deprecate_false_to_array(void) {
    raise_error(E_DEPRECATED, "Automatic conversion of false to array is deprecated");
}

OUTLINED Value *open_scalar(Value *container, Ref *ref, bool unsetting, bool is_inner_step) {
    if (container->tag > TAG_FALSE)
        return fail(unsetting ? "Cannot unset offset in a non-array variable"
                              : "Cannot use a scalar value as an array");
    // On the way to a slot, PHP overlooks a false that is behind a reference.
    bool was_false = container->tag == TAG_FALSE && !(ref && is_inner_step);
    if (unsetting) {
        if (was_false) deprecate_false_to_array();
        return &failed_slot;
    }
    if (ref && ref->bindings && !ref_allows_array(ref)) return &failed_slot;
    if (ref && ref->flags) ref_watch(ref);
    Array *array = array_new(0);
    *container = array_value(array);
    if (!was_false) return container;
    array_retain(array);
    deprecate_false_to_array();
    return is_still_owned(array) ? container : &failed_slot; // PHP finishes this step even if the handler has thrown
}

// Gives the slot of an array that has one owner, of a string or of an object; or `failed_slot`.
static inline Value *open_container(Value *container, bool unsetting, bool is_inner_step, const Site *site) {
    current_site = site;
    Ref *ref = container->tag == TAG_REF ? as_ref(*container) : NULL;
    if (ref) container = &ref->value;
    if (likely(container->tag == TAG_ARRAY)) array_own_slot(container);
    else if (container->tag < TAG_STRING || container->tag == TAG_RESOURCE)
        return open_scalar(container, ref, unsetting, is_inner_step);
    return container;
}

static COLD Value *misuse_string(Value key, const char *message) {
    int64_t offset;
    if (key.tag == TAG_UNDEF) return fail("[] operator not supported for strings");
    warn_if_undefined_key(key);
    string_offset(key, false, &offset);
    return fail(message);
}

// The object is held, since a warning may run an error handler.
static Value write_call(Value object, OffsetMethod method, Value key, Value value) {
    value_retain(object);
    warn_if_undefined_key(key);
    if (method != OFFSET_LEND && method != OFFSET_UNSET) warn_if_undefined_value(value);
    Value result = pending_exception ? NULL_VALUE : offset_call(object, method, key, value);
    value_release(object);
    return result;
}

// The element of an ArrayAccess, to be changed in place. That has an effect only on a reference or an object.
static Value *overloaded_slot(Value object, Value key, int64_t kind, Value *scratch) {
    Class *class = as_object(object)->class;
    Value element = write_call(object, OFFSET_LEND, key, int_value(kind)), old = *scratch;
    *scratch = element;
    if (!pending_exception && element.tag != TAG_REF && element.tag != TAG_OBJECT)
        raise_error(E_NOTICE, "Indirect modification of overloaded element of %s has no effect", class->name->data);
    value_release(old);
    return pending_exception ? &failed_slot : scratch;
}

Value *element_slot_slow(Value *container, Value key, int64_t fetch, Value *scratch, const Site *site) {
    int64_t kind = fetch & FETCH_KIND;
    Value *items = kind == FETCH_WRITE ? indexed_items(*container, key) : NULL;
    Value item = items ? array_get_int(as_array(value_deref(*items)), key.bits) : NULL_VALUE;
    if (item.tag == TAG_OBJECT && scratch->tag < TAG_STRING) {
        *scratch = value_retain(item);
        return scratch;
    }
    container = open_container(container, kind == FETCH_UNSET, true, site);
    if (container->tag == TAG_ARRAY) {
        Value *slot = array_slot_slow(as_array(*container), key, fetch, site);
        return unlikely(pending_exception) ? &failed_slot : slot;
    }
    if (container->tag == TAG_OBJECT) return overloaded_slot(*container, key, kind, scratch);
    if (container->tag != TAG_STRING) return &failed_slot;
    if (kind == FETCH_UNSET && key.tag >= TAG_STRING && key.tag <= TAG_RESOURCE) {
        // On the way to an unset(), a key need only start with an int.
        key = key.tag == TAG_STRING ? string_to_number(as_string(key)->data, as_string(key)->length, NULL) : key;
        if (key.tag != TAG_INT) return fail("Cannot unset string offsets");
    }
    if (fetch & FETCH_FOR_OBJECT) return misuse_string(key, "Cannot use string offset as an object");
    if (kind == FETCH_REFERENCE) return misuse_string(key, "Cannot create references to/from string offsets");
    return misuse_string(key, "Cannot use string offset as an array");
}

// Gives the byte to store at `*offset`, or -1.
static int prepare_byte(String *string, Value key, Value value, int64_t *offset) {
    warn_if_undefined_key(key);
    if (!string_offset(key, false, offset)) return -1;
    if (*offset < -string->length) {
        raise_error(E_WARNING, "Illegal string offset %lld", (long long)*offset);
        return -1;
    }
    if (*offset < 0) *offset += string->length;
    warn_if_undefined_value(value);
    String *text = value_to_string(value);
    int byte = (unsigned char)text->data[0];
    if (text->length == 0) fail("Cannot assign an empty string to a string offset");
    else if (text->length > 1 && !pending_exception)
        raise_error(E_WARNING, "Only the first byte will be assigned to the string offset");
    string_release(text);
    return pending_exception ? -1 : byte;
}

static BORROWED Value assign_in_string(Value *container, Value key, Value value) {
    if (key.tag == TAG_UNDEF) {
        misuse_string(key, NULL);
        return NULL_VALUE;
    }
    String *string = as_string(*container);
    int64_t offset = key.bits, length = string->length;
    int byte;
    if (likely(key.tag == TAG_INT && offset >= 0 && value.tag == TAG_STRING && as_string(value)->length == 1)) {
        byte = (unsigned char)as_string(value)->data[0];
    } else {
        byte = prepare_byte(string_retain(string), key, value, &offset);
        if (string->refcount == 1 || container->tag != TAG_STRING || as_string(*container) != string) byte = -1;
        string_release(string);
        if (byte < 0) return NULL_VALUE;
    }
    if (offset == length) {
        string = op_append(string, string_value(string_of_byte(' ')));
        length++;
    }
    if (offset > length || string->refcount != 1) {
        string = string_resize(string, offset > length ? offset + 1 : length);
        memset(string->data + length, ' ', (size_t)(string->length - length));
    }
    string->data[offset] = (char)byte;
    string->hash = 0;
    *container = string_value(string);
    return string_value(string_of_byte((unsigned char)byte));
}

void element_assign_slow(Value *container, Value key, OWNED Value value, Value *result, const Site *site) {
    if (container->tag == TAG_OBJECT && key.tag != TAG_UNDEF && value.tag != TAG_UNDEF && !result) {
        current_site = site;
        if (offset_shortcut(as_object(*container), OFFSET_SET, key, value).tag != TAG_UNDEF)
            return value_release(value);
    }
    container = open_container(container, false, false, site);
    if (likely(container->tag == TAG_ARRAY)) return assign_in_array(as_array(*container), key, value, result, site);
    Value *items = indexed_items(*container, key);
    if (items) return op_element_assign(items, key, value, result, site);
    Value assigned = container->tag == TAG_OBJECT ? value : NULL_VALUE;
    if (container->tag == TAG_STRING) assigned = assign_in_string(container, key, value);
    else if (container->tag == TAG_OBJECT) value_release(write_call(*container, OFFSET_SET, key, value));
    result_set(result, assigned);
    value_release(value);
}

static void update_overloaded(Value object, Value key, int64_t update, Value operand, Value *result) {
    Value *items = update < UPDATE_CONCAT ? indexed_items(object, key) : NULL;
    Array *list = items ? slot_own_array(items) : NULL;
    if (list && array_try_update(list, key, update, operand, result)) return;
    value_retain(object);
    value_retain(key);
    Value element = NULL_VALUE;
    if (update >= UPDATE_PRE_INCREMENT) {
        op_slot_update(overloaded_slot(object, key, FETCH_UPDATE, &element), update, operand, result, current_site);
    } else {
        element = dereference_owned(write_call(object, OFFSET_GET, key, operand));
        slot_update_slow(pending_exception ? &failed_slot : &element, update, operand, result, current_site);
        if (!pending_exception) value_release(offset_call(object, OFFSET_SET, key, element));
    }
    value_release(element);
    value_release(key);
    value_release(object);
}

void element_update_slow(Value *container, Value key, int64_t update, Value operand, Value *result, const Site *site) {
    Value held = value_deref(*container);
    if (update < UPDATE_PRE_INCREMENT && held.tag > TAG_FALSE && held.tag < TAG_STRING) warn_if_undefined_key(key);
    container = open_container(container, false, update >= UPDATE_PRE_INCREMENT, site);
    if (container->tag == TAG_ARRAY) return array_update_slow(as_array(*container), key, update, operand, result, site);
    if (container->tag == TAG_OBJECT) return update_overloaded(*container, key, update, operand, result);
    if (container->tag == TAG_STRING)
        misuse_string(key, update >= UPDATE_PRE_INCREMENT ? "Cannot increment/decrement string offsets"
                                                          : "Cannot use assign-op operators with string offsets");
    result_set(result, NULL_VALUE);
}

void op_element_unset(Value *container, Value key, const Site *site) {
    if (container->tag != TAG_FAILED) warn_if_undefined_key(key);
    container = open_container(container, true, false, site);
    if (container->tag == TAG_ARRAY) op_array_unset(as_array(*container), key, site);
    else if (container->tag == TAG_OBJECT) value_release(write_call(*container, OFFSET_UNSET, key, NULL_VALUE));
    else if (container->tag == TAG_STRING) fail("Cannot unset string offsets");
}

void op_element_bind(Value *container, Value key, OWNED Ref *ref, const Site *site) {
    ref_watch(ref);
    Value scratch = NULL_VALUE, *slot = element_slot_slow(container, key, FETCH_REFERENCE, &scratch, site);
    if (slot == &scratch) slot = fail("Cannot assign by reference to an array dimension of an object");
    op_slot_bind(slot, ref);
    value_release(scratch);
}
