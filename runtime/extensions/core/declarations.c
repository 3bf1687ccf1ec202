// Questions about the program's constants, functions and files.
#include "core/members.h"
#include "core/process.h"

#include <string.h>

static String *without_leading_backslash(String *name) {
    return name->data[0] == '\\' ? string_new(name->data + 1, name->length - 1) : string_retain(name);
}

// A copy without references. UNDEF if the array contains itself.
static Value detached(Value value, int64_t depth) {
    enum { DEEPEST = 4096 };
    if (value.tag != TAG_ARRAY || as_array(value)->kind < ARRAY_VALUES) return value_retain(value);
    if (depth > DEEPEST) return UNDEF_VALUE;
    Array *source = as_array(value), *copy = array_new(source->count);
    ARRAY_EACH(source, position) {
        Value element = detached(array_value_at(source, position), depth + 1);
        if (element.tag == TAG_UNDEF) {
            array_release(copy);
            return UNDEF_VALUE;
        }
        array_set(copy, array_key_at(source, position), element);
    }
    return array_value(copy);
}

bool php_define(String *name, Value value, bool case_insensitive) {
    if (strstr(name->data, "::")) {
        throw_argument_error(&class_ValueError, 1, "cannot be a class constant");
        return false;
    }
    if (case_insensitive) {
        raise_builtin_error(E_WARNING,
                            "Argument #3 ($case_insensitive) is ignored since declaration of case-insensitive "
                            "constants is no longer supported");
    }
    Value copy = detached(value, 0);
    if (copy.tag == TAG_UNDEF) throw_argument_error(&class_ValueError, 2, "cannot be a recursive array");
    return copy.tag != TAG_UNDEF && constant_define(name, copy);
}

static const char *last_double_colon(String *name) {
    const char *colon = strrchr(name->data, ':');
    return colon && colon > name->data && colon[-1] == ':' ? colon - 1 : NULL;
}

static Class *class_in_name(String *name, bool is_quiet) {
    int which = relative_class_keyword(name);
    if (which >= 0) return op_class_relative(calling_scope(), calling_code().called, which, current_site);
    return is_quiet ? class_find(name, true) : class_require(name, "Class");
}

static bool is_visible(ClassConstant *constant) {
    return member_is_visible(constant->declaration->flags, constant->class, constant->class, calling_scope());
}

// UNDEF if there is none.
static BORROWED Value class_constant_named(String *name, const char *separator, bool is_quiet) {
    String *class_name = string_new(name->data, separator - name->data), *member = string_from_c(separator + 2);
    Class *class = class_in_name(class_name, is_quiet);
    Value value = UNDEF_VALUE;
    if (class && is_quiet) {
        ClassConstant *constant = names_find(&class->constants, member);
        bool exists = constant && !(constant->declaration->flags & IS_HIDDEN) && !(class->flags & IS_TRAIT);
        if (exists && is_visible(constant)) value = TRUE_VALUE;
    } else if (class) {
        value = op_class_constant(class, member, NULL, calling_scope(), current_site);
    }
    string_release(class_name);
    string_release(member);
    return value;
}

bool php_defined(String *written) {
    String *name = without_leading_backslash(written);
    const char *separator = last_double_colon(name);
    Value value = separator ? class_constant_named(name, separator, true) : constant_find(name);
    bool exists = value.tag != TAG_UNDEF || (!separator && is_left_out("constant", name));
    string_release(name);
    return exists;
}

Value php_constant(String *written) {
    String *name = without_leading_backslash(written);
    const char *separator = last_double_colon(name);
    Value value = separator ? class_constant_named(name, separator, false)
                            : constant_lookup(&(ConstantName){.name = name}, current_site);
    string_release(name);
    return value.tag == TAG_UNDEF ? NULL_VALUE : value_retain(value);
}

Array *php___user_constants(void) { return user_constants ? array_copy(user_constants) : array_new(0); }

Array *php___builtin_constants(void) {
    Array *constants = array_new_hash(php_program.constant_count);
    for (int64_t index = 0; index < php_program.constant_count; index++) {
        BuiltinConstant *constant = &php_program.constants[index];
        if (constant->flags & IS_HIDDEN) continue;
        array_set_string(constants, constant->name, value_retain(constant_find(constant->name)));
    }
    array_set_string(constants, LITERAL("TRUE"), TRUE_VALUE);
    array_set_string(constants, LITERAL("FALSE"), FALSE_VALUE);
    array_set_string(constants, LITERAL("NULL"), NULL_VALUE);
    return constants;
}

bool php_function_exists(String *written) {
    String *name = without_leading_backslash(written);
    bool exists = is_left_out("function", name) || function_find(name);
    string_release(name);
    return exists;
}

static void add_path(Array *paths, SourceFile *file) {
    array_push(paths, string_value(string_retain(op_file_path(file))));
}

Array *php_get_included_files(void) {
    Array *paths = array_new(0);
    add_path(paths, main_script);
    if (included_files) ARRAY_EACH(included_files, position) {
            add_path(paths, (SourceFile *)array_value_at(included_files, position).bits);
        }
    return paths;
}

String *php___current_file(void) { return string_retain(location_path(current_location())); }

Value php___compiled_system_file(String *name) {
    SourceFile *file = system_file(name->data);
    return file ? string_value(string_retain(op_file_path(file))) : FALSE_VALUE;
}
