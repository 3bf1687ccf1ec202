// basename() and dirname(): they look only at the text.
#include "php.h"

#include <string.h>

static int64_t skip_back(const char *path, int64_t end, bool over_slashes) {
    while (end > 0 && (path[end - 1] == '/') == over_slashes) end--;
    return end;
}

String *php_basename(String *path, String *suffix) {
    int64_t end = skip_back(path->data, path->length, true), start = skip_back(path->data, end, false);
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
    int64_t end = path->length;
    for (; levels > 0 && end > 0; levels--) {
        end = skip_back(path->data, skip_back(path->data, skip_back(path->data, end, true), false), true);
    }
    if (end || !path->length) return string_new(path->data, end);
    return string_new(path->data[0] == '/' ? "/" : ".", 1);
}
