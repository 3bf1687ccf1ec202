// Starting libsodium, and refusing arguments.
#include "checks.h"

#include <ctype.h>

// It chooses the routines that suit the processor.
__attribute__((constructor)) static void start_library(void) {
    if (sodium_init() < 0) abort();
}

bool sodium_refuse_size(int64_t position, const char *constant) {
    char name[80] = "";
    for (size_t index = 0; constant[index] && index < sizeof name - 1; index++) name[index] = toupper(constant[index]);
    throw_argument_error(&class_SodiumException, position, "must be SODIUM_%s bytes long", name);
    return false;
}

bool sodium_refuse_argument(int64_t position, const char *problem) {
    throw_argument_error(&class_SodiumException, position, "%s", problem);
    return false;
}

bool sodium_refuse(const char *problem) {
    throw_error(&class_SodiumException, "%s", problem);
    return false;
}

String *sodium_own_string(Ref *ref, const char *problem) {
    if (ref->value.tag != TAG_STRING) {
        if (problem) sodium_refuse(problem);
        else sodium_refuse_argument(1, "must be a reference to a state");
        return NULL;
    }
    String *held = as_string(ref->value);
    if (held->refcount > 1) {
        ref->value = string_value(string_allocate(held->length));
        memcpy(as_string(ref->value)->data, held->data, held->length);
        string_release(held);
    }
    as_string(ref->value)->hash = 0;
    return as_string(ref->value);
}

String *php___sodium_version(void) { return string_from_c(sodium_version_string()); }

int64_t php___sodium_interface_version(bool is_major) {
    return is_major ? sodium_library_version_major() : sodium_library_version_minor();
}
