// What `extern` functions and packed records need of the runtime.
#include "php.h"

#include <string.h>

String *foreign_string(const char *text) { return string_from_c(text ? text : ""); }

// Zeros that may be written in place. It is never as short as the strings that the runtime shares.
String *packed_allocate(int64_t size) {
    String *bytes = string_allocate(size + 2);
    memset(bytes->data, 0, bytes->length);
    return bytes;
}
