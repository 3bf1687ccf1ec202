// Keeps a frame's arguments in step with the parameters, since a trace shows their current values.
#include "php.h"

void op_parameter_show(Frame *frame, int64_t index, Value value) {
    if (index < frame->count)
        slot_replace(&frame->args[index], value.tag == TAG_UNDEF ? NULL_VALUE : value_retain(value));
}

void op_parameter_hide(Frame *frame, int64_t index) {
    if (index >= frame->count) return;
    Value *shown = &frame->args[index];
    if (shown->tag == TAG_ARRAY) slot_replace(shown, value_retain(array_value(&empty_array)));
    else if (shown->tag == TAG_STRING) slot_replace(shown, value_retain(string_value((String *)&empty_string)));
}
