// See optional.php.
#include "php.h"

bool php___is_linked(String *class) { return class_find(class, false); }
