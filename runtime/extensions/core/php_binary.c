// What php_binary.php needs of the process.
#include "core/loaded.h"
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

bool php___has_interpreter(void) { return php_program.loader; }

static SourceFile *script_at(String *word) {
    char resolved[PATH_MAX];
    String *path = path_absolute(word);
    if (!compiled_file(path) && realpath(path->data, resolved)) {
        string_release(path);
        path = string_from_c(resolved);
    }
    SourceFile *file = compiled_file(path);
    if (!file && php_program.loader) file = &php_program.loader->file_at(path)->file;
    string_release(path);
    return file;
}

static SourceFile *script_of(String *name, String *source) {
    LoadedFile *script = php_program.loader->file_at(name);
    script->content = string_retain(source);
    return &script->file;
}

bool php___choose_script(Array *words, Value name, String *source) {
    SourceFile *file =
        name.tag == TAG_STRING ? script_of(as_string(name), source) : script_at(as_string(array_get_int(words, 0)));
    if (!file) return false;
    main_script = file;
    // The words are some of the process's own, so they fit.
    for (argument_count = 0; argument_count < (int)words->count; argument_count++) {
        arguments[argument_count] = string_retain(as_string(array_get_int(words, argument_count)))->data;
    }
    return true;
}
