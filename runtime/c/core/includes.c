// `include` and its kin: a path is resolved as PHP would, among the compiled files and then on disk.
#include "loaded.h"
#include "path_text.h"
#include "process.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *include_path(void) {
    String *setting = ini_override("include_path");
    return setting ? setting->data : OS_INCLUDE_PATH;
}

static bool is_embedded(String *path) {
    static Array *paths;
    if (!paths) {
        paths = array_new_hash(php_program.embedded_count);
        for (int64_t index = 0; index < php_program.embedded_count; index++) {
            String *embedded = path_identity(path_from_key(php_program.embedded[index].key));
            array_set_string(paths, embedded, bool_value(S_ISREG(php_program.embedded[index].mode)));
            string_release(embedded);
        }
    }
    return path_find_carried(paths, path).tag == TAG_TRUE;
}

// Sets `on_disk` if the file is there but was not compiled in, and the program has no interpreter.
static SourceFile *find_in(const char *folder, int length, const char *name, bool *on_disk) {
    String *joined = length ? string_printf("%.*s/%s", length, folder, name) : string_from_c(name);
    String *path = path_absolute(joined);
    SourceFile *file = compiled_file(path);
    char resolved[PATH_MAX];
    struct stat status;
    bool exists = !file && is_embedded(path);
    if (!file && !exists && realpath((entered_folder ? path : joined)->data, resolved)) {
        string_release(path);
        file = compiled_file(path = string_from_c(resolved));
        exists = !file && !stat(resolved, &status) && !S_ISDIR(status.st_mode);
    }
    if (exists && php_program.loader) file = &php_program.loader->file_at(path)->file;
    else *on_disk |= exists;
    string_release(joined);
    string_release(path);
    return file;
}

static bool names_wrapper(const char *name) {
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.");
    return length > 1 && (!strncmp(name + length, "://", 3) || !strncmp(name, "data:", 5));
}

static bool starts_with_dots(const char *name) { return name[0] == '.' && os_is_separator(name[1 + (name[1] == '.')]); }

static SourceFile *find(String *path, bool *on_disk) {
    const char *name = path->data + (strncmp(path->data, "file://", 7) ? 0 : 7);
    if (php_program.loader && names_wrapper(name)) return &php_program.loader->file_at(path)->file;
    if (path_is_rooted(name) || starts_with_dots(name)) return find_in("", 0, name, on_disk);
    for (const char *folder = include_path(); *folder && !*on_disk;) {
        int length = strcspn(folder, OS_LIST_SEPARATOR);
        SourceFile *file = find_in(folder, length, name, on_disk);
        if (file) return file;
        folder += length + (folder[length] != 0);
    }
    SourceFile *caller = current_location().file;
    if (!caller || *on_disk) return NULL;
    SourceFile *beside = find_in(op_file_directory(caller)->data, op_file_directory(caller)->length, name, on_disk);
    return beside || *on_disk ? beside : system_file(name);
}

// With these settings a name leads where the system takes it, so the loader can tell by one `stat` that it still does.
static SourceFile *find_again(String *name, bool *on_disk) {
    const Loader *loader = php_program.loader;
    if (!loader || entered_folder || (!path_is_rooted(name->data) && ini_override("include_path")))
        return find(name, on_disk);
    SourceFile *file = loader->recall(name);
    if (!file && (file = find(name, on_disk))) loader->remember(name, file);
    return file;
}

SourceFile *include_resolve(String *path) { return find(path, &(bool){false}); }

// What a trace shows for the construct.
static Function *construct_of(int64_t flags) {
    static Function constructs[4];
    String *const names[] = {LITERAL("include"), LITERAL("include_once"), LITERAL("require"), LITERAL("require_once")};
    constructs[flags] = (Function){.name = names[flags], .flags = IS_FILE};
    return &constructs[flags];
}

static COLD void report_missing(String *path, int64_t flags, bool on_disk, String *why_not) {
    const char *construct = construct_of(flags)->name->data;
    if (on_disk) {
        raise_fatal("%s(%s): The file exists but was not compiled in: add it to the build with --include, or build "
                    "with --interpreter always",
                    construct, path->data);
    }
    if ((int64_t)strlen(path->data) == path->length) {
        raise_error(E_WARNING, "%s(%s): Failed to open stream: %s", construct, path->data,
                    why_not ? why_not->data : "No such file or directory");
    }
    if (pending_exception) return;
    if (flags & INCLUDE_REQUIRED) {
        throw_error(&class_Error, "Failed opening required '%s' (include_path='%s')", path->data, include_path());
    } else {
        raise_error(E_WARNING, "%s(): Failed opening '%s' for inclusion (include_path='%s')", construct, path->data,
                    include_path());
    }
}

static Value run(SourceFile *file, String *name, int64_t flags, IncludeContext *context) {
    if (file->included && (flags & INCLUDE_ONCE)) return TRUE_VALUE;
    String *why_not = NULL;
    Function *main = file_main(file, &why_not);
    if (why_not) {
        report_missing(name, flags, false, why_not);
        string_release(why_not);
        return FALSE_VALUE;
    }
    if (!included_files) included_files = array_new(0);
    if (!file->included) array_push(included_files, int_value((int64_t)file));
    file->included = 1;
    if (!main) return NULL_VALUE;
    Frame frame;
    Value path = string_value(string_retain(op_file_path(file)));
    op_frame_enter(&frame, construct_of(flags), context, &path, 1);
    Value result = main->entry(context, NULL, 0, main);
    op_frame_leave(&frame);
    return result;
}

Value op_include(Value path, int64_t flags, Ref *variables, Object *this, Class *scope, Class *called,
                 const Site *site) {
    current_site = site;
    String *name = value_to_string(path);
    bool on_disk = false;
    SourceFile *file = NULL;
    if (!pending_exception && !name->length) throw_error(&class_ValueError, "Path must not be empty");
    if (!pending_exception && (int64_t)strlen(name->data) == name->length)
        file = flags & INCLUDE_ONCE ? find(name, &on_disk) : find_again(name, &on_disk);
    if (!pending_exception && !file) report_missing(name, flags, on_disk, NULL);
    Value result = file ? run(file, name, flags, &(IncludeContext){variables, this, scope, called}) : FALSE_VALUE;
    string_release(name);
    return result;
}
