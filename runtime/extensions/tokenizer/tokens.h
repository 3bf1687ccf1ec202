// PHP's tokens in the order of their numbers, each with its spelling in lower case if it has just one.
#pragma once

// clang-format off
#define TOKENS(X) \
    X(T_LNUMBER, "") X(T_DNUMBER, "") X(T_STRING, "") X(T_NAME_FULLY_QUALIFIED, "") X(T_NAME_RELATIVE, "") \
    X(T_NAME_QUALIFIED, "") X(T_VARIABLE, "") X(T_INLINE_HTML, "") X(T_ENCAPSED_AND_WHITESPACE, "") \
    X(T_CONSTANT_ENCAPSED_STRING, "") X(T_STRING_VARNAME, "") X(T_NUM_STRING, "") X(T_INCLUDE, "include") \
    X(T_INCLUDE_ONCE, "include_once") X(T_EVAL, "eval") X(T_REQUIRE, "require") X(T_REQUIRE_ONCE, "require_once") \
    X(T_LOGICAL_OR, "or") X(T_LOGICAL_XOR, "xor") X(T_LOGICAL_AND, "and") X(T_PRINT, "print") X(T_YIELD, "yield") \
    X(T_YIELD_FROM, "") X(T_INSTANCEOF, "instanceof") X(T_NEW, "new") X(T_CLONE, "clone") X(T_EXIT, "exit") \
    X(T_IF, "if") X(T_ELSEIF, "elseif") X(T_ELSE, "else") X(T_ENDIF, "endif") X(T_ECHO, "echo") X(T_DO, "do") \
    X(T_WHILE, "while") X(T_ENDWHILE, "endwhile") X(T_FOR, "for") X(T_ENDFOR, "endfor") X(T_FOREACH, "foreach") \
    X(T_ENDFOREACH, "endforeach") X(T_DECLARE, "declare") X(T_ENDDECLARE, "enddeclare") X(T_AS, "as") \
    X(T_SWITCH, "switch") X(T_ENDSWITCH, "endswitch") X(T_CASE, "case") X(T_DEFAULT, "default") X(T_MATCH, "match") \
    X(T_BREAK, "break") X(T_CONTINUE, "continue") X(T_GOTO, "goto") X(T_FUNCTION, "function") X(T_FN, "fn") \
    X(T_CONST, "const") X(T_RETURN, "return") X(T_TRY, "try") X(T_CATCH, "catch") X(T_FINALLY, "finally") \
    X(T_THROW, "throw") X(T_USE, "use") X(T_INSTEADOF, "insteadof") X(T_GLOBAL, "global") X(T_STATIC, "static") \
    X(T_ABSTRACT, "abstract") X(T_FINAL, "final") X(T_PRIVATE, "private") X(T_PROTECTED, "protected") \
    X(T_PUBLIC, "public") X(T_PRIVATE_SET, "") X(T_PROTECTED_SET, "") X(T_PUBLIC_SET, "") X(T_READONLY, "readonly") \
    X(T_VAR, "var") X(T_UNSET, "unset") X(T_ISSET, "isset") X(T_EMPTY, "empty") \
    X(T_HALT_COMPILER, "__halt_compiler") X(T_CLASS, "class") X(T_TRAIT, "trait") X(T_INTERFACE, "interface") \
    X(T_ENUM, "enum") X(T_EXTENDS, "extends") X(T_IMPLEMENTS, "implements") X(T_NAMESPACE, "namespace") \
    X(T_LIST, "list") X(T_ARRAY, "array") X(T_CALLABLE, "callable") X(T_LINE, "__line__") X(T_FILE, "__file__") \
    X(T_DIR, "__dir__") X(T_CLASS_C, "__class__") X(T_TRAIT_C, "__trait__") X(T_METHOD_C, "__method__") \
    X(T_FUNC_C, "__function__") X(T_PROPERTY_C, "__property__") X(T_NS_C, "__namespace__") X(T_ATTRIBUTE, "#[") \
    X(T_PLUS_EQUAL, "+=") X(T_MINUS_EQUAL, "-=") X(T_MUL_EQUAL, "*=") X(T_DIV_EQUAL, "/=") X(T_CONCAT_EQUAL, ".=") \
    X(T_MOD_EQUAL, "%=") X(T_AND_EQUAL, "&=") X(T_OR_EQUAL, "|=") X(T_XOR_EQUAL, "^=") X(T_SL_EQUAL, "<<=") \
    X(T_SR_EQUAL, ">>=") X(T_COALESCE_EQUAL, "?\?=") X(T_BOOLEAN_OR, "||") X(T_BOOLEAN_AND, "&&") \
    X(T_IS_EQUAL, "==") X(T_IS_NOT_EQUAL, "!=") X(T_IS_IDENTICAL, "===") X(T_IS_NOT_IDENTICAL, "!==") \
    X(T_IS_SMALLER_OR_EQUAL, "<=") X(T_IS_GREATER_OR_EQUAL, ">=") X(T_SPACESHIP, "<=>") X(T_SL, "<<") X(T_SR, ">>") \
    X(T_INC, "++") X(T_DEC, "--") X(T_INT_CAST, "") X(T_DOUBLE_CAST, "") X(T_STRING_CAST, "") X(T_ARRAY_CAST, "") \
    X(T_OBJECT_CAST, "") X(T_BOOL_CAST, "") X(T_UNSET_CAST, "") X(T_VOID_CAST, "") X(T_OBJECT_OPERATOR, "->") \
    X(T_NULLSAFE_OBJECT_OPERATOR, "?->") X(T_DOUBLE_ARROW, "=>") X(T_COMMENT, "") X(T_DOC_COMMENT, "") \
    X(T_OPEN_TAG, "") X(T_OPEN_TAG_WITH_ECHO, "") X(T_CLOSE_TAG, "") X(T_WHITESPACE, "") X(T_START_HEREDOC, "") \
    X(T_END_HEREDOC, "") X(T_DOLLAR_OPEN_CURLY_BRACES, "") X(T_CURLY_OPEN, "") X(T_DOUBLE_COLON, "::") \
    X(T_NS_SEPARATOR, "\\") X(T_ELLIPSIS, "...") X(T_COALESCE, "??") X(T_POW, "**") X(T_POW_EQUAL, "**=") \
    X(T_PIPE, "|>") X(T_AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG, "") X(T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG, "") \
    X(T_BAD_CHARACTER, "")
// clang-format on

#define TOKEN_ID(name, spelling) name,
enum { BEFORE_FIRST_TOKEN = 259, TOKENS(TOKEN_ID) AFTER_LAST_TOKEN, FIRST_TOKEN = T_LNUMBER };

enum { TOKEN_WORDS = 3 }; // in what the scanner gives: the id, the length and the line

typedef struct {
    const char *name;
    const char *spelling;
    int length;
} TokenKind;

extern const TokenKind token_kinds[]; // from FIRST_TOKEN
