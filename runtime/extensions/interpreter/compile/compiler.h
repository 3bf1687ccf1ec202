// From a tree to instructions and metadata, in one pass that also refuses what PHP refuses.
//
// Temporaries are taken like a stack. The value of an expression is a constant, a variable that has not been read yet,
// or the first temporary that was free when the expression began.
#pragma once

#include "../link/link.h"
#include "../run/bytecode.h"
#include "../syntax/tree.h"

// A register or, if negative, a constant. With OPERAND_OWNED it is a temporary that its user consumes.
typedef int32_t Operand;
enum {
    OPERAND_OWNED = 1,
    NO_OPERAND = INT32_MAX - 15,
    OPERAND_IN_SLOT = NO_OPERAND - 16,
    OPERAND_LATE = NO_OPERAND - 32
};
enum { REGISTER = sizeof(Value) };

typedef struct {
    int32_t position; // one more than the index of its instruction, once it is placed
    int32_t waiting;  // likewise, of the last jump to it before that; each has the one before in `to`
} Label;

enum { SYMBOL_CLASS, SYMBOL_FUNCTION, SYMBOL_CONSTANT, SYMBOL_KINDS };

typedef struct {
    Unit *unit;
    Tree *tree;
    String *namespace;            // NULL in the global one
    Array *imports[SYMBOL_KINDS]; // full names, by alias in lower case; a constant's keeps its case
    Array *declared[SYMBOL_KINDS];
    const Node *first_namespace;
    bool is_strict, is_in_braced_namespace;
    int64_t ticks;
} FileScope;

typedef struct {
    Node *node;
    LoadedClass *loaded;
    Builder methods, properties, constants, traits, rules;
    NameTable method_names, property_names, constant_names;
} ClassScope;

// A statement that a jump may have to leave.
typedef struct Enclosure {
    enum { IN_LOOP, IN_SWITCH, IN_TRY, IN_FINALLY } kind;
    struct Enclosure *outer;
    int32_t start, end; // in the source
    Operand temporary;  // a loop's subject, the first of a `finally`, or NO_OPERAND
    Label *exit, *next; // for IN_TRY, `next` is the `finally` block
} Enclosure;

// One function's body, a file's top level, a constant expression, or the members of a class.
typedef struct {
    FileScope *file;
    ClassScope *class;
    Node *node; // of the function, or NULL
    Function *function;
    String *property; // that it is a hook of
    Body *body;
    Builder instructions, constants, handlers;
    int32_t top, most, cache_count, static_count;
    Operand this, table;
    int32_t line;
    const Site *site;
    Enclosure *enclosure;
    Label *short_circuit; // where a `?->` on null jumps to
    Node *gotos;          // copies
    bool is_constant_expression, is_initializer, uses_own_property;
} Compiler;

// emit.c
Instruction *emit_instruction(Compiler *c, Opcode opcode, Operand to, Operand left, Operand right);
Operand emit_result(Compiler *c, Opcode opcode, int32_t mark, Operand left, Operand right); // into the one at `mark`
Instruction *emit_value(Compiler *c, Operand value);                                        // for the last instruction
Operand emit_constant(Compiler *c, Value value);
void emit_jump(Compiler *c, Label *label);
void emit_target(Compiler *c, Label *label, int sense); // for the last instruction
void emit_label(Compiler *c, Label *label);
void emit_tag_test(Compiler *c, Operand value, int64_t tags, int sense, Label *label);
void emit_free(Compiler *c, Operand operand);                     // if it is owned
Operand emit_settled(Compiler *c, Operand operand, int32_t mark); // as the value of what began at `mark`
Operand emit_in_temporary(Compiler *c, Operand operand, int32_t mark);
void emit_cache(Compiler *c, const Node *name); // for the last instruction, if the name is written out
void emit_handler(Compiler *c, HandlerKind kind, int32_t start, int32_t end, Operand temporary);
Operand emit_error(Compiler *c, int32_t mark, const char *message);
Code *emit_finish(Compiler *c, int32_t named_count);
void *builder_to_unit(Unit *unit, Builder *builder);
COLD _Noreturn void compile_refuse(Compiler *c, int32_t line, const char *format, ...) PRINTF(3);

#define COMPILE_WARN(c, line, level, ...) raise_at((c)->file->unit->file, line, level, __VA_ARGS__)
#define PRINTED(c, ...) unit_string((c)->file->unit, string_printf(__VA_ARGS__))

static inline int32_t position_of(Compiler *c) { return c->instructions.length / sizeof(Instruction); }
static inline Instruction *instruction_at(Compiler *c, int32_t position) {
    return (Instruction *)c->instructions.string->data + position;
}
static inline Instruction *last_instruction(Compiler *c) { return instruction_at(c, position_of(c) - 1); }
static inline Operand borrowed(Operand operand) { return operand & ~OPERAND_OWNED; }

static inline Operand temporary_new(Compiler *c) {
    if ((c->top += REGISTER) > c->most) c->most = c->top;
    return (c->top - REGISTER) | OPERAND_OWNED;
}

// specialize.c
void instructions_specialize(Instruction *instructions, int32_t count);

// names.c
String *name_qualify(Compiler *c, String *name);
String *name_of_class(Compiler *c, const Node *name); // `self` and its kin stay as they are
// `fallback` gets the global name to try next, or NULL.
String *name_with_fallback(Compiler *c, const Node *name, int kind, String **fallback);
int name_relative(Compiler *c, const Node *name, int32_t line); // checks it; a RELATIVE_, or -1
bool name_is_imported(Compiler *c, String *alias);
void name_check_not_reserved(Compiler *c, int32_t line, String *name, const char *role);
void name_declare(Compiler *c, int kind, String *name, int32_t line);
void compile_import(Compiler *c, Node *node);
void compile_enter_namespace(FileScope *file, String *name);
void compile_leave_namespace(FileScope *file);
// False where it depends on who binds a closure, uses a trait or includes a file.
bool is_class_known(const Compiler *c);

// fold.c
bool compile_fold(Compiler *c, Node *node); // makes it a literal, if it is one or can be

// expressions.c, conditions.c, arrays.c
Operand compile_expression(Compiler *c, Node *node);
Operand compile_temporary(Compiler *c, Node *node);
Operand compile_delayed(Compiler *c, Node *node); // OPERAND_LATE for a variable in a table
Operand compile_forced(Compiler *c, Node *node, Operand delayed);
void compile_operands(Compiler *c, Node *first, Node *second, Operand *left, Operand *right);
void compile_discarded(Compiler *c, Node *node);
Operand compile_class_operand(Compiler *c, Node *reference, bool is_for_name);
Operand compile_relative_class(Compiler *c, int which, bool is_for_name);
Operand compile_scope_name(Compiler *c);
ClassName *class_name_new(Compiler *c, String *name);
void compile_condition(Compiler *c, Node *node, bool sense, Label *label); // jumps if its truth is `sense`
Operand compile_truth(Compiler *c, Node *node);
bool is_test(Compiler *c, Node *node);
Operand compile_match(Compiler *c, Node *node);
// Jumps to the label of the first case that matches the subject, which it does not consume, or else to `otherwise`.
// Gives the position of its jump table, or -1.
int32_t compile_case_tests(Compiler *c, Node *node, Operand subject, Label *labels, Label *otherwise);
void compile_jump_table_targets(Compiler *c, int32_t position, const Label *labels);
Operand compile_array(Compiler *c, Node *node);
void array_check_items(Compiler *c, Node *node);
bool pattern_takes_reference(const Node *node);
void compile_pattern(Compiler *c, Node *pattern, Operand source);

// reads.c. PHP evaluates all keys and names along a chain, which "prepares" it, before it fetches anything.
enum { READ_KEEPS_OPERANDS = 0x100, READ_MAY_APPEND = 0x200, FRESH_TEMPORARY = -1 };
bool is_place(const Node *node);
bool is_call(const Node *node); // that may give a reference
bool is_globals_element(const Node *node);
bool is_raw_access(Compiler *c, const Node *node);
bool is_in_register(const Compiler *c, const Node *node);
void chain_prepare(Compiler *c, Node *node, int fetch);
void chain_ready_class(Compiler *c, Node *node); // of a static property, just before its use
Operand chain_fetch(Compiler *c, Node *node, int fetch, int32_t mark);
// The two operands of its last link.
void chain_fetch_parts(Compiler *c, Node *node, int fetch, Operand *base, Operand *member);
Operand compile_link(Compiler *c, Node *node, int fetch); // inside the short circuit of the whole chain
Operand compile_chain(Compiler *c, Node *node, int fetch, int result);
Operand compile_variable(Compiler *c, Node *node, int absence, int32_t mark);
Operand compile_member_name(Compiler *c, Node *name, int fetch);
Operand table_of(Compiler *c, const Node *node);
Operand compile_this(Compiler *c);

// writes.c
typedef enum { FOR_WRITING, FOR_UNSETTING, FOR_ARGUMENT } Purpose;
void place_check(Compiler *c, Node *node, Purpose purpose);
void place_check_writable(Compiler *c, Node *node, Purpose purpose);
bool place_is_in_temporary(const Node *node);
// To a prepared place. Gives the value of the expression if that is `wanted`, and always a reference that is made.
Operand place_write(Compiler *c, Node *place, int action, Operand value, bool is_wanted, int32_t mark);
void compile_store(Compiler *c, Node *target, int action, Operand value);
Operand compile_reference(Compiler *c, Node *node, String *notice); // a call that gives none raises the notice
Operand compile_reference_or_value(Compiler *c, Node *node);
Operand compile_write(Compiler *c, Node *node, bool is_wanted); // any assignment, `++` or `--`
int update_of_token(int token);

// calls.c, special_functions.c
Operand compile_call(Compiler *c, Node *node, int result);
Operand compile_plain_call(Compiler *c, Node *node, int result);
Operand compile_callee(Compiler *c, Function *function);
Operand compile_finish_call(Compiler *c, Operand callee, int result);
String *special_function_name(Compiler *c, const Node *call, bool must_be_certain);
Operand compile_special_function(Compiler *c, Node *node); // NO_OPERAND for an ordinary one
bool call_is_operation(Compiler *c, const Node *node);     // count(), strlen(), min() or max(), as one instruction
int64_t type_test_tags(Compiler *c, const Node *node);     // for `is_int($x)` and its kin, else zero

// statements.c, jumps.c, top_level.c
void compile_statements(Compiler *c, Node *statements);
void compile_statement(Compiler *c, Node *node);
void compile_jump(Compiler *c, Node *node);
void compile_label(Compiler *c, Node *node);
void compile_check_gotos(Compiler *c);
void compile_return(Compiler *c, Node *node);
void compile_final_return(Compiler *c);
void compile_try(Compiler *c, Node *node);
void compile_declare(Compiler *c, Node *node);
void compile_constants(Compiler *c, Node *node);
Function *compile_file(Unit *unit, Tree *tree, Value result);

// functions.c, parameters.c
Compiler compiler_inside(Compiler *outer, Body *body);
LoadedFunction *compile_start_function(Compiler *c, String *name, int64_t flags, int32_t line);
int32_t compile_assign_registers(Compiler *c, int32_t variable_count);
Function *compile_function_in(Compiler *c, Node *node, String *name, int64_t flags, Type *implied_type);
Function *compile_function(Compiler *outer, Node *node); // not a method
Operand compile_closure(Compiler *c, Node *node);
const char *function_display_name(Compiler *c);
void compile_parameters(Compiler *c);
void compile_promotions(Compiler *c);

// types.c, constant_expressions.c, attributes.c, magic_methods.c
Type *compile_type(Compiler *c, const Node *node, int32_t line, int64_t implied_mask);
bool type_takes_literal(const Type *type, Value *value); // converts an int to a float
void constant_expression_check(Compiler *c, Node *node, int32_t line, bool allows_objects);
Operand compile_constant_expression(Compiler *c, Node *node);
Value compile_initializer(Compiler *c, Node *node, int32_t line, bool allows_objects);

enum {
    ON_CLASS = 1,
    ON_FUNCTION = 2,
    ON_METHOD = 4,
    ON_PROPERTY = 8,
    ON_CLASS_CONSTANT = 16,
    ON_PARAMETER = 32,
    ON_CONSTANT = 64
};
// Adds to `flags` what the attributes stand for. `text` is a default value as it was written, or NULL.
Annotations *compile_annotations(Compiler *c, const Declaration *declaration, int32_t line, int targets, String *text,
                                 int64_t *flags);
String *default_text(Compiler *c, Node *value);
void magic_method_check(Compiler *c, const Function *method);

// classes.c, properties.c
LoadedClass *compile_class(Compiler *outer, Node *node);
void compile_class_statement(Compiler *c, Node *node, bool is_top_level);
void compile_property(Compiler *c, Node *node);
void compile_promoted_property(Compiler *c, Node *node, const Parameter *parameter);

static inline const char *class_name_of(const Compiler *c) { return c->class->loaded->declaration.name->data; }
