// Passing and receiving arguments: by reference, by name, unpacked, and from C.
#include "array_storage.h"
#include "members.h"

enum { ON_STACK = 16 };

// Named arguments that only a variadic parameter can take travel beside the `args` that they belong to.
static Mark *named_extras;

Array *named_extras_of(Value *args) {
    for (Mark *mark = named_extras; mark; mark = mark->next)
        if (mark->subject == args) return mark->data;
    return NULL;
}

static int64_t fixed_count(Function *function) {
    return function->parameter_count - (function->parameter_count && (function->flags & IS_VARIADIC));
}

// The count of the fixed parameters if none of them has the name.
static int64_t parameter_index(Function *function, String *name) {
    int64_t index = 0, count = fixed_count(function);
    while (index < count && !string_equals(function->parameters[index].name, name)) index++;
    return index;
}

int64_t passing_mode_find(Function *function, int64_t index, String *name) {
    Parameter *parameter = parameter_at(function, name ? parameter_index(function, name) : index);
    return !parameter ? 0 : parameter->flags & PREFERS_REFERENCE ? 2 : (parameter->flags & IS_BY_REFERENCE) != 0;
}

COLD static void warn_not_reference(Function *function, int64_t index) {
    String *title = function_title(function), *parameter = parameter_title(function, index);
    raise_error(E_WARNING, "%s(): Argument %s must be passed by reference, value given", title->data, parameter->data);
    string_release(title);
    string_release(parameter);
}

void op_cannot_pass_by_reference(Callee callee, int64_t index, String *name, const Site *site) {
    current_site = site;
    Function *function = callee_function(callee);
    if (name) index = parameter_index(function, name);
    parameter_error(&class_Error, function, index, "could not be passed by reference");
}

// What a parameter gets of a value that C holds, which may or may not be a reference.
static inline Value argument_from_c(Function *function, int64_t index, String *name, Value value) {
    int64_t mode = op_passing_mode(callee_of(function, NULL), index, name);
    if (likely(!mode))
        return value_retain(unlikely(value.tag == TAG_REF) && !is_magic_stand_in(function) ? value_deref(value)
                                                                                           : value);
    if (value.tag == TAG_REF || mode == 2) return value_retain(value);
    warn_not_reference(function, name ? parameter_index(function, name) : index);
    return ref_value(ref_new(value_retain(value)));
}

static inline Value call_unless_thrown(Callee callee, OWNED Value *args, int64_t count, const Site *site) {
    Value result = NULL_VALUE;
    if (likely(!pending_exception)) result = op_call(callee, args, count, site);
    else
        for (int64_t index = 0; index < count; index++) value_release(args[index]);
    current_site = site;
    return result;
}

Value callee_enter(Callee callee, int64_t count, const Value *args) {
    Value copies[count + 1];
    for (int64_t index = 0; index < count; index++)
        copies[index] = argument_from_c(callee_function(callee), index, NULL, args[index]);
    return call_unless_thrown(callee, copies, count, current_site);
}

Value callee_call(Callee callee, int64_t count, const Value *args) {
    return dereference_owned(callee_enter(callee, count, args));
}

Value method_call(Object *object, String *name, int64_t count, const Value *args) {
    const Site *site = current_site;
    Callee callee = method_resolve(object_value(object), name, NULL, object->class, NULL);
    current_site = site;
    if (!callee_function(callee)) return NULL_VALUE;
    object_retain(object);
    Value result = callee_call(callee, count, args);
    object_release(object);
    return result;
}

COLD static void refuse_overwrite(String *name) {
    throw_error(&class_Error, "Named parameter $%s overwrites previous argument", name->data);
}

static bool ends_in_name(Array *arguments) {
    return arguments->kind == ARRAY_HASH && arguments->used &&
           array_key_at(arguments, arguments->used - 1).tag == TAG_STRING;
}

static void arguments_add(Array *arguments, String *name, OWNED Value value, const char *circumstance) {
    if (!name && !ends_in_name(arguments)) return array_push(arguments, value);
    if (name && array_get_string(arguments, name).tag == TAG_UNDEF) {
        array_make_hash(arguments);
        return hash_add(arguments, string_value(name), value);
    }
    if (name) refuse_overwrite(name);
    else throw_error(&class_Error, "Cannot use positional argument after named argument%s", circumstance);
    value_release(value);
}

void op_arguments_add(Array *arguments, String *name, Value value, const Site *site) {
    current_site = site;
    arguments_add(arguments, name, value, "");
}

static bool takes_only_values(Callee callee) { return !(callee_function(callee)->flags & HAS_REFERENCE_PARAMETER); }

static void spread_array(Array *arguments, Callee callee, Value *source) {
    Array *list = as_array(*source);
    if (array_is_flat(list) && arguments->kind != ARRAY_HASH && takes_only_values(callee)) {
        vector_box(arguments);
        vector_reserve(arguments, (int64_t)arguments->used + list->count);
        Value *target = array_values(arguments) + arguments->used;
        for (int64_t index = 0, count = list->count; index < count; index++)
            target[index] = value_retain(array_value_at(list, index));
        return array_set_length(arguments, (int64_t)arguments->used + list->count);
    }
    for (int64_t position = 0; !pending_exception && (position = array_seek(as_array(*source), position)) >= 0;
         position++) {
        Value key = array_key_at(as_array(*source), position), value;
        String *name = key.tag == TAG_STRING ? as_string(key) : NULL;
        if (op_passing_mode(callee, arguments->count, name))
            value = ref_value(op_slot_reference(array_slot_at(array_own_slot(source), position)));
        else value = value_retain(array_value_at(as_array(*source), position));
        arguments_add(arguments, name, value, " during unpacking");
    }
}

static void spread_element(Array *arguments, Callee callee, Value key, OWNED Value value) {
    if (key.tag == TAG_STRING) key = string_to_key(as_string(key));
    String *name = key.tag == TAG_STRING ? as_string(key) : NULL;
    if (!name && key.tag != TAG_INT) {
        if (!pending_exception) throw_error(&class_Error, "Keys must be of type int|string during argument unpacking");
        return value_release(value);
    }
    if (op_passing_mode(callee, arguments->count, name) == 1) {
        Function *function = callee_function(callee);
        String *title = function_title(function);
        raise_error(E_WARNING,
                    "Cannot pass by-reference argument %d of %s() by unpacking a Traversable, passing by-value instead",
                    (int)(name ? parameter_index(function, name) : arguments->count) + 1, title->data);
        string_release(title);
        value = ref_value(ref_new(value));
    }
    arguments_add(arguments, name, value, " during unpacking");
}

void op_arguments_spread(Array *arguments, Callee callee, Value *source, const Site *site) {
    current_site = site;
    if (source->tag == TAG_REF) source = &as_ref(*source)->value;
    if (source->tag == TAG_ARRAY) return spread_array(arguments, callee, source);
    if (source->tag == TAG_FAILED) return;
    if (!op_instance_of_class(*source, &class_Traversable))
        return throw_error(&class_TypeError, "Only arrays and Traversables can be unpacked, %s given",
                           source->tag == TAG_UNDEF ? "null" : value_given_name(*source));
    Value subject = op_iterate(*source, NULL, site);
    for (int64_t position = 0; !pending_exception && (position = op_iterator_seek(subject, position, site)) >= 0;
         position++) {
        Value value = op_iterator_value(subject, position, site);
        Value key = pending_exception ? NULL_VALUE : op_iterator_key(subject, position, site);
        spread_element(arguments, callee, key, value);
        value_release(key);
    }
    value_release(subject);
}

// Of the builtin functions, only those that pass their arguments on to a callback take names that they do not know.
static bool forwards_arguments(Function *function) {
    if (!(function->flags & IS_BUILTIN) || function->class) return true;
    Type *first = function->parameters[0].type;
    return first && first->mask == TYPE_CALLABLE;
}

// Gives the count of `args` in use. Those that were skipped stay UNDEF.
static int64_t arguments_place(Function *function, Array *arguments, Value *args, Array **extras) {
    int64_t count = 0;
    if (array_is_flat(arguments) && arguments->kind == ARRAY_VALUES && arguments->refcount == 1) {
        count = arguments->count;
        for (int64_t index = 0; index < count; index++) args[index] = array_values(arguments)[index];
        array_set_length(arguments, 0);
        return count;
    }
    if (array_is_flat(arguments)) {
        for (; count < arguments->count; count++) args[count] = value_retain(array_raw_at(arguments, count));
        return count;
    }
    ARRAY_EACH(arguments, position) {
        Value key = array_key_at(arguments, position), value = array_raw_at(arguments, position);
        int64_t index = key.tag == TAG_STRING ? parameter_index(function, as_string(key)) : count;
        if (key.tag == TAG_STRING && index == fixed_count(function)) {
            if (!(function->flags & IS_VARIADIC)) {
                throw_error(&class_Error, "Unknown named parameter $%s", as_string(key)->data);
                break;
            }
            if (!forwards_arguments(function)) {
                throw_error(&class_ArgumentCountError, "%s() does not accept unknown named parameters",
                            function->name->data);
                break;
            }
            if (!*extras) *extras = array_new_hash(0);
            array_set(*extras, key, value_retain(value));
        } else if (index < count && args[index].tag != TAG_UNDEF) {
            refuse_overwrite(as_string(key));
            break;
        } else {
            while (count <= index) args[count++] = UNDEF_VALUE;
            args[index] = value_retain(value);
        }
    }
    return count;
}

Value op_call_array(Callee callee, Array *arguments, const Site *site) {
    current_site = site;
    Function *function = callee_function(callee);
    int64_t capacity = arguments->count + function->parameter_count;
    Value nearby[ON_STACK], *args = capacity <= ON_STACK ? nearby : heap_allocate(capacity * sizeof(Value));
    Array *extras = NULL;
    int64_t count = arguments_place(function, arguments, args, &extras);
    array_release(arguments);
    Mark mark = {.subject = args, .data = extras};
    if (extras) mark_add(&named_extras, &mark);
    Value result = call_unless_thrown(callee, args, count, site);
    if (extras) {
        mark_remove(&named_extras, &mark);
        array_release(extras);
    }
    if (args != nearby) heap_free(args);
    return result;
}

Value callee_call_array(Callee callee, Array *given) {
    if (array_is_flat(given) && given->count <= ON_STACK && takes_only_values(callee)) {
        Value args[ON_STACK];
        for (int64_t index = 0; index < given->count; index++)
            args[index] = argument_from_c(callee_function(callee), index, NULL, array_raw_at(given, index));
        return dereference_owned(call_unless_thrown(callee, args, given->count, current_site));
    }
    Array *arguments = array_new(given->count);
    ARRAY_EACH(given, position) {
        Value key = array_key_at(given, position);
        String *name = key.tag == TAG_STRING ? as_string(key) : NULL;
        Value value = argument_from_c(callee_function(callee), arguments->count, name, array_raw_at(given, position));
        arguments_add(arguments, name, value, "");
        if (!pending_exception) continue;
        array_release(arguments);
        return NULL_VALUE;
    }
    return dereference_owned(op_call_array(callee, arguments, current_site));
}

void argument_count_refuse(Frame *frame) {
    Function *function = frame->function;
    String *title = function_title(function);
    int given = frame->count, required = function->required_count;
    const Site *call = frame->call_site;
    if (function->flags & IS_BUILTIN) {
        bool is_exact = required == function->parameter_count && !(function->flags & IS_VARIADIC);
        int expected = given < required ? required : function->parameter_count;
        throw_error(&class_ArgumentCountError, "%s() expects %s %d argument%s, %d given", title->data,
                    is_exact           ? "exactly"
                    : given < required ? "at least"
                                       : "at most",
                    expected, expected == 1 ? "" : "s", given);
    } else {
        String *place =
            site_is_internal(call) || !call->file
                ? string_from_c("")
                : string_printf(" in %s on line %d", op_file_path(call->file)->data, (int)(call->line & SITE_LINE));
        throw_error(&class_ArgumentCountError, "Too few arguments to function %s(), %d passed%s and %s %d expected",
                    title->data, given, place->data, required == fixed_count(function) ? "exactly" : "at least",
                    required);
        string_release(place);
    }
    string_release(title);
}

// Only a builtin passes a value where a reference is wanted, and the warning is its own.
COLD static void warn_value_given(Frame *frame, int64_t index) {
    const Site *site = current_site;
    current_frame = frame->caller;
    current_site = frame->call_site;
    warn_not_reference(frame->function, index);
    current_frame = frame;
    current_site = site;
}

static void argument_receive(Frame *frame, int64_t index, Value *argument) {
    Parameter *parameter = parameter_at(frame->function, index);
    bool wants_reference = parameter && (parameter->flags & (IS_BY_REFERENCE | PREFERS_REFERENCE));
    if (!wants_reference) {
        *argument = dereference_owned(*argument);
    } else if (argument->tag != TAG_REF) {
        *argument = ref_value(ref_new(*argument));
        if (!(parameter->flags & PREFERS_REFERENCE)) warn_value_given(frame, index);
    }
    argument_verify(argument, frame->function, index, frame->call_site);
}

// Whether the argument is already what the parameter wants, as far as that shows without a call.
INLINED bool argument_is_ready(Parameter *parameter, Value argument) {
    bool wants_reference = parameter->flags & (IS_BY_REFERENCE | PREFERS_REFERENCE);
    if (argument.tag == TAG_UNDEF || wants_reference != (argument.tag == TAG_REF)) return false;
    Type *type = parameter->type;
    Value value = value_deref(argument);
    if (!type || (type->mask & (TAG_BIT(value.tag) | TYPE_MIXED))) return true;
    if (value.tag == TAG_ARRAY) return type->mask & TYPE_ITERABLE;
    return value.tag == TAG_OBJECT && (type->mask & TYPE_CALLABLE) && as_object(value)->class == &class_Closure;
}

OUTLINED Value parameter_receive(Frame *frame, int64_t index) {
    if (index < frame->count && frame->args[index].tag != TAG_UNDEF) {
        argument_receive(frame, index, &frame->args[index]);
        return frame->args[index];
    }
    if (likely(index >= frame->function->required_count)) return UNDEF_VALUE;
    if (index < frame->count) parameter_error(&class_ArgumentCountError, frame->function, index, "not passed");
    else argument_count_refuse(frame);
    return NULL_VALUE;
}

Value parameter_check(Frame *frame, int64_t index) {
    Function *function = frame->function;
    if (index >= frame->count && index >= function->required_count) return UNDEF_VALUE;
    if (index < frame->count && index < function->parameter_count &&
        argument_is_ready(&function->parameters[index], frame->args[index]))
        return frame->args[index];
    return parameter_receive(frame, index);
}

Array *op_parameter_rest(Frame *frame, int64_t first) {
    Parameter *parameter = parameter_at(frame->function, first);
    int64_t end = first;
    for (; end < frame->count && !pending_exception; end++) {
        if (!parameter || !argument_is_ready(parameter, frame->args[end]))
            argument_receive(frame, end, &frame->args[end]);
    }
    for (int64_t index = first; index < end; index++) value_retain(frame->args[index]);
    Array *rest = op_array_from_list(frame->args + first, end - first), *extras = named_extras_of(frame->args);
    if (!extras) return rest;
    ARRAY_EACH(extras, position) {
        if (!pending_exception) argument_receive(frame, first + rest->count, array_slot_at(extras, position));
        array_set(rest, array_key_at(extras, position), value_retain(array_raw_at(extras, position)));
    }
    return rest;
}

Array *op_extra_arguments(Frame *frame, Array *declared) {
    if (frame->count == declared->count) return declared;
    Array *arguments = array_new_of_kind(ARRAY_VALUES, frame->count);
    for (int64_t index = 0; index < frame->count; index++) {
        Value value = index < declared->count ? array_get_int(declared, index) : frame->args[index];
        array_push(arguments, value.tag == TAG_UNDEF ? NULL_VALUE : value_retain(value_deref(value)));
    }
    array_release(declared);
    return arguments;
}

Array *op_saved_arguments(Array *saved, OWNED Array *declared) {
    Array *arguments = array_new_of_kind(ARRAY_VALUES, saved->count);
    for (int64_t index = 0; index < saved->count; index++)
        array_push(arguments, value_retain(array_get_int(index < declared->count ? declared : saved, index)));
    array_release(declared);
    return arguments;
}

// The `message` of the function's #[NoDiscard], or null.
static Value no_discard_message(Function *function) {
    Annotations *annotations = function->annotations;
    for (int64_t index = 0; annotations && index < annotations->attribute_count; index++) {
        if (!has_name(annotations->attributes[index].name, LITERAL("NoDiscard"))) continue;
        Value arguments = initializer_evaluate(annotations->attributes[index].arguments, function->class);
        bool has_message = arguments.tag == TAG_ARRAY && as_array(arguments)->count;
        Value message = has_message ? value_retain(array_value_at(as_array(arguments), 0)) : NULL_VALUE;
        value_release(arguments);
        return message;
    }
    return NULL_VALUE;
}

static bool is_result_unused; // for the builtin with #[NoticesDiscard] that is about to run

bool php___result_is_unused(void) {
    bool is_unused = is_result_unused;
    is_result_unused = false;
    return is_unused;
}

void result_unused_warn(Function *function, const Site *site) {
    current_site = site;
    Value message = no_discard_message(function);
    if ((is_result_unused = (function->flags & IS_BUILTIN) && message.tag == TAG_NULL)) return;
    String *title = function_title(function), *detail = value_to_string(message);
    if (!pending_exception)
        raise_error(
            function->flags & IS_BUILTIN ? E_WARNING : E_USER_WARNING,
            "The return value of %s %s() should either be used or intentionally ignored by casting it as (void)%s%s",
            function->class ? "method" : "function", title->data, detail->length ? ", " : "", detail->data);
    string_release(detail);
    string_release(title);
    value_release(message);
}

// PHP reports this before the call, in the caller.
void op_deprecated_call(Function *function) {
    Frame *frame = current_frame;
    const Site *site = current_site;
    if (site && site->function == function) current_site = site->parent;
    else if (frame && frame->function == function) op_frame_leave_direct(frame);
    String *title = function_title(function);
    String *subject = string_printf("%s %s()", function->class ? "Method" : "Function", title->data);
    raise_deprecated(subject->data, function->annotations, function->class, function->flags & IS_BUILTIN);
    string_release(subject);
    string_release(title);
    current_frame = frame;
    current_site = site;
}
