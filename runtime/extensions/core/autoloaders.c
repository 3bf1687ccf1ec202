// The autoloaders that a program registers. The class map takes its turn where Composer's loader would.
#include "core/members.h"
#include "core/process.h"

#include <string.h>

// Each is a Closure, beside the value that spl_autoload_functions() shows for it.
static Array *loaders = &empty_array, *shown = &empty_array;
static String *extensions;
static int64_t before_class_map; // Composer's loader prepends itself, so only those prepended later come before it

static Callee loader_at(int64_t index) { return object_invocation(as_object(array_get_int(loaders, index))); }

static int64_t loader_index(Callee callee) {
    for (int64_t index = 0; index < loaders->count; index++) {
        Callee known = loader_at(index);
        if (known.bits == callee.bits && known.tag == callee.tag) return index;
    }
    return -1;
}

// A loader may register or remove others, and itself.
void php_spl_autoload_call(String *name) {
    Value argument = string_value(name);
    bool is_class_map_due = true;
    for (int64_t index = 0; !pending_exception && !class_find(name, false);) {
        if (is_class_map_due && index >= before_class_map) {
            is_class_map_due = false;
            class_map_load(name);
            continue;
        }
        if (index >= loaders->count) return;
        Value held = value_retain(array_get_int(loaders, index));
        Callee loader = loader_at(index);
        value_release(callee_call(loader, 1, &argument));
        int64_t now = loader_index(loader);
        if (now >= 0) index = now + 1;
        value_release(held);
    }
}

// Adds `added` at the index, or removes what is there if it is UNDEF.
static void list_edit(Array **list, int64_t index, OWNED Value added) {
    Array *old = *list, *edited = array_new(old->count + 1);
    for (int64_t position = 0; position <= old->count; position++) {
        if (position == index && added.tag != TAG_UNDEF) array_push(edited, added);
        if (position < old->count && (position != index || added.tag != TAG_UNDEF))
            array_push(edited, value_retain(array_get_int(old, position)));
    }
    *list = edited;
    array_release(old);
}

static Value loader_description(Value callable, Callee callee) {
    Function *function = callee_function(callee);
    if (callable.tag == TAG_OBJECT) return value_retain(callable);
    if (!function->class) return string_value(string_retain(function->name));
    void *context = callee_context(callee);
    Value owner = function->flags & MODIFIER_STATIC ? string_value(((Class *)context)->name) : object_value(context);
    return array_value(
        op_array_from_list((Value[]){value_retain(owner), string_value(string_retain(function->name))}, 2));
}

static bool is_autoload_call(Callee callee) {
    return !callee_function(callee)->class && has_name(callee_function(callee)->name, LITERAL("spl_autoload_call"));
}

// PHP needs no Closure for a loader, so this one takes no object id.
static Object *loader_hold(Callee callee) {
    Object *closure = op_closure_from(callee);
    if (closure->refcount == 1) object_drop_handle(closure);
    return closure;
}

bool php_spl_autoload_register(Value callable, bool throws, bool prepends) {
    if (!throws)
        raise_builtin_error(E_NOTICE,
                            "Argument #2 ($do_throw) has been ignored, spl_autoload_register() will always throw");
    if (callable.tag == TAG_NULL) callable = string_value(LITERAL("spl_autoload"));
    Callee callee;
    if (!callable_resolve(callable, &callee, NULL)) return false;
    if (is_autoload_call(callee))
        throw_argument_error(&class_ValueError, 1, "must not be the spl_autoload_call() function");
    if (pending_exception || loader_index(callee) >= 0) return true;
    int64_t index = prepends ? 0 : loaders->count;
    before_class_map += prepends && class_map_is_registered();
    list_edit(&loaders, index, object_value(loader_hold(callee)));
    list_edit(&shown, index, loader_description(callable, callee));
    registered_autoloader = php_spl_autoload_call;
    return true;
}

static void loader_remove(int64_t index) {
    before_class_map -= index < before_class_map;
    list_edit(&loaders, index, UNDEF_VALUE);
    list_edit(&shown, index, UNDEF_VALUE);
}

bool php_spl_autoload_unregister(Value callable) {
    Callee callee;
    if (!callable_resolve(callable, &callee, NULL)) return false;
    if (is_autoload_call(callee)) {
        raise_builtin_error(
            E_DEPRECATED,
            "Using spl_autoload_call() as a callback for spl_autoload_unregister() is deprecated, to remove all "
            "registered autoloaders, call spl_autoload_unregister() for all values returned from "
            "spl_autoload_functions()");
        while (loaders->count) loader_remove(0);
        return true;
    }
    int64_t index = loader_index(callee);
    if (index >= 0) loader_remove(index);
    return index >= 0;
}

Array *php_spl_autoload_functions(void) { return array_retain(shown); }

Value php_spl_autoload_extensions(Value replacement) {
    if (replacement.tag == TAG_NULL) return string_value(string_retain(extensions ? extensions : LITERAL(".inc,.php")));
    if (extensions) string_release(extensions);
    extensions = string_retain(as_string(replacement));
    return NULL_VALUE;
}

void php_spl_autoload(String *name, Value given) {
    Value list = given.tag == TAG_NULL ? php_spl_autoload_extensions(NULL_VALUE) : value_retain(given);
    String *stem = string_lower(name);
    for (const char *extension = as_string(list)->data; *extension && !pending_exception && !class_find(name, false);) {
        int length = strcspn(extension, ",");
        String *path = string_printf("%s%.*s", stem->data, length, extension);
        for (char *separator = path->data; (separator = strchr(separator, '\\'));) *separator = '/';
        SourceFile *file = include_resolve(path);
        if (file) class_file_run(file);
        string_release(path);
        extension += length + (extension[length] == ',');
    }
    string_release(stem);
    value_release(list);
}
