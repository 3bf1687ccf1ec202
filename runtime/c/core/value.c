// Freeing values, however deeply they nest, and resources.
#include "process.h"

// Containers below this depth are put on a list, which the deepest call works off, so the stack stays shallow.
enum { DESTROY_DEPTH_LIMIT = 512 };

int destroy_depth;
static Value *postponed;
static size_t postponed_count, postponed_capacity;

static inline void destroy_container(Value value) {
    if (value.tag == TAG_OBJECT) object_destroy_hook(as_object(value));
    else array_destroy(as_array(value));
}

static COLD void destroy_deep(Value value) {
    if (destroy_depth > DESTROY_DEPTH_LIMIT) {
        if (postponed_count == postponed_capacity) {
            size_t grown = postponed_capacity * 2 + 16;
            postponed = heap_reallocate(postponed, grown * sizeof(Value));
            postponed_capacity = grown;
        }
        postponed[postponed_count++] = value_retain(value); // a destructor may yet reach it through a weak reference
        return;
    }
    destroy_depth++;
    destroy_container(value);
    while (postponed_count) {
        Value next = postponed[--postponed_count];
        if (--((Counted *)next.bits)->refcount == 0) destroy_container(next);
    }
    destroy_depth--;
}

OUTLINED void destroy_nested(Value value) {
    if (unlikely(destroy_depth >= DESTROY_DEPTH_LIMIT)) return destroy_deep(value);
    destroy_depth++;
    destroy_container(value);
    destroy_depth--;
}

OUTLINED void resource_destroy(Resource *resource) {
    resource->refcount = 1; // closing may run PHP code that handles it
    resource_close(resource);
    if (--resource->refcount == 0) heap_free(resource);
}

OUTLINED void ref_destroy(Ref *ref) {
    Value inner = ref->value;
    if (unlikely(ref->flags)) ref_unwatch(ref);
    heap_free(ref);
    value_release(inner);
}

void string_free(String *string) { heap_free(string); }

// Releases the elements of a small list up to the first that takes a call to free, and tells whether that was all.
static inline bool release_simple_elements(Array *list) {
    Value *values = array_values(list);
    for (uint32_t index = 0; index < list->used; index++) {
        if (values[index].tag < TAG_STRING) continue;
        Counted *counted = (Counted *)values[index].bits;
        size_t words = 0;
        if (counted->refcount == 1 && (values[index].tag != TAG_STRING || !(words = heap_block_words(counted)))) {
            list->data = values + index;
            list->used -= index;
            return false;
        }
        if (words) heap_free_small(counted, words);
        else counted->refcount--;
    }
    return true;
}

void array_free(Array *array) {
    bool is_small_list = array->kind != ARRAY_HASH && array->flags == ARRAY_EMBEDDED;
    if (is_small_list && (array->kind != ARRAY_VALUES || release_simple_elements(array))) return heap_free(array);
    destroy_nested(array_value(array));
}

void value_destroy(Value value) {
    if (value.tag == TAG_STRING) return heap_free(as_string(value));
    if (value.tag == TAG_ARRAY) return array_free(as_array(value));
    if (value.tag == TAG_OBJECT) return destroy_nested(value);
    if (value.tag == TAG_RESOURCE) return resource_destroy(as_resource(value));
    ref_destroy(as_ref(value));
}

void value_discard(OWNED Value value) {
    if (value.tag >= TAG_STRING && value.bits) value_release(value);
}

void string_discard(OWNED String *string) { value_discard(string_value(string)); }
void array_discard(OWNED Array *array) { value_discard(array_value(array)); }
void object_discard(OWNED Object *object) { value_discard(object_value(object)); }

int64_t last_resource_id = 3; // after STDIN, STDOUT and STDERR

static const char closed_type_name[] = "Unknown";

Resource *resource_new(const char *type_name, void *pointer, void (*close)(Resource *resource)) {
    Resource *resource = heap_allocate(sizeof(Resource));
    *resource = (Resource){1, ++last_resource_id, type_name, pointer, close};
    return resource;
}

void resource_close(Resource *resource) {
    void (*close)(Resource *) = resource->close;
    resource->close = NULL;
    if (close) close(resource);
    resource->type_name = closed_type_name;
    resource->pointer = NULL;
}

bool resource_is_closed(Resource *resource) { return resource->type_name == closed_type_name; }
