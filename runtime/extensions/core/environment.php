<?php
// Clocks, sleeping, the environment and facts about the machine.

#[Internal, Native, Leaf]
function __microseconds(): int {}

#[Internal, Native, Leaf]
function __monotonic_nanoseconds(): int {}

/** The nanoseconds that were left when a signal came, or zero. */
#[Internal, Native]
function __sleep(int $seconds, int $nanoseconds): int {}

#[Internal, Native, Leaf]
function __uname(): array {}

#[Internal, Native, Pure]
function __os_name(): string {}

#[Internal, Native, Pure]
function __executable_path(): string {}

#[Internal, Native, Leaf]
function __process_id(): int {}

#[Internal]
function __check_not_negative(int $position, int $value): void
{
    if ($value < 0) {
        throw new ValueError(__argument($position, 'must be greater than or equal to 0'));
    }
}

function microtime(bool $as_float = false): string|float
{
    $now = __microseconds();
    $seconds = intdiv($now, 1000000);
    $fraction = $now % 1000000;
    return $as_float ? $seconds + $fraction / 1e6 : '0.' . substr((string) (1000000 + $fraction), 1) . "00 $seconds";
}

function hrtime(bool $as_number = false): array|int|float|false
{
    $now = __monotonic_nanoseconds();
    return $as_number ? $now : [intdiv($now, 1000000000), $now % 1000000000];
}

function gettimeofday(bool $as_float = false): array|float
{
    if ($as_float) {
        return microtime(true);
    }
    $now = __microseconds();
    $west = intdiv(-idate('Z'), 60);
    return ['sec' => intdiv($now, 1000000), 'usec' => $now % 1000000, 'minuteswest' => $west, 'dsttime' => idate('I')];
}

function sleep(int $seconds): int
{
    __check_not_negative(1, $seconds);
    return intdiv(__sleep($seconds, 0), 1000000000);
}

function usleep(int $microseconds): void
{
    __check_not_negative(1, $microseconds);
    __sleep(intdiv($microseconds, 1000000), $microseconds % 1000000 * 1000);
}

function time_nanosleep(int $seconds, int $nanoseconds): array|bool
{
    __check_not_negative(1, $seconds);
    __check_not_negative(2, $nanoseconds);
    if ($nanoseconds > 999999999) {
        throw new ValueError('Nanoseconds was not in the range 0 to 999 999 999 or seconds was negative');
    }
    $left = __sleep($seconds, $nanoseconds);
    return $left === 0 ? true : ['seconds' => intdiv($left, 1000000000), 'nanoseconds' => $left % 1000000000];
}

function time_sleep_until(float $timestamp): bool
{
    if (!($timestamp >= 0 && $timestamp <= 18446744073)) {
        throw new ValueError(__argument(1, 'must be between 0 and 18446744073'));
    }
    if ($timestamp <= microtime(true)) {
        return __warn('Argument #1 ($timestamp) must be greater than or equal to the current time');
    }
    while (($left = $timestamp - microtime(true)) > 0) {
        usleep((int) ($left * 1e6) + 1);
    }
    return true;
}

#[Native, Leaf]
function getenv(?string $name = null, bool $local_only = false): array|string|false {}

#[Native]
function putenv(string $assignment): bool {}

function php_uname(string $mode = "a"): string
{
    if (strlen($mode) !== 1) {
        throw new ValueError(__argument(1, 'must be a single character'));
    }
    $index = strpos('snrvma', $mode);
    if ($index === false) {
        throw new ValueError(__argument(1, 'must be one of "a", "m", "n", "r", "s", or "v"'));
    }
    return __uname()[$index] ?? implode(' ', __uname());
}

function gethostname(): string|false
{
    return __uname()[1];
}

function getmypid(): int|false
{
    return __process_id();
}

#[Native, Leaf]
function sys_getloadavg(): array|false {}

#[Native, Leaf]
function getrusage(int $mode = 0): array|false {}

#[Internal]
final class __ProcessTitle
{
    public static string $text = '';
}

function cli_set_process_title(string $title): bool
{
    __ProcessTitle::$text = $title;
    return true;
}

function cli_get_process_title(): ?string
{
    return __ProcessTitle::$text;
}
