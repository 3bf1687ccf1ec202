// Tells a name that does not exist from one that the build left out, or that only PHP has.
#include "process.h"

#include <string.h>

// The names of one kind. They are gathered when first asked for.
static NameTable *left_out_names(const char *kind) {
    static struct {
        const char *kind;
        NameTable names;
    } gathered[8];
    int index = 0;
    for (; gathered[index].kind; index++) {
        if (gathered[index].kind[0] == kind[0] && !strcmp(gathered[index].kind, kind)) return &gathered[index].names;
    }
    size_t skipped = strlen(kind) + 1;
    for (const char *line = php_left_out->data, *end; (end = strchr(line, '\n')); line = end + 1) {
        if (strncmp(line, kind, skipped - 1)) continue;
        String *name = string_new(line + skipped, end - line - skipped);
        names_add(&gathered[index].names, name, name);
        string_release(name);
    }
    gathered[index].kind = kind;
    return &gathered[index].names;
}

bool is_left_out(const char *kind, String *name) { return names_find(left_out_names(kind), name); }

void refuse_if_left_out(const char *kind, String *name) {
    if (!is_left_out(kind, name)) return;
    raise_fatal("The %s %s exists but was not compiled in: build with --keep '%s', or --include its file", kind,
                name->data, name->data);
}

const char *absence_note(String *name) {
    return is_left_out("lacking", name) ? " (a builtin of PHP that php-native does not have)" : "";
}
