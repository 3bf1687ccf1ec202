// The system's calls on paths, and the read-only tree of compiled and embedded files that is consulted with them.
//
// A call that fails leaves its reason for `__system_error()`.
#define _GNU_SOURCE
#include "stream.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

String *php___system_error(void) { return string_from_c(strerror(last_errno)); }
int64_t php___system_error_number(void) { return last_errno; }
int64_t php___file_changes(void) { return file_changes; }
void php___note_file_change(void) { file_changes++; }

// By absolute path: a folder is an array with its entries as keys, an embedded file its content, a compiled one true.
static Array *tree;

static void add_to_tree(OWNED String *path, Value content) {
    array_set_string(tree, path, content);
    for (bool is_new = true; is_new && path->length > 1;) {
        String *name = string_from_c(strrchr(path->data, '/') + 1), *folder = path_normalize(path, "..", 2);
        Value *entries = array_slot(tree, string_value(folder));
        if ((is_new = entries->tag != TAG_ARRAY)) *entries = array_value(array_new_hash(0));
        array_set_string(as_array(*entries), name, TRUE_VALUE);
        string_release(name);
        string_release(path);
        path = folder;
    }
    string_release(path);
}

static BORROWED Value tree_entry(String *path) {
    if (!tree) {
        tree = array_new_hash(php_program.file_count + php_program.embedded_count);
        for (int64_t index = 0; index < php_program.file_count; index++) {
            add_to_tree(string_retain(op_file_path(php_program.files[index])), TRUE_VALUE);
        }
        for (EmbeddedFile *file = php_program.embedded; file < php_program.embedded + php_program.embedded_count;
             file++) {
            add_to_tree(path_from_key(file->key), value_retain(string_value(file->content)));
        }
    }
    if (!path->length) return UNDEF_VALUE;
    String *absolute = path_absolute(path);
    Value entry = array_get_string(tree, absolute);
    string_release(absolute);
    return entry.tag != TAG_ARRAY && path->data[path->length - 1] == '/' ? UNDEF_VALUE : entry;
}

// The tree's folders stand in only for what it holds, so that "missing/.." stays missing.
static BORROWED Value tree_fallback(String *path) {
    Value entry = tree_entry(path);
    const char *dots = strstr(path->data, "/..");
    if (entry.tag == TAG_UNDEF || !dots || dots == path->data) return entry;
    String *before = string_new(path->data, dots - path->data);
    if (tree_entry(before).tag != TAG_ARRAY) entry = UNDEF_VALUE;
    string_release(before);
    return entry;
}

Value php___embedded(String *path) {
    Value entry = php_program.embedded_count ? tree_entry(path) : UNDEF_VALUE;
    return entry.tag == TAG_STRING ? value_retain(entry) : NULL_VALUE;
}

static bool read_status(String *path, bool follows_links, struct stat *status) {
    Value entry = php_program.embedded_count ? tree_entry(path) : UNDEF_VALUE;
    if (entry.tag != TAG_STRING) {
        if (succeeded((follows_links ? stat : lstat)(path->data, status))) return true;
        if ((entry = tree_fallback(path)).tag == TAG_UNDEF) return false;
    }
    *status = (struct stat){.st_mode = entry.tag == TAG_ARRAY ? S_IFDIR | 0555 : S_IFREG | 0444,
                            .st_nlink = 1,
                            .st_uid = getuid(),
                            .st_gid = getgid(),
                            .st_size = entry.tag == TAG_STRING ? as_string(entry)->length : 0};
    return true;
}

Value status_to_array(const struct stat *status) {
    const int64_t values[] = {status->st_dev,   status->st_ino,   status->st_mode,  status->st_nlink,
                              status->st_uid,   status->st_gid,   status->st_rdev,  status->st_size,
                              status->st_atime, status->st_mtime, status->st_ctime, status->st_blksize,
                              status->st_blocks};
    Array *fields = array_new(13);
    for (int index = 0; index < 13; index++) array_push(fields, int_value(values[index]));
    return array_value(fields);
}

Value php___path_status(String *path, bool follows_links) {
    struct stat status;
    return read_status(path, follows_links, &status) ? status_to_array(&status) : FALSE_VALUE;
}

// `mode` has the bits of a permission: 4 to read, 2 to write and 1 to execute.
bool php___access(String *path, int64_t mode) {
    return succeeded(access(path->data, mode)) || (!(mode & ~R_OK) && tree_fallback(path).tag != TAG_UNDEF);
}

Value php___real_path(String *path) {
    char resolved[PATH_MAX];
    if (realpath(path->length ? path->data : ".", resolved)) return string_value(string_from_c(resolved));
    last_errno = errno;
    return tree_fallback(path).tag == TAG_UNDEF ? FALSE_VALUE : string_value(path_absolute(path));
}

Value php___list_folder(String *path) {
    DIR *folder = opendir(path->data);
    if (!folder) last_errno = errno;
    Value carried = folder && !php_program.embedded_count ? UNDEF_VALUE : tree_fallback(path);
    if (!folder && carried.tag != TAG_ARRAY) return FALSE_VALUE;
    Array *names = array_new(0),
          *missing = carried.tag == TAG_ARRAY ? array_copy(as_array(carried)) : array_new_hash(0);
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        Value name = string_value(string_from_c(entry->d_name));
        array_remove(missing, name);
        array_push(names, name);
    }
    if (folder) closedir(folder);
    for (int dots = 1; !folder && dots <= 2; dots++) array_push(names, string_value(string_new("..", dots)));
    ARRAY_EACH(missing, position) array_push(names, value_retain(array_key_at(missing, position)));
    array_release(missing);
    return array_value(names);
}

Value php___read_link(String *path) {
    char target[PATH_MAX];
    int64_t length = readlink(path->data, target, sizeof target);
    return succeeded(length) ? string_value(string_new(target, length)) : FALSE_VALUE;
}

Value php_getcwd(void) {
    char folder[PATH_MAX];
    return getcwd(folder, sizeof folder) ? string_value(string_from_c(folder)) : FALSE_VALUE;
}

bool php___unlink(String *path) { return changed(unlink(path->data)); }
bool php___rename(String *from, String *to) { return changed(rename(from->data, to->data)); }
bool php___last_call_crossed_devices(void) { return last_errno == EXDEV; }
bool php___make_folder(String *path, int64_t mode) { return changed(mkdir(path->data, mode)); }
bool php___remove_folder(String *path) { return changed(rmdir(path->data)); }
bool php___change_mode(String *path, int64_t mode) { return changed(chmod(path->data, mode)); }
bool php___make_fifo(String *path, int64_t mode) { return changed(mkfifo(path->data, mode)); }
int64_t php___swap_umask(int64_t mask) { return umask(mask & 0777); }
String *php___absolute_path(String *path) { return path_absolute(path); }

bool php___change_folder(String *path) {
    op_file_path(php_program.files[0]); // binds the root, which may be relative
    return changed(chdir(path->data));
}

bool php___link(String *target, String *path, bool is_symbolic) {
    return changed((is_symbolic ? symlink : link)(target->data, path->data));
}

bool php___change_owner(String *path, int64_t user, int64_t group, bool follows_links) {
    return changed((follows_links ? chown : lchown)(path->data, user, group));
}

bool php___set_times(String *path, Value accessed, Value modified) {
    struct timespec times[] = {{accessed.bits, 0}, {modified.bits, 0}};
    return changed(utimensat(AT_FDCWD, path->data, modified.tag == TAG_INT ? times : NULL, 0));
}

Value php___create_unique(String *prefix) {
    String *path = string_printf("%sXXXXXX", prefix->data);
    int descriptor = mkstemp(path->data);
    if (changed(descriptor)) return close(descriptor), string_value(path);
    string_release(path);
    return FALSE_VALUE;
}

Value php___disk_space(String *path, bool is_total) {
    struct statvfs disk;
    if (!succeeded(statvfs(path->data, &disk))) return FALSE_VALUE;
    return float_value((double)(is_total ? disk.f_blocks : disk.f_bavail) * disk.f_frsize);
}

// `flags` are PHP's, which are those of Linux.
bool php___matches_wildcard(String *pattern, String *name, int64_t flags) {
    return !fnmatch(pattern->data, name->data,
                    (flags & 1 ? FNM_PATHNAME : 0) | (flags & 2 ? FNM_NOESCAPE : 0) | (flags & 4 ? FNM_PERIOD : 0) |
                        (flags & 16 ? FNM_CASEFOLD : 0));
}
