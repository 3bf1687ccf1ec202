<?php
// Processes, users and terminals. Users and groups come from the files in /etc, since a static binary has no other way.

const POSIX_F_OK = 0;
const POSIX_X_OK = 1;
const POSIX_W_OK = 2;
const POSIX_R_OK = 4;

#[Native]
function posix_kill(int $process_id, int $signal): bool {}

#[Native, Leaf]
function posix_getppid(): int {}

#[Native, Leaf]
function posix_getuid(): int {}

#[Native, Leaf]
function posix_geteuid(): int {}

#[Native, Leaf]
function posix_getgid(): int {}

#[Native, Leaf]
function posix_getegid(): int {}

#[Native, Leaf]
function posix_getpgrp(): int {}

#[Native, Leaf]
function posix_getpgid(int $process_id): int|false {}

#[Native, Leaf]
function posix_getsid(int $process_id): int|false {}

#[Native]
function posix_setsid(): int {}

#[Native]
function posix_setuid(int $user_id): bool {}

#[Native]
function posix_seteuid(int $user_id): bool {}

#[Native]
function posix_setgid(int $group_id): bool {}

#[Native]
function posix_setegid(int $group_id): bool {}

#[Native]
function posix_setpgid(int $process_id, int $process_group_id): bool {}

#[Native, Leaf]
function posix_strerror(int $error_code): string {}

#[Internal, Native, Leaf]
function __terminal_name(int $descriptor): string|false {}

function posix_getpid(): int
{
    return __process_id();
}

function posix_get_last_error(): int
{
    return __system_error_number();
}

function posix_errno(): int
{
    return __system_error_number();
}

function posix_getcwd(): string|false
{
    return getcwd();
}

function posix_ctermid(): string|false
{
    return '/dev/tty';
}

function posix_uname(): array|false
{
    return array_combine(['sysname', 'nodename', 'release', 'version', 'machine'], __uname());
}

/** -1, with a warning, for what can be no descriptor. */
#[Internal]
function __terminal_descriptor(mixed $given): int
{
    if (is_resource($given)) {
        return __descriptor($given);
    }
    if (!is_numeric($given) && !is_bool($given) && $given !== null) {
        __raise(E_WARNING, __argument(1, 'must be of type int|resource, ' . get_debug_type($given) . ' given'));
    } elseif ((int) $given < 0 || (int) $given > 2147483647) {
        __raise(E_WARNING, __argument(1, 'must be between 0 and 2147483647'));
    } else {
        return (int) $given;
    }
    return -1;
}

function posix_isatty($file_descriptor): bool
{
    return __is_terminal(__terminal_descriptor($file_descriptor));
}

function posix_ttyname($file_descriptor): string|false
{
    return __terminal_name(__terminal_descriptor($file_descriptor));
}

function posix_access(string $filename, int $flags = 0): bool
{
    __check_path(1, $filename);
    return __access($filename, $flags);
}

function posix_mkfifo(string $filename, int $permissions): bool
{
    __check_path(1, $filename);
    return __make_fifo($filename, $permissions);
}

/** The fields of an account, false if there is none, or null if this system keeps its accounts in files. */
#[Internal, Native, Leaf]
function __directory_account(bool $isGroup, int|string $key): array|false|null {}

/** The fields of the first line with that name or number. */
#[Internal]
function __find_account(string $path, int|string $key): array|false
{
    $stream = __open_file($path, 'r', []);
    while ($stream !== false && ($line = fgets($stream)) !== false) {
        $fields = explode(':', rtrim($line, "\n"));
        if (($fields[is_int($key) ? 2 : 0] ?? null) === (string) $key) {
            return $fields + array_fill(0, 7, '');
        }
    }
    return false;
}

#[Internal]
function __find_user(int|string $key): array|false
{
    $user = __directory_account(false, $key) ?? __find_account('/etc/passwd', $key);
    return $user === false
        ? false
        : [
            'name' => $user[0],
            'passwd' => $user[1],
            'uid' => (int) $user[2],
            'gid' => (int) $user[3],
            'gecos' => $user[4],
            'dir' => $user[5],
            'shell' => $user[6],
        ];
}

#[Internal]
function __find_group(int|string $key): array|false
{
    $group = __directory_account(true, $key) ?? __find_account('/etc/group', $key);
    return $group === false
        ? false
        : [
            'name' => $group[0],
            'passwd' => $group[1],
            'members' => is_array($group[3]) ? $group[3] : ($group[3] === '' ? [] : explode(',', $group[3])),
            'gid' => (int) $group[2],
        ];
}

function posix_getpwnam(string $username): array|false
{
    return __find_user($username);
}

function posix_getpwuid(int $user_id): array|false
{
    return __find_user($user_id);
}

function posix_getgrnam(string $name): array|false
{
    return __find_group($name);
}

function posix_getgrgid(int $group_id): array|false
{
    return __find_group($group_id);
}
