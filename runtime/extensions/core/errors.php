<?php
// Raising and handling errors, traces, assertions and the end of the program.

const DEBUG_BACKTRACE_PROVIDE_OBJECT = 1;
const DEBUG_BACKTRACE_IGNORE_ARGS = 2;

#[Internal, Native]
function __raise(int $level, string $message): void {}

/** Raises "name(): message" for the builtin that user code called, and gives false. */
#[Internal, Native]
function __warn(string $message, int $level = E_WARNING): bool {}

/** Warns "name(subject): message", and gives false. */
#[Internal, Native]
function __warn_about(string $subject, string $message): bool {}

/** "name(): Argument #2 ($length) problem" */
#[Internal, Native('argument_message'), Leaf]
function __argument(int $position, string $problem): string {}

#[Internal, Native, Leaf]
function __builtin_name(): string {}

/** Until it is called with null, warnings are thrown as instances of the class. */
#[Internal, Native]
function __throw_warnings(?string $class): void {}

#[Internal, Native]
function __report_uncaught(Throwable $exception): void {}

#[Internal, Native]
function __log(string $message): void {}

#[Native]
function exit(string|int $status = 0): never {}

#[Native('php_exit')]
function die(string|int $status = 0): never {}

#[Native]
function register_shutdown_function(callable $callback, mixed ...$args): void {}

#[Native]
function error_reporting(?int $error_level = null): int {}

#[Native]
function trigger_error(string $message, int $error_level = E_USER_NOTICE): bool {}

#[Native('php_trigger_error')]
function user_error(string $message, int $error_level = E_USER_NOTICE): bool {}

#[Native, Inert]
function set_error_handler(?callable $callback, int $error_levels = E_ALL) {}

#[Native]
function get_error_handler(): ?callable {}

function restore_error_handler(): true
{
    __restore_error_handler();
    return true;
}

#[Internal, Native('php_restore_error_handler')]
function __restore_error_handler(): bool {}

#[Native, Inert]
function set_exception_handler(?callable $callback) {}

#[Native]
function get_exception_handler(): ?callable {}

function restore_exception_handler(): true
{
    __restore_exception_handler();
    return true;
}

#[Internal, Native('php_restore_exception_handler')]
function __restore_exception_handler(): bool {}

#[Native, Leaf]
function error_get_last(): ?array {}

#[Native]
function error_clear_last(): void {}

#[Native]
function debug_backtrace(int $options = DEBUG_BACKTRACE_PROVIDE_OBJECT, int $limit = 0): array {}

#[Native]
function debug_print_backtrace(int $options = 0, int $limit = 0): void {}

function error_log(
    string $message,
    int $message_type = 0,
    ?string $destination = null,
    ?string $additional_headers = null,
): bool {
    if ($message_type === 1) {
        throw new Error('error_log(): Sending mail is not supported by php-native');
    }
    if ($message_type === 2) {
        throw new ValueError('TCP/IP option is not available for error logging');
    }
    if ($message_type === 3) {
        return file_put_contents($destination ?? '', $message, FILE_APPEND) !== false;
    }
    __log($message);
    return true;
}

#[Deprecated(since: '8.3', message: 'as assert_options() is deprecated')]
const ASSERT_ACTIVE = 1;
#[Deprecated(since: '8.3', message: 'as assert_options() is deprecated')]
const ASSERT_CALLBACK = 2;
#[Deprecated(since: '8.3', message: 'as assert_options() is deprecated')]
const ASSERT_BAIL = 3;
#[Deprecated(since: '8.3', message: 'as assert_options() is deprecated')]
const ASSERT_WARNING = 4;
#[Deprecated(since: '8.3', message: 'as assert_options() is deprecated')]
const ASSERT_EXCEPTION = 5;

#[Internal]
final class __Assertions
{
    public static mixed $callback = null;
}

function assert(mixed $assertion, Throwable|string|null $description = null): bool
{
    return $assertion || __fail_assertion($description);
}

#[Internal]
function __fail_assertion(Throwable|string|null $description): bool
{
    if (!__is_on(__setting('assert.active') ?? '1') || !__is_on(__setting('zend.assertions') ?? '1')) {
        return true;
    }
    if ($description instanceof Throwable) {
        throw $description;
    }
    $callback = __Assertions::$callback ?? __setting('assert.callback');
    if ($callback !== null) {
        $place = new AssertionError();
        $callback($place->getFile(), $place->getLine(), null, ...($description === null ? [] : [$description]));
    }
    $bails = __is_on(__setting('assert.bail') ?? '0');
    if (__is_on(__setting('assert.exception') ?? '1')) {
        $error = new AssertionError($description ?? 'assert(false)', E_ERROR);
        if (!$bails) {
            throw $error;
        }
        __report_uncaught($error);
    } elseif (__is_on(__setting('assert.warning') ?? '1')) {
        __warn(($description ?? 'Assertion') . ' failed');
    }
    if ($bails) {
        exit(255);
    }
    return false;
}

#[Deprecated(since: '8.3')]
function assert_options(int $option, mixed $value = null): mixed
{
    if ($option === 2) {
        $previous = __Assertions::$callback ?? __setting('assert.callback');
        if (func_num_args() > 1) {
            __Assertions::$callback = $value;
            __setting_change('assert.callback', null, 0);
        }
        return $previous;
    }
    $name = [1 => 'assert.active', 3 => 'assert.bail', 4 => 'assert.warning', 5 => 'assert.exception'][$option]
        ?? throw new ValueError(__argument(1, 'must be an ASSERT_* constant'));
    $previous = (int) __is_on((string) ini_get($name));
    if (func_num_args() > 1) {
        __setting_change($name, (string) $value, 0);
    }
    return $previous;
}
