// How builtins written in PHP warn, and word their errors.
#include "core/process.h"

void php___raise(int64_t level, String *message) { raise_message(level, message); }

bool php___warn(String *message, int64_t level) {
    raise_builtin_error(level, "%s", message->data);
    return false;
}

bool php___warn_about(String *subject, String *message) {
    raise_error(E_WARNING, "%s(%s): %s", current_builtin_name(), subject->data, message->data);
    return false;
}

String *php___builtin_name(void) { return string_from_c(current_builtin_name()); }

void php___throw_warnings(Value class_name) {
    warnings_throw = class_name.tag == TAG_STRING ? class_find(as_string(class_name), false) : NULL;
}

void php_exit(Value status) {
    Object *replaced = op_exception_take();
    if (replaced) object_release(replaced);
    if (status.tag == TAG_STRING) output_write(as_string(status)->data, as_string(status)->length);
    else exit_status = (int)status.bits;
    if (pending_exception) return; // an output handler threw

    pending_exception = object_retain(&exit_signal);
}

void php___report_uncaught(Object *exception) { report_uncaught(object_retain(exception)); }
