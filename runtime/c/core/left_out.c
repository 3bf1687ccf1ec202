// Tells a name that does not exist from one that the build left out, or that only PHP has.
#include "process.h"

#include <string.h>

// The names of one kind, as keys. They are gathered when first asked for.
static Array *left_out_names(const char *kind) {
    static struct {
        const char *kind;
        Array *names;
    } gathered[8];
    int index = 0;
    for (; gathered[index].kind; index++) {
        if (!strcmp(gathered[index].kind, kind)) return gathered[index].names;
    }
    Array *names = array_new_hash(0);
    size_t skipped = strlen(kind) + 1;
    for (const char *line = php_left_out->data, *end; (end = strchr(line, '\n')); line = end + 1) {
        if (strncmp(line, kind, skipped - 1)) continue;
        String *name = string_new(line + skipped, end - line - skipped);
        array_set_string(names, name, TRUE_VALUE);
        string_release(name);
    }
    gathered[index].kind = kind;
    return gathered[index].names = names;
}

bool is_left_out(const char *kind, String *name) {
    String *lower = string_lower(name);
    bool found = array_get_string(left_out_names(kind), lower).tag != TAG_UNDEF;
    string_release(lower);
    return found;
}

void refuse_if_left_out(const char *kind, String *name) {
    if (!is_left_out(kind, name)) return;
    raise_fatal("The %s %s exists but was not compiled in: build with --keep '%s', or --include its file", kind,
                name->data, name->data);
}

const char *absence_note(String *name) {
    return is_left_out("lacking", name) ? " (a builtin of PHP that php-native does not have)" : "";
}
