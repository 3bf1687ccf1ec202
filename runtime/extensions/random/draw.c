// Unbiased ints, permutations and samples from any source.
#include "random.h"

bool may_draw_again(int *attempts) {
    if (pending_exception) return false;
    if (++*attempts <= 50) return true;
    throw_error(&class_Random_BrokenRandomEngineError, "Failed to generate an acceptable random number in 50 attempts");
    return false;
}

uint64_t draw_bytes(Source *source, int size) {
    uint64_t bits = source->next(source);
    for (int filled = source->size; filled < size && !pending_exception; filled += source->size)
        bits |= source->next(source) << filled * 8;
    return size == 4 ? (uint32_t)bits : bits;
}

uint64_t draw_up_to(Source *source, uint64_t max, int size) {
    uint64_t bits = draw_bytes(source, size), all = size == 4 ? UINT32_MAX : UINT64_MAX, count = max + 1;
    if ((count & max) == 0) return bits & max;
    for (int attempts = 0; unlikely(bits > all - count) && bits >= all - all % count && may_draw_again(&attempts);)
        bits = draw_bytes(source, size);
    return size == 4 ? (uint32_t)bits % (uint32_t)count : bits % count;
}

int64_t draw_between(Source *source, int64_t min, int64_t max) {
    uint64_t span = (uint64_t)max - (uint64_t)min;
    return (int64_t)((uint64_t)min + draw_up_to(source, span, span > UINT32_MAX ? 8 : 4));
}

Array *draw_permutation(Source *source, Array *array) {
    Array *list = array->kind == ARRAY_HASH ? array_new(array->count) : array_like(array, array->count);
    copy_elements(list, array, 0, array->count, KEEP_NO_KEYS);
    for (int64_t last = (int64_t)list->count - 1; last > 0; last--) {
        int64_t other = draw_between(source, 0, last);
        if (unlikely(pending_exception)) break;
        Value first = array_raw_at(list, other), second = array_raw_at(list, last);
        if (list->kind == ARRAY_VALUES) array_values(list)[last] = first, array_values(list)[other] = second;
        else array_words(list)[last] = first.bits, array_words(list)[other] = second.bits;
    }
    return list;
}

static int64_t draw_position(Source *source, Array *array) {
    if (array->count * 2 < array->used) return position_of_ordinal(array, draw_between(source, 0, array->count - 1));
    int attempts = 0;
    do {
        int64_t position = draw_between(source, 0, array->used - 1);
        if (array_raw_at(array, position).tag != TAG_UNDEF) return position;
    } while (may_draw_again(&attempts));
    return array_seek(array, 0);
}

Array *draw_keys(Source *source, Array *array, int64_t count) {
    if (array->count == 0) return REJECT_ARGUMENT(1, "must not be empty");
    if (count < 1 || count > array->count)
        return REJECT_ARGUMENT(2, "must be between 1 and the number of elements in argument #1 ($array)");
    Array *keys = array_new(count);
    if (count == 1) {
        array_push(keys, value_retain(array_key_at(array, draw_position(source, array))));
        return keys;
    }
    bool marks_the_rest = count > array->count / 2, *marks = memset(heap_allocate(array->count), 0, array->count);
    int attempts = 0;
    for (int64_t left = marks_the_rest ? array->count - count : count; left > 0 && !pending_exception;) {
        bool *mark = &marks[draw_between(source, 0, array->count - 1)];
        if (*mark) may_draw_again(&attempts);
        else *mark = true, left--, attempts = 0;
    }
    bool *mark = marks;
    ARRAY_EACH(array, position)
    if (*mark++ != marks_the_rest) array_push(keys, value_retain(array_key_at(array, position)));
    heap_free(marks);
    return keys;
}
