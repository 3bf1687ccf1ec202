// Writing to the slot of a property that may have a type, and the references that carry such types with them.
#include "members.h"

// One for each slot that holds the reference, oldest first.
struct RefBindings {
    Property *property;
    struct RefBindings *next;
    int64_t count;
};

#define PROPERTY_WORDS(property) (property)->class->name->data, (property)->name->data, (property)->type->text->data

void ref_bind(Ref *ref, Property *property) {
    if (!property || !property->type) return;
    struct RefBindings **link = &ref->bindings;
    while (*link && (*link)->property != property) link = &(*link)->next;
    if (!*link) *link = allocate_zeroed(sizeof **link);
    (*link)->property = property;
    (*link)->count++;
}

void ref_unbind(Ref *ref, Property *property) {
    struct RefBindings **link = &ref->bindings;
    while (*link && (*link)->property != property) link = &(*link)->next;
    struct RefBindings *binding = *link;
    if (!binding || --binding->count) return;
    *link = binding->next;
    heap_free(binding);
}

bool property_coerce_as(Property *property, Value *value, bool is_strict) {
    Type *type = property->type;
    if (!type || type_accepts(type, *value, NULL) || type_coerce(type->mask, value, is_strict)) return true;
    if (!pending_exception)
        throw_error(&class_TypeError, "Cannot assign %s to property %s::$%s of type %s", value_given_name(*value),
                    PROPERTY_WORDS(property));
    return false;
}

// All the types must agree on what the value becomes.
bool ref_coerce(Ref *ref, Value *value) {
    bool is_strict = site_is_strict(current_site);
    Property *first = NULL;
    Value agreed = UNDEF_VALUE;
    int64_t count = 0;
    for (struct RefBindings *binding = ref->bindings; binding; binding = binding->next) count++;
    Property *properties[count + 1]; // coercing may run code that changes the bindings
    count = 0;
    for (struct RefBindings *binding = ref->bindings; binding; binding = binding->next)
        properties[count++] = binding->property;

    for (int64_t index = 0; index < count; index++) {
        Property *property = properties[index];
        Value coerced = value_retain(*value);
        bool fits =
            type_accepts(property->type, coerced, NULL) || type_coerce(property->type->mask, &coerced, is_strict);
        if (fits && !first) {
            first = property;
            agreed = coerced;
            continue;
        }
        bool agrees =
            fits && coerced.tag == agreed.tag && (coerced.tag == value->tag || value_identical(coerced, agreed));
        value_release(coerced);
        if (agrees) continue;
        if (fits)
            throw_error(&class_TypeError,
                        "Cannot assign %s to reference held by property %s::$%s of type %s and property %s::$%s of "
                        "type %s, as this would result in an inconsistent type conversion",
                        value_given_name(*value), PROPERTY_WORDS(first), PROPERTY_WORDS(property));
        else if (!pending_exception)
            throw_error(&class_TypeError, "Cannot assign %s to reference held by property %s::$%s of type %s",
                        value_given_name(*value), PROPERTY_WORDS(property));
        value_release(agreed);
        return false;
    }
    if (!first) return true;
    value_release(*value);
    *value = agreed;
    return true;
}

static bool allows_array(Property *property, const char *holder) {
    if (property->type->mask & (TAG_BIT(TAG_ARRAY) | TYPE_ITERABLE | TYPE_MIXED)) return true;
    throw_error(&class_TypeError, "Cannot auto-initialize an array inside %sproperty %s::$%s of type %s", holder,
                PROPERTY_WORDS(property));
    return false;
}

bool ref_allows_array(Ref *ref) {
    for (struct RefBindings *binding = ref->bindings; binding; binding = binding->next)
        if (!allows_array(binding->property, "a reference held by ")) return false;
    return true;
}

static bool allows_overflow(Property *property, int64_t update, const char *holder) {
    if (property->type->mask & (TAG_BIT(TAG_FLOAT) | TYPE_MIXED)) return true;
    bool is_increment = update == UPDATE_PRE_INCREMENT || update == UPDATE_POST_INCREMENT;
    throw_error(&class_TypeError, "Cannot %s %sproperty %s::$%s of type %s past its %s value",
                is_increment ? "increment" : "decrement", holder, PROPERTY_WORDS(property),
                is_increment ? "maximal" : "minimal");
    return false;
}

bool ref_allows_overflow(Ref *ref, int64_t update) {
    for (struct RefBindings *binding = ref->bindings; binding; binding = binding->next)
        if (!allows_overflow(binding->property, update, "a reference held by ")) return false;
    return true;
}

// When the operator of a compound assignment throws, PHP still assigns its missing result, as zero where the type has
// one.
static Value missing_result(Property *property) {
    int64_t mask = site_is_strict(current_site) ? 0 : property->type->mask;
    if (mask & (TAG_BIT(TAG_INT) | TYPE_MIXED)) return int_value(0);
    return mask & TAG_BIT(TAG_FLOAT) ? float_value(0) : UNDEF_VALUE;
}

void ref_update_failed(Ref *ref, int64_t update) {
    if (!ref->bindings || update >= UPDATE_PRE_INCREMENT || (update == UPDATE_CONCAT && ref->value.tag == TAG_STRING))
        return;
    Value zero = missing_result(ref->bindings->property);
    for (struct RefBindings *binding = ref->bindings; binding; binding = binding->next) {
        if (zero.tag != TAG_UNDEF && missing_result(binding->property).tag == zero.tag) continue;
        return throw_error(&class_TypeError, "Cannot assign null to reference held by property %s::$%s of type %s",
                           PROPERTY_WORDS(binding->property));
    }
    slot_replace(&ref->value, zero);
}

void typed_slot_assign(Property *property, Value *slot, Value value, Value *result) {
    if (property_coerce_as(property, &value, site_is_strict(current_site)))
        return op_slot_assign(slot, value, result, current_site);
    value_release(value);
    result_set(result, NULL_VALUE);
}

void typed_slot_update(Property *property, Value *slot, int64_t update, Value operand, Value *result) {
    bool keeps_type = (update == UPDATE_CONCAT && slot->tag == TAG_STRING) ||
                      (update == UPDATE_ADD && slot->tag == TAG_ARRAY && operand.tag == TAG_ARRAY);
    if (!property->type || slot->tag == TAG_REF || keeps_type)
        return op_slot_update(slot, update, operand, result, current_site);
    Value old = value_retain(*slot), updated = value_update(update, old, operand);
    bool overflowed = update >= UPDATE_PRE_INCREMENT && old.tag == TAG_INT && updated.tag == TAG_FLOAT;
    bool gives_old = update >= UPDATE_POST_INCREMENT;
    if (pending_exception && update < UPDATE_PRE_INCREMENT && missing_result(property).tag != TAG_UNDEF)
        slot_replace(slot, missing_result(property));
    if (pending_exception || (overflowed && !allows_overflow(property, update, ""))) {
        value_release(updated);
        if (!gives_old) result_set(result, NULL_VALUE);
    } else {
        typed_slot_assign(property, slot, updated, gives_old ? NULL : result);
    }
    if (gives_old) result_set(result, old);
    value_release(old);
}

// A reference that other properties hold cannot be coerced for this one.
bool ref_fits(Property *property, Ref *ref, bool is_strict) {
    if (!ref->bindings) return property_coerce_as(property, &ref->value, is_strict);
    if (!property->type || type_accepts(property->type, ref->value, NULL)) return true;
    Value coerced = value_retain(ref->value);
    if (property_coerce_as(property, &coerced, is_strict) && ref->bindings)
        throw_error(&class_TypeError,
                    "Reference with value of type %s held by property %s::$%s of type %s is not compatible with "
                    "property %s::$%s of type %s",
                    value_given_name(ref->value), PROPERTY_WORDS(ref->bindings->property), PROPERTY_WORDS(property));
    value_release(coerced);
    return false;
}

void typed_slot_bind(Property *property, Value *slot, Ref *ref) {
    if (!ref_fits(property, ref, site_is_strict(current_site))) return value_release(ref_value(ref));
    if (slot->tag == TAG_REF) ref_unbind(as_ref(*slot), property);
    ref_bind(ref, property);
    op_slot_bind(slot, ref);
}

Value *typed_slot_prepare(Property *property, Value *slot, int64_t fetch) {
    Type *type = property ? property->type : NULL;
    if (slot->tag == TAG_REF) return slot;
    if ((fetch & FETCH_KIND) == FETCH_REFERENCE) {
        if (slot->tag == TAG_UNDEF && type && !(type->mask & (TAG_BIT(TAG_NULL) | TYPE_MIXED))) {
            throw_error(&class_Error, "Cannot access uninitialized non-nullable property %s::$%s by reference",
                        property->class->name->data, property->name->data);
            return &failed_slot;
        }
        value_release(ref_value(op_slot_reference(slot)));
        ref_bind(as_ref(*slot), property);
        return slot;
    }
    if ((fetch & FETCH_KIND) == FETCH_UNSET) return slot->tag == TAG_UNDEF ? &failed_slot : slot;
    bool becomes_array = slot->tag <= TAG_FALSE && !(fetch & FETCH_FOR_OBJECT);
    return type && becomes_array && !allows_array(property, "") ? &failed_slot : slot;
}
