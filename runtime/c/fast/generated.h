// What only generated code needs: the rest of an operation whose first steps the compiler writes itself.
#pragma once

// For a property whose slot is known, and holds a reference or nothing.
Value slot_property_get(Value object, int64_t slot, String *name, Class *scope, int64_t fetch, const Site *site);
BORROWED Value slot_property_borrow(Value object, int64_t slot, String *name, Class *scope, int64_t fetch,
                                    const Site *site);

LOOKUP BORROWED Value array_get_elsewhere(Array *array, int64_t index);
Value extreme_of_two(Value left, Value right, int64_t sign, const Site *site);
Callee callback_resolve(Value callable, const Site *site);
void closure_name_resolve(Function *function);
String *op_constant_name(Value name, const Site *site); // in `A::{$name}`
void op_require_enum(Value object, const Site *site);
void op_notice_unless_reference(Value argument, const Site *site);
Ref *op_pass_computed(Callee callee, int64_t index, String *name, OWNED Value value, int64_t is_temporary,
                      const Site *site);
bool op_assertions_enabled(void);

// `$callable(...)` in the library, which sees what its caller can see.
FAST Callee op_callback(Value callable, const Site *site) {
    Closure *closure = (Closure *)callable.bits;
    if (likely(callable.tag == TAG_OBJECT && closure->class == &class_Closure &&
               (closure->function->flags & IS_CLOSURE)))
        return callee_of(closure->function, closure);
    return callback_resolve(callable, site);
}

// A closure outside any function is named after its file's path. Until the first is made, its name starts with a zero
// byte, and has another where the path belongs.
FAST void op_name_closure(Function *function) {
    if (unlikely(function->name->data[0] == 0)) closure_name_resolve(function);
}

FAST BORROWED String *op_function_name(Function *function) { return function->name; }

FAST Ref *op_to_reference(OWNED Value value) {
    return value.tag == TAG_REF ? as_ref(value) : ref_new(value.tag == TAG_UNDEF ? NULL_VALUE : value);
}

FAST Value op_reclaim(OWNED Ref *ref) {
    Value value = ref->value;
    if (likely(ref->refcount == 1 && !ref->flags)) {
        heap_free_sized(ref, sizeof(Ref));
        return value;
    }
    value_retain(value);
    value_release(ref_value(ref));
    return value;
}

// Gives a function its own count of a parameter that it changes. The frame keeps something for traces to show.
FAST void op_parameter_take(Frame *frame, int64_t index, Value value) {
    if (value.tag == TAG_ARRAY) frame->args[index] = value_retain(array_value(&empty_array));
    else if (value.tag == TAG_OBJECT) frame->args[index] = NULL_VALUE;
    else value_retain(value);
}

void op_parameter_show(Frame *frame, int64_t index, Value value);
void op_parameter_hide(Frame *frame, int64_t index);
Array *op_array_union(OWNED Array *array, Array *other);
Class *op_class_load(String *name, const Site *site);

// `===` with a constant string, whose length and first byte are given as constants too.
FAST bool op_is_text(Value value, String *text, int64_t length, int64_t first) {
    String *string = as_string(value);
    if (value.tag != TAG_STRING || string->length != length) return false;
    if (length == 0 || (unsigned char)string->data[0] != first) return length == 0;
    return length == 1 || string == text || __builtin_memcmp(string->data, text->data, length) == 0;
}

// A list that fits one small block, for the caller to fill.
FAST Array *op_list_new(int64_t kind, int64_t count) {
    Array *list = heap_allocate(sizeof(Array) + count * (kind == ARRAY_VALUES ? sizeof(Value) : sizeof(int64_t)));
    *list = (Array){1,
                    kind,
                    ARRAY_EMBEDDED,
                    .count = count,
                    .used = count,
                    .data = list + 1,
                    .capacity = count,
                    .next_index = NO_NEXT_INDEX};
    return list;
}

FAST bool op_is_closure_of(Value value, Function *function) {
    Closure *closure = (Closure *)value.bits;
    return value.tag == TAG_OBJECT && closure->class == &class_Closure && closure->function == function;
}

// These serve an array that is expected to hold values of one tag. They give an element as it is stored, or UNDEF.
FAST int64_t kind_for_tag(int64_t tag) {
    return tag == TAG_INT ? ARRAY_INTS : tag == TAG_FLOAT ? ARRAY_FLOATS : ARRAY_VALUES;
}

FAST int64_t op_typed_length(Array *array, int64_t tag) { return array->kind == kind_for_tag(tag) ? array->used : 0; }

FAST BORROWED Value op_viewed_element(Array *array, int64_t index, int64_t tag, int64_t typed_length, void *data) {
    if (unlikely((uint64_t)index >= (uint64_t)typed_length)) return array_get_elsewhere(array, index);
    return kind_for_tag(tag) == ARRAY_VALUES ? ((Value *)data)[index] : (Value){((int64_t *)data)[index], tag};
}

FAST BORROWED Value op_typed_element(Array *array, int64_t index, int64_t tag) {
    if (unlikely(array->kind != kind_for_tag(tag))) return array_get_elsewhere(array, index);
    return op_viewed_element(array, index, tag, array->used, array->data);
}

// max() of two for a `sign` of 1, and min() for -1.
FAST Value op_extreme(Value left, Value right, int64_t sign, const Site *site) {
    if (left.tag != TAG_FLOAT || right.tag != TAG_FLOAT) return extreme_of_two(left, right, sign, site);
    return (sign > 0 ? as_float(right) <= as_float(left) : as_float(left) < as_float(right)) ? left : right;
}

// A list of borrowed values in the caller's memory, for a builtin that only looks at its variadic arguments.
FAST BORROWED Array *op_borrowed_list(Array *room, Value *values, int64_t count) {
    *room = (Array){IMMORTAL_COUNT, ARRAY_VALUES, .count = count, .used = count, .data = values, .capacity = count};
    return room;
}
