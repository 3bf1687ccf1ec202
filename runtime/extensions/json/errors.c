// The outcome of the last JSON function.
#include "json.h"

extern Class class_JsonException;

static JsonError last_error;

static const char *const messages[] = {
    "No error",
    "Maximum stack depth exceeded",
    "State mismatch (invalid or malformed JSON)",
    "Control character error, possibly incorrectly encoded",
    "Syntax error",
    "Malformed UTF-8 characters, possibly incorrectly encoded",
    "Recursion detected",
    "Inf and NaN cannot be JSON encoded",
    "Type is not supported",
    "The decoded property name is invalid",
    "Single unpaired UTF-16 surrogate in unicode escape",
    "Non-backed enums have no default serialization",
};

void json_report(JsonError error, int64_t flags) {
    if (!(flags & JSON_THROW_ON_ERROR)) {
        last_error = error;
    } else if (error) {
        Object *exception = object_new(class_ready(&class_JsonException));
        Value arguments[] = {string_value(string_from_c(messages[error])), int_value(error)};
        value_release(method_call(exception, LITERAL("__construct"), 2, arguments));
        value_release(arguments[0]);
        throw_object(exception);
    }
}

int64_t php_json_last_error(void) { return last_error; }
String *php_json_last_error_msg(void) { return string_from_c(messages[last_error]); }
