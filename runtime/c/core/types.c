// Declared types: what they accept, how scalars are coerced to them, and the checks of arguments and results.
#include "members.h"
#include "overloads.h"
#include "process.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#define BOOL_TAGS (TAG_BIT(TAG_FALSE) | TAG_BIT(TAG_TRUE))

// In a closure outside any class, `self` and `parent` mean whatever it has been bound to.
static Class *relative_class(String *name) {
    int which = relative_class_keyword(name);
    Class *scope = which < 0 ? NULL : calling_scope();
    return scope && which == 1 ? scope->parent : scope;
}

static bool accepts_class(const Type *type, Class *class, Class *called) {
    ClassName *const *name = type->classes;
    for (int64_t group = 0; group < type->group_count; group++, name++) {
        bool matches = true;
        for (; *name; name++) {
            Class *wanted = (*name)->class ? (*name)->class : class_name_resolve(*name) ?: relative_class((*name)->name);
            matches = matches && wanted && class_is(class, wanted);
        }
        if (matches) return true;
    }
    if ((type->mask & TYPE_STATIC) && called && class_is(class, called)) return true;
    return (type->mask & TYPE_ITERABLE) && class_is(class, &class_Traversable);
}

bool type_accepts(const Type *type, Value value, Class *called) {
    if (type->mask & (TAG_BIT(value.tag) | TYPE_MIXED)) return true;
    if (value.tag == TAG_OBJECT && accepts_class(type, as_object(value)->class, called)) return true;
    if (value.tag == TAG_ARRAY && (type->mask & TYPE_ITERABLE)) return true;
    return (type->mask & TYPE_CALLABLE) && (op_instance_of_class(value, &class_Closure) || callable_check(value, NULL));
}

static Value scalar_to_number(Value value) {
    if (value.tag != TAG_STRING) return value.tag < TAG_INT ? int_value(value.tag == TAG_TRUE) : value;
    bool is_whole;
    Value number = string_to_number(as_string(value)->data, as_string(value)->length, &is_whole);
    return number.tag != TAG_UNDEF && is_whole ? number : UNDEF_VALUE;
}

COLD static void deprecate_lost_precision(Value original) {
    Builder text = {0};
    if (original.tag == TAG_STRING) builder_printf(&text, "float-string \"%s\"", as_string(original)->data);
    else {
        builder_add_c(&text, "float ");
        builder_add_float(&text, as_float(original), -1);
    }
    String *subject = builder_finish(&text);
    raise_error(E_DEPRECATED, "Implicit conversion from %s to int loses precision", subject->data);
    string_release(subject);
}

// PHP prefers int, then float, then string, then bool.
static Value scalar_convert(int64_t mask, Value value) {
    Value number = mask & (TAG_BIT(TAG_INT) | TAG_BIT(TAG_FLOAT)) ? scalar_to_number(value) : UNDEF_VALUE;
    if (number.tag != TAG_UNDEF && (mask & TAG_BIT(number.tag))) return number;
    if (number.tag == TAG_INT) return float_value((double)number.bits);
    if (number.tag == TAG_FLOAT && float_fits_int(as_float(number))) {
        int64_t truncated = (int64_t)as_float(number);
        if ((double)truncated != as_float(number)) deprecate_lost_precision(value);
        return int_value(truncated);
    }
    if (mask & TAG_BIT(TAG_STRING)) return string_value(op_to_string(value, current_site));
    return (mask & BOOL_TAGS) == BOOL_TAGS ? bool_value(op_to_bool(value, current_site)) : UNDEF_VALUE;
}

bool type_coerce(int64_t mask, Value *value, bool is_strict) {
    Value original = *value, converted = UNDEF_VALUE;
    if (original.tag == TAG_INT && (mask & TAG_BIT(TAG_FLOAT))) {
        *value = float_value((double)original.bits);
        return true;
    }
    if (is_strict) return false;
    value_retain(original); // an error handler may replace it
    if (original.tag >= TAG_FALSE && original.tag <= TAG_STRING) converted = scalar_convert(mask, original);
    if (original.tag == TAG_OBJECT && (mask & TAG_BIT(TAG_STRING)) &&
        as_object(original)->class->magic[MAGIC_TO_STRING]) {
        String *string = object_to_string(as_object(original));
        if (string) converted = string_value(string);
    } else if (original.tag == TAG_OBJECT && (mask & TAG_BIT(TAG_STRING))) {
        converted = overloaded_cast(as_object(original), CAST_STRING);
    }
    value_release(original);
    if (converted.tag == TAG_UNDEF || pending_exception) {
        value_release(converted);
        return false;
    }
    original = *value;
    *value = converted;
    value_release(original);
    return true;
}

String *function_title(Function *function) {
    if (!function->class) return string_retain(function->name);
    return string_printf("%s::%s", function->class->declaration->name->data, function->name->data);
}

String *function_full_name(Function *function) {
    if (!function->class) return string_retain(function->name);
    Value class_name = string_value(function->class->declaration->name);
    return op_concat((Value[]){class_name, string_value(LITERAL("::")), string_value(function->name)}, 3);
}

Parameter *parameter_at(Function *function, int64_t index) {
    if (index < function->parameter_count) return &function->parameters[index];
    bool has_rest = (function->flags & IS_VARIADIC) && function->parameter_count;
    return has_rest ? &function->parameters[function->parameter_count - 1] : NULL;
}

String *parameter_title(Function *function, int64_t index) {
    Parameter *parameter = parameter_at(function, index);
    if (!parameter || (parameter->flags & IS_VARIADIC)) return string_printf("#%d", (int)index + 1);
    return string_printf("#%d ($%s)", (int)index + 1, parameter->name->data);
}

void parameter_error(Class *error, Function *function, int64_t index, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    String *detail = string_vprintf_list(format, arguments);
    va_end(arguments);
    String *title = function_full_name(function), *parameter = parameter_title(function, index);
    throw_error(error, "%s(): Argument %s %s", title->data, parameter->data, detail->data);
    string_release(title);
    string_release(parameter);
    string_release(detail);
}

COLD static void argument_refuse(Value value, Function *function, int64_t index, const Site *call) {
    Type *type = parameter_at(function, index)->type;
    bool is_builtin = function->flags & IS_BUILTIN;
    String *why_not = NULL;
    if (is_builtin && (type->mask & ~TAG_BIT(TAG_NULL)) == TYPE_CALLABLE &&
        !callable_resolve(value, &(Callee){0}, &why_not)) {
        parameter_error(&class_TypeError, function, index, "must be a valid callback%s, %s",
                        type->mask & TAG_BIT(TAG_NULL) ? " or null" : "", why_not->data);
        string_release(why_not);
    } else if (is_builtin || site_is_internal(call) || !call->file) {
        bool takes_any_table = is_builtin && type->mask == (TAG_BIT(TAG_ARRAY) | TAG_BIT(TAG_OBJECT));
        parameter_error(&class_TypeError, function, index, "must be of type %s, %s given",
                        takes_any_table ? "array" : type->text->data, value_given_name(value));
    } else {
        parameter_error(&class_TypeError, function, index, "must be of type %s, %s given, called in %s on line %d",
                        type->text->data, value_given_name(value), op_file_path(call->file)->data,
                        (int)(call->line & SITE_LINE));
    }
}

// A builtin takes null for a scalar, with a deprecation.
COLD static bool null_coerce(Value *value, Function *function, int64_t index) {
    Type *type = parameter_at(function, index)->type;
    Value converted = scalar_convert(type->mask, NULL_VALUE);
    if (converted.tag == TAG_UNDEF) return false;
    String *title = function_title(function), *parameter = parameter_title(function, index);
    raise_error(E_DEPRECATED, "%s(): Passing null to parameter %s of type %s is deprecated", title->data,
                parameter->data, type->text->data);
    string_release(title);
    string_release(parameter);
    *value = converted;
    return true;
}

void argument_verify(Value *argument, Function *function, int64_t index, const Site *call) {
    Parameter *parameter = parameter_at(function, index);
    Ref *ref = argument->tag == TAG_REF ? as_ref(*argument) : NULL;
    Value *value = ref ? &ref->value : argument;
    if (!parameter || !parameter->type || type_accepts(parameter->type, *value, NULL)) return;
    bool is_strict = site_is_strict(call);
    if (value->tag == TAG_NULL && (function->flags & IS_BUILTIN) && !is_strict && null_coerce(value, function, index))
        return;
    if (!(ref && ref->bindings) && type_coerce(parameter->type->mask, value, is_strict)) return;
    if (!pending_exception) argument_refuse(*value, function, index, call);
}

static Value unless_thrown(OWNED Value value) {
    if (likely(!pending_exception)) return value;
    value_release(value);
    return NULL_VALUE;
}

Value argument_check(Value value, Function *function, int64_t index, const Site *site) {
    current_site = site;
    bool is_own_frame = current_frame && current_frame->function == function && !(site && site->function);
    argument_verify(&value, function, index, is_own_frame ? current_frame->call_site : site ? site->parent : NULL);
    return unless_thrown(value);
}

COLD static void result_refuse(Value value, Function *function, Class *called) {
    Type *type = function->return_type;
    String *title = function_title(function);
    const char *text = type->text->data,
               *keyword = (type->mask & TYPE_STATIC) && called ? strstr(text, "static") : NULL;
    if (type->mask & TYPE_NEVER)
        throw_error(&class_TypeError, "%s(): never-returning %s must not implicitly return", title->data,
                    function->class ? "method" : "function");
    else
        throw_error(&class_TypeError, "%s(): Return value must be of type %.*s%s%s, %s returned", title->data,
                    (int)(keyword ? keyword - text : type->text->length), text, keyword ? called->name->data : "",
                    keyword ? keyword + strlen("static") : "",
                    value.tag == TAG_UNDEF ? "none" : value_given_name(value));
    string_release(title);
}

Value result_check(Value result, Function *function, Class *called, const Site *site) {
    current_site = site;
    Type *type = function->return_type;
    if (type->mask & TYPE_VOID) return result.tag == TAG_UNDEF ? NULL_VALUE : result;
    Ref *ref = result.tag == TAG_REF ? as_ref(result) : NULL;
    Value *value = ref ? &ref->value : &result;
    if (value->tag != TAG_UNDEF && type_accepts(type, *value, called)) return result;
    if ((ref && ref->bindings) || !type_coerce(type->mask, value, site_is_strict(site)))
        result_refuse(*value, function, called); // even if the conversion threw, unlike for an argument
    return unless_thrown(result);
}
