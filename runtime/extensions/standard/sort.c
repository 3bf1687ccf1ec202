// Sorting items.
//
// A comparison that PHP code can observe, or that is no total order, gives a result that depends on the algorithm. So
// those make the comparisons that PHP makes: quicksort around a sampled median, and insertion for short runs. Plain
// ints, floats and strings have only one stable order, which a radix sort finds faster.
#include "arrays.h"

enum { INSERTION_LIMIT = 16, RADIX_THRESHOLD = 48 };

static inline bool follows(Order *order, const SortItem *left, const SortItem *right) {
    int64_t result = order->compare(order, left, right);
    if (result == 0) return order->stable && left->position > right->position;
    return (result > 0) != order->descending;
}

static inline void swap(SortItem *left, SortItem *right) {
    SortItem held = *left;
    *left = *right;
    *right = held;
}

static bool swap_if_reversed(Order *order, SortItem *left, SortItem *right) {
    if (!follows(order, left, right)) return false;
    swap(left, right);
    return true;
}

// Orders three to five items, wherever they lie.
static void sort_few(Order *order, SortItem **items, int count) {
    if (!follows(order, items[0], items[1])) {
        if (swap_if_reversed(order, items[1], items[2])) swap_if_reversed(order, items[0], items[1]);
    } else if (follows(order, items[2], items[1])) {
        swap(items[0], items[1]);
        swap_if_reversed(order, items[1], items[2]);
    } else {
        swap(items[0], items[2]);
    }
    for (int next = 3; next < count; next++)
        for (int index = next; index > 0 && swap_if_reversed(order, items[index - 1], items[index]);) index--;
}

// Where the item at `next` belongs, given that it goes before its neighbour. From the seventh on it looks at every
// second item.
static int64_t insertion_point(Order *order, SortItem *items, int64_t next) {
    SortItem *item = &items[next];
    int64_t point = next - 1;
    if (next < 6) {
        while (point > 0 && follows(order, &items[point - 1], item)) point--;
        return point;
    }
    for (; point >= 2; point -= 2)
        if (!follows(order, &items[point - 2], item))
            return follows(order, &items[point - 1], item) ? point - 1 : point;
    return point == 1 && follows(order, item, &items[0]);
}

static void sort_short(Order *order, SortItem *items, int64_t count) {
    if (count >= 3 && count <= 5)
        return sort_few(order, (SortItem *[]){items, items + 1, items + 2, items + 3, items + 4}, (int)count);
    for (int64_t next = 1; next < count; next++) {
        if (!follows(order, &items[next - 1], &items[next])) continue;
        int64_t point = insertion_point(order, items, next);
        SortItem item = items[next];
        for (int64_t index = next; index > point; index--) items[index] = items[index - 1];
        items[point] = item;
    }
}

// Moves the pivot to its final place, and gives that.
static int64_t partition(Order *order, SortItem *items, int64_t count) {
    SortItem *middle = items + count / 2, *pivot = items + 1, *low = items + 2, *high = items + count - 1;
    if (count < 1024) sort_few(order, (SortItem *[]){items, middle, high}, 3);
    else sort_few(order, (SortItem *[]){items, items + count / 4, middle, middle + count / 4, high}, 5);
    swap(pivot, middle);
    while (low < high) {
        if (!follows(order, pivot, low)) {
            do high--;
            while (high > low && follows(order, high, pivot));
            if (high == low) break;
            swap(low, high);
        }
        low++;
    }
    swap(pivot, low - 1);
    return low - 1 - items;
}

static void sort_by_comparing(Order *order, SortItem *items, int64_t count) {
    while (count > INSERTION_LIMIT) {
        int64_t before = partition(order, items, count), after = count - before - 1;
        if (before < after) {
            sort_by_comparing(order, items, before);
            items += before + 1;
            count = after;
        } else {
            sort_by_comparing(order, items + before + 1, after);
            count = before;
        }
    }
    sort_short(order, items, count);
}

// A stable sort by `bits`, as unsigned. `spare` has room for as many items.
static void sort_by_bits(SortItem *items, SortItem *spare, int64_t count) {
    if (count < RADIX_THRESHOLD) {
        for (int64_t next = 1, index; next < count; next++) {
            SortItem item = items[next];
            for (index = next; index > 0 && (uint64_t)items[index - 1].bits > (uint64_t)item.bits; index--)
                items[index] = items[index - 1];
            items[index] = item;
        }
        return;
    }
    uint64_t low = UINT64_MAX, high = 0;
    for (int64_t index = 0; index < count; index++) {
        uint64_t bits = (uint64_t)items[index].bits;
        low = bits < low ? bits : low;
        high = bits > high ? bits : high;
    }
    if (low == high) return;
    int shift = (int)larger(0, 56 - __builtin_clzll(high - low));
    uint32_t ends[257] = {0};
    for (int64_t index = 0; index < count; index++) ends[(((uint64_t)items[index].bits - low) >> shift) + 1]++;
    for (int digit = 1; digit < 256; digit++) ends[digit] += ends[digit - 1];
    for (int64_t index = 0; index < count; index++)
        spare[ends[((uint64_t)items[index].bits - low) >> shift]++] = items[index];
    memcpy(items, spare, (size_t)count * sizeof(SortItem));
    for (uint32_t digit = 0, start = 0; shift && digit < 256; start = ends[digit++])
        if (ends[digit] - start > 1) sort_by_bits(items + start, spare, ends[digit] - start);
}

// Seven bytes from `offset` on, then how many of them there are: eight if more follow.
static uint64_t string_rank(String *string, int64_t offset) {
    int64_t left = string->length - offset;
    if (left >= 8) return (__builtin_bswap64(bytes_load_word(string->data + offset)) & ~255ull) | 8;
    uint64_t ranked = (uint64_t)left;
    for (int64_t index = 0; index < left; index++)
        ranked |= (uint64_t)(uint8_t)string->data[offset + index] << (56 - 8 * index);
    return ranked;
}

// Of a string or a float.
static uint64_t rank(const SortItem *item, int64_t offset) {
    if (item->tag == TAG_STRING) return string_rank((String *)item->bits, offset);
    return (uint64_t)(item->bits < 0 ? -(item->bits & INT64_MAX) : item->bits) ^ 1ull << 63;
}

// Each of `ranked` has, as its position, the index of one of `items`. Strings that tie go on to their next bytes.
static void sort_by_rank(const SortItem *items, SortItem *ranked, SortItem *spare, int64_t count, int64_t offset,
                         uint64_t flip) {
    op_stack_check();
    for (int64_t index = 0; index < count; index++)
        ranked[index].bits = (int64_t)(rank(&items[ranked[index].position], offset) ^ flip);
    sort_by_bits(ranked, spare, count);
    if (items->tag != TAG_STRING) return;
    for (int64_t start = 0, end; start < count; start = end) {
        for (end = start + 1; end < count && ranked[end].bits == ranked[start].bits;) end++;
        if (end - start > 1 && ((ranked[start].bits ^ flip) & 255) == 8)
            sort_by_rank(items, ranked + start, spare, end - start, offset + 7, flip);
    }
}

static bool has_plain_order(const SortItem *items, int64_t count, int64_t flags) {
    uint32_t tag = items->tag;
    if (tag < TAG_INT || tag > TAG_STRING) return false;
    if (flags != SORT_REGULAR && flags != (tag == TAG_STRING ? SORT_STRING : SORT_NUMERIC)) return false;
    int numeric_strings = 0;
    for (const SortItem *item = items; item < items + count; item++) {
        if (item->tag != tag || value_is_nan(item_value(item))) return false;
        if (tag == TAG_INT && flags == SORT_NUMERIC && (item->bits > 1ll << 53 || item->bits < -(1ll << 53)))
            return false;
        if (tag != TAG_STRING || flags != SORT_REGULAR || (uint8_t)((String *)item->bits)->data[0] > '9') continue;
        bool whole;
        string_to_number(((String *)item->bits)->data, ((String *)item->bits)->length, &whole);
        if ((numeric_strings += whole) > 1) return false;
    }
    return true;
}

void sort_items(SortItem *items, int64_t count, Order *order) {
    if (count < 4 || !order->stable || !has_plain_order(items, count, order->flags))
        return sort_by_comparing(order, items, count);
    uint64_t flip = order->descending ? UINT64_MAX : 0;
    SortItem *spare = heap_allocate(count * sizeof(SortItem) * (items->tag == TAG_INT ? 1 : 2)),
             *ranked = spare + count;
    if (items->tag == TAG_INT) {
        for (int64_t index = 0; index < count; index++) items[index].bits ^= (int64_t)flip ^ INT64_MIN;
        sort_by_bits(items, spare, count);
        for (int64_t index = 0; index < count; index++) items[index].bits ^= (int64_t)flip ^ INT64_MIN;
    } else {
        for (int64_t index = 0; index < count; index++) ranked[index].position = (uint32_t)index;
        sort_by_rank(items, ranked, spare, count, 0, flip);
        for (int64_t index = 0; index < count; index++) spare[index] = items[ranked[index].position];
        memcpy(items, spare, (size_t)count * sizeof(SortItem));
    }
    heap_free(spare);
}
