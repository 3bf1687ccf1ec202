// What both directions share: the program's types and classes, and what JavaScript has lent.
#include "wire.h"

#include <string.h>

extern Class class___Loan;

Schema wire_schema;
static Builder returned_ids;

void php___wire_start(Object *objects, Array *types, Array *class_names, Array *class_details) {
    size_t size = (class_names->count + 1) * sizeof(Class *);
    wire_schema = (Schema){{object_retain(objects)},
                           array_retain(types),
                           array_retain(class_names),
                           array_retain(class_details),
                           memset(heap_allocate(size), 0, size)};
}

void php___wire_set_helper(int64_t index, Value helper) {
    wire_schema.helpers[HELPER_HANDLES + index] = helper.tag == TAG_OBJECT ? object_retain(as_object(helper)) : NULL;
}

Class *wire_class(int64_t index, bool autoload) {
    if (index < 0 || !wire_schema.class_names || index >= wire_schema.class_names->count) return NULL;
    Class **class = &wire_schema.classes[index];
    if (!*class) *class = class_find(as_string(array_get_int(wire_schema.class_names, index)), autoload);
    return *class;
}

static void give_back(double id) { builder_add(&returned_ids, (char *)&id, sizeof id); }

// Not a destructor: a program that has one is optimised less.
static void loan_free(Object *loan) { give_back(*NATIVE_STATE(double, loan)); }

const NativeClass loan_native = {.size = sizeof(double), .free = loan_free};

Object *loan_new(double id) {
    Object *loan = pending_exception ? NULL : object_new(class_ready(&class___Loan));
    if (loan) *NATIVE_STATE(double, loan) = id;
    else give_back(id);
    return loan;
}

double php___Loan_id(Object *this) { return *NATIVE_STATE(double, this); }

String *php___wire_returned_loans(void) {
    String *ids = builder_finish(&returned_ids);
    returned_ids = (Builder){0};
    return ids;
}
