// A module knows its own path only from its arguments.
#include "../../core/process.h"

#include <os_traits.h>

const char *os_executable_path(__attribute__((unused)) char *into, const char *command) {
    return path_absolute(string_from_c(command))->data;
}
