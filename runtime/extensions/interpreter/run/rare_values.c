// The rare steps on values: general operators, conversions, arrays and classes.
#include "steps.h"

// `mode` is an UPDATE_.
RARE_STEP(arithmetic) {
    Value left = READ(left), right = READ(right);
    if (ip->mode != UPDATE_CONCAT)
        return GIVE(ip->mode == UPDATE_POWER ? op_power(left, right, ip->site)
                                             : arithmetic(ip->mode, left, right, ip->site));
    // Converting one may run code that frees the other.
    value_retain(right);
    Value first = op_to_printable(left, ip->site),
          second = pending_exception ? NULL_VALUE : op_to_printable(right, ip->site);
    Value joined = string_value(op_concat_two(first, second));
    value_release(right);
    value_release(first);
    value_release(second);
    return GIVE(joined);
}

// `<=>`, or with `mode` `xor`.
RARE_STEP(compare) {
    Value left = READ(left), right = READ(right);
    return GIVE(ip->mode ? bool_value(op_to_bool(left, ip->site) != op_to_bool(right, ip->site))
                         : int_value(op_compare(left, right, ip->site)));
}

// max() of two with `mode`, or else min().
RARE_STEP(extreme) {
    Value left = READ(left), right = READ(right);
    return GIVE(op_extreme(left, right, ip->mode ? 1 : -1, ip->site));
}

RARE_STEP(bit_not) { return GIVE(op_bit_not(READ(left), ip->site)); }

RARE_STEP(cast) {
    Value value = READ(left);
    switch (ip->mode) {
    case TO_INT: return GIVE(int_value(op_to_int(value, ip->site)));
    case TO_FLOAT: return GIVE(float_value(op_to_float(value, ip->site)));
    case TO_STRING: return GIVE_COUNTED(string, op_to_string(value, ip->site));
    case TO_ARRAY: return GIVE_COUNTED(array, op_to_array(value, ip->site));
    case TO_OBJECT: return GIVE_COUNTED(object, op_to_object(value, ip->site));
    default: return GIVE(op_to_printable(value, ip->site));
    }
}

// These three take the `right` registers from `to` on.
RARE_STEP(join) {
    Value *parts = REGISTER_AT(ip->to);
    String *joined = op_concat(parts, ip->right);
    for (int32_t index = 0; index < ip->right; index++) register_clear(&parts[index], ip->site);
    *parts = string_value(joined);
    return ip + 1;
}

static const Instruction *give_array(char *registers, const Instruction *ip, Array *array) {
    for (int32_t index = 1; index < ip->right; index++) REGISTER_AT(ip->to)[index].tag = TAG_NULL;
    *REGISTER_AT(ip->to) = array_value(array);
    return ip + 1;
}

RARE_STEP(list) { return give_array(registers, ip, op_array_from_list(REGISTER_AT(ip->to), ip->right)); }
RARE_STEP(record) { return give_array(registers, ip, op_array_from_shape(ip->data, REGISTER_AT(ip->to))); }
RARE_STEP(new_array) { return GIVE(array_value(array_new(ip->right))); }

RARE_STEP(add_item) {
    // A variable that is undefined counts as the empty string, without the deprecation that null gets.
    bool is_undefined = ip->right >= 0 && OPERAND(right)->tag == TAG_UNDEF;
    Value value = TAKE_VALUE(ABSENT_WARNS), key = READ(right);
    op_array_add(array_own_slot(REGISTER_AT(ip->left)), is_undefined ? string_value((String *)&empty_string) : key,
                 value, ip->site);
    RELEASE(CONSUMES_RIGHT);
    return NEXT;
}

RARE_STEP(spread_items) {
    op_array_spread(array_own_slot(REGISTER_AT(ip->left)), READ(value), ip->site);
    RELEASE(CONSUMES_VALUE);
    return NEXT;
}

// For a subject with one of the tags in `right`, `data` has the distances to the cases, and `to` is the default.
RARE_STEP(jump_table) {
    Value subject = READ_AS(left, ip->right == ALL_VALUE_TAGS ? ABSENT_WARNS : ABSENT_IS_NULL);
    if (pending_exception || !(ip->right >> subject.tag & 1)) return NEXT;
    Value distance = subject.tag == TAG_INT || subject.tag == TAG_STRING ? array_get(ip->data, subject) : UNDEF_VALUE;
    return distance.tag == TAG_INT ? ip + distance.bits : jump(run, ip);
}

RARE_STEP(unhandled_match) {
    op_unhandled_match(READ_AS(left, ABSENT_IS_NULL), ip->site);
    return NEXT;
}

RARE_STEP(echo) {
    op_echo(READ(left), ip->site);
    RELEASE(CONSUMES_LEFT);
    return NEXT;
}

RARE_STEP(clone) { return GIVE_COUNTED(object, op_clone(READ(left), run->scope, ip->site)); }

// With `mode`, `right` is a Class.
RARE_STEP(instance_of_value) {
    Value value = READ(left);
    return CONCLUDE(ip->mode ? op_instance_of_class(value, POINTER(right))
                             : op_instance_of_value(value, READ(right), ip->site));
}

RARE_STEP(class_of) { return GIVE_POINTER(op_class_of(READ(left), run->scope, run->called, ip->site)); }
RARE_STEP(class_relative) { return GIVE_POINTER(op_class_relative(run->scope, run->called, ip->mode, ip->site)); }
RARE_STEP(constant_name) { return GIVE_COUNTED(string, op_constant_name(READ(left), ip->site)); }

static Value name_of(Class *class) { return value_retain(string_value(class ? class->name : (String *)&empty_string)); }

RARE_STEP(class_name) {
    if (ip->mode == NAME_OF_OBJECT) return GIVE_COUNTED(string, op_class_name_of(READ(left), ip->site));
    return GIVE(name_of(ip->mode == NAME_OF_CLASS ? POINTER(left) : run->scope));
}

// get_class(), get_parent_class() or get_called_class() without arguments, by the RELATIVE_ in `mode`.
RARE_STEP(class_query) {
    current_site = ip->site;
    if (!run->scope && ip->mode != RELATIVE_PARENT) {
        throw_error(&class_Error, "%s must be called from within a class",
                    ip->mode == RELATIVE_SELF ? "get_class() without arguments" : "get_called_class()");
        return NEXT;
    }
    if (ip->mode == RELATIVE_STATIC) return GIVE(name_of(run->called));
    raise_error(E_DEPRECATED, "Calling %s() without arguments is deprecated",
                ip->mode == RELATIVE_SELF ? "get_class" : "get_parent_class");
    Class *class = ip->mode == RELATIVE_SELF || !run->scope ? run->scope : run->scope->parent;
    return GIVE(class ? name_of(class) : FALSE_VALUE);
}

RARE_STEP(require_enum) {
    op_require_enum(READ(left), ip->site);
    return NEXT;
}

// The subject goes to `to`, and its position after it. With `mode`, `left` is a reference.
RARE_STEP(iterate) {
    Value subject = ip->mode ? op_iterate_by_reference(POINTER(left), run->scope, ip->site)
                             : op_iterate(READ(left), run->scope, ip->site);
    REGISTER_AT(ip->to)[1] = int_value(0);
    return GIVE(subject);
}

RARE_STEP(next_reference) {
    Value *loop = REGISTER_AT(ip->left);
    int64_t position = op_iterator_seek(*loop, loop[1].bits, ip->site);
    if (position < 0 || pending_exception) return NEXT;
    loop[1].bits = position + 1;
    Ref *element = op_iterator_reference(*loop, position, ip->site);
    if (element) *REGISTER_AT(ip->value) = ref_value(element);
    if (ip->mode && !pending_exception) *REGISTER_AT(ip->right) = op_iterator_key(*loop, position, ip->site);
    return pending_exception ? activation_unwind(run, ip) : jump(run, ip);
}
