// Writing to slots, through references and the types bound to them, and tables of variables.
#include "../php.h"

Value failed_slot = {0, TAG_FAILED};

void slot_assign_slow(Value *slot, OWNED Value value, Value *result, const Site *site) {
    current_site = site;
    Value target = slot->tag == TAG_REF ? value_retain(*slot) : NULL_VALUE; // coercing may call __toString
    if (target.tag == TAG_REF && value.tag == TAG_ARRAY && as_ref(target)->flags) ref_watch(as_ref(target));
    if (target.tag == TAG_REF) warn_if_undefined_value(value);
    if (target.tag == TAG_REF && ref_coerce(as_ref(target), &value)) {
        op_slot_assign(&as_ref(target)->value, value, result, site);
    } else {
        if (result) *result = NULL_VALUE;
        value_release(value);
    }
    value_release(target);
}

void ref_assign(Ref *ref, OWNED Value value) {
    Value slot = ref_value(ref);
    op_slot_assign(&slot, value, NULL, current_site);
}

// Appending keeps the type, so it needs no check of a reference's bindings.
static bool update_in_place(Value *slot, int64_t update, Value operand) {
    if (update == UPDATE_CONCAT) return slot_try_update(slot, update, operand, NULL);
    if (update != UPDATE_ADD || slot->tag != TAG_ARRAY || operand.tag != TAG_ARRAY) return false;
    if (slot->bits != operand.bits) array_union(array_own_slot(slot), as_array(operand));
    return true;
}

// Converting the operand may run code. Unless that has replaced the string, the slot's count moves to the result.
static Value append_converted(Value *slot, Value *old, Value operand) {
    Value text = string_value(op_to_string(operand, current_site));
    Value *target = slot->tag == TAG_REF ? &as_ref(*slot)->value : slot;
    if (pending_exception) {
        value_discard(text);
        return NULL_VALUE;
    }
    if (target->tag == TAG_STRING && target->bits == old->bits)
        slot_replace(target, value_retain(string_value((String *)&empty_string)));
    String *joined = string_append(as_string(*old), text);
    *old = NULL_VALUE;
    value_release(text);
    return string_value(joined);
}

static void update_by_value(Value *slot, int64_t update, Value operand, Value *result, const Site *site) {
    Value old = slot->tag == TAG_UNDEF ? NULL_VALUE : value_retain(value_deref(*slot));
    warn_if_undefined_value(operand);
    bool appends = update == UPDATE_CONCAT && old.tag == TAG_STRING && !pending_exception;
    Value updated = appends ? append_converted(slot, &old, operand) : value_update(update, old, operand);
    if (pending_exception && slot->tag == TAG_REF) ref_update_failed(as_ref(*slot), update);
    if (update >= UPDATE_PRE_INCREMENT && slot->tag == TAG_REF && old.tag == TAG_INT && updated.tag == TAG_FLOAT)
        ref_allows_overflow(as_ref(*slot), update);
    op_slot_assign(pending_exception ? &failed_slot : slot, updated, update_gives_old_value(update) ? NULL : result,
                   site);
    if (result && update_gives_old_value(update)) *result = old;
    else value_release(old);
}

void slot_update_slow(Value *slot, int64_t update, Value operand, Value *result, const Site *site) {
    current_site = site;
    if (unlikely(slot->tag == TAG_FAILED)) return op_slot_assign(slot, NULL_VALUE, result, site);
    Ref *ref = slot->tag == TAG_REF ? as_ref(*slot) : NULL;
    Value *target = ref ? &ref->value : slot;
    if (update_in_place(target, update, operand)) {
        if (result) *result = value_retain(*target);
    } else if (!ref) {
        update_by_value(slot, update, operand, result, site);
    } else if (ref->bindings || !slot_try_update(target, update, operand, result)) {
        Value held = value_retain(*slot);
        update_by_value(&held, update, operand, result, site);
        value_release(held);
    }
}

Ref *slot_reference_slow(Value *slot) {
    if (unlikely(slot->tag == TAG_FAILED)) return ref_new(NULL_VALUE);
    if (slot->tag == TAG_REF) return as_ref(value_retain(*slot));
    Ref *ref = ref_new(slot->tag == TAG_UNDEF ? NULL_VALUE : *slot);
    *slot = value_retain(ref_value(ref));
    ref->flags = REF_AWAITS_ARRAY;
    if (ref->value.tag == TAG_ARRAY) ref_watch(ref);
    return ref;
}

void op_slot_bind(Value *slot, OWNED Ref *ref) {
    if (likely(slot->tag != TAG_FAILED)) slot_replace(slot, ref_value(ref));
    else value_release(ref_value(ref));
}

Ref global_variables = {.refcount = IMMORTAL_COUNT, .value = {0, TAG_NULL}}; // an array once the program starts

Ref *op_variables_new(void) { return ref_new(array_value(array_new_hash(SMALL_HASH_LIMIT))); }

Value *variable_slot_slow(Ref *variables, String *name, int64_t fetch, const Site *site) {
    fetch &= FETCH_KIND;
    if ((fetch == FETCH_UPDATE || fetch == FETCH_UNSET) && op_variable_get(variables, name).tag == TAG_UNDEF) {
        op_undefined_variable(name, site);
        if (pending_exception || fetch == FETCH_UNSET) return &failed_slot;
    }
    return array_slot(array_own_slot(&variables->value), string_to_key(name));
}

void op_variable_unset(Ref *variables, String *name) {
    array_remove(array_own_slot(&variables->value), string_to_key(name));
}
