#include "php.h"

#include <os_traits.h>

String *php_sys_get_temp_dir(void) { return string_from_c(os_temporary_folder()); }
