// Finding what a call reaches, calling it, and receiving arguments.
#pragma once

// A Value used as two words: `bits` is the Function and `tag` its context, borrowed from what it was found on.
// After a throw the Function is NULL. For __call and __callStatic it is a lasting stand-in that has the called name.
typedef Value Callee;

FAST Function *callee_function(Callee callee) { return (Function *)callee.bits; }
FAST void *callee_context(Callee callee) { return (void *)callee.tag; }

typedef struct {
    uint32_t refcount, handle_and_flags;
    Class *class;
    Array *dynamic;
    Function *function;
    Object *this; // or NULL
    Class *scope;
    Class *called;
    Value variables[]; // see Function: captures (UNDEF if the variable was), then statics (UNDEF until first run)
} Closure;

// The context of a file's top level.
typedef struct {
    Ref *variables;
    Object *this;
    Class *scope;
    Class *called;
} IncludeContext;

void op_function_declare(Function *function, const Site *site);
Function *function_find(String *name);
Callee op_function_named(FunctionName *name, const Site *site);
Callee op_method(Value object, String *name, Cache *cache, Class *scope, const Site *site);
// `called` is the caller's late static class if the call forwards it (self::, parent::, static::), else NULL.
Callee op_static_method(Class *class, String *name, Cache *cache, Class *scope, Object *this, Class *called,
                        const Site *site);
Callee op_parent_hook(Class *parent, String *property, bool is_set, Object *this, const Site *site);
Callee op_constructor(Object *object, Class *scope, const Site *site); // one that does nothing, if there is none
Callee op_callable(Value callable, Class *scope, Object *this, const Site *site); // `$callable(...)`

// `name` is that of a named argument, or NULL. Gives 0 by value, 1 by reference, 2 by reference if possible.
int64_t op_passing_mode(Callee callee, int64_t index, String *name);
void op_cannot_pass_by_reference(Callee callee, int64_t index, String *name, const Site *site); // throws
Value op_call(Callee callee, OWNED Value *args, int64_t count, const Site *site); // may return a reference
// For calls with named or unpacked arguments, which are gathered in an array that has one owner.
void op_arguments_add(Array *arguments, String *name, OWNED Value value, const Site *site);
void op_arguments_spread(Array *arguments, Callee callee, Value *source, const Site *site); // `source` is a slot
Value op_call_array(Callee callee, OWNED Array *arguments, const Site *site);
void op_result_unused(Callee callee, const Site *site); // warns for #[NoDiscard]
void op_deprecated_call(Function *function);            // at the start of a #[Deprecated] function

// In a function entered through its Entry. A skipped optional argument is UNDEF, as is one beyond `count`.
// The argument is checked and coerced in place; a missing one throws unless optional. `mask` is that of the type.
BORROWED Value op_parameter(Frame *frame, int64_t index, int64_t mask);
Array *op_parameter_rest(Frame *frame, int64_t index);          // with the extra named arguments
void op_check_argument_count(Frame *frame);                     // for builtins: too few or too many
Array *op_extra_arguments(Frame *frame, OWNED Array *declared); // func_get_args(), given the parameters' current values
Array *op_saved_arguments(Array *saved, OWNED Array *declared); // the same, from a list in place of the frame

// From C. The arguments are borrowed, the call is coercive, the result is no reference and `current_site` is kept.
bool callable_resolve(Value callable, Callee *callee, String **why_not); // in the scope of the running user code
Value callee_call(Callee callee, int64_t count, const Value *args);
Value method_call(Object *object, String *name, int64_t count, const Value *args);
Callee callee_of(Function *function, void *context);
Class *calling_scope(void); // of the nearest user code

Object *op_closure_new(Function *function, Object *this, Class *scope, Class *called); // the caller fills the captures
Object *op_closure_from(Callee callee);                                                // `f(...)`
