// What the files that implement classes, properties and calls share among themselves.
#pragma once

#include "lazy.h"
#include "offsets.h"

#define TAG_BIT(tag) (1 << (tag))
#define ALL_VALUE_TAGS (TAG_BIT(TAG_REF) - TAG_BIT(TAG_NULL))
#define RESTRICTS_WRITES (MODIFIER_READONLY | MODIFIER_PROTECTED_SET | MODIFIER_PRIVATE_SET)
#define UNSET_SLOT ((Value){1, TAG_UNDEF})

extern Class class_UnitEnum, class_BackedEnum, class_ClosedGeneratorException;

void *allocate_zeroed(size_t size);
NameTable names_copy(const NameTable *table);
void names_replace(NameTable *table, String *name, void *item); // or adds
// For a table of classes or functions, where a name keeps its meaning for good. It may start with a backslash.
void *names_find_declared(const NameTable *table, String *name);

static inline bool is_immortal(const void *counted) { return ((Counted *)counted)->refcount >= IMMORTAL_COUNT / 2; }

// An immortal string of the same text, by whose address lookups are remembered; the name itself if there is no room.
BORROWED String *name_intern(String *computed);
static inline BORROWED String *name_interned(String *name) { return is_immortal(name) ? name : name_intern(name); }

static inline bool has_name(String *name, String *wanted) { return string_equals_ignoring_case(name, wanted); }

// Whether the code at `site` is part of the library.
static inline bool site_is_internal(const Site *site) {
    return !site || (site->function && (site->function->flags & IS_BUILTIN));
}

static inline bool site_is_strict(const Site *site) { return !site_is_internal(site) && (site->line & SITE_STRICT); }

// Linking.
extern NameTable declared_classes, declared_functions;
extern void (*registered_autoloader)(String *name);
void class_link(Class *class); // does nothing if it throws
void class_file_run(SourceFile *file);
bool class_map_is_registered(void);
void class_map_load(String *name);
void class_register_builtins(void);
void function_register_builtins(void);
COLD void class_refuse_name(String *name, Class *taken, int64_t level);
Class *class_require(String *name, const char *kind); // autoloads or throws
int relative_class_keyword(String *name);             // as `op_class_relative` numbers them, or -1
void enum_add_methods(Class *class);
bool enum_index_cases(Class *class); // by value; throws if two share one
Object *enum_case_new(ClassConstant *constant);

// Visibility.
bool member_is_visible(int64_t flags, Class *owner, Class *root, Class *scope);
bool method_is_visible(Function *method, Class *scope);
const char *visibility_name(int64_t flags);
#define SCOPE_WORDS(scope) (scope) ? "scope " : "global scope", (scope) ? (scope)->name->data : ""

// The lookups of all places with a literal name, for those that see more than one class.
typedef struct {
    Class *class;
    String *name;
    Class *scope;
    void *member;
} Lookup;

enum { LOOKUP_COUNT = 2048 };

static inline size_t lookup_index(Class *class, String *name, Class *scope) {
    return (class->number * 37 + ((uintptr_t)name >> 3) + ((uintptr_t)scope >> 9)) % LOOKUP_COUNT;
}

static inline Lookup *lookup_entry(Lookup *table, Class *class, String *name, Class *scope) {
    return &table[lookup_index(class, name, scope)];
}

// NULL unless the table has the answer.
static inline Lookup *lookup_find(Lookup *table, Class *class, String *name, Class *scope) {
    Lookup *lookup = lookup_entry(table, class, name, scope);
    return likely(lookup->class == class && lookup->name == name && lookup->scope == scope) ? lookup : NULL;
}

// Any other name could be freed, and its address come to mean another.
static inline void lookup_add(Lookup *table, Class *class, String *name, Class *scope, void *member) {
    if (is_immortal(name)) *lookup_entry(table, class, name, scope) = (Lookup){class, name, scope, member};
}

extern Lookup property_lookups[LOOKUP_COUNT]; // the member is NULL where the class declares none

// What the caches of all places have learnt of a property, for a place that meets a class for the second time.
typedef struct {
    String *name;
    Cache cache;
} SharedCache;

extern SharedCache shared_caches[LOOKUP_COUNT];

static inline SharedCache *shared_cache(Class *class, String *name, Class *scope) {
    return &shared_caches[lookup_index(class, name, scope)];
}

// A cache that fits the object, or NULL. It is `cache`, refilled if need be, unless the place has none.
static inline Cache *cache_for(Cache *cache, Value object, String *name, Class *scope) {
    if (unlikely(object.tag != TAG_OBJECT)) return NULL;
    Class *class = as_object(object)->class;
    if (cache && cache->class == class) return cache;
    SharedCache *shared = shared_cache(class, name, scope);
    if (shared->cache.class != class || shared->name != name || shared->cache.scope != scope) return NULL;
    if (!cache) return &shared->cache;
    __builtin_memcpy(cache, &shared->cache, offsetof(Cache, scope));
    return cache;
}

// Something that is going on with `subject`. Marks live on the C stack, which may be that of a suspended fiber.
typedef struct Mark {
    struct Mark *next;
    void *subject;
    String *name;
    void *data;
} Mark;

void mark_remove(Mark **list, Mark *mark);

static inline void mark_add(Mark **list, Mark *mark) {
    mark->next = *list;
    *list = mark;
}

// Properties.
typedef enum { FOUND_DECLARED, FOUND_DYNAMIC, FOUND_FORBIDDEN } Found;

Found property_find(Class *class, String *name, Class *scope, bool is_quiet, Property **property);
COLD void property_refuse(Class *class, String *name, Property *property);
void property_remember(Cache *cache, Class *class, String *name, Property *property, Class *scope);
bool property_is_writable(Property *property, Class *scope); // by its set visibility
COLD void property_refuse_write(Property *property, Class *scope, const char *action);
COLD void property_refuse_uninitialized(Property *property);
Value property_fetch(Object *object, String *name, Cache *cache, Class *scope, int64_t fetch); // may be a reference
bool magic_is_available(Object *object, String *name, int magic);

// A builtin's `__get` may be told what a write is for, and its `__isset` that the property may be null.
bool magic_takes_purpose(Object *object, int magic);
Value magic_call(Object *object, String *name, int magic, const Value *value);
Value hook_call(Object *object, Function *hook, const Value *value);
Array *object_own_properties(Object *object, bool makes_keys);            // whatever a builtin class would rather show
BORROWED Array *dynamic_as_array(Object *object);                         // NULL unless that can stand for `(array)`
Array *object_exported(Object *object);                                   // as `(array)`, but through the hooks
bool dynamic_is_shadowed(Object *object, int64_t position, Class *scope); // by a private property of the scope
int64_t listed_property_count(Class *class);
Property *listed_declaration(Class *class, int64_t index);
Property *listed_property(Object *object, int64_t index, Class *scope); // NULL unless visible and readable
extern Mark *clones_in_progress; // `data` says which readonly slots have been written again
Object *object_clone_with(Value object, Class *scope, Array *changes);

// Typed slots: those of instances and of static properties.
bool property_coerce_as(Property *property, Value *value, bool is_strict); // false if it threw
void typed_slot_assign(Property *property, Value *slot, OWNED Value value, Value *result);
void typed_slot_update(Property *property, Value *slot, int64_t update, Value operand, Value *result);
void typed_slot_bind(Property *property, Value *slot, OWNED Ref *ref);
Value *typed_slot_prepare(Property *property, Value *slot, int64_t fetch);
bool ref_fits(Property *property, Ref *ref, bool is_strict); // false if it threw
void ref_bind(Ref *ref, Property *property);
void ref_unbind(Ref *ref, Property *property);

static inline void result_set(Value *result, Value value) {
    if (result) *result = value_retain(value);
}

// Calls.
typedef struct {
    Class *scope;
    Class *called;
    Object *this;
} Caller;

#define NO_CALLEE ((Callee){0, 0})

Caller calling_code(void);                      // the nearest user code
String *function_title(Function *function);     // "f" or "A::f"
String *function_full_name(Function *function); // the same, with the whole name of an anonymous class
Function *method_find(Class *class, String *name, Class *scope, bool *is_visible);
typedef struct StandIn {
    Function function;
    void *target; // the magic method, or the property whose hook is missing
    int64_t awaited_calls, closures;
    struct StandIn *next;
} StandIn;

Function *stand_in_for(void *target, String *name, Function model);
// It lasts as long as the text `callable`, or with NULL until it is called.
Function *magic_stand_in(Function *magic, String *name, String *callable);
void stand_in_count_closure(Function *function, int change); // does nothing for other functions
bool is_magic_stand_in(Function *function);
Callee static_fallback(Class *class, String *name, Object *this, String *callable); // __call or __callStatic
Callee object_invocation(Object *object);                   // without a Function if it cannot be called
bool callable_check(Value callable, String **why_not);      // raises no deprecation
Parameter *parameter_at(Function *function, int64_t index); // the variadic one for the rest, or NULL
COLD void parameter_error(Class *error, Function *function, int64_t index, const char *format, ...) PRINTF(4);
String *parameter_title(Function *function, int64_t index); // "#1 ($name)"
void argument_verify(Value *argument, Function *function, int64_t index, const Site *call);
Value callee_call_array(Callee callee, Array *arguments);            // from C; string keys name arguments
Value callee_enter(Callee callee, int64_t count, const Value *args); // as `callee_call`, but may give a reference
BORROWED Array *named_extras_of(Value *args);                        // or NULL

// Generators.

void generator_resume(Generator *generator);
bool generator_rewind(Generator *generator);

Value php_Generator_key(Object *this);

// The cycle collector.
extern bool cycles_enabled, cycles_await_destructors, cycles_are_being_collected;
extern uint32_t cycles_threshold;
extern int64_t cycles_runs, cycles_collected;
void cycles_collect_quietly(void); // leaves what has a destructor
void object_table_trim(void);      // changes the ids of later objects
void object_destruct(Object *object);
void object_clear(Object *object);       // releases all that it holds
void object_drop_handle(Object *object); // for a native object that PHP code never sees
void object_deallocate(Object *object);
extern void (*weak_holders_notify)(Object *object);

// The keys of a stdClass are data, which would crowd out the names.
static inline BORROWED String *property_name_interned(Value subject, String *name) {
    return subject.tag == TAG_OBJECT && as_object(subject)->class != &class_stdClass ? name_interned(name) : name;
}

// Whether the object has undeclared properties, and its class is known not to declare the name.
INLINED bool is_undeclared(Value subject, String *name, Class *scope) {
    Object *object = as_object(subject);
    if (subject.tag != TAG_OBJECT || !object->dynamic || !name->data[0] || is_lazy(object)) return false;
    if (object->class == &class_stdClass) return true;
    Lookup *lookup = lookup_find(property_lookups, object->class, name, scope);
    return lookup && !lookup->member && !object->class->native;
}

// Where the object holds a plain value under such a name, or NULL.
static inline Value *undeclared_slot(Value subject, String *name, Class *scope) {
    if (!is_undeclared(subject, name, scope)) return NULL;
    Value *slot = (Value *)hash_find_field(as_object(subject)->dynamic, name);
    return slot && value_is_plain(*slot) ? slot : NULL;
}

// The same without a call, so only if the name is at the place where it was last found.
INLINED Value *undeclared_slot_at_hand(Value subject, String *name, Class *scope) {
    if (!is_undeclared(subject, name, scope)) return NULL;
    Value *slot = (Value *)hash_guess_field(as_object(subject)->dynamic, name);
    return slot && value_is_plain(*slot) ? slot : NULL;
}
