// basename() and dirname(): they look only at the text.
#include "php.h"

#include <os_traits.h>
#include <string.h>

static int64_t skip_back(const char *path, int64_t end, bool over_slashes) {
    while (end > 0 && os_is_separator(path[end - 1]) == over_slashes) end--;
    return end;
}

// To these functions a network share is two folders.
static int64_t drive_length(const char *path) { return os_volume_length(path) == 2 ? 2 : 0; }

String *php_basename(String *path, String *suffix) {
    int64_t end = skip_back(path->data, path->length, true), start = skip_back(path->data, end, false);
    if (!start && end > drive_length(path->data)) start = drive_length(path->data);
    if (suffix->length < end - start && !memcmp(path->data + end - suffix->length, suffix->data, suffix->length)) {
        end -= suffix->length;
    }
    return string_new(path->data + start, end - start);
}

String *php_dirname(String *path, int64_t levels) {
    if (levels < 1) {
        throw_argument_error(&class_ValueError, 2, "must be greater than or equal to 1");
        return NULL;
    }
    int64_t drive = drive_length(path->data), end = path->length - drive;
    const char *rest = path->data + drive;
    for (; levels > 0 && end > 0; levels--) {
        end = skip_back(rest, skip_back(rest, skip_back(rest, end, true), false), true);
    }
    if (end || path->length == drive) return string_new(path->data, drive + end);
    char top[3] = {path->data[0], ':'};
    top[drive] = os_is_separator(rest[0]) ? OS_SEPARATOR : '.';
    return string_new(top, drive + 1);
}
