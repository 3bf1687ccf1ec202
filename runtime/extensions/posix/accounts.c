// Users and groups on macOS, whose files under /etc list only the system's own accounts.
//
// On Linux the PHP half reads the files, since a static glibc cannot load its name services.
#include "../streams/stream.h"

#ifdef __APPLE__
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

static Value text_value(const char *text) { return string_value(string_from_c(text ? text : "")); }

static Value user_fields(const struct passwd *user) {
    if (!user) return FALSE_VALUE;
    Value fields[] = {text_value(user->pw_name), text_value(user->pw_passwd), int_value(user->pw_uid),
                      int_value(user->pw_gid),   text_value(user->pw_gecos),  text_value(user->pw_dir),
                      text_value(user->pw_shell)};
    return array_value(op_array_from_list(fields, sizeof fields / sizeof *fields));
}

static Value group_fields(const struct group *group) {
    if (!group) return FALSE_VALUE;
    Array *members = array_new(0);
    for (char **member = group->gr_mem; *member; member++) array_push(members, text_value(*member));
    Value fields[] = {text_value(group->gr_name), text_value(group->gr_passwd), int_value(group->gr_gid),
                      array_value(members)};
    return array_value(op_array_from_list(fields, sizeof fields / sizeof *fields));
}

Value php___directory_account(bool is_group, Value key) {
    if (key.tag == TAG_INT) return is_group ? group_fields(getgrgid(key.bits)) : user_fields(getpwuid(key.bits));
    const char *name = as_string(key)->data;
    return is_group ? group_fields(getgrnam(name)) : user_fields(getpwnam(name));
}

Value php___directory_groups(String *user, int64_t group) {
    return bool_value(succeeded(initgroups(user->data, group)));
}
#else
Value php___directory_account(bool is_group, Value key) { return (void)is_group, (void)key, NULL_VALUE; }
Value php___directory_groups(String *user, int64_t group) { return (void)user, (void)group, NULL_VALUE; }
#endif
