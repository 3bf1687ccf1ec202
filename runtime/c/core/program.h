// The running program: its files, constants and output. `main` is in program.c.
#pragma once

BORROWED String *op_file_path(SourceFile *file);      // __FILE__
BORROWED String *op_file_directory(SourceFile *file); // __DIR__

enum { INCLUDE_ONCE = 1, INCLUDE_REQUIRED = 2 };
Value op_include(Value path, int64_t flags, Ref *variables, Object *this, Class *scope, Class *called, const Site *site);

BORROWED Value op_constant(ConstantName *name, const Site *site);
void op_constant_declare(String *name, OWNED Value value, Annotations *annotations, const Site *site);
void op_superglobal_prepare(String *name); // fills $_SERVER, $_ENV or another, in `global_variables`, on first use

void output_write(const char *bytes, int64_t length); // through the output buffers
void output_flush(void);                              // hands what is pending to the system
void op_echo(Value value, const Site *site);
