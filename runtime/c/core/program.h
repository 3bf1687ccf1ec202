// The running program: its files, constants and output. `main` is in program.c.
#pragma once

extern bool destructors_disabled; // by a fatal error

// Stops with the option to add if `name`, of the `kind` "class", "function" or "constant", exists but was not compiled.
void refuse_if_left_out(const char *kind, String *name);
bool is_left_out(const char *kind, String *name);
const char *absence_note(String *name); // ends the message about an undefined name; empty unless PHP has that name

// Settings of php.ini. Those that are read often have a variable, which ini_set() keeps up to date.
extern int64_t ini_precision, ini_serialize_precision;
extern int64_t ini_revision;                     // grows with each change, for those that keep a setting elsewhere
BORROWED String *ini_override(const char *name); // NULL while the setting has its default
int64_t ini_integer(const char *name, int64_t default_value);

BORROWED String *op_file_path(SourceFile *file);      // __FILE__
BORROWED String *op_file_directory(SourceFile *file); // __DIR__

enum { INCLUDE_ONCE = 1, INCLUDE_REQUIRED = 2 };
Value op_include(Value path, int64_t flags, Ref *variables, Object *this, Class *scope, Class *called,
                 const Site *site);
Value op_eval(Value code, Ref *variables, Object *this, Class *scope, Class *called, const Site *site);

BORROWED Value op_constant(ConstantName *name, const Site *site);
BORROWED Value constant_lookup(ConstantName *name, const Site *site); // the slow path of the above
BORROWED Value constant_find(String *name);                           // UNDEF if there is none
void op_constant_declare(String *name, OWNED Value value, Annotations *annotations, const Site *site);
void op_superglobal_prepare(String *name); // fills $_SERVER, $_ENV or another, in `global_variables`, on first use

void output_write(const char *bytes, int64_t length); // through the output buffers
void output_flush(void);                              // hands what is pending to the system
void op_echo_string(String *text, const Site *site);
void op_echo(Value value, const Site *site);
