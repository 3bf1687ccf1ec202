// What the core shares with the interpreter, which only a program that loads code at run time has.
#pragma once

#include "members.h"

#define IS_LOADED (1LL << 62) // a class

// Only in initializers: a Function whose entry takes the class in scope as its context.
enum { TAG_LOADED_THUNK = TAG_THUNK + 1 };

typedef struct Loader {
    // The same SourceFile for the same path, for good. It has no `main`.
    SourceFile *(*file_at)(String *path);
    // The file's top level, to be run once. NULL after an exception, or with the reason why it cannot be read.
    Function *(*compile)(SourceFile *file, String **why_not);
} Loader;

Value op_eval(Value code, Ref *variables, Object *this, Class *scope, Class *called, const Site *site);

// False if it threw. The arrays have room for the declaration's counts.
bool class_load_ancestors(const ClassDeclaration *declaration, Class **parent, Class **traits, Class **interfaces);
void class_names_forget(void); // before ClassNames are freed
void names_free(NameTable *table);
