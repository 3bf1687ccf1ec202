// Where compiled files stand: a key is a path from the root, which is the executable's folder or PHP_NATIVE_ROOT.
#define _GNU_SOURCE
#include "process.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#elif !defined(__wasi__)
#include <sys/auxv.h>
#endif

String *path_normalize(String *base, const char *path, int64_t length) {
    String *result = string_allocate(base->length + length + 2);
    int64_t end = path[0] == '/' || base->length == 1 ? 0 : base->length;
    memcpy(result->data, base->data, end);
    for (int64_t start = 0, stop; start < length; start = stop + 1) {
        for (stop = start; stop < length && path[stop] != '/';) stop++;
        int64_t size = stop - start;
        if (size == 2 && path[start] == '.' && path[start + 1] == '.') {
            while (end > 0 && result->data[--end] != '/') continue;
        } else if (size > 1 || (size == 1 && path[start] != '.')) {
            result->data[end++] = '/';
            memcpy(result->data + end, path + start, size);
            end += size;
        }
    }
    if (!end) result->data[end++] = '/';
    return string_resize(result, end);
}

String *entered_folder;

String *path_absolute(String *path) {
    if (entered_folder) return path_normalize(entered_folder, path->data, path->length);
    char folder[PATH_MAX];
    String *base = string_from_c(path->data[0] != '/' && getcwd(folder, sizeof folder) ? folder : "/");
    String *result = path_normalize(base, path->data, path->length);
    string_release(base);
    return result;
}

String *executable_path(void) {
    static String *path;
    if (path) return path;
    char resolved[PATH_MAX];
#ifdef __APPLE__
    char started[PATH_MAX] = "";
    _NSGetExecutablePath(started, &(uint32_t){sizeof started});
#elif defined(__wasi__)
    const char *started = path_absolute(string_from_c(arguments[0]))->data;
#else
    ssize_t length = readlink("/proc/self/exe", resolved, sizeof resolved);
    if (length > 0) return path = string_new(resolved, length);
    const char *started = (const char *)getauxval(AT_EXECFN);
#endif
    return path = string_from_c(realpath(started, resolved) ? resolved : started);
}

String *path_from_key(String *key) {
    static String *root;
    if (!root) {
        const char *given = getenv("PHP_NATIVE_ROOT");
        String *named = string_from_c(given ?: "");
        root = named->length ? path_absolute(named) : path_normalize(executable_path(), "..", 2);
        string_release(named);
    }
    return path_normalize(root, key->data, key->length);
}

String *op_file_path(SourceFile *file) {
    return likely(file->path) ? file->path : (file->path = path_from_key(file->key));
}

String *op_file_directory(SourceFile *file) {
    static Array *directories;
    if (!directories) directories = array_new_hash(0);
    Value *slot = array_slot(directories, int_value((int64_t)file));
    if (slot->tag == TAG_NULL) *slot = string_value(path_normalize(op_file_path(file), "..", 2));
    return as_string(*slot);
}

static Array *files;

SourceFile *compiled_file(String *absolute_path) {
    if (!files) {
        files = array_new_hash(php_program.file_count);
        // A file that forwards to another can turn out to stand in the same place. It is later in the list, and loses.
        for (int64_t index = php_program.file_count - 1; index >= 0; index--) {
            array_set_string(files, op_file_path(php_program.files[index]), int_value(index));
        }
    }
    Value index = array_get_string(files, absolute_path);
    return index.tag == TAG_INT ? php_program.files[index.bits] : NULL;
}

void compiled_file_forget(String *absolute_path) {
    if (compiled_file(absolute_path)) array_remove(files, string_value(absolute_path));
}
