<?php
// PDO's exception, and the checks of what its callbacks give.

class PDOException extends RuntimeException
{
    protected $code = 0;
    public ?array $errorInfo = null;

    #[Internal]
    public static function __of(string $message, int|string $code, array $info): self
    {
        $exception = new self($message);
        $exception->code = $code;
        $exception->errorInfo = $info;
        return $exception;
    }
}

#[Internal]
function __pdo_answer(string $role, mixed $answer): int
{
    return is_int($answer) ? $answer : throw new TypeError(
        __builtin_name() . "(): Return value of the $role callback must be of type int, " .
            get_debug_type($answer) . ' returned',
    );
}

#[Internal]
function __pdo_collation(mixed $connection, string $name, Closure $compare): bool
{
    $checked = static fn(string $left, string $right): int => __pdo_answer('collation', $compare($left, $right));
    return __sqlite_define_collation($connection, $name, $checked);
}

#[Internal]
function __pdo_aggregate(mixed $connection, string $name, int $count, Closure $step, Closure $finalize): bool
{
    $finish = static fn(mixed $state, int $rows): mixed => $finalize($state, $rows + 1);
    return __sqlite_define($connection, $name, $count, 0, $step, $finish);
}
