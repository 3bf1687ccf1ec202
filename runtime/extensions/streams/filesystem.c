// The system's calls on paths, which also see the files that the executable carries.
//
// A call that fails leaves its reason for `__system_error()`.
#define _GNU_SOURCE
#include "carried.h"
#include "core/path_text.h"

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

static bool read_status(String *path, bool follows_links, struct stat *status) {
    if (!carried_over_disk(path) && succeeded((follows_links ? stat : lstat)(disk_path(path), status))) return true;
    return carried_status(path, status);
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

// A carried folder comes to the disk with the first file that is written into it.
static bool may_create(String *path) {
    String *folder = path_absolute(path);
    while (access(folder->data, F_OK) && !path_is_top(folder)) {
        String *parent = path_normalize(folder, "..", 2);
        string_release(folder);
        folder = parent;
    }
    bool is_writable = succeeded(access(folder->data, W_OK));
    string_release(folder);
    return is_writable;
}

// `mode` has the bits of a permission: 4 to read, 2 to write and 1 to execute.
bool php___access(String *path, int64_t mode) {
    if ((mode & W_OK) && carried_is_read_only(path)) return false;
    if (!carried_over_disk(path)) {
        if (succeeded(access(disk_path(path), mode))) return true;
        // A carried folder may have the name of a file on disk, such as the executable's.
        if (last_errno != ENOENT && last_errno != ENOTDIR) return false;
    }
    struct stat status;
    if (!carried_status(path, &status)) return false;
    return mode & W_OK ? may_create(path) : (status.st_mode >> 6 & mode) == mode;
}

Value php___real_path(String *path) {
    char resolved[PATH_MAX];
    if (realpath(disk_path(path->length ? path : LITERAL(".")), resolved)) return string_value(string_from_c(resolved));
    last_errno = errno;
    return carried_entry(path).tag == TAG_UNDEF ? FALSE_VALUE : string_value(path_absolute(path));
}

Value php___list_folder(String *path) {
    DIR *folder = opendir(disk_path(path));
    if (!folder) last_errno = errno;
    Array *missing = carried_names(path, folder);
    if (!folder && !missing) return FALSE_VALUE;
    if (!missing) missing = array_new_hash(0);
    Array *names = array_new(0);
    bool has_dots = false; // Node's WASI leaves them out
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        has_dots |= !strcmp(entry->d_name, ".");
        Value name = string_value(string_from_c(entry->d_name));
        array_remove(missing, string_to_key(as_string(name)));
        array_push(names, name);
    }
    if (folder) closedir(folder);
    for (int dots = 1; !has_dots && dots <= 2; dots++) array_push(names, string_value(string_new("..", dots)));
    ARRAY_EACH(missing, position) array_push(names, string_value(value_to_string(array_key_at(missing, position))));
    array_release(missing);
    return array_value(names);
}

Value php___read_link(String *path) {
    char target[PATH_MAX];
    int64_t length = readlink(disk_path(path), target, sizeof target);
    return succeeded(length) ? string_value(string_new(target, length)) : FALSE_VALUE;
}

Value php_getcwd(void) {
    char folder[PATH_MAX];
    if (entered_folder) return string_value(string_retain(entered_folder));
    return getcwd(folder, sizeof folder) ? string_value(string_from_c(folder)) : FALSE_VALUE;
}

// What the disk says of a file is not what the program is told while the executable carries its text.
static bool may_change_status(String *path) {
    if (carried_over_disk(path)) last_errno = EROFS;
    return !carried_over_disk(path);
}

bool php___unlink(String *path) { return carried_allows_change(path) && changed(unlink(disk_path(path))); }
bool php___last_call_crossed_devices(void) { return last_errno == EXDEV; }
bool php___remove_folder(String *path) { return carried_allows_change(path) && changed(rmdir(disk_path(path))); }
int64_t php___swap_umask(int64_t mask) { return umask(mask & 0777); }
String *php___absolute_path(String *path) { return path_absolute(path); }
String *php___disk_path(String *path) { return string_from_c(disk_path(path)); }

bool php___rename(String *from, String *to) {
    return carried_allows_change(from) && carried_allows_change(to) && changed(rename(disk_path(from), disk_path(to)));
}

// Readies a path at which nothing may exist yet.
static bool is_vacant(String *path) {
    if (carried_entry(path).tag == TAG_UNDEF) return carried_allows_change(path);
    last_errno = EEXIST;
    return carried_is_in_place();
}

bool php___make_folder(String *path, int64_t mode) { return is_vacant(path) && changed(mkdir(disk_path(path), mode)); }
bool php___make_fifo(String *path, int64_t mode) { return is_vacant(path) && changed(mkfifo(disk_path(path), mode)); }

bool php___change_mode(String *path, int64_t mode) {
    return may_change_status(path) && changed(chmod(disk_path(path), mode));
}

bool php___change_folder(String *path) {
    op_file_path(main_script); // binds the root, which may be relative
    bool is_on_disk = changed(chdir(disk_path(path)));
    if (!is_on_disk && (last_errno != ENOENT || carried_entry(path).tag != TAG_ARRAY)) return false;
    String *previous = entered_folder;
    entered_folder = is_on_disk ? NULL : path_absolute(path);
    if (previous) string_release(previous);
    return true;
}

bool php___link(String *target, String *path, bool is_symbolic) {
    if (!is_vacant(path)) return false;
    return changed(is_symbolic ? symlink(target->data, disk_path(path)) : link(disk_path(target), disk_path(path)));
}

bool php___change_owner(String *path, int64_t user, int64_t group, bool follows_links) {
    return may_change_status(path) && changed((follows_links ? chown : lchown)(disk_path(path), user, group));
}

bool php___set_times(String *path, Value accessed, Value modified) {
    struct timespec times[] = {{accessed.bits, 0}, {modified.bits, 0}};
    return may_change_status(path) &&
           changed(utimensat(AT_FDCWD, disk_path(path), modified.tag == TAG_INT ? times : NULL, 0));
}

Value php___create_unique(String *prefix) {
    String *path = string_printf("%sXXXXXX", disk_path(prefix));
    carried_allows_change(path);
    int descriptor;
    if (changed(descriptor = mkstemp(path->data))) return close(descriptor), string_value(path);
    string_release(path);
    return FALSE_VALUE;
}

Value php___disk_space(String *path, bool is_total) {
    struct statvfs disk;
    if (!succeeded(statvfs(disk_path(path), &disk))) return FALSE_VALUE;
    return float_value((double)(is_total ? disk.f_blocks : disk.f_bavail) * disk.f_frsize);
}

// `flags` are PHP's, which are those of Linux.
bool php___matches_wildcard(String *pattern, String *name, int64_t flags) {
    return !fnmatch(pattern->data, name->data,
                    (flags & 1 ? FNM_PATHNAME : 0) | (flags & 2 ? FNM_NOESCAPE : 0) | (flags & 4 ? FNM_PERIOD : 0) |
                        (flags & 16 ? FNM_CASEFOLD : 0));
}
