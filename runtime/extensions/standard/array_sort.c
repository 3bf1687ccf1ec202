// The sorting builtins, and the orders that their flags and callbacks stand for.
#include "core/offsets.h"
#include "arrays.h"

enum { SORT_BY_CALLBACK = -1 };

// Enum cases cannot be ordered, but equal ones have to end up together, after everything else.
static int64_t compare_regular(__attribute__((unused)) Order *order, const SortItem *left_item,
                               const SortItem *right_item) {
    Value left = item_value(left_item), right = item_value(right_item);
    int64_t result = op_compare(left, right, current_site);
    if (likely(result != 1 || !is_enum_case(right))) return result;
    return left.tag == TAG_OBJECT ? int_compare(as_object(left)->handle, as_object(right)->handle) : -1;
}

static int64_t compare_numeric(__attribute__((unused)) Order *order, const SortItem *left, const SortItem *right) {
    double first = value_to_float(item_value(left));
    return float_compare(first, value_to_float(item_value(right)));
}

static int64_t compare_ignoring_case(String *left, String *right) {
    for (int64_t index = 0, shared = smaller(left->length, right->length); index < shared; index++) {
        int difference = (uint8_t)byte_lower(left->data[index]) - (uint8_t)byte_lower(right->data[index]);
        if (difference) return difference;
    }
    return left->length - right->length;
}

static int64_t compare_textual(Order *order, const SortItem *left_item, const SortItem *right_item) {
    String *left = string_of_value(item_value(left_item)), *right = string_of_value(item_value(right_item));
    bool ignores_case = order->flags & SORT_FLAG_CASE;
    int64_t kind = order->flags & ~SORT_FLAG_CASE;
    int64_t result = kind == SORT_NATURAL         ? natural_compare(left, right, ignores_case)
                     : kind == SORT_LOCALE_STRING ? strcoll(left->data, right->data)
                     : ignores_case               ? compare_ignoring_case(left, right)
                                                  : string_compare(left, right);
    string_release(left);
    string_release(right);
    return result;
}

Order order_by_flags(int64_t flags, bool descending) {
    int64_t kind = flags & ~SORT_FLAG_CASE;
    Order order = {.compare = compare_textual, .flags = flags, .descending = descending, .stable = true};
    if (kind == SORT_STRING || kind == SORT_NATURAL || kind == SORT_LOCALE_STRING) return order;
    order.flags = kind == SORT_NUMERIC ? SORT_NUMERIC : SORT_REGULAR;
    order.compare = kind == SORT_NUMERIC ? compare_numeric : compare_regular;
    return order;
}

static inline Value ask(Order *order, const SortItem *left, const SortItem *right) {
    if (unlikely(pending_exception)) return int_value(0);
    Value args[] = {item_value(left), item_value(right)};
    Function *function = callee_function(order->callback);
    if (unlikely(function->flags & HAS_REFERENCE_PARAMETER)) return callee_call(order->callback, 2, args);
    value_retain(args[0]);
    value_retain(args[1]);
    return dereference_owned(op_call(order->callback, args, 2, order->site));
}

static int64_t answer_to_int(OWNED Value answer) {
    int64_t result = value_to_int(answer);
    value_release(answer);
    return result;
}

static int64_t compare_by_callback(Order *order, const SortItem *left, const SortItem *right) {
    Value answer = ask(order, left, right);
    current_site = order->site;
    if (likely(answer.tag == TAG_INT)) return answer.bits;
    if (!order->stable || !php_is_bool(answer)) return answer_to_int(answer);
    if (!order->warned)
        raise_builtin_error(E_DEPRECATED, "Returning bool from comparison function is deprecated, return an integer "
                                          "less than, equal to, or greater than zero instead");
    order->warned = true;
    return answer.tag == TAG_TRUE ? 1 : -int_compare(answer_to_int(ask(order, right, left)), 0);
}

Order order_by_callback(Callee callback) {
    return (Order){.compare = compare_by_callback,
                   .flags = SORT_BY_CALLBACK,
                   .stable = true,
                   .callback = callback,
                   .site = current_site};
}

SortItem *sort_items_of(Array *array, bool keys) {
    SortItem *items = heap_allocate(array->count * sizeof(SortItem)), *item = items;
    ARRAY_EACH(array, position) {
        Value value = keys ? array_key_at(array, position) : array_raw_at(array, position);
        if (unlikely(value.tag == TAG_REF)) value = as_ref(value)->value;
        *item++ = (SortItem){value.bits, (uint32_t)value.tag, (uint32_t)position};
    }
    return items;
}

// Code that runs during a sort can write to an element that is a reference, so the values of those are held.
Array *hold_referenced_values(Array *array) {
    Array *held = array_retain(&empty_array);
    if (array->kind < ARRAY_VALUES) return held;
    ARRAY_EACH(array, position) {
        if (unlikely(array_raw_at(array, position).tag == TAG_REF))
            array_push(held = array_own(held), value_copy_at(array, position));
    }
    return held;
}

Array *array_in_order(Array *array, const SortItem *items, KeptKeys kept) {
    const SortItem *end = items + array->count;
    if (kept == KEEP_ALL_KEYS) {
        Array *hash = array_new_hash(array->count);
        for (; items < end; items++)
            hash_add(hash, array_key_at(array, items->position), element_copy(array, items->position));
        hash->next_index = array->kind == ARRAY_HASH ? array->next_index : array_next_index(array);
        return hash;
    }
    Array *list = array->kind == ARRAY_HASH ? array_new(array->count) : array_like(array, array->count);
    for (; items < end; items++) copy_element(list, array, items->position, kept);
    return list;
}

typedef enum { BY_VALUE_RENUMBERED, BY_VALUE, BY_KEY } SortSubject;

static Value sort_variable(Ref *variable, SortSubject subject, Order order) {
    Array *array = as_array(variable->value);
    if (array->count == 0) return TRUE_VALUE;
    bool is_ordered =
        subject == BY_KEY && array->kind != ARRAY_HASH && order.flags == SORT_REGULAR && !order.descending;
    if (is_ordered && array->pointer == 0) return TRUE_VALUE;
    Array *held = hold_referenced_values(array_retain(array));
    SortItem *items = sort_items_of(array, subject == BY_KEY);
    sort_items(items, array->count, &order);
    Array *sorted = array_in_order(array, items, subject == BY_VALUE_RENUMBERED ? KEEP_NO_KEYS : KEEP_ALL_KEYS);
    heap_free(items);
    array_release(held);
    array_release(array);
    array_take_over(variable, sorted);
    return TRUE_VALUE;
}

static Value sort_with_callback(Ref *variable, SortSubject subject, Value callable) {
    Callee callback;
    if (!callable_resolve(callable, &callback, NULL)) return NULL_VALUE;
    return sort_variable(variable, subject, order_by_callback(callback));
}

Value php_sort(Ref *array, int64_t flags) {
    return sort_variable(array, BY_VALUE_RENUMBERED, order_by_flags(flags, false));
}
Value php_rsort(Ref *array, int64_t flags) {
    return sort_variable(array, BY_VALUE_RENUMBERED, order_by_flags(flags, true));
}
Value php_asort(Ref *array, int64_t flags) { return sort_variable(array, BY_VALUE, order_by_flags(flags, false)); }
Value php_arsort(Ref *array, int64_t flags) { return sort_variable(array, BY_VALUE, order_by_flags(flags, true)); }
Value php_ksort(Ref *array, int64_t flags) { return sort_variable(array, BY_KEY, order_by_flags(flags, false)); }
Value php_krsort(Ref *array, int64_t flags) { return sort_variable(array, BY_KEY, order_by_flags(flags, true)); }
Value php_natsort(Ref *array) { return php_asort(array, SORT_NATURAL); }
Value php_natcasesort(Ref *array) { return php_asort(array, SORT_NATURAL | SORT_FLAG_CASE); }
Value php_usort(Ref *array, Value callback) { return sort_with_callback(array, BY_VALUE_RENUMBERED, callback); }
Value php_uasort(Ref *array, Value callback) { return sort_with_callback(array, BY_VALUE, callback); }
Value php_uksort(Ref *array, Value callback) { return sort_with_callback(array, BY_KEY, callback); }

// One of the arrays of array_multisort(). The list of them ends with one that has no array.
typedef struct {
    Array *array, *held;
    Ref *variable; // or NULL
    SortItem *items;
    Order order;
    bool has_direction, has_flags;
} Column;

static int64_t compare_rows(Order *order, const SortItem *left, const SortItem *right) {
    for (Column *column = order->context; column->array; column++) {
        int64_t result =
            column->order.compare(&column->order, &column->items[left->position], &column->items[right->position]);
        if (result) return column->order.descending ? -result : result;
    }
    return 0;
}

static bool apply_sort_flag(Column *column, int64_t flag, int64_t position) {
    int64_t kind = flag & ~SORT_FLAG_CASE;
    if (kind < SORT_REGULAR || kind > SORT_NATURAL) return REJECT_ARGUMENT(position, "must be a valid sort flag");
    bool is_direction = kind == SORT_ASC || kind == SORT_DESC;
    if (!column || (is_direction ? column->has_direction : column->has_flags)) {
        throw_argument_error(&class_TypeError, position,
                             "must be an array or a sort flag that has not already been specified");
        return false;
    }
    if (is_direction) column->order.descending = flag == SORT_DESC;
    else column->order = order_by_flags(flag, column->order.descending);
    *(is_direction ? &column->has_direction : &column->has_flags) = true;
    return true;
}

static bool read_columns(Column *columns, Value first, Array *rest) {
    Column *last = NULL;
    for (int64_t index = 0; index <= rest->count; index++) {
        Value given = index ? array_raw_at(rest, index - 1) : first, argument = value_deref(given);
        if (argument.tag == TAG_ARRAY) {
            last = last ? last + 1 : columns;
            last->array = array_retain(as_array(argument));
            last->variable = given.tag == TAG_REF ? as_ref(given) : NULL;
            last->order = order_by_flags(SORT_REGULAR, false);
        } else if (argument.tag != TAG_INT) {
            throw_argument_error(&class_TypeError, index + 1, "must be an array or a sort flag");
            return false;
        } else if (!apply_sort_flag(last, argument.bits, index + 1)) {
            return false;
        }
    }
    for (; last > columns; last--) {
        if (last->array->count == columns->array->count) continue;
        throw_error(&class_ValueError, "Array sizes are inconsistent");
        return false;
    }
    return true;
}

static void sort_columns(Column *columns) {
    int64_t count = columns->array->count;
    SortItem *rows = heap_allocate(count * sizeof(SortItem) * 2), *picked = rows + count;
    for (int64_t row = 0; row < count; row++) rows[row] = (SortItem){.position = (uint32_t)row};
    for (Column *column = columns; column->array; column++) {
        column->held = hold_referenced_values(column->array);
        column->items = sort_items_of(column->array, false);
    }
    sort_items(rows, count, &(Order){.compare = compare_rows, .stable = true, .context = columns});
    for (Column *column = columns; column->array; column++) {
        for (int64_t row = 0; row < count; row++) picked[row] = column->items[rows[row].position];
        if (column->variable && !pending_exception)
            array_take_over(column->variable, array_in_order(column->array, picked, KEEP_STRING_KEYS));
        heap_free(column->items);
        array_release(column->held);
    }
    heap_free(rows);
}

Value php_array_multisort(Ref *first, Array *rest) {
    size_t size = (rest->count + 2) * sizeof(Column);
    Column *columns = memset(heap_allocate(size), 0, size);
    if (read_columns(columns, ref_value(first), rest)) sort_columns(columns);
    for (Column *column = columns; column->array; column++) array_release(column->array);
    heap_free(columns);
    return TRUE_VALUE;
}
