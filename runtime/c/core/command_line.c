// Decides which compiled file is the script, and what $argv[0] calls it.
#include "process.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

SourceFile *main_script;
Array *included_files;

static bool names_script(const char *word) {
    char resolved[PATH_MAX];
    return realpath(word, resolved) && !strcmp(resolved, op_file_path(main_script)->data);
}

void command_line_read(void) {
    main_script = php_program.files[0];
    char *command = arguments[0];
    Function *start = php_program.start_as_php;
    if (start) start->entry(NULL, NULL, 0, start);
    if (arguments[0] != command || names_script(command)) return;
    if (php_program.names_script) arguments[0] = op_file_path(main_script)->data;
    // A script that is found on the PATH is told its whole path.
    else if (!strchr(command, '/')) arguments[0] = executable_path()->data;
}
