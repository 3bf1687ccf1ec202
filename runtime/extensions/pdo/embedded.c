// Lets SQLite open embedded databases, by a DSN, a URI or ATTACH. They are read from a copy, and cannot be written.
#include "../streams/carried.h"

#include <sqlite3.h>

static sqlite3_vfs *disk, layer;

static int full_path(sqlite3_vfs *self, const char *name, int size, char *result) {
    (void)self;
    String *path = string_from_c(name), *copy = carried_copy(path);
    int code = disk->xFullPathname(disk, copy ? copy->data : disk_path(path), size, result);
    string_release(path);
    if (copy) string_release(copy);
    return code;
}

static int open_file(sqlite3_vfs *self, const char *name, sqlite3_file *file, int flags, int *granted) {
    (void)self;
    if (name && (flags & SQLITE_OPEN_MAIN_DB) && is_carried_copy(name)) {
        flags = (flags & ~(SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE)) | SQLITE_OPEN_READONLY;
    } else if (name && (flags & SQLITE_OPEN_MAIN_DB) && (flags & SQLITE_OPEN_CREATE)) {
        String *path = string_from_c(name);
        carried_allows_change(path);
        string_release(path);
    }
    return disk->xOpen(disk, name, file, flags, granted);
}

void sqlite_see_embedded_files(void) {
    if (disk) return;
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); // counting takes a lock for each allocation
    layer = *(disk = sqlite3_vfs_find(NULL));
    layer.zName = "php-native";
    layer.xFullPathname = full_path;
    layer.xOpen = open_file;
    sqlite3_vfs_register(&layer, true);
}
