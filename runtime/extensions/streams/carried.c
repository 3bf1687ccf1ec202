#include "carried.h"
#include "core/loaded.h"
#include "core/path_text.h"

#include <stdlib.h>
#include <unistd.h>

// By absolute path. A folder maps each name in it to whether it is listed beside what the disk has. A file is its
// index among the embedded files, or if it is only compiled, -1 less its index among those.
static Array *tree;

static void add_to_tree(OWNED String *path, Value entry, bool is_listed) {
    if (path_find(tree, path).tag == TAG_ARRAY) value_release(entry);
    else *path_slot(tree, path) = entry;
    for (bool is_new = true; is_new && !path_is_top(path);) {
        String *name = string_from_c(strrchr(path->data, OS_SEPARATOR) + 1), *folder = path_normalize(path, "..", 2);
        Value *entries = path_slot(tree, folder);
        if (entries->tag != TAG_ARRAY) *entries = array_value(array_new_hash(0));
        Value known = array_get(as_array(*entries), string_to_key(name));
        is_new = known.tag == TAG_UNDEF || (is_listed && known.tag == TAG_FALSE);
        if (is_new) array_set(as_array(*entries), string_to_key(name), bool_value(is_listed));
        string_release(name);
        string_release(path);
        path = folder;
    }
    string_release(path);
}

static void build_tree(void) {
    tree = array_new_hash(php_program.file_count + php_program.embedded_count);
    for (int64_t index = 0; index < php_program.file_count; index++) {
        add_to_tree(string_retain(op_file_path(php_program.files[index])), int_value(-1 - index), false);
    }
    for (int64_t index = 0; index < php_program.embedded_count; index++) {
        EmbeddedFile *file = &php_program.embedded[index];
        Value entry = S_ISDIR(file->mode) ? array_value(array_new_hash(0)) : int_value(index);
        add_to_tree(path_from_key(file->key), entry, file->is_listed);
    }
}

bool carried_is_in_place(void) {
    static int is_in_place = -1;
    if (is_in_place < 0) is_in_place = getenv("PHP_NATIVE_IN_PLACE") != NULL;
    return is_in_place;
}

// Whether the folder holds the root at some depth, or with `or_is_root` is the root.
static bool is_above_root(String *path, bool or_is_root) {
    String *folder = path_identity(path_absolute(path)), *root = path_identity(path_from_key(LITERAL(".")));
    bool is_above = !strncmp(folder->data, root->data, folder->length);
    char next = is_above ? root->data[folder->length] : 0;
    is_above = is_above && (next ? next == OS_SEPARATOR || path_is_top(folder) : or_is_root);
    string_release(folder);
    string_release(root);
    return is_above;
}

// The old name of a folder that holds the root may now be free for the user's own.
static bool is_old_name_of_root(String *absolute_path) {
    String *renamed = path_renamed(absolute_path);
    bool is_old_name = !string_equals(renamed, absolute_path) && is_above_root(renamed, true);
    string_release(renamed);
    return is_old_name;
}

static BORROWED Value tree_entry(String *path) {
    if (!tree) build_tree();
    if (!path->length) return UNDEF_VALUE;
    String *absolute = path_absolute(path);
    Value entry = path_find_carried(tree, absolute);
    if (entry.tag == TAG_ARRAY && is_old_name_of_root(absolute)) entry = path_find(tree, absolute);
    string_release(absolute);
    return entry.tag != TAG_ARRAY && os_is_separator(path->data[path->length - 1]) ? UNDEF_VALUE : entry;
}

// The tree's folders stand in only for what it holds, so that "missing/.." stays missing.
Value carried_entry(String *path) {
    Value entry = tree_entry(path);
    const char *dots = strstr(path->data, "/..");
    if (entry.tag == TAG_UNDEF || !dots || dots == path->data) return entry;
    String *before = string_new(path->data, dots - path->data);
    String *folder = path_absolute(before);
    if (path_find_carried(tree, folder).tag != TAG_ARRAY && access(disk_path(before), F_OK)) entry = UNDEF_VALUE;
    string_release(folder);
    string_release(before);
    return entry;
}

static EmbeddedFile *embedded_at(Value entry) {
    return entry.tag == TAG_INT && entry.bits >= 0 ? &php_program.embedded[entry.bits] : NULL;
}

EmbeddedFile *carried_over_disk(String *path) {
    EmbeddedFile *file = php_program.embedded_count && !carried_is_in_place() ? embedded_at(tree_entry(path)) : NULL;
    return file && file->content ? file : NULL;
}

// A tool that walks the user's folders must not meet its own code there.
Array *carried_names(String *path, bool on_disk) {
    if (on_disk && (!php_program.embedded_count || carried_is_in_place())) return NULL;
    Value folder = carried_entry(path);
    if (folder.tag != TAG_ARRAY || (on_disk && is_above_root(path, false))) return NULL;
    Array *all = as_array(folder), *names = array_new_hash(all->count);
    ARRAY_EACH(all, position) {
        if (!on_disk || array_value_at(all, position).tag == TAG_TRUE) {
            array_set(names, array_key_at(all, position), TRUE_VALUE);
        }
    }
    return names;
}

// A carried file has the owner and the times of the executable. Its inode, on device 0, is its place in the tree.
bool carried_status(String *path, struct stat *status) {
    static struct stat executable;
    Value entry = carried_entry(path);
    if (entry.tag == TAG_UNDEF) return false;
    if (!executable.st_mode) stat(executable_path()->data, &executable);
    EmbeddedFile *file = embedded_at(entry);
    *status = executable;
    status->st_dev = 0;
    status->st_ino = entry.bits + php_program.file_count + 1;
    status->st_nlink = 1;
    status->st_mode = file ? file->mode : entry.tag == TAG_ARRAY ? S_IFDIR | 0755 : S_IFREG | 0644;
    status->st_size = file && file->content ? file->unpacked_size ?: file->content->length : 0;
    status->st_blocks = (status->st_size + 511) / 512;
    return true;
}

bool carried_is_read_only(String *path) {
    if (carried_is_in_place() || tree_entry(path).tag != TAG_INT) return false;
    String *absolute = path_absolute(path);
    bool is_read_only = compiled_file(absolute) || carried_over_disk(absolute);
    string_release(absolute);
    return is_read_only;
}

void make_parent_folders(String *absolute_path) {
    for (const char *end = absolute_path->data; (end = strchr(end + 1, OS_SEPARATOR));) {
        String *folder = string_new(absolute_path->data, end - absolute_path->data);
        mkdir(folder->data, 0777);
        string_release(folder);
    }
}

bool carried_allows_change(String *path) {
    Value entry = tree_entry(path);
    bool holds_files = entry.tag == TAG_ARRAY && !carried_is_in_place() && !is_above_root(path, true);
    if (holds_files || carried_is_read_only(path)) {
        last_errno = EROFS;
        return false;
    }
    String *absolute = path_absolute(path), *folder = path_normalize(absolute, "..", 2);
    if (entry.tag == TAG_INT) {
        path_remove(tree, absolute);
        compiled_file_forget(absolute);
    }
    if (tree_entry(folder).tag == TAG_ARRAY && access(folder->data, F_OK)) make_parent_folders(absolute);
    string_release(absolute);
    string_release(folder);
    return true;
}

const char *disk_path(String *path) {
    static String *recent[2];
    if (!entered_folder || !path->length || path_is_rooted(path->data)) return path->data;
    if (recent[1]) string_release(recent[1]);
    recent[1] = recent[0];
    return (recent[0] = path_absolute(path))->data;
}

bool php___allows_change(String *path) { return carried_allows_change(path); }

Value php___embedded(String *path) {
    EmbeddedFile *file = carried_over_disk(path);
    return file ? string_value(content_of(file->content, file->unpacked_size)) : NULL_VALUE;
}

// For a file that the disk does not have. To say that there is none would be a wrong answer.
Value php___embedded_or_stop(String *path) {
    Value entry = tree_entry(path);
    if (entry.tag != TAG_INT) return NULL_VALUE;
    EmbeddedFile *file = embedded_at(entry);
    if (file && file->content) return string_value(content_of(file->content, file->unpacked_size));
    String *key = file ? file->key : php_program.files[-1 - entry.bits]->key;
    raise_fatal("The text of %s is not in the executable: add it to the build with --embed", key->data);
}
