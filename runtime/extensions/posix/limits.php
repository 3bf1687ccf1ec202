<?php
// Limits, parameters of the system, and the rest of a process's identity.

#[Internal]
const __RESOURCE_LIMITS = [
    'core' => POSIX_RLIMIT_CORE, 'data' => POSIX_RLIMIT_DATA, 'stack' => POSIX_RLIMIT_STACK,
    'totalmem' => POSIX_RLIMIT_AS, 'rss' => POSIX_RLIMIT_RSS, 'maxproc' => POSIX_RLIMIT_NPROC,
    'memlock' => POSIX_RLIMIT_MEMLOCK, 'cpu' => POSIX_RLIMIT_CPU, 'filesize' => POSIX_RLIMIT_FSIZE,
    'openfiles' => POSIX_RLIMIT_NOFILE,
];

function posix_getrlimit(?int $resource = null): array|false
{
    if ($resource !== null) {
        return __resource_limit($resource);
    }
    $limits = [];
    foreach (__RESOURCE_LIMITS as $name => $number) {
        [$limits["soft $name"], $limits["hard $name"]] = __resource_limit($number);
    }
    return $limits;
}

function posix_setrlimit(int $resource, int $soft_limit, int $hard_limit): bool
{
    if ($soft_limit < -1 || $hard_limit < -1) {
        throw new ValueError(__argument($soft_limit < -1 ? 2 : 3, 'must be greater or equal to -1'));
    }
    if ($hard_limit !== POSIX_RLIMIT_INFINITY && $soft_limit > $hard_limit) {
        throw new ValueError(__argument(2, "must be lower or equal to $hard_limit"));
    }
    return __set_resource_limit($resource, $soft_limit, $hard_limit);
}

#[Native, Leaf]
function posix_times(): array|false {}

#[Native, Leaf]
function posix_sysconf(int $conf_id): int {}

function posix_pathconf(string $path, int $name): int|false
{
    __check_path(1, $path);
    return $path === '' ? throw new ValueError(__argument(1, 'must not be empty')) : __path_limit($path, -1, $name);
}

function posix_fpathconf($file_descriptor, int $name): int|false
{
    if (!is_resource($file_descriptor) && !is_numeric($file_descriptor)) {
        $type = get_debug_type($file_descriptor);
        throw new TypeError(__argument(1, "must be of type int|resource, $type given"));
    }
    return __path_limit('', is_resource($file_descriptor) ? __descriptor($file_descriptor) : $file_descriptor, $name);
}

function posix_eaccess(string $filename, int $flags = 0): bool
{
    __check_path(1, $filename);
    if ($filename === '') {
        throw new ValueError(__argument(1, 'must not be empty'));
    }
    return posix_geteuid() === posix_getuid() && posix_getegid() === posix_getgid()
        ? __access($filename, $flags)
        : __effective_access($filename, $flags);
}

function posix_mknod(string $filename, int $flags, int $major = 0, int $minor = 0): bool
{
    __check_path(1, $filename);
    if (($flags & POSIX_S_IFBLK) !== 0 && $major === 0) {
        throw new ValueError(__argument(3, 'cannot be 0 for the POSIX_S_IFCHR and POSIX_S_IFBLK modes'));
    }
    return __allows_change($filename) && __make_node($filename, $flags, $major, $minor);
}

#[Native, Leaf]
function posix_getgroups(): array|false {}

/** Whether the process has taken the user's groups, or null if this system keeps them in a file. */
#[Internal, Native]
function __directory_groups(string $user, int $group): ?bool {}

function posix_initgroups(string $username, int $group_id): bool
{
    return $username !== '' &&
        (__directory_groups($username, $group_id) ?? __set_groups(__listed_groups($username, $group_id)));
}

#[Internal]
function __listed_groups(string $username, int $group_id): array
{
    $groups = [$group_id];
    $stream = __open_file('/etc/group', 'r', []);
    while ($stream !== false && ($line = fgets($stream)) !== false) {
        $fields = explode(':', rtrim($line, "\n"));
        if (in_array($username, explode(',', $fields[3] ?? ''), true)) {
            $groups[] = (int) $fields[2];
        }
    }
    return array_unique($groups);
}

/** Linux records who logged in for each process. */
function posix_getlogin(): string|false
{
    $stream = __open_file('/proc/self/loginuid', 'r', []);
    return $stream === false ? __login_name() : __find_user((int) fgets($stream))['name'] ?? false;
}

#[Internal, Native, Leaf]
function __resource_limit(int $resource): array|false {}

#[Internal, Native]
function __set_resource_limit(int $resource, int $soft, int $hard): bool {}

/** Of the path, or if that is empty, of the descriptor. */
#[Internal, Native, Leaf]
function __path_limit(string $path, int $descriptor, int $name): int|false {}

#[Internal, Native]
function __effective_access(string $path, int $mode): bool {}

#[Internal, Native]
function __make_node(string $path, int $mode, int $major, int $minor): bool {}

#[Internal, Native]
function __set_groups(array $groups): bool {}

#[Internal, Native, Leaf]
function __login_name(): string|false {}
