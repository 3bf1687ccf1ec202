// What the compiler writes about a program, as static data. Every field is one word, or a Value.
//
// src/backend/layouts.ts lists the same fields, and a test holds the two together.
// An initializer is a Value: UNDEF for none, a scalar, a string, TAG_ARRAY_LITERAL or TAG_THUNK.
#pragma once

// The uniform way into a function. `context` is the Object of an instance method, the called Class of a static one, or
// the Closure of a closure's body. The callee consumes `args`, and may write to them.
typedef Value (*Entry)(void *context, OWNED Value *args, int64_t count, Function *function);

typedef struct SourceFile {
    String *key;      // path from the root, such as "src/a.php" or "../lib/b.php"
    Function *main;   // its context is an IncludeContext; it declares the file's functions and classes itself
    String *path;     // set on first use
    int64_t included; // set at run time
} SourceFile;

// A place in the source. Code inlined from `function` continues in `parent`, the place of the call; a direct call to a
// C builtin counts as inlined. Code of the library written in PHP has the place of its caller, or a NULL site, which
// stands for the nearest call from user code.
struct Site {
    SourceFile *file;
    int64_t line; // with the SITE_ flags
    Function *function;
    const Site *parent;
};

#define SITE_LINE 0xffffffffLL
#define SITE_STRICT (1LL << 32) // under strict_types

typedef struct {
    Array *built;
    int64_t count;
    Value items[]; // a key and an initializer, `count` times; for a list, `-count` initializers alone
} ArrayLiteral;

#define PACKED_LITERAL INT64_MIN // as the count: the items are the bytes that src/ir/packed-literals.ts describes

// Uses by name, each with its cache. Names are as written, without a leading backslash.
typedef struct {
    Class *class;
    String *name;
} ClassName;

typedef struct {
    Function *function;
    String *name;
    String *fallback; // the global name to try next, or NULL
} FunctionName;

typedef struct {
    Value value; // UNDEF until found
    String *name;
    String *fallback;
} ConstantName;

// Besides these, a mask has bit `1 << tag` for each tag that it accepts outright.
enum {
    TYPE_CALLABLE = 1 << 16,
    TYPE_ITERABLE = 1 << 17,
    TYPE_STATIC = 1 << 18,
    TYPE_VOID = 1 << 19,
    TYPE_NEVER = 1 << 20,
    TYPE_MIXED = 1 << 21,
};

typedef struct {
    int64_t mask;
    String *text; // as PHP prints it
    int64_t group_count;
    ClassName *classes[]; // a union of intersections, each ended by NULL; `self` and `parent` are resolved
} Type;

// The MODIFIER_ values are those of Reflection.
enum {
    MODIFIER_PUBLIC = 1,
    MODIFIER_PROTECTED = 2,
    MODIFIER_PRIVATE = 4,
    MODIFIER_STATIC = 16,
    MODIFIER_FINAL = 32,
    MODIFIER_ABSTRACT = 64,
    MODIFIER_READONLY = 128,
    MODIFIER_VIRTUAL = 512,
    MODIFIER_PROTECTED_SET = 2048,
    MODIFIER_PRIVATE_SET = 4096,
    IS_BUILTIN = 1 << 16,
    IS_HIDDEN = 1 << 17, // #[Internal]: invisible to user code
    IS_DEPRECATED = 1 << 18,
    IS_BY_REFERENCE = 1 << 19, // a parameter, or a function's result
    IS_VARIADIC = 1 << 20,     // a parameter, or a function that has one
    IS_PROMOTED = 1 << 21,
    IS_GENERATOR = 1 << 22,
    IS_CLOSURE = 1 << 23,
    IS_INTERFACE = 1 << 24,
    IS_TRAIT = 1 << 25,
    IS_ENUM = 1 << 26,
    IS_ANONYMOUS = 1 << 27,
    IS_ENUM_CASE = 1 << 28,
    IS_FILE = 1 << 29, // the top level of a file
};

#define USES_THIS (1LL << 32)
#define HAS_FINALLY (1LL << 33)
#define HAS_REFERENCE_PARAMETER (1LL << 34)
#define ALLOWS_DYNAMIC_PROPERTIES (1LL << 35)
#define HAS_TENTATIVE_TYPE (1LL << 36)
#define PREFERS_REFERENCE (1LL << 37) // a parameter that takes a reference if it can, and else a value
#define IS_SENSITIVE (1LL << 38)
#define IS_NOT_SERIALIZABLE (1LL << 39)
#define IS_NOT_CLONEABLE (1LL << 40)
#define MUST_USE_RESULT (1LL << 41) // #[NoDiscard]

typedef struct {
    String *name;
    Value arguments; // initializer of an array, with string keys for named arguments
    int64_t line;    // with the SITE_ flags
    String **texts;  // of the arguments, up to a NULL; itself NULL if Reflection shows their values
} Attribute;

// What only Reflection and deprecation messages read. A declaration with nothing to say has NULL.
typedef struct {
    String *doc_comment; // or NULL
    String *source_text; // a default value as it was written, or NULL
    int64_t attribute_count;
    Attribute attributes[];
} Annotations;

typedef struct {
    String *name;
    int64_t flags;
    Type *type; // or NULL
    Value initializer;
    Annotations *annotations;
} Parameter;

struct Function {
    Entry entry; // NULL if abstract
    String *name;
    Class *class; // that declares it, or NULL
    int64_t flags;
    int64_t required_count;
    int64_t parameter_count; // with the variadic one
    Parameter *parameters;
    Type *return_type;
    SourceFile *file; // NULL for a builtin
    int64_t line;
    int64_t end_line;
    Annotations *annotations;
    // A closure's captures, then the static variables. A closure holds their values; others have them in `statics`.
    int64_t capture_count;
    int64_t static_count;
    String **variable_names;
    Value *statics;
};

typedef struct {
    String *name;
    int64_t flags;
    Type *type;
    Value initializer; // null for an untyped property without a default
    Function *get;
    Function *set;
    Annotations *annotations;
} PropertyDeclaration;

typedef struct {
    String *name;
    int64_t flags;
    Type *type;
    Value initializer; // for an enum case, its backing value or UNDEF
    Annotations *annotations;
} ConstantDeclaration;

// A class's own members, with those of its traits copied in. The compiler has checked inheritance.
//
// Slots are the parent's, then one for each own property that is neither static nor virtual, in order, except that one
// which redeclares an inherited, non-private property with a slot shares that slot. Generated code relies on this.
typedef struct {
    String *name;
    int64_t flags;
    String *parent; // or NULL
    int64_t interface_count;
    String **interfaces;
    int64_t trait_count;
    String **traits;
    int64_t method_count;
    Function **methods;
    int64_t property_count;
    PropertyDeclaration *properties;
    int64_t constant_count;
    ConstantDeclaration *constants;
    Type *backing_type;
    SourceFile *file;
    int64_t line;
    int64_t end_line;
    Annotations *annotations;
    Entry on_link; // raises the deprecations or the error that PHP finds when it links the class; or NULL
    const struct NativeClass *native; // from #[Native]: how C creates, frees, clones and traverses instances
} ClassDeclaration;

// The compiler reserves this many words for a Class: the declaration, then zeros for the runtime to fill in.
#define CLASS_WORDS 64

// And this many zero words for the cache of each access to a property, method, static property or class constant.
#define CACHE_WORDS 4

typedef struct {
    String *name;
    SourceFile *file;
} ClassMapEntry;

typedef struct {
    String *name;
    Value initializer;
    int64_t flags;
    Annotations *annotations;
} BuiltinConstant;

typedef struct {
    String *key;
    String *content;       // NULL for a folder, and for a file that is carried by name alone
    int64_t unpacked_size; // zero unless the content is compressed
    int64_t mode;
    int64_t is_listed; // it shows in a listing of its folder even where the disk has that folder
} EmbeddedFile;

typedef struct {
    int64_t file_count;
    SourceFile **files; // the entry is the first
    int64_t preload_count;
    SourceFile **preloads; // Composer's `files`, which run before the entry
    int64_t class_map_count;
    ClassMapEntry *class_map;    // stands in for Composer's autoloader
    SourceFile *class_map_owner; // the file that registers it; NULL if it is there from the start
    int64_t class_count;
    Class **classes; // builtins that can be named at run time
    int64_t function_count;
    Function **functions;
    int64_t constant_count;
    BuiltinConstant *constants;
    int64_t embedded_count;
    EmbeddedFile *embedded;
    int64_t names_script;        // it may compare $argv[0] with the name of its entry file
    Function *start_as_php;      // reads PHP's own arguments; NULL in a program that does not use PHP_BINARY
    const struct Loader *loader; // the interpreter; NULL in a program that loads no code
    int64_t heap_size;           // or zero
    const struct Tracer *tracer; // for fatal errors; NULL in a program that makes no calls
    int64_t error_levels;        // error_reporting at the start
    String *way_to_root;         // as at build time, from the highest folder that a key climbs to, such as "tool/bin"
    String *system_folders;      // such as /usr/share/php, if files came from there; a zero byte ends each
} Program;

extern Program php_program;

// "\nclass foo\nfunction bar\nfile a.php\n": what exists but was not compiled in, in lower case.
extern String *php_left_out;
