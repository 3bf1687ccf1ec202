<?php
// Waiting for a signal or a child, with its details.

function pcntl_sigwaitinfo(array $signals, &$info = []): int|false
{
    return __signal_outcome(__await_signal(__checked_signals(1, $signals), -1, 0), $info);
}

function pcntl_sigtimedwait(array $signals, &$info = [], int $seconds = 0, int $nanoseconds = 0): int|false
{
    __checked_signals(1, $signals);
    if ($seconds < 0) {
        throw new ValueError(__argument(3, 'must be greater than or equal to 0'));
    }
    if ($nanoseconds < 0 || $nanoseconds >= 1_000_000_000) {
        throw new ValueError(__argument(4, 'must be between 0 and 1e9'));
    }
    if ($seconds === 0 && $nanoseconds === 0) {
        throw new ValueError(
            'pcntl_sigtimedwait(): At least one of argument #3 ($seconds) or argument #4 ($nanoseconds) must be '
                . 'greater than 0',
        );
    }
    return __signal_outcome(__await_signal($signals, $seconds, $nanoseconds), $info);
}

function pcntl_waitid(
    int $idtype = P_ALL,
    ?int $id = null,
    &$info = [],
    int $flags = WEXITED,
    &$resource_usage = [],
): bool {
    return __signal_outcome(__await_child($idtype, $id ?? 0, $flags, $resource_usage), $info) !== false;
}

#[Internal, Native]
function __wait_with_usage(int $process, mixed &$status, int $flags, mixed &$usage): int {}

#[Internal]
function __checked_signals(int $position, array $signals): array
{
    foreach ($signals ?: throw new ValueError(__argument($position, 'must not be empty')) as $signal) {
        if (!is_numeric($signal)) {
            $type = get_debug_type($signal);
            throw new TypeError(__argument($position, "signals must be of type int, $type given"));
        }
        if ($signal < 1 || $signal > SIGRTMAX) {
            throw new ValueError(__argument($position, 'signals must be between 1 and ' . SIGRTMAX));
        }
    }
    return $signals;
}

#[Internal]
function __signal_outcome(array|false $details, mixed &$info): int|false
{
    if ($details === false) {
        return false;
    }
    if ($details['signo'] > 0) {
        $info = $details;
    }
    return $details['signo'];
}

/** Negative seconds mean no limit. */
#[Internal, Native]
function __await_signal(array $signals, int $seconds, int $nanoseconds): array|false {}

#[Internal, Native]
function __await_child(int $kind, int $id, int $flags, mixed &$usage): array|false {}
