// Describes the program's metadata to PHP code, as arrays. Metadata is never freed, so an address is a lasting handle.
#include "core/array_storage.h"
#include "core/descriptions.h"
#include "core/process.h"

#include <string.h>

enum { MEMBER_METHOD, MEMBER_PROPERTY, MEMBER_CONSTANT };

#define PUT(record, key, value) hash_add(record, string_value(LITERAL(key)), value)

static Value handle(const void *address) { return int_value((int64_t)address); }
static Value text_or(String *text, Value otherwise) { return text ? string_value(string_retain(text)) : otherwise; }

// A type can name an anonymous class only as `self`, and Reflection gives that word back.
static Value with_self_restored(String *text) {
    const char *suffix = strstr(text->data, "@anonymous"), *name = suffix;
    if (!suffix) return text_or(text, NULL_VALUE);
    while (name > text->data && !strchr("?|", name[-1])) name--;
    return string_value(
        string_printf("%.*sself%s", (int)(name - text->data), text->data, suffix + strlen("@anonymous")));
}

// Errors spell `iterable` out, and Reflection does so only within a union.
static Value type_text(const Type *type) {
    if (!type) return NULL_VALUE;
    bool is_iterable = type->mask & TYPE_ITERABLE && !type->group_count;
    if (is_iterable && string_equals(type->text, LITERAL("Traversable|array")))
        return text_or(LITERAL("iterable"), NULL_VALUE);
    if (is_iterable && string_equals(type->text, LITERAL("Traversable|array|null")))
        return text_or(LITERAL("?iterable"), NULL_VALUE);
    return with_self_restored(type->text);
}

// What every declaration has. `class` is its scope, and `source` its file.
static Array *record_new(const void *address, String *name, int64_t flags, const Annotations *annotations, Class *class,
                         SourceFile *source) {
    Array *record = array_new_hash(16);
    PUT(record, "handle", handle(address));
    PUT(record, "name", text_or(name, NULL_VALUE));
    PUT(record, "flags", int_value(flags));
    PUT(record, "annotations", handle(annotations));
    PUT(record, "doc", text_or(annotations ? annotations->doc_comment : NULL, FALSE_VALUE));
    PUT(record, "class", handle(class));
    PUT(record, "className", text_or(class ? class->declaration->name : NULL, NULL_VALUE));
    PUT(record, "source", handle(source));
    PUT(record, "file", text_or(source ? op_file_path(source) : NULL, FALSE_VALUE));
    return record;
}

static void put_lines(Array *record, SourceFile *source, int64_t first, int64_t last) {
    PUT(record, "line", source ? int_value(first & SITE_LINE) : FALSE_VALUE);
    PUT(record, "endLine", source ? int_value(last & SITE_LINE) : FALSE_VALUE);
}

static void put_typed_default(Array *record, const Type *type, const Value *initializer,
                              const Annotations *annotations) {
    PUT(record, "type", type_text(type));
    PUT(record, "default", handle(initializer->tag == TAG_UNDEF ? NULL : initializer));
    PUT(record, "defaultText", text_or(annotations ? annotations->source_text : NULL, NULL_VALUE));
}

typedef struct {
    int64_t address, aspect;
    Array *record;
} Recent;

// The place of a record among the recent ones. It is empty unless it has the one for that aspect of the address.
static Array **recent_record(int64_t address, int64_t aspect) {
    static Recent records[512];
    Recent *recent = &records[(uint64_t)(address + 3 * aspect) * 0x9e3779b97f4a7c15 >> 55];
    if (recent->address == address && recent->aspect == aspect) return &recent->record;
    if (recent->record) array_release(recent->record);
    *recent = (Recent){address, aspect, NULL};
    return &recent->record;
}

// The record of what never changes, made only if it is not among the recent ones.
#define REMEMBERED(address, aspect, making)                                                                            \
    ({                                                                                                                 \
        Array **place = recent_record(address, aspect);                                                                \
        array_retain(*place ?: (*place = making));                                                                     \
    })

// Code that was loaded at run time may be freed with its closures, and a stand-in after its call.
static bool is_lasting(Function *function) {
    return !is_magic_stand_in(function) && !((function->flags & IS_CLOSURE) && php_program.loader);
}

static Array *class_record(int64_t address) {
    Class *class = class_ready((Class *)address);
    const ClassDeclaration *declaration = class->declaration;
    Array *record = record_new(class, class->name, class->flags, declaration->annotations, class, declaration->file);
    put_lines(record, declaration->file, declaration->line, declaration->end_line);
    Array *interfaces = array_new(class->interface_count), *traits = array_new(0);
    for (int64_t index = 0; index < class->interface_count; index++) {
        array_push(interfaces, text_or(class->interfaces[index]->name, NULL_VALUE));
    }
    for (int64_t index = 0; declaration->file && index < declaration->trait_count; index++) {
        array_push(traits, text_or(class_find(declaration->traits[index], false)->name, NULL_VALUE));
    }
    PUT(record, "parent", handle(class->parent));
    PUT(record, "interfaces", array_value(interfaces));
    PUT(record, "traits", array_value(traits));
    PUT(record, "type", type_text(declaration->backing_type));
    return record;
}

Array *reflect_class(int64_t address) { return REMEMBERED(address, 0, class_record(address)); }

Array *reflect_trait_aliases(int64_t address) {
    const ClassDeclaration *declaration = ((Class *)address)->declaration;
    Array *aliases = array_new(0);
    if (!declaration->file || !declaration->trait_count) return aliases;
    for (String **pair = trait_aliases(declaration); *pair; pair += 2) {
        array_set_string(aliases, pair[0], text_or(pair[1], NULL_VALUE));
    }
    return aliases;
}

static Array *function_record(Function *function) {
    Array *record =
        record_new(function, function->name, function->flags, function->annotations, function->class, function->file);
    put_lines(record, function->file, function->line, function->end_line);
    PUT(record, "type", type_text(function->return_type));
    PUT(record, "required", int_value(function->required_count));
    PUT(record, "count", int_value(function->parameter_count));
    return record;
}

Array *reflect_function(int64_t address) {
    Function *function = (Function *)address;
    return is_lasting(function) ? REMEMBERED(address, 0, function_record(function)) : function_record(function);
}

static Array *parameter_record(Function *function, int64_t position) {
    Parameter *parameter = &function->parameters[position];
    Array *record = record_new(parameter, parameter->name, parameter->flags, parameter->annotations, function->class,
                               function->file);
    put_typed_default(record, parameter->type, &parameter->initializer, parameter->annotations);
    PUT(record, "position", int_value(position));
    PUT(record, "isOptional", bool_value(position >= function->required_count));
    return record;
}

// Functions may share their parameters, so it is an aspect of the function.
Array *reflect_parameter(int64_t address, int64_t position) {
    Function *function = (Function *)address;
    if (!is_lasting(function)) return parameter_record(function, position);
    return REMEMBERED(address, position + 1, parameter_record(function, position));
}

static Array *property_record(Property *property) {
    const PropertyDeclaration *declaration = property->declaration;
    Array *record = record_new(property, property->name, property->flags, declaration->annotations, property->class,
                               property->class->declaration->file);
    put_typed_default(record, property->type, &declaration->initializer, declaration->annotations);
    PUT(record, "get", handle(property->get));
    PUT(record, "set", handle(property->set));
    PUT(record, "key", text_or(property_key(property), NULL_VALUE));
    PUT(record, "through", handle(property->class));
    return record;
}

Array *reflect_property(int64_t address) { return REMEMBERED(address, 0, property_record((Property *)address)); }

static Array *class_constant_record(ClassConstant *constant) {
    const ConstantDeclaration *declaration = constant->declaration;
    Array *record = record_new(constant, declaration->name, declaration->flags, declaration->annotations,
                               constant->class, constant->class->declaration->file);
    PUT(record, "type", type_text(declaration->type));
    return record;
}

Array *reflect_class_constant(int64_t address) {
    return REMEMBERED(address, 0, class_constant_record((ClassConstant *)address));
}

// Null if there is no such constant.
Value reflect_constant(String *name) {
    Value value = constant_find(name);
    if (value.tag == TAG_UNDEF) return NULL_VALUE;
    ConstantOrigin origin = constant_origin(name);
    Array *record = record_new(NULL, name, origin.flags, origin.annotations, NULL, origin.file);
    PUT(record, "value", value_retain(value));
    return array_value(record);
}

Array *reflect_closure(Object *object) {
    Closure *closure = (Closure *)object;
    Array *record = array_new_hash(4);
    PUT(record, "function", handle(closure->function));
    PUT(record, "this", closure->this ? value_retain(object_value(closure->this)) : NULL_VALUE);
    PUT(record, "scope", handle(closure->scope));
    PUT(record, "called", handle(closure->called ? closure->called : closure->scope));
    return record;
}

Array *reflect_generator(Object *object) {
    Generator *generator = (Generator *)object;
    bool is_finished = generator->status == GENERATOR_FINISHED;
    Function *function = generator->frame.function;
    bool has_object = (function->flags & IS_CLOSURE) || (function->class && !(function->flags & MODIFIER_STATIC));
    const Site *site = generator->source_site;
    bool delegates = generator->source.tag == TAG_OBJECT && as_object(generator->source)->class == &class_Generator;
    Array *record = array_new_hash(4);
    PUT(record, "function", handle(function));
    PUT(record, "context",
        has_object && !is_finished && generator->frame.context ? value_retain(object_value(generator->frame.context))
                                                               : NULL_VALUE);
    PUT(record, "line", int_value((site ? site->line : function->line) & SITE_LINE));
    PUT(record, "inner", delegates ? value_retain(generator->source) : NULL_VALUE);
    PUT(record, "isFinished", bool_value(is_finished));
    Array *arguments = array_new(0);
    for (int64_t index = 0; !is_finished && index < generator->frame.count; index++) {
        Value argument = value_deref(generator->frame.args[index]);
        array_push(arguments, argument.tag == TAG_UNDEF ? NULL_VALUE : value_retain(argument));
    }
    PUT(record, "arguments", array_value(arguments));
    return record;
}

static bool is_repeated(const Annotations *annotations, const Attribute *attribute) {
    for (int64_t index = 0; index < annotations->attribute_count; index++) {
        const Attribute *other = &annotations->attributes[index];
        if (other != attribute && has_name(other->name, attribute->name)) return true;
    }
    return false;
}

static Array *attribute_list(const Annotations *annotations) {
    Array *attributes = array_new(annotations->attribute_count);
    for (int64_t index = 0; index < annotations->attribute_count; index++) {
        const Attribute *attribute = &annotations->attributes[index];
        Array *record = array_new_hash(5), *texts = array_retain(&empty_array);
        for (String **text = attribute->texts; text && *text; text++)
            array_push(texts = array_own(texts), text_or(*text, NULL_VALUE));
        PUT(record, "name", text_or(attribute->name, NULL_VALUE));
        PUT(record, "texts", array_value(texts));
        PUT(record, "arguments", handle(&attribute->arguments));
        PUT(record, "line", int_value(attribute->line));
        PUT(record, "isRepeated", bool_value(is_repeated(annotations, attribute)));
        array_push(attributes, array_value(record));
    }
    return attributes;
}

Array *reflect_attributes(int64_t address) {
    const Annotations *annotations = (Annotations *)address;
    if (!annotations || !annotations->attribute_count) return array_retain(&empty_array);
    return php_program.loader ? attribute_list(annotations) : REMEMBERED(address, 0, attribute_list(annotations));
}

int64_t reflect_find_class(Value object_or_name) {
    return (int64_t)(object_or_name.tag == TAG_OBJECT ? as_object(object_or_name)->class
                                                      : class_find(as_string(object_or_name), true));
}

int64_t reflect_find_function(String *name) { return (int64_t)function_find(name); }

static NameTable *members_of(Class *class, int64_t kind) {
    return kind == MEMBER_METHOD     ? class_methods(class)
           : kind == MEMBER_PROPERTY ? &class->properties
                                     : &class->constants;
}

static int64_t member_flags(int64_t kind, void *member) {
    return kind == MEMBER_METHOD     ? ((Function *)member)->flags
           : kind == MEMBER_PROPERTY ? ((Property *)member)->flags
                                     : ((ClassConstant *)member)->declaration->flags;
}

static bool is_reflected(Class *class, int64_t kind, void *member) {
    int64_t flags = member_flags(kind, member);
    if (flags & IS_HIDDEN) return false;
    return kind != MEMBER_PROPERTY || ((Property *)member)->class == class || !(flags & MODIFIER_PRIVATE);
}

int64_t reflect_find_member(int64_t address, int64_t kind, String *name) {
    Class *class = class_ready((Class *)address);
    void *member = kind == MEMBER_METHOD ? class_method(class, name) : names_find(members_of(class, kind), name);
    return member && is_reflected(class, kind, member) ? (int64_t)member : 0;
}

static void list_member(Array *members, Class *class, int64_t kind, String *name) {
    int64_t member = reflect_find_member((int64_t) class, kind, name);
    // An ancestor's private method is found by name, but not listed.
    Function *method = kind == MEMBER_METHOD ? (Function *)member : NULL;
    if (method && method->class != class && (method->flags & MODIFIER_PRIVATE)) return;
    if (member) array_set_string(members, name, int_value(member));
}

// A class's own members come before those it inherits.
static Array *member_list(int64_t address, int64_t kind) {
    Class *class = class_ready((Class *)address);
    Array *members = array_new_hash(0);
    for (Class *owner = class; owner && kind == MEMBER_PROPERTY; owner = owner->parent) {
        for (int64_t index = 0; index < owner->declaration->property_count; index++) {
            list_member(members, class, kind, owner->declaration->properties[index].name);
        }
    }
    NameTable *table = members_of(class, kind);
    for (uint32_t index = 0; index < table->count; index++)
        list_member(members, class, kind, table->entries[index].name);
    return members;
}

static Array *listed_members(int64_t class, int64_t kind) {
    return REMEMBERED(class, kind + 1, member_list(class, kind));
}

static Array *inherited_record(int64_t class, int64_t kind, int64_t member) {
    Array *record = kind == MEMBER_METHOD ? function_record((Function *)member) : property_record((Property *)member);
    array_set_string(record, LITERAL("through"), int_value(class));
    return record;
}

Array *reflect_member(int64_t class, int64_t kind, int64_t member) {
    if (kind == MEMBER_CONSTANT) return reflect_class_constant(member);
    Class *owner = kind == MEMBER_METHOD ? ((Function *)member)->class : ((Property *)member)->class;
    if (owner != (Class *)class) return REMEMBERED(member, class, inherited_record(class, kind, member));
    return kind == MEMBER_METHOD ? reflect_function(member) : reflect_property(member);
}

static bool passes_filter(int64_t kind, int64_t member, Value filter) {
    return filter.tag != TAG_INT || (member_flags(kind, (void *)member) & filter.bits);
}

Array *reflect_members(int64_t class, int64_t kind, Value filter) {
    Array *members = listed_members(class, kind), *records = array_new_hash(members->count);
    ARRAY_EACH(members, position) {
        int64_t member = array_value_at(members, position).bits;
        if (passes_filter(kind, member, filter))
            hash_add(records, array_key_at(members, position), array_value(reflect_member(class, kind, member)));
    }
    array_release(members);
    return records;
}

Array *reflect_constant_values(int64_t class, Value filter) {
    Array *members = listed_members(class, MEMBER_CONSTANT), *values = array_new_hash(members->count);
    ARRAY_EACH(members, position) {
        int64_t member = array_value_at(members, position).bits;
        if (pending_exception || !passes_filter(MEMBER_CONSTANT, member, filter)) continue;
        hash_add(values, array_key_at(members, position), value_retain(class_constant_value((ClassConstant *)member)));
    }
    array_release(members);
    return values;
}

static void add_defaults(Array *defaults, Array *members, int64_t wanted_static) {
    ARRAY_EACH(members, position) {
        Property *property = (Property *)array_value_at(members, position).bits;
        Value initializer = property->declaration->initializer;
        int64_t flags = property->flags & (MODIFIER_STATIC | MODIFIER_VIRTUAL | IS_PROMOTED);
        if (!pending_exception && flags == wanted_static && initializer.tag != TAG_UNDEF)
            hash_add(defaults, string_value(property->name), initializer_evaluate(initializer, property->class));
    }
}

Array *reflect_default_properties(int64_t class) {
    Array *members = listed_members(class, MEMBER_PROPERTY), *defaults = array_new_hash(members->count);
    if (class_evaluate((Class *)class)) {
        add_defaults(defaults, members, MODIFIER_STATIC);
        add_defaults(defaults, members, 0);
    }
    array_release(members);
    return defaults;
}
