// The cases of enums, and the methods that every enum has.
#include "members.h"

#include <inttypes.h>

Object *enum_case_new(ClassConstant *constant) {
    Class *class = constant->class;
    Type *backing = class->declaration->backing_type;
    Value value = initializer_evaluate(constant->declaration->initializer, class);
    if (backing && !(backing->mask & TAG_BIT(value.tag))) {
        if (!pending_exception)
            throw_error(&class_TypeError, "Enum case type %s does not match enum backing type %s",
                        value_type_name(value), backing->text->data);
        value_release(value);
        return NULL;
    }
    Object *object = op_new_plain(class, class->slot_count);
    object->slots[ENUM_NAME] = string_value(string_retain(constant->declaration->name));
    if (backing) object->slots[ENUM_VALUE] = value;
    return object;
}

Value enum_case_find(Class *class, String *name) {
    ClassConstant *constant = names_find(&class_ready(class)->constants, name);
    return constant && (constant->declaration->flags & IS_ENUM_CASE) ? class_constant_value(constant) : UNDEF_VALUE;
}

static Array *cases_list(Class *class) {
    Array *cases = array_new(class->constants.count);
    for (uint32_t index = 0; index < class->constants.count && !pending_exception; index++) {
        ClassConstant *constant = class->constants.entries[index].item;
        if (constant->declaration->flags & IS_ENUM_CASE)
            array_push(cases, value_retain(class_constant_value(constant)));
    }
    return cases;
}

static Value backing_key(Value value) { return value.tag == TAG_STRING ? string_to_key(as_string(value)) : value; }

COLD bool enum_index_cases(Class *class) {
    if (!class_evaluate(class)) return false;
    Array *cases = cases_list(class), *by_value = array_new_hash(cases->count);
    ARRAY_EACH(cases, position) {
        Object *object = as_object(array_value_at(cases, position));
        Value key = backing_key(object->slots[ENUM_VALUE]), earlier = array_get(by_value, key);
        if (earlier.tag != TAG_UNDEF && !pending_exception)
            throw_error(&class_Error, "Duplicate value in enum %s for cases %s and %s", class->name->data,
                        as_string(as_object(earlier)->slots[ENUM_NAME])->data,
                        as_string(object->slots[ENUM_NAME])->data);
        array_set(by_value, key, object_value(object_retain(object)));
    }
    array_release(cases);
    if (pending_exception || class->cases) array_release(by_value); // evaluating a case may have indexed them all
    else class->cases = by_value;
    return !pending_exception;
}

static Value enum_cases(void *context, Value *args, int64_t count, Function *function) {
    Frame frame;
    op_frame_enter(&frame, function, context, args, count);
    op_check_argument_count(&frame);
    Value cases = pending_exception ? NULL_VALUE : array_value(cases_list(function->class));
    op_frame_leave(&frame);
    return cases;
}

// The parameter is declared `string|int`, and is then narrowed to the backing type.
static Value backing_argument(Frame *frame, Type *backing) {
    Value *argument = &frame->args[0];
    if (likely(frame->count == 1 && (backing->mask & TAG_BIT(argument->tag)))) return *argument;
    op_check_argument_count(frame);
    if (pending_exception) return NULL_VALUE;
    bool is_strict = site_is_strict(frame->call_site);
    if (argument->tag == TAG_NULL || (!is_strict && (backing->mask & TAG_BIT(TAG_STRING)))) op_parameter(frame, 0, 0);
    if (!pending_exception && !(backing->mask & TAG_BIT(argument->tag)) &&
        !type_coerce(backing->mask, argument, is_strict) && !pending_exception)
        parameter_error(&class_TypeError, frame->function, 0, "must be of type %s, %s given", backing->text->data,
                        value_given_name(*argument));
    return *argument;
}

static Value enum_from(void *context, Value *args, int64_t count, Function *function) {
    Frame frame;
    op_frame_enter(&frame, function, context, args, count);
    Class *class = function->class;
    Value value = backing_argument(&frame, class->declaration->backing_type), found = UNDEF_VALUE;
    if (!pending_exception && (class->cases || enum_index_cases(class)))
        found = array_get(class->cases, backing_key(value));
    bool must_exist = !(function->return_type->mask & TAG_BIT(TAG_NULL));
    if (found.tag == TAG_UNDEF && must_exist && !pending_exception) {
        if (value.tag == TAG_INT)
            throw_error(&class_ValueError, "%" PRId64 " is not a valid backing value for enum %s", value.bits,
                        class->name->data);
        else
            throw_error(&class_ValueError, "\"%s\" is not a valid backing value for enum %s", as_string(value)->data,
                        class->name->data);
    }
    op_frame_leave(&frame);
    return found.tag == TAG_UNDEF ? NULL_VALUE : value_retain(found);
}

// Each method takes its signature from the interface that declares it.
static void method_add(Class *class, Class *interface, String *name, Entry entry) {
    Function *method = heap_allocate(sizeof(Function));
    *method = *class_method(interface, name);
    method->entry = entry;
    method->class = class;
    method->flags &= ~MODIFIER_ABSTRACT;
    names_add(&class->methods, name, method);
}

void enum_add_methods(Class *class) {
    method_add(class, &class_UnitEnum, LITERAL("cases"), enum_cases);
    if (!class->declaration->backing_type) return;
    method_add(class, &class_BackedEnum, LITERAL("from"), enum_from);
    method_add(class, &class_BackedEnum, LITERAL("tryFrom"), enum_from);
}
