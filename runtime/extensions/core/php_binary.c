// What php_binary.php needs of the process.
#include "core/process.h"

#include <limits.h>
#include <stdlib.h>

static bool was_read;

String *php___php_binary(void) {
    was_read = true;
    return string_retain(executable_path());
}

bool php___php_binary_was_read(void) { return was_read; }
String *php___script_path(void) { return string_retain(op_file_path(main_script)); }

bool php___choose_script(Array *words) {
    char resolved[PATH_MAX];
    String *path = path_absolute(as_string(array_get_int(words, 0)));
    if (!compiled_file(path) && realpath(path->data, resolved)) {
        string_release(path);
        path = string_from_c(resolved);
    }
    SourceFile *file = compiled_file(path);
    string_release(path);
    if (!file) return false;
    main_script = file;
    // The words are some of the process's own, so they fit.
    for (argument_count = 0; argument_count < (int)words->count; argument_count++) {
        arguments[argument_count] = string_retain(as_string(array_get_int(words, argument_count)))->data;
    }
    return true;
}
