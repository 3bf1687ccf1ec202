// The binary heap of SplHeap and SplPriorityQueue. The exact sequence of comparisons decides how ties come out.
#include "php.h"

extern Class class_RuntimeException;

enum { EXTRACT_DATA = 1, EXTRACT_PRIORITY = 2, EXTRACT_BOTH = 3 };

typedef struct {
    Value priority, data; // SplHeap keeps its elements as priorities
} HeapEntry;

typedef struct {
    HeapEntry *entries;
    int64_t count, capacity, flags;
    Function *compare; // a subclass's own, or NULL
    bool is_minimum, is_corrupted, is_changing;
} BinaryHeap;

#define HEAP(object) NATIVE_STATE(BinaryHeap, object)

static void initialize_heap(Object *object) {
    Function *compare = class_method(object->class, LITERAL("compare"));
    if (compare->flags & IS_BUILTIN)
        HEAP(object)->is_minimum = string_equals(compare->class->name, LITERAL("SplMinHeap"));
    else HEAP(object)->compare = compare;
}

static void initialize_queue(Object *object) {
    initialize_heap(object);
    HEAP(object)->flags = EXTRACT_DATA;
}

static void traverse(Object *object, Visit visit) {
    BinaryHeap *heap = HEAP(object);
    if (heap->is_changing) return; // one entry is then in two places
    for (int64_t index = 0; index < heap->count; index++) {
        visit(heap->entries[index].priority);
        visit(heap->entries[index].data);
    }
}

static void release(Value value) { value_release(value); }
static void retain(Value value) { value_retain(value); }

static void free_heap(Object *object) {
    traverse(object, release);
    if (HEAP(object)->entries) heap_free(HEAP(object)->entries);
}

static void clone_heap(Object *copy, Object *original) {
    BinaryHeap *heap = HEAP(copy);
    *heap = *HEAP(original);
    heap->is_changing = false;
    if (!heap->entries) return;
    size_t size = heap->capacity * sizeof(HeapEntry);
    heap->entries = __builtin_memcpy(heap_allocate(size), heap->entries, size);
    traverse(copy, retain);
}

const NativeClass spl_heap_class = {sizeof(BinaryHeap), initialize_heap, free_heap, clone_heap, .traverse = traverse};
const NativeClass priority_queue_class = {sizeof(BinaryHeap), initialize_queue, free_heap, clone_heap,
                                          .traverse = traverse};

static __attribute__((noinline)) int64_t compare_slowly(Object *this, Value left, Value right) {
    BinaryHeap *heap = HEAP(this);
    if (pending_exception) return 0;
    heap->is_changing = true;
    int64_t order;
    if (heap->compare) {
        Value result = callee_call((Callee){(int64_t)heap->compare, (uint64_t)this}, 2, (Value[]){left, right});
        order = value_to_int(result);
        value_release(result);
    } else {
        order = heap->is_minimum ? value_compare(right, left) : value_compare(left, right);
    }
    heap->is_changing = false;
    if (pending_exception) heap->is_corrupted = true;
    return pending_exception ? 0 : order;
}

// Orders floats, and tuples of ints. Zero for anything else.
static inline int64_t compare_plainly(Value left, Value right) {
    if (left.tag == TAG_FLOAT && right.tag == TAG_FLOAT)
        return (as_float(left) > as_float(right)) - (as_float(left) < as_float(right));
    if (left.tag != TAG_ARRAY || right.tag != TAG_ARRAY) return 0;
    Array *first = as_array(left), *second = as_array(right);
    if (first->kind != ARRAY_INTS || second->kind != ARRAY_INTS || first->count != second->count) return 0;
    for (uint32_t index = 0; index < first->count; index++) {
        if (array_words(first)[index] != array_words(second)[index])
            return array_words(first)[index] > array_words(second)[index] ? 1 : -1;
    }
    return 0;
}

// Whether comparing `left` with `right` gives a result of this sign.
static inline bool is_ordered(Object *this, bool is_native, int sign, Value left, Value right) {
    if (likely(is_native && left.tag == TAG_INT && right.tag == TAG_INT)) {
        return (sign > 0) != HEAP(this)->is_minimum ? left.bits > right.bits : left.bits < right.bits;
    }
    int64_t order = is_native ? compare_plainly(left, right) : 0;
    if (order && HEAP(this)->is_minimum) order = -order;
    if (!order) order = compare_slowly(this, left, right);
    return sign > 0 ? order > 0 : order < 0;
}

static COLD bool refuse(const char *message) {
    throw_error(&class_RuntimeException, "%s", message);
    return false;
}

bool spl_heap_check(Object *this, bool will_change) {
    if (HEAP(this)->is_corrupted) return refuse("Heap is corrupted, heap properties are no longer ensured.");
    return !(will_change && HEAP(this)->is_changing) ||
           refuse("Heap cannot be changed when it is already being modified.");
}

void spl_heap_insert(Object *this, Value data, Value priority) {
    BinaryHeap *heap = HEAP(this);
    if (!spl_heap_check(this, true)) return;
    if (unlikely(heap->count == heap->capacity)) {
        heap->capacity = heap->capacity ? heap->capacity * 2 : 16;
        size_t size = heap->capacity * sizeof(HeapEntry);
        heap->entries = heap->entries ? heap_reallocate(heap->entries, size) : heap_allocate(size);
    }
    HeapEntry *entries = heap->entries, entry = {value_retain(priority), value_retain(data)};
    bool is_native = !heap->compare;
    uint64_t index = heap->count;
    for (; index > 0 && is_ordered(this, is_native, -1, entries[(index - 1) / 2].priority, priority);
         index = (index - 1) / 2) {
        entries[index] = entries[(index - 1) / 2];
    }
    entries[index] = entry;
    heap->count++;
}

static HeapEntry take_top(Object *this) {
    BinaryHeap *heap = HEAP(this);
    int64_t count = --heap->count, index = 0;
    HeapEntry *entries = heap->entries, top = entries[0], bottom = entries[count];
    bool is_native = !heap->compare;
    for (int64_t child; index < count / 2; index = child) {
        child = index * 2 + 1;
        child += is_ordered(this, is_native, 1, entries[child + 1].priority, entries[child].priority);
        if (!is_ordered(this, is_native, -1, bottom.priority, entries[child].priority)) break;
        entries[index] = entries[child];
    }
    entries[index] = bottom;
    return top;
}

static Value present(OWNED HeapEntry entry, int64_t flags) {
    if (flags != EXTRACT_BOTH) {
        value_release(flags == EXTRACT_DATA ? entry.priority : entry.data);
        return flags == EXTRACT_DATA ? entry.data : entry.priority;
    }
    static ArrayLiteral *shape;
    if (unlikely(!shape)) {
        shape = heap_allocate(sizeof *shape + 4 * sizeof(Value));
        *shape = (ArrayLiteral){.count = 2};
        shape->items[0] = string_value(LITERAL("data"));
        shape->items[2] = string_value(LITERAL("priority"));
        shape->items[1] = shape->items[3] = NULL_VALUE;
    }
    return array_value(op_array_from_shape(shape, (Value[]){entry.data, entry.priority}));
}

Value spl_heap_entry(Object *this, int64_t index, int64_t flags) {
    HeapEntry entry = HEAP(this)->entries[index];
    return present((HeapEntry){value_retain(entry.priority), value_retain(entry.data)}, flags);
}

Value spl_heap_extract(Object *this) {
    if (!spl_heap_check(this, true) || (!HEAP(this)->count && !refuse("Can't extract from an empty heap")))
        return NULL_VALUE;
    return present(take_top(this), HEAP(this)->flags);
}

Value spl_heap_top(Object *this) {
    if (!spl_heap_check(this, false) || (!HEAP(this)->count && !refuse("Can't peek at an empty heap")))
        return NULL_VALUE;
    return spl_heap_entry(this, 0, HEAP(this)->flags);
}

void spl_heap_drop_top(Object *this) {
    if (HEAP(this)->is_changing) spl_heap_check(this, true);
    else if (HEAP(this)->count) value_release(present(take_top(this), 0));
}

int64_t spl_heap_set_flags(Object *this, int64_t flags) {
    if (!(flags & EXTRACT_BOTH)) return refuse("Must specify at least one extract flag");
    return HEAP(this)->flags = flags & EXTRACT_BOTH;
}

int64_t spl_heap_count(Object *this) { return HEAP(this)->count; }
int64_t spl_heap_flags(Object *this) { return HEAP(this)->flags; }
bool spl_heap_is_corrupted(Object *this) { return HEAP(this)->is_corrupted; }
void spl_heap_recover(Object *this) { HEAP(this)->is_corrupted = false; }
