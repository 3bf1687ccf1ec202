// Where compiled files stand: a key is a path from the root, which is the executable's folder or PHP_NATIVE_ROOT.
#define _GNU_SOURCE
#include "path_text.h"
#include "process.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Writes the folder from which the path starts, without a separator at its end. Gives its length.
static int64_t write_start(char *into, String *base, const char *path) {
    int64_t volume = os_volume_length(path);
    // "C:name" starts from the working folder, if that is on drive C.
    bool is_on_base = !volume || (volume == 2 && (path[0] | 32) == (base->data[0] | 32) && !os_is_separator(path[2]));
    if (!is_on_base) {
        for (int64_t at = 0; at < volume; at++) into[at] = os_is_separator(path[at]) ? OS_SEPARATOR : path[at];
        if (volume == 2) into[0] &= ~32;
        return volume;
    }
    int64_t length = os_is_separator(path[volume]) || path_is_top(base) ? os_volume_length(base->data) : base->length;
    memcpy(into, base->data, length);
    return length;
}

String *path_normalize(String *base, const char *path, int64_t length) {
    String *result = string_allocate(base->length + length + 2);
    int64_t end = write_start(result->data, base, path);
    result->data[end] = 0;
    int64_t top = os_volume_length(result->data);
    for (int64_t start = os_volume_length(path), stop; start < length; start = stop + 1) {
        for (stop = start; stop < length && !os_is_separator(path[stop]);) stop++;
        int64_t size = stop - start;
        if (size == 2 && path[start] == '.' && path[start + 1] == '.') {
            while (end > top && result->data[--end] != OS_SEPARATOR) continue;
        } else if (size > 1 || (size == 1 && path[start] != '.')) {
            result->data[end++] = OS_SEPARATOR;
            memcpy(result->data + end, path + start, size);
            end += size;
        }
    }
    if (end == top) result->data[end++] = OS_SEPARATOR;
    return string_resize(result, end);
}

String *entered_folder;

String *path_absolute(String *path) {
    if (entered_folder) return path_normalize(entered_folder, path->data, path->length);
    char folder[PATH_MAX];
    bool needs_base = path->data[0] != '/' || OS_SEPARATOR != '/'; // for its drive
    String *base = string_from_c(needs_base && getcwd(folder, sizeof folder) ? folder : "/");
    String *result = path_normalize(base, path->data, path->length);
    string_release(base);
    return result;
}

String *executable_path(void) {
    static String *path;
    char found[PATH_MAX];
    return path ?: (path = string_from_c(os_executable_path(found, arguments[0])));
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

// For each folder on the way to the root, from the lowest: its path by its name at build time, and its path now.
static Array *renamed_folders(void) {
    static Array *folders;
    if (folders) return folders;
    folders = array_new(0);
    String *way = php_program.way_to_root, *folder = path_from_key(LITERAL("."));
    for (int64_t end = way ? way->length : 0, start; end > 0; end = start - 1) {
        for (start = end; start > 0 && way->data[start - 1] != '/';) start--;
        String *parent = path_normalize(folder, "..", 2),
               *built = path_normalize(parent, way->data + start, end - start);
        array_push(folders, string_value(built));
        array_push(folders, string_value(folder));
        folder = parent;
    }
    string_release(folder);
    return folders;
}

String *path_renamed(String *absolute_path) {
    Array *folders = renamed_folders();
    String *path = string_retain(absolute_path);
    for (int64_t index = (int64_t)folders->count - 2; index >= 0; index -= 2) {
        String *built = as_string(array_get_int(folders, index)), *now = as_string(array_get_int(folders, index + 1));
        if (strncmp(path->data, built->data, built->length)) continue;
        const char *rest = path->data + built->length;
        if (*rest && *rest++ != OS_SEPARATOR) continue;
        String *moved = path_normalize(now, rest, strlen(rest));
        string_release(path);
        path = moved;
    }
    return path;
}

BORROWED Value path_find_carried(Array *table, String *absolute_path) {
    Value found = path_find(table, absolute_path);
    if (found.tag != TAG_UNDEF) return found;
    String *path = path_renamed(absolute_path);
    if (path != absolute_path) found = path_find(table, path);
    string_release(path);
    return found;
}

static Array *files;

SourceFile *compiled_file(String *absolute_path) {
    if (!files) {
        files = array_new_hash(php_program.file_count);
        // A file that forwards to another can turn out to stand in the same place. It is later in the list, and loses.
        for (int64_t index = php_program.file_count - 1; index >= 0; index--) {
            *path_slot(files, op_file_path(php_program.files[index])) = int_value(index);
        }
    }
    Value index = path_find_carried(files, absolute_path);
    return index.tag == TAG_INT ? php_program.files[index.bits] : NULL;
}

SourceFile *system_file(const char *name) {
    SourceFile *file = NULL;
    for (const char *folder = php_program.system_folders->data; *folder && !file; folder += strlen(folder) + 1) {
        String *joined = string_printf("%s/%s", folder, name), *path = path_absolute(joined);
        file = compiled_file(path);
        string_release(joined);
        string_release(path);
    }
    return file;
}

void compiled_file_forget(String *absolute_path) {
    if (compiled_file(absolute_path)) path_remove(files, absolute_path);
}
