// Decides which compiled file is the script, and what $argv[0] calls it.
#include "process.h"

#include <os_traits.h>
#include <string.h>
#include <unistd.h>

SourceFile *main_script;
Array *included_files;

// As it does under `php-native run`.
static bool is_script(const char *word) {
    String *given = string_from_c(word), *path = path_absolute(given);
    bool is_same = !strcmp(path->data, op_file_path(main_script)->data);
    string_release(given);
    string_release(path);
    return is_same;
}

void command_line_read(void) {
    main_script = php_program.files[0];
    char *command = arguments[0];
    Function *start = php_program.start_as_php;
    if (start) start->entry(NULL, NULL, 0, start);
    if (arguments[0] != command) return;
    if (php_program.names_script) {
        if (!is_script(command)) arguments[0] = op_file_path(main_script)->data;
    } else if (!strchr(command, OS_SEPARATOR) && access(command, F_OK)) {
        arguments[0] = executable_path()->data; // a script that is found on the PATH is told its whole path
    }
}
