// Makes reflectors reflect records. As in PHP, their properties are written past any hooks of a subclass.
#include "core/members.h"

typedef struct {
    Class *class;
    int64_t record, name, owner; // slots; the last is -1 unless it reflects a member
} Layout;

static int64_t slot_named(Class *class, String *name) {
    Property *property = names_find(&class->properties, name);
    return property ? property->slot : -1;
}

static Layout *layout_of(Class *class) {
    static Layout recent[32];
    Layout *layout = &recent[class->number % 32];
    if (likely(layout->class == class)) return layout;
    Class *builtin = class;
    while (!(builtin->flags & IS_BUILTIN)) builtin = builtin->parent;
    *layout = (Layout){class, slot_named(builtin, LITERAL("reflected")), slot_named(builtin, LITERAL("name")),
                       slot_named(builtin, LITERAL("class"))};
    return layout;
}

INLINED void fill_slot(Object *reflector, int64_t slot, Value value) {
    op_slot_assign(&reflector->slots[slot], value_retain(value), NULL, current_site);
}

Object *reflector_fill(Object *reflector, Array *record) {
    Layout layout = *layout_of(reflector->class);
    fill_slot(reflector, layout.record, array_value(record));
    fill_slot(reflector, layout.name, hash_find_field(record, LITERAL("name"))->value);
    if (layout.owner >= 0) fill_slot(reflector, layout.owner, hash_find_field(record, LITERAL("className"))->value);
    return object_retain(reflector);
}

static Object *reflector_of(Class *class, Array *record) {
    Object *reflector = object_new(class);
    reflector_fill(reflector, record)->refcount--;
    return reflector;
}

Object *reflector_new(String *class_name, Array *record) { return reflector_of(class_find(class_name, false), record); }

Array *reflector_list(String *class_name, Array *records) {
    Class *class = class_find(class_name, false);
    Array *reflectors = array_new_of_kind(ARRAY_VALUES, records->count);
    ARRAY_EACH(records, position) {
        array_push(reflectors, object_value(reflector_of(class, as_array(array_value_at(records, position)))));
    }
    return reflectors;
}
