// The values that a class computes on first use: its constants, and the defaults of its properties.
#include "loaded.h"

Value initializer_evaluate(Value initializer, Class *scope) {
    if (initializer.tag == TAG_ARRAY_LITERAL)
        return array_value(array_retain(op_array_literal((ArrayLiteral *)initializer.bits)));
    if (initializer.tag < TAG_THUNK) return value_retain(initializer);
    static Function shown;
    shown.name = LITERAL("[constant expression]");
    Frame frame;
    op_frame_enter(&frame, &shown, NULL, NULL, 0);
    Function *loaded = initializer.tag == TAG_LOADED_THUNK ? (Function *)initializer.bits : NULL;
    Value value = (loaded ? loaded->entry : (Entry)initializer.bits)(scope, NULL, 0, loaded);
    op_frame_leave_direct(&frame);
    return value;
}

static Value constant_evaluate(ClassConstant *constant) {
    const ConstantDeclaration *declaration = constant->declaration;
    if (declaration->flags & IS_ENUM_CASE) {
        Object *object = enum_case_new(constant);
        return object ? object_value(object) : UNDEF_VALUE;
    }
    Object *earlier = op_exception_take();
    Value value = initializer_evaluate(declaration->initializer, constant->class);
    Type *type = declaration->type;
    if (!pending_exception && type && !type_accepts(type, value, constant->class) &&
        !type_coerce(type->mask, &value, true))
        throw_error(&class_TypeError, "Cannot assign %s to class constant %s::%s of type %s", value_type_name(value),
                    constant->class->name->data, declaration->name->data, type->text->data);
    if (pending_exception) {
        value_release(value);
        return UNDEF_VALUE;
    }
    pending_exception = earlier;
    return value;
}

Value class_constant_value(ClassConstant *constant) {
    // PHP notices a loop only among the constants that another one asks for, which decides the one it names.
    static int depth;
    if (constant->value.tag != TAG_UNDEF) return constant->value;
    if (constant->is_evaluating) {
        throw_error(&class_Error, "Cannot declare self-referencing constant self::%s",
                    constant->declaration->name->data);
        return NULL_VALUE;
    }
    constant->is_evaluating = depth++ > 0;
    Value value = constant_evaluate(constant);
    constant->is_evaluating = false;
    depth--;
    if (constant->value.tag == TAG_UNDEF) constant->value = value;
    else value_release(value);
    return constant->value.tag == TAG_UNDEF ? NULL_VALUE : constant->value;
}

static bool default_evaluate(Property *property, Value *slot) {
    Value initializer = property->declaration->initializer;
    if (slot->tag != TAG_UNDEF || initializer.tag == TAG_UNDEF) return true;
    Value value = initializer_evaluate(initializer, property->class);
    bool threw = initializer.tag >= TAG_THUNK && pending_exception;
    if (threw || !property_coerce_as(property, &value, true)) {
        value_release(value);
        return false;
    }
    *slot = value;
    return true;
}

bool class_evaluate(Class *class) {
    if (class->flags & CLASS_IS_EVALUATED) return true;
    Class *parent = class->parent;
    if (parent && !class_evaluate(parent)) return false;
    // The constants of a builtin have no effects, and some are costly.
    for (uint32_t index = 0; index < class->constants.count; index++) {
        ClassConstant *constant = class->constants.entries[index].item;
        if (constant->class->flags & IS_BUILTIN) continue;
        class_constant_value(constant);
        if (constant->value.tag == TAG_UNDEF) return false;
    }
    if (!class->defaults) class->defaults = allocate_zeroed(class->slot_count * sizeof(Value));
    for (int64_t slot = 0; slot < class->slot_count; slot++) {
        Property *property = class->slot_properties[slot];
        if (property->class != class) class->defaults[slot] = parent->defaults[slot];
        else if (!default_evaluate(property, &class->defaults[slot])) return false;
    }
    for (uint32_t index = 0; index < class->properties.count; index++) {
        Property *property = class->properties.entries[index].item;
        bool is_own_static = property->class == class && (property->flags & MODIFIER_STATIC);
        if (is_own_static && !default_evaluate(property, &property->value)) return false;
    }
    class->flags |= CLASS_IS_EVALUATED;
    int64_t special = IS_INTERFACE | IS_TRAIT | IS_ENUM | MODIFIER_ABSTRACT | CLASS_IS_THROWABLE;
    if (!(class->flags & special) && !class->native) class->flags |= CLASS_IS_PLAIN;
    return true;
}

COLD static void constant_deprecate(ClassConstant *constant) {
    const ConstantDeclaration *declaration = constant->declaration;
    const char *kind = declaration->flags & IS_ENUM_CASE ? "Enum case" : "Constant";
    String *subject = string_printf("%s %s::%s", kind, constant->class->name->data, declaration->name->data);
    static Mark *reporting; // its message may name the constant itself
    Mark mark = {.subject = constant}, *earlier = reporting;
    while (earlier && earlier->subject != constant) earlier = earlier->next;
    mark_add(&reporting, &mark);
    if (!earlier)
        raise_deprecated(subject->data, declaration->annotations, constant->class, constant->class->flags & IS_BUILTIN);
    mark_remove(&reporting, &mark);
    string_release(subject);
}

Value class_constant_fetch(Class *class, String *name, Cache *cache, Class *scope, const Site *site) {
    current_site = site;
    ClassConstant *constant = names_find(&class_ready(class)->constants, name);
    int64_t flags = constant ? constant->declaration->flags : 0;
    bool is_visible = constant && member_is_visible(flags, constant->class, constant->class, scope);
    if (!constant || (!is_visible && (flags & IS_HIDDEN))) {
        if (has_name(name, LITERAL("class"))) return string_value(class->name);
        throw_error(&class_Error, "Undefined constant %s::%s", class->name->data, name->data);
    } else if (!is_visible) {
        throw_error(&class_Error, "Cannot access %s constant %s::%s", visibility_name(flags), class->name->data,
                    name->data);
    } else if (class->flags & IS_TRAIT) {
        throw_error(&class_Error, "Cannot access trait constant %s::%s directly", class->name->data, name->data);
    } else {
        if (flags & IS_DEPRECATED) constant_deprecate(constant);
        // All cases of a backed enum come to life together, which shows in their ids.
        static int nesting;
        if (class->declaration->backing_type && !nesting) {
            nesting++;
            if (!class->cases) enum_index_cases(class);
            nesting--;
        }
        if (pending_exception && (constant->value.tag == TAG_UNDEF || class->declaration->backing_type))
            return NULL_VALUE;
        Value value = class_constant_value(constant);
        if (cache && constant->value.tag != TAG_UNDEF && !(flags & IS_DEPRECATED)) {
            cache->class = class;
            cache->value = &constant->value;
        }
        return value;
    }
    return NULL_VALUE;
}
