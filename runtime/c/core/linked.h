// What the runtime makes of a class's declaration when it links it, and how C takes part in a class.
#pragma once

// Names in the order of insertion. Starts as {0}, which ignores case; neither names nor items are ever freed.
typedef struct {
    String *name;
    void *item;
    uint32_t hash;
} NameEntry;

typedef struct {
    NameEntry *entries;
    uint32_t *index;
    uint32_t count;
    uint32_t capacity : 31;
    uint32_t is_exact : 1; // case matters
} NameTable;

void *names_find(const NameTable *table, String *name);                            // NULL if absent
void *names_find_bytes(const NameTable *table, const char *bytes, int64_t length); // only where case is ignored
bool names_add(NameTable *table, String *name, void *item);                        // false if the name is taken

// A subclass that does not redeclare a property shares its parent's Property.
typedef struct {
    String *name;
    int64_t flags;
    Type *type;
    Class *class; // that declares it
    Class *root;  // the first ancestor to declare it, which decides who sees a protected one
    const PropertyDeclaration *declaration;
    int64_t slot;  // -1 if static or virtual
    Function *get; // its own hooks, or inherited ones
    Function *set;
    Value value; // of a static one, once `class_evaluate` has run
    String *key; // see `property_key`
} Property;

typedef struct {
    const ConstantDeclaration *declaration;
    Class *class; // that declares it
    Value value;  // UNDEF until evaluated
    bool is_evaluating;
} ClassConstant;

// Why the properties of an object are listed.
enum { PURPOSE_CAST, PURPOSE_DEBUG, PURPOSE_VARIABLES };

typedef void (*Visit)(Value value);

// State that C keeps for each instance of a class and its subclasses. Any function may be NULL.
//
// A builtin class written in PHP has #[Internal] methods instead: any magic method, `__compare(object $other): int`
// and `__properties(int $purpose): array`, which takes a PURPOSE_.
typedef struct NativeClass {
    size_t size;                                       // of the state, which starts as zeros: see NATIVE_STATE
    void (*initialize)(Object *object);                // after the slots have their defaults
    void (*free)(Object *object);                      // releases what the state holds
    void (*clone)(Object *copy, Object *original);     // in place of `initialize`
    void (*traverse)(Object *object, Visit visit);     // each counted value of the state, for the cycle collector
    void (*close)(Object *object);                     // in place of a destructor: it may run PHP code
    int64_t (*compare)(Object *left, Object *right);   // both have this NativeClass; 1 if they cannot be ordered
    Array *(*properties)(Object *object, int purpose); // NULL for the usual ones
    bool (*must_close)(Object *object);                // whether `close` has anything to run; assumed if NULL
    Object *(*duplicate)(Object *original);            // in place of all that `clone` does, for a layout of its own
    const char *refusal;                               // the Error that `new` gives in user code
    const struct Overloads *overloads;                 // see overloads.h
} NativeClass;

// The state lies just before the Object, so that slots are where they always are.
#define NATIVE_SIZE(size) (((size) + 15) & ~(size_t)15)
#define NATIVE_STATE(Type, object) ((Type *)((char *)(object)-NATIVE_SIZE(sizeof(Type))))

enum {
    MAGIC_CONSTRUCT,
    MAGIC_DESTRUCT,
    MAGIC_GET,
    MAGIC_SET,
    MAGIC_ISSET,
    MAGIC_UNSET,
    MAGIC_CALL,
    MAGIC_CALL_STATIC,
    MAGIC_CLONE,
    MAGIC_TO_STRING,
    MAGIC_INVOKE,
    MAGIC_DEBUG_INFO,
    MAGIC_COMPARE, // from here on, hidden methods of builtins, which a subclass cannot replace
    MAGIC_PROPERTIES,
    MAGIC_CLONED,
    MAGIC_TAKES_PROPERTIES,
    MAGIC_COUNT,
};

// Flags of a linked class, besides those of its declaration.
#define CLASS_IS_THROWABLE (1LL << 48)
#define CLASS_IS_EVALUATED (1LL << 49)
#define CLASS_IS_PLAIN (1LL << 50)      // evaluated, instantiable, and neither native nor Throwable
#define CLASS_NEEDS_CLOSING (1LL << 51) // has a destructor, or a NativeClass
#define CLASS_HAS_HOOKS (1LL << 52)

struct Class {
    const ClassDeclaration *declaration;
    String *name; // this and what follows are set when the class is linked
    Class *parent;
    int64_t flags;
    uint64_t number;     // in the order of linking, from 1, so greater than that of any ancestor
    uint64_t *ancestors; // a bit for each number up to its own: itself, its parents and its interfaces
    int64_t slot_count;
    Value *defaults; // of the slots, once `class_evaluate` has run
    Property **slot_properties;
    const NativeClass *native; // its own, or inherited
    int64_t interface_count;
    Class **interfaces;   // with the inherited ones
    NameTable properties; // of Property, with the static ones and the private ones of ancestors
    NameTable constants;  // of ClassConstant
    NameTable methods;    // see `class_methods`
    Function *magic[MAGIC_COUNT];
    Function *iterator_methods[5]; // rewind, valid, current, key and next, once a loop has needed them
    Array *cases;                  // of a backed enum, by value, once needed
};

_Static_assert(sizeof(Class) <= CLASS_WORDS * 8, "the compiler reserves CLASS_WORDS for a class");

// The slots of an enum case.
enum { ENUM_NAME, ENUM_VALUE };

// Object.flags
enum {
    OBJECT_DESTRUCTED = 1,
    OBJECT_WEAKLY_HELD = 2,
    OBJECT_VISITING = 4, // for whoever walks nested values and must notice recursion
    OBJECT_COMPARING = 8,
};

// What one place in the code found the last time it ran. It holds as long as the class is the same.
typedef struct Cache {
    Class *class;
    union {
        struct {
            uint32_t offset;   // of a property's slot, in bytes from the start of the object
            uint16_t accepted; // a bit for each tag that may be stored as it is
            uint16_t replaced; // a bit for each tag that may be overwritten
        };
        Function *method;
        Value *value; // of a constant or a static property
    };
    union {
        Class *accepted_class; // of the last object that the property's type accepted
        Property *property;    // a static one
    };
    Class *scope; // see `op_cache_for_scope`
} Cache;

_Static_assert(sizeof(Cache) <= CACHE_WORDS * 8, "the compiler reserves CACHE_WORDS for a cache");

// Every live object, by handle. A free entry is odd: twice the next free handle, plus one.
extern Object **object_table;
extern uint32_t object_table_used, first_free_handle;
