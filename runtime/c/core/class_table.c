// The classes that exist, by name: declaring them, finding them and autoloading them.
#include "loaded.h"

#include <ctype.h>

NameTable declared_classes;
void (*registered_autoloader)(String *name);

void class_register_builtins(void) {
    if (likely(declared_classes.count)) return;
    for (int64_t index = 0; index < php_program.class_count; index++)
        names_add(&declared_classes, php_program.classes[index]->declaration->name, php_program.classes[index]);
}

Class *class_ready(Class *builtin) {
    if (likely(builtin->number)) return builtin;
    // Linking a builtin runs no PHP code and cannot fail, even while an exception is on its way.
    class_link(builtin);
    return builtin;
}

static Class *class_loaded(const char *bytes, int64_t length) {
    class_register_builtins();
    Class *class = names_find_bytes(&declared_classes, bytes, length);
    return class ? class_ready(class) : NULL;
}

static bool is_valid_class_name(String *name) {
    for (int64_t index = 0; index < name->length; index++) {
        uint8_t byte = name->data[index];
        if (!isalnum(byte) && byte != '_' && byte != '\\' && byte < 0x80) return false;
    }
    return name->length > 0;
}

static SourceFile *class_map_find(String *name) {
    static NameTable files;
    if (!files.count)
        for (int64_t index = 0; index < php_program.class_map_count; index++)
            names_add(&files, php_program.class_map[index].name, php_program.class_map[index].file);
    return names_find(&files, name);
}

void class_file_run(SourceFile *file) {
    const Site *site = current_site;
    Ref *variables = op_variables_new();
    Value path = string_value(op_file_path(file));
    value_release(op_include(path, INCLUDE_ONCE | INCLUDE_REQUIRED, variables, NULL, NULL, NULL, site));
    value_release(ref_value(variables));
    current_site = site;
}

bool class_map_is_registered(void) { return !php_program.class_map_owner || php_program.class_map_owner->included; }

void class_map_load(String *name) {
    SourceFile *file = class_map_is_registered() ? class_map_find(name) : NULL;
    if (file) class_file_run(file);
}

COLD static Class *class_autoload(String *name) {
    static Mark *loading;
    if (pending_exception || !is_valid_class_name(name)) return NULL;
    for (Mark *mark = loading; mark; mark = mark->next)
        if (has_name(mark->name, name)) return NULL;
    Mark mark = {.name = name};
    mark_add(&loading, &mark);
    if (registered_autoloader) registered_autoloader(name);
    else class_map_load(name);
    mark_remove(&loading, &mark);
    if (pending_exception) return NULL;
    Class *class = class_loaded(name->data, name->length);
    if (!class) refuse_if_left_out("class", name);
    return class;
}

Class *class_find(String *name, bool autoload) {
    class_register_builtins();
    Class *class = names_find_declared(&declared_classes, name);
    if (class || !autoload) return class ? class_ready(class) : NULL;
    int64_t skipped = name->data[0] == '\\';
    String *plain = string_new(name->data + skipped, name->length - skipped);
    class = class_autoload(plain);
    string_release(plain);
    return class;
}

Class *class_require(String *name, const char *kind) {
    Class *class = class_find(name, true);
    if (!class && !pending_exception)
        throw_error(&class_Error, "%s \"%s\" not found%s", kind, name->data, absence_note(name));
    return class;
}

// Tests against a class that was never loaded are common, and their answer holds until another class is declared.
static struct {
    ClassName *name;
    uint64_t class_count;
} absent[256];

void class_names_forget(void) { __builtin_memset(absent, 0, sizeof absent); }

Class *class_name_resolve(ClassName *name) {
    if (name->class) return name->class;
    size_t index = (uintptr_t)name / sizeof(ClassName) % 256;
    if (absent[index].name == name && absent[index].class_count == declared_classes.count) return NULL;
    name->class = class_loaded(name->name->data, name->name->length);
    absent[index].name = name;
    absent[index].class_count = declared_classes.count;
    return name->class;
}

Class *class_name_load(ClassName *name, const Site *site) {
    current_site = site;
    return name->class = class_require(name->name, "Class");
}

void class_refuse_name(String *name, Class *taken, int64_t level) {
    const ClassDeclaration *earlier = taken->declaration;
    if (earlier->file)
        raise_error(level, "Cannot redeclare %s %s (previously declared in %s:%d)", class_kind(taken), name->data,
                    op_file_path(earlier->file)->data, (int)earlier->line);
    else raise_error(level, "Cannot redeclare %s %s", class_kind(taken), name->data);
}

COLD static void deprecate_traits(Class *class) {
    const ClassDeclaration *declaration = class->declaration;
    for (int64_t index = 0; index < declaration->trait_count; index++) {
        Class *trait = class_find(declaration->traits[index], false);
        if (!(trait->flags & IS_DEPRECATED)) continue;
        String *subject = string_printf("Trait %s used by %s", trait->name->data, class->name->data);
        raise_deprecated(subject->data, trait->declaration->annotations, trait, false);
        string_release(subject);
    }
}

void op_class_declare(Class *class, const Site *site) {
    const ClassDeclaration *declaration = class->declaration;
    if (class->number && (class->flags & IS_ANONYMOUS)) return;
    current_site = site;
    Class *taken = class_loaded(declaration->name->data, declaration->name->length);
    if (taken) class_refuse_name(taken->name, taken, E_COMPILE_ERROR);
    class_link(class);
    if (!class->number) return;
    names_add(&declared_classes, class->name, class);
    if (declaration->trait_count) deprecate_traits(class);
    if (declaration->on_link) value_release(declaration->on_link(class, NULL, 0, NULL));
}

// `which` is 0 for self, 1 for parent and 2 for static, plus 3 if only the name is wanted.
Class *op_class_relative(Class *scope, Class *called, int64_t which, const Site *site) {
    bool is_for_name = which >= 3;
    which %= 3;
    Class *class = which == 0 ? scope : which == 2 ? called : scope ? scope->parent : NULL;
    if (likely(class)) return class;
    current_site = site;
    const char *keyword = which == 0 ? "self" : which == 1 ? "parent" : "static";
    if (scope && which == 1)
        throw_error(&class_Error, "Cannot %s \"parent\" when current class scope has no parent",
                    is_for_name ? "use" : "access");
    else if (is_for_name) throw_error(&class_Error, "Cannot use \"%s\" in the global scope", keyword);
    else throw_error(&class_Error, "Cannot access \"%s\" when no class scope is active", keyword);
    return NULL;
}

int relative_class_keyword(String *name) {
    if (name->length != 4 && name->length != 6) return -1;
    if (has_name(name, LITERAL("self"))) return 0;
    if (has_name(name, LITERAL("parent"))) return 1;
    return has_name(name, LITERAL("static")) ? 2 : -1;
}

static bool names_a_class(Value value) {
    if (value.tag == TAG_OBJECT || value.tag == TAG_STRING) return true;
    throw_error(&class_Error, "Class name must be a valid object or a string");
    return false;
}

Class *op_class_of(Value object_or_name, Class *scope, Class *called, const Site *site) {
    if (object_or_name.tag == TAG_OBJECT) return as_object(object_or_name)->class;
    current_site = site;
    if (!names_a_class(object_or_name)) return NULL;
    int which = relative_class_keyword(as_string(object_or_name));
    return which < 0 ? class_require(as_string(object_or_name), "Class")
                     : op_class_relative(scope, called, which, site);
}

String *op_class_name_of(Value object, const Site *site) {
    if (likely(object.tag == TAG_OBJECT)) return string_retain(as_object(object)->class->name);
    current_site = site;
    throw_error(&class_TypeError, "Cannot use \"::class\" on %s", value_given_name(object));
    return NULL;
}

bool op_instance_of_value(Value value, Value object_or_name, const Site *site) {
    current_site = site;
    if (!names_a_class(object_or_name)) return false;
    Class *class = object_or_name.tag == TAG_OBJECT ? as_object(object_or_name)->class
                                                    : class_find(as_string(object_or_name), false);
    return class && op_instance_of_class(value, class);
}
