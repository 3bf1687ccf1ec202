// Classes at run time, their instances, constants and static properties, and the checks of declared types.
//
// `scope` is the class of the running code, or NULL. A `cache` is CACHE_WORDS zero words that belong to one place in
// the code, with one name and one scope; it is NULL where the name is computed.
#pragma once

Class *class_ready(Class *builtin);
Class *class_find(String *name, bool autoload); // NULL if there is none
bool class_is(Class *class, Class *ancestor);   // false if `ancestor` has not been linked
Object *object_new(Class *class);               // with its defaults, not constructed; NULL if it throws
Object *object_construct(Class *class, int64_t count, const Value *args); // `new`, from C; NULL if it throws
Object *object_retain(Object *object);
void object_release(OWNED Object *object);
void object_destroy(Object *object);
Value initializer_evaluate(Value initializer, Class *scope);

BORROWED NameTable *class_methods(Class *class);    // its own, then the inherited ones; hidden ones included
Function *class_method(Class *class, String *name); // NULL if there is none
bool class_evaluate(Class *class);                  // its constants, defaults and static properties; false if it threw
BORROWED Value class_constant_value(ClassConstant *constant); // null if it threw
BORROWED Value enum_case_find(Class *class, String *name);    // UNDEF if there is none
const char *class_kind(Class *class);                         // "class", "interface", "trait" or "enum"

// The shutdown sequence: runs the destructors of the objects that are still alive, oldest handle first.
void objects_destruct_all(void);
int64_t cycles_collect(void);
void ref_watch(Ref *ref); // if it may lie in an array, and so close a cycle that no object is part of
void ref_unwatch(Ref *ref);

void op_class_declare(Class *class, const Site *site); // loads its ancestors; does nothing for a linked anonymous class
Class *op_class_named(ClassName *name, const Site *site); // autoloads or throws
Class *op_class_of(Value object_or_name, Class *scope, Class *called, const Site *site);
Class *op_class_relative(Class *scope, Class *called, int64_t which, const Site *site); // 0 self, 1 parent, 2 static
String *op_class_name_of(Value object, const Site *site);                               // `$object::class`
bool op_instance_of_named(Value value, ClassName *name);
bool op_instance_of_class(Value value, Class *class);
bool op_instance_of_value(Value value, Value object_or_name, const Site *site);

Object *op_new(Class *class, const Site *site); // refuses what cannot be instantiated
// For a class known to be linked, instantiable and neither native nor Throwable, whose slots the caller then fills.
Object *op_new_plain(Class *class, int64_t slot_count);
void op_construction_failed(Object *object); // its destructor must not run
Object *op_clone(Value object, Class *scope, const Site *site);
Object *op_to_object(Value value, const Site *site);

BORROWED Value op_class_constant(Class *class, String *name, Cache *cache, Class *scope, const Site *site);
Value op_static_property(Class *class, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site);
Value *op_static_property_slot(Class *class, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site);
void op_static_property_assign(Class *class, String *name, Cache *cache, Class *scope, OWNED Value value, Value *result,
                               const Site *site);
void op_static_property_update(Class *class, String *name, Cache *cache, Class *scope, int64_t update, Value operand,
                               Value *result, const Site *site);
void op_static_property_unset(Class *class, String *name, const Site *site); // always throws
void op_static_property_bind(Class *class, String *name, Cache *cache, Class *scope, OWNED Ref *ref, const Site *site);
void op_cache_for_scope(Cache *cache, Class *scope); // empties it if a closure now runs in another scope

// Checks a value that may need coercing, under the strictness of the call. `site` is `function`, inlined at the call.
// `mask` repeats that of the type, for the fast path. A reference is checked, and coerced, in place.
Value op_verify_argument(OWNED Value value, int64_t mask, Function *function, int64_t index, const Site *site);
// UNDEF stands for the end of the body.
Value op_verify_return(OWNED Value value, int64_t mask, Function *function, Class *called, const Site *site);

bool type_accepts(const Type *type, Value value, Class *called); // without coercion
// Converts a scalar or a Stringable, in place, to a type that does not accept it as it is. False if it cannot.
bool type_coerce(int64_t mask, Value *value, bool is_strict);

// Coerces a value for a reference that typed properties hold. False if it threw.
bool ref_coerce(Ref *ref, Value *value);
void ref_update_failed(Ref *ref, int64_t update);   // after the operator of a compound assignment threw
bool ref_allows_overflow(Ref *ref, int64_t update); // before `++` or `--` makes an int a float; false if it threw
bool ref_allows_array(Ref *ref);                    // before null becomes an array; false if it threw
