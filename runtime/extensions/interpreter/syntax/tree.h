// The syntax tree of loaded code. It lives only until the code has been compiled; its strings belong to the unit.
#pragma once

#include "../../tokenizer/tokens.h"
#include "../unit.h"

// Each kind lists the fields that it uses. A field in the plural is a list, linked by `next`.
typedef enum {
    NODE_LITERAL,           // literal. Also the name of a member that is written out
    NODE_NAME,              // name; token tells how it is qualified
    NODE_CONSTANT,          // base, a name
    NODE_MAGIC_CONSTANT,    // token
    NODE_VARIABLE,          // name, index
    NODE_VARIABLE_VARIABLE, // member
    NODE_INDEX,             // base, member or NULL
    NODE_PROPERTY,          // base, member
    NODE_STATIC_PROPERTY,   // base, member
    NODE_CALL,              // base, items
    NODE_METHOD_CALL,       // base, member, items
    NODE_STATIC_CALL,       // base, member, items
    NODE_NEW,               // base, items
    NODE_CLASS_CONSTANT,    // base, member
    NODE_CLASS_NAME,        // base
    NODE_ARRAY,             // items; token is '[', T_ARRAY or T_LIST
    NODE_ITEM,              // key, value. An argument has a name for a key, and a hole in a pattern has no value
    NODE_INTERPOLATION,     // items; token is the quote
    NODE_BINARY,            // token, left, right
    NODE_UNARY,             // token, value: also casts, and the keywords that take one operand
    NODE_UPDATE,            // token, target
    NODE_ASSIGN,            // target, value; token is '=' or a compound operator
    NODE_ASSIGN_REFERENCE,  // target, value
    NODE_TERNARY,           // condition, consequent or NULL, alternate
    NODE_INSTANCEOF,        // left, right
    NODE_ISSET,             // items
    NODE_YIELD,             // key, value
    NODE_MATCH,             // subject, items
    NODE_CASE,              // tests, none for the default; body, which in a `match` is an expression
    NODE_CLOSURE,           // declaration; token is T_FUNCTION or T_FN

    NODE_EXPRESSION, // value
    NODE_ECHO,       // items
    NODE_BLOCK,      // body
    NODE_IF,         // condition, consequent, alternate
    NODE_LOOP,       // token is T_WHILE, T_DO or T_FOR; tests, starts, steps, body
    NODE_FOREACH,    // subject, value, an item; body
    NODE_SWITCH,     // subject, items
    NODE_BREAK,      // token, value
    NODE_RETURN,     // value
    NODE_TRY,        // body, catches, cleanup, a block
    NODE_CATCH,      // types, value, body
    NODE_GOTO,       // name
    NODE_LABEL,      // name
    NODE_GLOBAL,     // items
    NODE_STATIC,     // items, each with a variable for a key
    NODE_UNSET,      // items
    NODE_DECLARE,    // tests, items with a name for a key; body
    NODE_NAMESPACE,  // name or NULL, body
    NODE_IMPORT,     // token, name, key, its alias
    NODE_CONST,      // items, each with a name for a key; attributes
    NODE_HALT,       //
    NODE_FUNCTION,   // declaration. Also a method or a hook
    NODE_CLASS,      // declaration; token is the keyword

    NODE_PARAMETER,  // declaration
    NODE_MEMBER,     // declaration; token is T_VARIABLE, T_CONST or T_CASE
    NODE_TRAIT_USE,  // types, items
    NODE_TRAIT_RULE, // base, the trait; name; member, an alias; index, modifiers; items, the traits that it excludes
    NODE_ATTRIBUTE,  // base, items
    NODE_COMPOSITE_TYPE, // token is '?', '|' or '&'; items
} NodeKind;

enum {
    NODE_IS_PARENTHESIZED = 1,
    NODE_IS_BY_REFERENCE = 2,
    NODE_IS_SPREAD = 4,   // an item, or a variadic parameter
    NODE_IS_NULLSAFE = 8, // this link, as opposed to one further left
    NODE_MAY_BE_SKIPPED = 16,
    NODE_MAKES_CLOSURE = 32, // `f(...)`
    NODE_IS_PREFIX = 64,
    NODE_HAS_BRACES = 128,      // a namespace or `declare` with a body, or a hook with a parameter list
    NODE_IS_DOLLAR_BRACE = 256, // "${name}"
    NODE_IS_FOLDED = 512,       // a literal that was not written as one
    NODE_IS_VARYING = 1024,     // known not to fold
};

typedef struct Node Node;
typedef struct Declaration Declaration;

struct Node {
    NodeKind kind : 8;
    uint32_t token : 10;
    uint32_t flags : 14;
    int32_t line;
    int32_t start, end; // offsets into the source
    int32_t index;
    int32_t operand; // the compiler's: where its value waits
    Node *next;
    union {
        Node *left, *base, *target, *condition, *key, *subject, *tests, *types, *catches, *attributes;
    };
    union {
        Node *right, *member, *value, *consequent, *starts, *cleanup;
    };
    union {
        Node *items, *alternate, *body;
    };
    union {
        Value literal;
        String *name;
        Declaration *declaration;
        Node *steps;
    };
};

// What the parser notes about a function's body or a file's top level.
typedef struct Body {
    struct Body *outer;
    Array *variables; // their indexes by name, parameters and captures first
    Node *labels;     // copies
    int32_t static_count;
    bool has_table; // it may reach variables by computed names
    bool has_yield, has_finally, uses_this;
} Body;

enum {
    MODIFIER_PUBLIC_SET = 1024,
    SET_VISIBILITY = MODIFIER_PUBLIC_SET | MODIFIER_PROTECTED_SET | MODIFIER_PRIVATE_SET,
};

struct Declaration {
    String *name; // NULL for an anonymous class
    String *doc_comment;
    int32_t modifiers, end_line;
    Node *attributes;
    Node *type; // also a return type, and the backing type of an enum
    Node *value;
    Node *parameters, *uses;
    Node *parent, *interfaces;
    Node *members; // of a class, or the hooks of a property
    Node *block;   // NULL for an abstract function
    Body *body;
    bool has_hooks;
};

typedef struct {
    Arena arena;
    String *source;
    Node *statements;
    Body *body;
    Array *tables;       // the `variables` of all bodies
    int64_t halt_offset; // or -1
} Tree;

#define EACH(node, list) for (Node *node = (list); node; node = node->next)

enum {
    PRECEDENCE_LOWEST,
    PRECEDENCE_WORD_OR,
    PRECEDENCE_WORD_XOR,
    PRECEDENCE_WORD_AND,
    PRECEDENCE_PRINT,
    PRECEDENCE_YIELD,
    PRECEDENCE_ASSIGNMENT,
    PRECEDENCE_TERNARY,
    PRECEDENCE_COALESCE,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_XOR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_EQUALITY,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_PIPE,
    PRECEDENCE_CONCATENATION,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_NOT,
    PRECEDENCE_INSTANCEOF,
    PRECEDENCE_UNARY,
    PRECEDENCE_POWER,
    PRECEDENCE_CLONE,
};

extern const uint8_t infix_precedences[AFTER_LAST_TOKEN]; // zero for any other token

// False if it threw a ParseError or a CompileError. The tree is to be freed either way.
bool tree_parse(Tree *tree, Unit *unit, String *source, int64_t start);
bool tree_parse_scanned(Tree *tree, Unit *unit, String *source, int64_t start, Array *scanned); // given its tokens
void tree_free(Tree *tree);
// Gives what the name of a class, or else of a constant, stands for.
typedef BORROWED String *(*Resolver)(void *context, const Node *name, bool is_class);

// As assert() shows it, or with a resolver as Reflection does.
String *tree_print(const Tree *tree, const Node *expression, Resolver resolve, void *context);
const char *token_spelling(int token, char room[2]); // empty unless it has just one
bool is_superglobal(String *name);                   // $GLOBALS is not

#define IS_WORD(string, word) has_name(string, LITERAL(word))

static inline bool is_variable_named(const Node *node, String *name) {
    return node->kind == NODE_VARIABLE && node->index < 0 && string_equals(node->name, name);
}
static inline bool is_this(const Node *node) { return is_variable_named(node, LITERAL("this")); }
static inline bool is_globals(const Node *node) { return is_variable_named(node, LITERAL("GLOBALS")); }
static inline bool is_text(const Node *node) { return node->kind == NODE_LITERAL && node->literal.tag == TAG_STRING; }

static inline int64_t nodes_count(const Node *list) {
    int64_t count = 0;
    for (; list; list = list->next) count++;
    return count;
}

static inline const char *last_segment(String *name) {
    const char *start = name->data + name->length;
    while (start > name->data && start[-1] != '\\') start--;
    return start;
}
