// $_SERVER, $_ENV and the arrays that a command-line program finds empty.
#include "process.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

extern char **environ;

Array *environment_array(void) {
    Array *variables = array_new_hash(0);
    for (char **entry = environ; *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (!equals || equals == *entry) continue;
        String *name = string_new(*entry, equals - *entry);
        array_set(variables, string_to_key(name), string_value(string_from_c(equals + 1)));
        string_release(name);
    }
    return variables;
}

static Array *server_array(void) {
    Array *server = environment_array();
    String *const script_keys[] = {LITERAL("SCRIPT_FILENAME"), LITERAL("PATH_TRANSLATED")};
    array_set_string(server, LITERAL("PHP_SELF"), string_value(string_from_c(arguments[0])));
    array_set_string(server, LITERAL("SCRIPT_NAME"), string_value(string_from_c(arguments[0])));
    for (int index = 0; index < 2; index++) {
        array_set_string(server, script_keys[index], string_value(string_retain(op_file_path(main_script))));
    }
    array_set_string(server, LITERAL("DOCUMENT_ROOT"), string_value(string_from_c("")));
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    array_set_string(server, LITERAL("REQUEST_TIME"), int_value(now.tv_sec));
    array_set_string(server, LITERAL("REQUEST_TIME_FLOAT"), float_value(now.tv_sec + now.tv_nsec / 1000 / 1e6));
    array_set_string(server, LITERAL("argv"), array_value(argument_array()));
    array_set_string(server, LITERAL("argc"), int_value(argument_count));
    return server;
}

void op_superglobal_prepare(String *name) {
    static Array *prepared;
    if (!prepared) prepared = array_new_hash(0);
    if (array_get_string(prepared, name).tag != TAG_UNDEF) return;
    array_set_string(prepared, name, TRUE_VALUE);
    if (string_equals(name, LITERAL("_SESSION"))) return;
    Array *content = string_equals(name, LITERAL("_SERVER")) ? server_array()
                     : string_equals(name, LITERAL("_ENV"))  ? environment_array()
                                                             : array_new(0);
    op_slot_assign(op_variable_slot(&global_variables, name, FETCH_WRITE, NULL), array_value(content), NULL, NULL);
}
