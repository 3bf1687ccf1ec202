// The fast paths of elements and slots: present elements of arrays that have one owner, and bytes of strings.
//
// Each falls back to a complete version, which starts again from the beginning.
#pragma once

Value element_slow(Value container, Value key, int64_t fetch, const Site *site);
BORROWED Value element_peek_slow(Value container, Value key, int64_t fetch, const Site *site);
bool element_isset_slow(Value container, Value key, const Site *site);
bool element_empty_slow(Value container, Value key, const Site *site);
Value *element_slot_slow(Value *container, Value key, int64_t fetch, Value *scratch, const Site *site);
void element_assign_slow(Value *container, Value key, OWNED Value value, Value *result, const Site *site);
void element_update_slow(Value *container, Value key, int64_t update, Value operand, Value *result, const Site *site);
Value *array_slot_slow(Array *array, Value key, int64_t fetch, const Site *site);
void array_assign_slow(Array *array, Value key, OWNED Value value, const Site *site);
void array_update_slow(Array *array, Value key, int64_t update, Value operand, Value *result, const Site *site);
Value *variable_slot_slow(Ref *variables, String *name, int64_t fetch, const Site *site);
Ref *slot_reference_slow(Value *slot);
void slot_assign_slow(Value *slot, OWNED Value value, Value *result, const Site *site);
void slot_update_slow(Value *slot, int64_t update, Value operand, Value *result, const Site *site);

BORROWED Value op_element_peek_briefly(Value container, Value key, int64_t fetch, const Site *site);
Value op_element_briefly(Value container, Value key, int64_t fetch, const Site *site);
bool op_element_isset_briefly(Value container, Value key, const Site *site);

// The element; null for a quiet fetch of one that an array lacks. Anything that is not plain needs the complete
// version.
FAST BORROWED Value element_probe(Value container, Value key, int64_t fetch) {
    if (likely(container.tag == TAG_ARRAY)) {
        Value element;
        if (key.tag == TAG_INT) element = array_get_int(as_array(container), key.bits);
        else if (likely(key.tag == TAG_STRING)) element = array_get_text(as_array(container), as_string(key));
        else return UNDEF_VALUE;
        return (fetch & FETCH_KIND) == FETCH_QUIET && element.tag == TAG_UNDEF ? NULL_VALUE : element;
    }
    if (container.tag == TAG_STRING && key.tag == TAG_INT && (fetch & FETCH_KIND) != FETCH_LIST &&
        likely((uint64_t)key.bits < (uint64_t)as_string(container)->length))
        return string_value(string_of_byte(as_string(container)->data[key.bits]));
    return UNDEF_VALUE;
}

FAST BORROWED Value op_element_peek(Value container, Value key, int64_t fetch, const Site *site) {
    Value element = element_probe(container, key, fetch);
    return likely(value_is_plain(element)) ? element : element_peek_slow(container, key, fetch, site);
}

FAST Value op_element(Value container, Value key, int64_t fetch, const Site *site) {
    Value element = element_probe(container, key, fetch);
    return likely(value_is_plain(element)) ? value_retain(element) : element_slow(container, key, fetch, site);
}

FAST bool op_element_isset(Value container, Value key, const Site *site) {
    Value element = element_probe(container, key, FETCH_QUIET);
    return likely(value_is_plain(element)) ? element.tag != TAG_NULL : element_isset_slow(container, key, site);
}

FAST bool op_element_empty(Value container, Value key, const Site *site) {
    Value element = element_probe(container, key, FETCH_QUIET);
    return likely(value_is_plain(element)) ? !op_to_bool(element, site) : element_empty_slow(container, key, site);
}

// The array in a slot, or in the reference there, if it can be written in place; otherwise NULL.
FAST Array *slot_own_array(Value *slot) {
    Value held = value_deref(*slot);
    return likely(held.tag == TAG_ARRAY) && likely(as_array(held)->refcount == 1) ? as_array(held) : NULL;
}

// The slot of an element that is present and boxed, or NULL.
FAST Value *array_probe_slot(Array *array, Value key) {
    if (key.tag == TAG_STRING) return (Value *)hash_find_field(array, as_string(key));
    if (key.tag != TAG_INT) return NULL;
    if (array->kind != ARRAY_VALUES) return array->kind == ARRAY_HASH ? (Value *)hash_find_int(array, key.bits) : NULL;
    if (unlikely((uint64_t)key.bits >= array->used)) return NULL;
    Value *slot = &array_values(array)[key.bits];
    return likely(slot->tag != TAG_UNDEF) ? slot : NULL;
}

FAST Value *op_array_slot(Array *array, Value key, int64_t fetch, const Site *site) {
    Value *slot = array_probe_slot(array, key);
    return likely(slot) ? slot : array_slot_slow(array, key, fetch, site);
}

FAST Value *op_element_slot(Value *container, Value key, int64_t fetch, Value *scratch, const Site *site) {
    Array *array = slot_own_array(container);
    Value *slot = likely(array) ? array_probe_slot(array, key) : NULL;
    return likely(slot) ? slot : element_slot_slow(container, key, fetch, scratch, site);
}

// Stores into a vector where nothing has to be released; otherwise the value stays with the caller.
FAST bool array_try_assign(Array *array, Value key, Value value) {
    if (key.tag == TAG_UNDEF) return array_try_push(array, value);
    if (key.tag != TAG_INT) return false;
    if (unlikely((uint64_t)key.bits >= array->used)) return key.bits == array->used && array_try_push(array, value);
    if (array_holds_unboxed(array, value)) {
        array_words(array)[key.bits] = value.bits;
        return true;
    }
    if (array->kind != ARRAY_VALUES) return false;
    Value *slot = &array_values(array)[key.bits];
    if (slot->tag - TAG_NULL >= TAG_STRING - TAG_NULL) return false;
    *slot = value;
    return true;
}

// The same where the vector holds something counted, which is released.
FAST bool array_try_replace(Array *array, Value key, Value value, const Site *site) {
    if (key.tag != TAG_INT || array->kind != ARRAY_VALUES || (uint64_t)key.bits >= array->used) return false;
    Value *slot = &array_values(array)[key.bits], old = *slot;
    if (unlikely(!value_is_plain(old))) return false;
    *slot = value;
    value_release_at(old, site);
    return true;
}

FAST bool is_name_in_hash(Array *array, Value key) {
    return key.tag == TAG_STRING && array->kind == ARRAY_HASH && likely(!string_may_be_index(as_string(key)));
}

FAST void op_array_assign(Array *array, Value key, OWNED Value value, const Site *site) {
    if (is_name_in_hash(array, key)) return hash_assign_string(array, as_string(key), value, site);
    if (value.tag >= TAG_STRING && array_try_replace(array, key, value, site)) return;
    if (!likely(array_try_assign(array, key, value))) array_assign_slow(array, key, value, site);
}

FAST void op_element_assign(Value *container, Value key, OWNED Value value, Value *result, const Site *site) {
    Array *array = slot_own_array(container);
    if (array && !result && is_name_in_hash(array, key)) return hash_assign_string(array, as_string(key), value, site);
    if (array && !result && value.tag >= TAG_STRING && array_try_replace(array, key, value, site)) return;
    if (likely(array && array_try_assign(array, key, value))) {
        if (result) *result = value_retain(value);
    } else {
        element_assign_slow(container, key, value, result, site);
    }
}

FAST bool update_gives_old_value(int64_t update) { return update >= UPDATE_POST_INCREMENT; }

// Appends to a string, or makes a number of one of the `accepted` tags.
FAST bool op_try_update(Value *slot, int64_t update, Value operand, int64_t accepted, Value *result) {
    if (update == UPDATE_CONCAT) {
        if (unlikely(slot->tag != TAG_STRING || operand.tag - TAG_FALSE > TAG_STRING - TAG_FALSE ||
                     value_is_nan(operand)))
            return false;
        slot->bits = (int64_t)op_append(as_string(*slot), operand);
        if (result) *result = value_retain(*slot);
        return true;
    }
    Value updated = number_update(update, *slot, operand);
    if (unlikely(!(accepted >> updated.tag & 1))) return false;
    if (result) *result = update_gives_old_value(update) ? *slot : updated;
    *slot = updated;
    return true;
}

FAST bool slot_try_update(Value *slot, int64_t update, Value operand, Value *result) {
    return op_try_update(slot, update, operand, ~(1 << TAG_UNDEF), result);
}

FAST void op_slot_update(Value *slot, int64_t update, Value operand, Value *result, const Site *site) {
    Value *target = slot->tag == TAG_REF && likely(!as_ref(*slot)->bindings) ? &as_ref(*slot)->value : slot;
    if (!slot_try_update(target, update, operand, result)) slot_update_slow(slot, update, operand, result, site);
}

FAST bool array_try_update(Array *array, Value key, int64_t update, Value operand, Value *result) {
    if (update <= UPDATE_MULTIPLY && operand.tag == TAG_FLOAT && key.tag == TAG_INT && array->kind == ARRAY_FLOATS &&
        likely((uint64_t)key.bits < array->used)) {
        int64_t *word = &array_words(array)[key.bits];
        *word = number_update(update, (Value){*word, TAG_FLOAT}, operand).bits;
        if (result) *result = (Value){*word, TAG_FLOAT};
        return true;
    }
    if (key.tag != TAG_INT || array->kind > ARRAY_FLOATS) {
        Value *slot = array_probe_slot(array, key);
        return likely(slot) && slot_try_update(slot, update, operand, result);
    }
    if (unlikely((uint64_t)key.bits >= array->used)) return false;
    Value old = {array_words(array)[key.bits], array->kind == ARRAY_INTS ? TAG_INT : TAG_FLOAT};
    Value updated = number_update(update, old, operand);
    if (unlikely(updated.tag != old.tag)) return false;
    array_words(array)[key.bits] = updated.bits;
    if (result) *result = update_gives_old_value(update) ? old : updated;
    return true;
}

FAST void op_array_update(Array *array, Value key, int64_t update, Value operand, Value *result, const Site *site) {
    if (!array_try_update(array, key, update, operand, result))
        array_update_slow(array, key, update, operand, result, site);
}

FAST void op_element_update(Value *container, Value key, int64_t update, Value operand, Value *result,
                            const Site *site) {
    Array *array = slot_own_array(container);
    if (!array || !array_try_update(array, key, update, operand, result))
        element_update_slow(container, key, update, operand, result, site);
}

FAST void op_slot_assign(Value *slot, OWNED Value value, Value *result, const Site *site) {
    if (unlikely(slot->tag >= TAG_REF)) {
        if (unlikely(slot->tag != TAG_REF || as_ref(*slot)->bindings ||
                     (value.tag == TAG_ARRAY && as_ref(*slot)->flags == REF_AWAITS_ARRAY)))
            return slot_assign_slow(slot, value, result, site);
        slot = &as_ref(*slot)->value;
    }
    Value old = *slot;
    *slot = value;
    if (result) *result = value_retain(value);
    value_release_at(old, site);
}

FAST Ref *op_slot_reference(Value *slot) {
    return likely(slot->tag == TAG_REF) ? as_ref(value_retain(*slot)) : slot_reference_slow(slot);
}

FAST BORROWED Value op_variable_get(Ref *variables, String *name) {
    return value_deref(array_get_text(as_array(variables->value), name));
}

FAST Value *op_variable_slot(Ref *variables, String *name, int64_t fetch, const Site *site) {
    Array *table = as_array(variables->value);
    Value *slot = likely(table->refcount == 1) ? (Value *)hash_find_field(table, name) : NULL;
    return likely(slot) ? slot : variable_slot_slow(variables, name, fetch, site);
}
