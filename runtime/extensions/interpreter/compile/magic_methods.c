// The signatures that PHP requires of magic methods.
#include "compiler.h"

#include <strings.h>

enum { ANY_COUNT = -1, UNDECLARED = -1, MUST_BE_STATIC = 1, MAY_BE_HIDDEN = 2, SUITS_ENUMS = 4 };
enum { STRING = TAG_BIT(TAG_STRING), ARRAY = TAG_BIT(TAG_ARRAY), OBJECT = TAG_BIT(TAG_OBJECT) };

typedef struct {
    const char *name;
    int count;
    int parameters[2]; // what each must accept, or zero
    int result;        // what a return type must stay within, or zero
    int flags;
} Signature;

static const Signature signatures[] = {
    {"__construct", ANY_COUNT, {0}, UNDECLARED, MAY_BE_HIDDEN},
    {"__destruct", 0, {0}, UNDECLARED, MAY_BE_HIDDEN},
    {"__clone", 0, {0}, TYPE_VOID, MAY_BE_HIDDEN},
    {"__get", 1, {STRING}, 0, 0},
    {"__set", 2, {STRING}, TYPE_VOID, 0},
    {"__unset", 1, {STRING}, TYPE_VOID, 0},
    {"__isset", 1, {STRING}, TYPE_BOOL, 0},
    {"__call", 2, {STRING, ARRAY}, 0, SUITS_ENUMS},
    {"__callStatic", 2, {STRING, ARRAY}, 0, MUST_BE_STATIC | SUITS_ENUMS},
    {"__toString", 0, {0}, STRING, 0},
    {"__debugInfo", 0, {0}, ARRAY | TAG_BIT(TAG_NULL), 0},
    {"__serialize", 0, {0}, ARRAY, 0},
    {"__unserialize", 1, {ARRAY}, TYPE_VOID, 0},
    {"__set_state", 1, {ARRAY}, OBJECT, MUST_BE_STATIC},
    {"__invoke", ANY_COUNT, {0}, 0, SUITS_ENUMS},
    {"__sleep", 0, {0}, ARRAY, 0},
    {"__wakeup", 0, {0}, TYPE_VOID, 0},
};

static const Signature *signature_of(String *name) {
    for (size_t index = 0; name->data[0] == '_' && index < sizeof signatures / sizeof *signatures; index++)
        if (!strcasecmp(name->data, signatures[index].name)) return &signatures[index];
    return NULL;
}

const char *magic_method_unfit_for_enums(String *name) {
    const Signature *signature = signature_of(name);
    return signature && !(signature->flags & SUITS_ENUMS) ? signature->name : NULL;
}

static void check_shape(Compiler *c, const Function *method, const Signature *signature, const char *name) {
    int count = signature->count;
    if (count != ANY_COUNT && method->parameter_count - !!(method->flags & IS_VARIADIC) != count) {
        if (!count) compile_refuse(c, method->line, "Method %s() cannot take arguments", name);
        compile_refuse(c, method->line, "Method %s() must take exactly %d argument%s", name, count,
                       count > 1 ? "s" : "");
    }
    if (count > 0 && (method->flags & HAS_REFERENCE_PARAMETER))
        compile_refuse(c, method->line, "Method %s() cannot take arguments by reference", name);
    if (!(method->flags & MODIFIER_STATIC) != !(signature->flags & MUST_BE_STATIC))
        compile_refuse(c, method->line, "Method %s() %s be static", name,
                       signature->flags & MUST_BE_STATIC ? "must" : "cannot");
}

static const char *mask_text(Compiler *c, int64_t mask) { return type_new(c->file->unit, mask, NULL, 0)->text->data; }

static void check_types(Compiler *c, const Function *method, const Signature *signature, const char *name) {
    for (int index = 0; index < signature->count; index++) {
        const Parameter *parameter = &method->parameters[index];
        int wanted = signature->parameters[index];
        if (wanted && parameter->type && !(parameter->type->mask & wanted))
            compile_refuse(c, method->line, "%s(): Parameter #%d ($%s) must be of type %s when declared", name,
                           index + 1, parameter->name->data, mask_text(c, wanted));
    }
    const Type *type = method->return_type;
    int result = signature->result;
    if (!type || !result) return;
    if (result == UNDECLARED) compile_refuse(c, method->line, "Method %s() cannot declare a return type", name);
    int64_t allowed = result | TYPE_NEVER | (result == OBJECT ? TYPE_STATIC : 0);
    if ((type->mask & ~allowed) || (result != OBJECT && type->group_count))
        compile_refuse(c, method->line, "%s(): Return type must be %s when declared", name, mask_text(c, result));
}

void magic_method_check(Compiler *c, const Function *method) {
    const Signature *signature = signature_of(method->name);
    if (!signature) return;
    const char *name = PRINTED(c, "%s::%s", class_name_of(c), method->name->data)->data;
    check_shape(c, method, signature, name);
    if (!(signature->flags & MAY_BE_HIDDEN) && !(method->flags & MODIFIER_PUBLIC))
        COMPILE_WARN(c, method->line, E_WARNING, "The magic method %s() must have public visibility", name);
    check_types(c, method, signature, name);
    if ((signature->result == UNDECLARED || signature->result == TYPE_VOID) && (method->flags & MUST_USE_RESULT))
        compile_refuse(c, method->line, "Method %s cannot be #[\\NoDiscard]", name);
}
