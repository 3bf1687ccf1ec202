// The list that extensions.php reads. The compiler writes it for a program that needs it.
#include "php.h"

extern String *php_extension_names;

String *php___Extensions_text(Class *called) {
    (void)called;
    return string_retain(php_extension_names);
}
