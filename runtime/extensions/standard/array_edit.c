// Builtins that change the array in a variable: its ends, its middle and its internal pointer.
#include "core/offsets.h"
#include "arrays.h"

// A variable that is being iterated keeps its Array, and gets the contents of the replacement.
void array_take_over(Ref *variable, OWNED Array *replacement) {
    Array *array = variable->value.tag == TAG_ARRAY ? as_array(variable->value) : NULL;
    if (unlikely(array && array->iterators)) reference_loops_note_copy(array);
    if (likely(!array || !array->iterators || array->refcount != 1))
        return ref_assign(variable, array_value(replacement));
    Array *old = array_copy(array);
    array_clear(array);
    ARRAY_EACH(replacement, position) copy_element(array, replacement, position, KEEP_ALL_KEYS);
    array_release(replacement);
    array_release(old);
}

// Puts `inserted` in place of `length` elements at `offset`, and renumbers. The variable's array has one owner.
static void splice(Ref *variable, int64_t offset, int64_t length, Array *inserted) {
    Array *array = as_array(variable->value);
    int64_t tail = array->count - offset - length, count = array->count - length + inserted->count;
    if (unlikely(reference_loops)) reference_loops_adjust(variable, offset, length, inserted->count);
    if (!array_is_flat(array)) {
        Array *result = array_new(count);
        copy_elements(result, array, 0, offset, KEEP_STRING_KEYS);
        copy_elements(result, inserted, 0, inserted->count, KEEP_NO_KEYS);
        copy_elements(result, array, position_of_ordinal(array, offset + length), tail, KEEP_STRING_KEYS);
        return array_take_over(variable, result);
    }
    ARRAY_EACH(inserted, position) vector_make_fit(array, array_stored_at(inserted, position));
    if (array->count == 0 && inserted->kind != array->kind) vector_box(array);
    if (count > array->capacity) vector_reserve(array, count + count / 2);
    size_t size = vector_element_size(array->kind);
    char *gap = (char *)array->data + (size_t)offset * size;
    // The caller holds the removed elements, so releasing them frees nothing but a reference.
    for (int64_t index = offset; index < offset + length; index++) value_release(array_raw_at(array, index));
    memmove(gap + inserted->count * size, gap + (size_t)length * size, (size_t)tail * size);
    array_set_length(array, offset);
    array->next_index = 0;
    copy_elements(array, inserted, 0, inserted->count, KEEP_NO_KEYS);
    array_set_length(array, count);
    array->pointer = 0;
}

Array *php_array_splice(Ref *variable, int64_t offset, Value length, Value replacement) {
    Array *inserted = value_to_array(replacement), *array = array_own_slot(&variable->value);
    int64_t count = range_clamp(array->count, &offset, length);
    Array *removed = count ? array_new(count) : array_retain(&empty_array);
    copy_elements(removed, array, position_of_ordinal(array, offset), count, KEEP_STRING_KEYS);
    splice(variable, offset, count, inserted);
    array_release(inserted);
    return removed;
}

int64_t php_array_unshift(Ref *variable, Array *values) {
    int64_t count = array_own_slot(&variable->value)->count + values->count;
    splice(variable, 0, 0, values);
    return count;
}

Value php_array_shift(Ref *variable) {
    if (as_array(variable->value)->count == 0) return NULL_VALUE;
    Array *array = array_own_slot(&variable->value);
    if (likely(array_is_flat(array))) {
        if (unlikely(reference_loops)) reference_loops_adjust(variable, 0, 1, 0);
        array->next_index = 0;
        array->pointer = 0;
        return dereference_owned(vector_take_first(array));
    }
    int64_t position = array_seek(array, 0);
    Value first = value_copy_at(array, position);
    if (array->kind == ARRAY_HASH && array->next_index == NO_NEXT_INDEX) { // it has no int keys to renumber
        array_remove_at(array, position);
        array->pointer = 0;
    } else {
        splice(variable, 0, 1, &empty_array);
    }
    return first;
}

Value array_pop_slow(Ref *variable) {
    if (as_array(variable->value)->count == 0) return NULL_VALUE;
    Array *array = array_own_slot(&variable->value);
    int64_t position = array_seek_back(array, array->used), next_index = array_next_index(array);
    Value key = array_key_at(array, position), last = value_copy_at(array, position);
    if (unlikely(reference_loops)) reference_loops_clamp(variable, array_seek_back(array, position - 1) + 1);
    array_remove_at(array, position);
    array_trim_holes(array);
    if (key.tag == TAG_INT && key.bits == next_index - 1)
        array->next_index = array_is_flat(array) && key.bits == array->used ? 0 : key.bits;
    array->pointer = 0;
    return last;
}

int64_t php_array_push(Ref *variable, Array *values) {
    Array *array = array_own_slot(&variable->value);
    ARRAY_EACH(values, position) {
        array_push(array, value_copy_at(values, position));
        if (unlikely(pending_exception)) break;
    }
    return array->count;
}

typedef enum { STAY, TO_FIRST, TO_LAST, FORWARD, BACKWARD } Move;

static inline uint32_t moved_pointer(Array *array, int64_t pointer, Move move) {
    int64_t position =
        move == TO_LAST ? array_seek_back(array, array->used) : array_seek(array, move == TO_FIRST ? 0 : pointer);
    if (position >= 0 && move == FORWARD) position = array_seek(array, position + 1);
    if (position >= 0 && move == BACKWARD) position = array_seek_back(array, position - 1);
    return position < 0 ? array->used : (uint32_t)position;
}

static inline Value pointed_at(Array *array, uint32_t pointer, bool key) {
    if (pointer >= array->used) return key ? NULL_VALUE : FALSE_VALUE;
    return value_retain(key ? array_key_at(array, pointer) : array_value_at(array, pointer));
}

// An object's pointer is kept in the table of its dynamic properties.
static COLD Value move_in_object(Object *object, Move move, bool key) {
    object_retain(object);
    raise_builtin_error(E_DEPRECATED, "Calling %s() on an object is deprecated", current_builtin_name());
    Array *properties = object_to_array(object);
    uint32_t pointer = moved_pointer(properties, object->dynamic ? object->dynamic->pointer : 0, move);
    Value result = pointed_at(properties, pointer, key);
    array_release(properties);
    if (move != STAY) {
        object->dynamic = object->dynamic ? array_own(object->dynamic) : array_new_hash(0);
        object->dynamic->pointer = pointer;
    }
    object_release(object);
    return result;
}

INLINED Value move_pointer(Value *subject, Move move, bool key) {
    if (unlikely(subject->tag == TAG_OBJECT)) return move_in_object(as_object(*subject), move, key);
    Array *array = as_array(*subject);
    uint32_t pointer = moved_pointer(array, array->pointer, move);
    if (move != STAY && pointer != array->pointer) (array = array_own_slot(subject))->pointer = pointer;
    return pointed_at(array, pointer, key);
}

Value php_current(Value subject) { return move_pointer(&subject, STAY, false); }
Value php_key(Value subject) { return move_pointer(&subject, STAY, true); }
Value php_reset(Ref *variable) { return move_pointer(&variable->value, TO_FIRST, false); }
Value php_end(Ref *variable) { return move_pointer(&variable->value, TO_LAST, false); }
Value php_next(Ref *variable) { return move_pointer(&variable->value, FORWARD, false); }
Value php_prev(Ref *variable) { return move_pointer(&variable->value, BACKWARD, false); }
