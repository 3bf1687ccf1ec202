// The entry of a method that the compiler has proved nothing can call, and has given no code.
#include "php.h"

Value unreachable_entry(void *context, Value *args, int64_t count, Function *function) {
    (void)context, (void)args, (void)count;
    raise_fatal("The method %s was compiled without code", function->name->data);
}
