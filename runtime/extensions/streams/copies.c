// Copies of embedded files in a temporary folder, for other programs and for libraries that open files themselves.
//
// They are made when first needed, are read-only, and go when the program ends.
#define _GNU_SOURCE
#include "carried.h"
#include "core/loaded.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <os_traits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16 };

static String *store;
static pid_t owner;
static mode_t folder_mode;

static int set_folder_mode(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)place;
    if (type == FTW_D) chmod(path, folder_mode);
    return 0;
}

static void set_folder_modes(String *top, mode_t mode) {
    folder_mode = mode;
    nftw(top->data, set_folder_mode, OPEN_FOLDERS, FTW_PHYS);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

static void remove_store(void) {
    if (getpid() != owner) return;
    set_folder_modes(store, 0700);
    nftw(store->data, remove_entry, OPEN_FOLDERS, FTW_PHYS | FTW_DEPTH);
}

static _Noreturn void refuse_copy(String *path) {
    raise_fatal("Cannot copy an embedded file to %s: %s", path->data, strerror(errno));
}

// Where the copy of an absolute path goes, in one part of the store.
static String *copy_path(const char *part, const char *path) {
    // A forked child may outlive its parent's store.
    if (owner != getpid()) {
        if (store) string_release(store);
        else atexit(remove_store);
        char folder[PATH_MAX];
        store = string_printf("%s%cphp-native-XXXXXX", realpath(os_temporary_folder(), folder) ?: "/tmp", OS_SEPARATOR);
        if (!mkdtemp(store->data)) refuse_copy(store);
        owner = getpid();
    }
    return string_printf("%s%c%s%s", store->data, OS_SEPARATOR, part, path + os_volume_length(path));
}

static String *write_copy(const char *part, EmbeddedFile *file) {
    String *path = path_from_key(file->key), *copy = copy_path(part, path->data);
    string_release(path);
    if (!access(copy->data, F_OK)) return copy;
    make_parent_folders(copy);
    if (S_ISDIR(file->mode)) mkdir(copy->data, 0700);
    if (!file->content) return copy;
    int descriptor = open(copy->data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file->mode & 0555);
    String *content = content_of(file->content, file->unpacked_size);
    if (descriptor < 0 || write_fully(descriptor, content->data, content->length) < content->length) refuse_copy(copy);
    string_release(content);
    close(descriptor);
    return copy;
}

String *carried_copy(String *path) {
    EmbeddedFile *file = carried_over_disk(path);
    return file ? write_copy("single", file) : NULL;
}

bool is_carried_copy(const char *path) { return store && !strncmp(path, store->data, store->length); }

Value php___copy_of_embedded(String *path) { return string_or_false(carried_copy(path)); }

// A script may use the files around it, so a child gets the whole tree.
Value php___copy_for_child(String *path) {
    bool is_carried = carried_entry(path).tag == TAG_ARRAY || carried_over_disk(path);
    if (!is_carried || !access(disk_path(path), F_OK)) return NULL_VALUE;
    String *top = copy_path("tree", ""), *absolute = path_absolute(path), *copy = copy_path("tree", absolute->data);
    if (access(top->data, F_OK)) {
        for (int64_t index = 0; index < php_program.embedded_count; index++) {
            string_release(write_copy("tree", &php_program.embedded[index]));
        }
        set_folder_modes(top, 0500);
    }
    string_release(top);
    string_release(absolute);
    return string_value(copy);
}
