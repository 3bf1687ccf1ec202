<?php
// Priorities, processors and namespaces. All but the first are Linux's.

function pcntl_getpriority(?int $process_id = null, int $mode = PRIO_PROCESS): int|false
{
    $priority = __priority(__checked_priority_mode(2, $mode), $process_id ?? __process_id());
    return $priority === false ? __priority_failure() : $priority;
}

function pcntl_setpriority(int $priority, ?int $process_id = null, int $mode = PRIO_PROCESS): bool
{
    return __set_priority(__checked_priority_mode(3, $mode), $process_id ?? __process_id(), $priority)
        || __priority_failure();
}

#[Native, Leaf]
function pcntl_getcpu(): int {}

function pcntl_getcpuaffinity(?int $process_id = null): array|false
{
    return __processors($process_id ?? 0) ?: __affinity_failure($process_id ?? 0);
}

function pcntl_setcpuaffinity(?int $process_id = null, array $cpu_ids = []): bool
{
    if ($cpu_ids === []) {
        throw new ValueError(__argument(2, 'must not be empty'));
    }
    $count = posix_sysconf(POSIX_SC_NPROCESSORS_CONF);
    foreach ($cpu_ids as $id) {
        if (!is_int($id) && !is_string($id)) {
            throw new TypeError(__argument(2, 'value must be of type int|string, ' . get_debug_type($id) . ' given'));
        }
        if ((string) (int) $id !== (string) $id) {
            throw new ValueError(__argument(2, "cpu id invalid value ($id)"));
        }
        if ($id < 0 || $id >= $count) {
            throw new ValueError(__argument(2, "cpu id must be between 0 and $count ($id)"));
        }
    }
    return __set_processors($process_id ?? 0, $cpu_ids) || __affinity_failure($process_id ?? 0);
}

function pcntl_unshare(int $flags): bool
{
    return __unshare($flags) || match ($error = __system_error_number()) {
        PCNTL_EINVAL => throw new ValueError(
            __argument(1, 'must be a combination of CLONE_* flags, or at least one flag is unsupported by the kernel'),
        ),
        PCNTL_EPERM => __warn(
            "Error $error: The calling process did not have the required privileges for this operation",
        ),
        default => __warn("Error $error: " . __system_error()),
    };
}

#[Internal]
function __checked_priority_mode(int $position, int $mode): int
{
    return $mode >= PRIO_PROCESS && $mode <= PRIO_USER
        ? $mode
        : throw new ValueError(__argument($position, 'must be one of PRIO_PGRP, PRIO_USER, or PRIO_PROCESS'));
}

#[Internal]
function __priority_failure(): false
{
    return __warn('Error ' . __system_error_number() . ': ' . match (__system_error_number()) {
        PCNTL_ESRCH => 'No process was located using the given parameters',
        PCNTL_EACCES => 'Only a super user may attempt to increase the process priority',
        default => 'A process was located, but neither its effective nor real user ID matched the effective user ID '
            . 'of the caller',
    });
}

#[Internal]
function __affinity_failure(int $process): false
{
    return match (__system_error_number()) {
        PCNTL_ESRCH => throw new ValueError(__argument(1, "invalid process ($process)")),
        PCNTL_EPERM => __warn('Calling process not having the proper privileges'),
        default => __warn('Error ' . __system_error_number()),
    };
}

#[Internal, Native, Leaf]
function __priority(int $mode, int $id): int|false {}

#[Internal, Native]
function __set_priority(int $mode, int $id, int $priority): bool {}

#[Internal, Native, Leaf]
function __processors(int $process): array|false {}

#[Internal, Native]
function __set_processors(int $process, array $ids): bool {}

#[Internal, Native]
function __unshare(int $flags): bool {}
