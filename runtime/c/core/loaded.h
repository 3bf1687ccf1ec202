// What the core shares with the interpreter, which only a program that loads code at run time has.
#pragma once

#include "members.h"

#define IS_LOADED (1LL << 62) // a class

// Only in initializers: a Function whose entry takes the class in scope as its context.
enum { TAG_LOADED_THUNK = TAG_THUNK + 1 };

// A SourceFile without a `main`.
typedef struct LoadedFile {
    SourceFile file;
    String *content;       // NULL if it is to be read from its path
    int64_t unpacked_size; // zero unless the content is compressed
} LoadedFile;

typedef struct Loader {
    LoadedFile *(*file_at)(String *path); // the same for the same path, for good
    // The file's top level, to be run once. NULL after an exception, or with the reason why it cannot be read.
    Function *(*compile)(SourceFile *file, String **why_not);
    // What including that name is sure to run, if it has been run before and nothing has changed; else NULL.
    SourceFile *(*recall)(String *name);
    void (*remember)(String *name, SourceFile *file);
    String *(*unpack)(String *content, int64_t unpacked_size);
} Loader;

static inline String *content_of(String *content, int64_t unpacked_size) {
    return unpacked_size ? php_program.loader->unpack(content, unpacked_size) : string_retain(content);
}

// The top level of any file, for one run. NULL as for a Loader.
static inline Function *file_main(SourceFile *file, String **why_not) {
    return file->main ?: php_program.loader->compile(file, why_not);
}

// False if it threw. The arrays have room for the declaration's counts.
bool class_load_ancestors(const ClassDeclaration *declaration, Class **parent, Class **traits, Class **interfaces);
void class_names_forget(void); // before ClassNames are freed
void names_free(NameTable *table);
