<?php
// Signals, and child processes made by forking.

const WNOHANG = 1;
const WUNTRACED = 2;
const SIG_DFL = 0;
const SIG_IGN = 1;
const SIG_ERR = -1;
const SIG_BLOCK = 0;
const SIG_UNBLOCK = 1;
const SIG_SETMASK = 2;
const SIGHUP = 1;
const SIGINT = 2;
const SIGQUIT = 3;
const SIGILL = 4;
const SIGTRAP = 5;
const SIGABRT = 6;
const SIGIOT = 6;
const SIGFPE = 8;
const SIGKILL = 9;
const SIGSEGV = 11;
const SIGPIPE = 13;
const SIGALRM = 14;
const SIGTERM = 15;
const SIGTTIN = 21;
const SIGTTOU = 22;
const SIGXCPU = 24;
const SIGXFSZ = 25;
const SIGVTALRM = 26;
const SIGPROF = 27;
const SIGWINCH = 28;
const SIGBUS = __signal_number('BUS');
const SIGUSR1 = __signal_number('USR1');
const SIGUSR2 = __signal_number('USR2');
const SIGCHLD = __signal_number('CHLD');
const SIGCONT = __signal_number('CONT');
const SIGSTOP = __signal_number('STOP');
const SIGTSTP = __signal_number('TSTP');
const SIGURG = __signal_number('URG');
const SIGIO = __signal_number('IO');
const SIGSYS = __signal_number('SYS');
const PCNTL_EINTR = 4;
const PCNTL_ECHILD = 10;
const PCNTL_EINVAL = 22;

#[Internal, Native, Pure]
function __signal_number(string $name): int {}

#[Internal, Native]
function __mask_signals(int $mode, array $numbers): array {}

#[Internal, Native]
function __replace_process(array $command, ?array $environment): void {}

#[Native]
function pcntl_signal(int $signal, $handler, #[Omissible] bool $restart_syscalls = true): bool {}

#[Native, Leaf, Inert]
function pcntl_signal_get_handler(int $signal) {}

#[Native]
function pcntl_signal_dispatch(): bool {}

#[Native]
function pcntl_async_signals(?bool $enable = null): bool {}

#[Native]
function pcntl_alarm(int $seconds): int {}

#[Native]
function pcntl_fork(): int {}

#[Native, Pure]
function pcntl_wifexited(int $status): bool {}

#[Native, Pure]
function pcntl_wifstopped(int $status): bool {}

#[Native, Pure]
function pcntl_wifsignaled(int $status): bool {}

#[Native, Pure]
function pcntl_wifcontinued(int $status): bool {}

#[Native, Pure]
function pcntl_wexitstatus(int $status): int|false {}

#[Native, Pure]
function pcntl_wtermsig(int $status): int|false {}

#[Native, Pure]
function pcntl_wstopsig(int $status): int|false {}

function pcntl_sigprocmask(int $mode, array $signals, &$old_signals = null): bool
{
    if ($mode < SIG_BLOCK || $mode > SIG_SETMASK) {
        throw new ValueError(__argument(1, 'must be one of SIG_BLOCK, SIG_UNBLOCK, or SIG_SETMASK'));
    }
    if ($signals !== [] || $mode !== SIG_SETMASK) {
        __checked_signals(2, $signals);
    }
    $old_signals = __mask_signals($mode, $signals);
    return true;
}

function pcntl_waitpid(int $process_id, &$status, int $flags = 0, &$resource_usage = []): int
{
    return __wait_with_usage($process_id, $status, $flags, $resource_usage);
}

function pcntl_wait(&$status, int $flags = 0, &$resource_usage = []): int
{
    return pcntl_waitpid(-1, $status, $flags, $resource_usage);
}

function pcntl_exec(string $path, array $args = [], array $env_vars = []): false
{
    __Children::become(
        __command_words([$path, ...array_values($args)], []),
        func_num_args() > 2 ? __environment_list($env_vars) : null,
    );
    return __warn('Error has occurred: (errno ' . __system_error_number() . ') ' . __system_error());
}

function pcntl_get_last_error(): int
{
    return __system_error_number();
}

function pcntl_errno(): int
{
    return __system_error_number();
}

function pcntl_strerror(int $error_code): string
{
    return posix_strerror($error_code);
}
