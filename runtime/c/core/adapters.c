// For the uniform entry of a function whose body is a version: it checks the arguments, and lends them to that version.
#include "php.h"

OUTLINED bool receive_in_frame(Function *function, void *context, Value *args, int64_t count) {
    Frame frame;
    op_frame_enter(&frame, function, context, args, count);
    for (int64_t index = 0; index < function->parameter_count && !pending_exception; index++)
        parameter_check(&frame, index);
    op_frame_leave_direct(&frame);
    return !pending_exception;
}

// Checks and coerces them in place. False if it throws.
bool op_arguments_receive(Function *function, void *context, Value *args, int64_t count) {
    if (unlikely(count < function->required_count || (function->flags & HAS_REFERENCE_PARAMETER)))
        return receive_in_frame(function, context, args, count);
    for (int64_t index = 0; index < count && index < function->parameter_count; index++) {
        const Type *type = function->parameters[index].type;
        Value value = args[index];
        bool fits =
            type ? (type->mask >> value.tag & 1) || type_starts_with_class_of(type, value) : value_is_plain(value);
        if (unlikely(!fits)) return receive_in_frame(function, context, args, count);
    }
    return true;
}

void op_arguments_release(OWNED Value *args, int64_t count) {
    for (int64_t index = 0; index < count; index++) value_release(args[index]);
}
