<?php
// What can be thrown. The C relies on the order of the properties: see THROWABLE_MESSAGE in errors.h.

interface Throwable extends Stringable
{
    public function getMessage(): string;

    public function getCode();

    public function getFile(): string;

    public function getLine(): int;

    public function getTrace(): array;

    public function getPrevious(): ?Throwable;

    public function getTraceAsString(): string;
}

#[NotCloneable, Uses(SensitiveParameterValue::class)]
class Exception implements Throwable
{
    protected $message = '';
    private string $string = '';
    protected $code = 0;
    protected string $file = '';
    protected int $line = 0;
    private array $trace = [];
    private ?Throwable $previous = null;

    private function __clone(): void {}

    #[Native('throwable_construct')]
    public function __construct(string $message = UNKNOWN, int $code = 0, ?Throwable $previous = null) {}

    #[Native('throwable_wake'), Tentative]
    public function __wakeup(): void {}

    #[Native('throwable_message')]
    final public function getMessage(): string {}

    final public function getCode()
    {
        return $this->code;
    }

    final public function getFile(): string
    {
        return $this->file;
    }

    final public function getLine(): int
    {
        return $this->line;
    }

    #[Native('throwable_trace')]
    final public function getTrace(): array {}

    final public function getPrevious(): ?Throwable
    {
        return $this->previous;
    }

    #[Native('throwable_trace_text')]
    final public function getTraceAsString(): string {}

    #[Native('throwable_to_string')]
    public function __toString(): string {}
}

#[NotCloneable, Uses(SensitiveParameterValue::class)]
class Error implements Throwable
{
    protected $message = '';
    private string $string = '';
    protected $code = 0;
    protected string $file = '';
    protected int $line;
    private array $trace = [];
    private ?Throwable $previous = null;

    private function __clone(): void {}

    #[Native('throwable_construct')]
    public function __construct(string $message = UNKNOWN, int $code = 0, ?Throwable $previous = null) {}

    #[Native('throwable_wake'), Tentative]
    public function __wakeup(): void {}

    #[Native('throwable_message')]
    final public function getMessage(): string {}

    final public function getCode()
    {
        return $this->code;
    }

    final public function getFile(): string
    {
        return $this->file;
    }

    final public function getLine(): int
    {
        return $this->line;
    }

    #[Native('throwable_trace')]
    final public function getTrace(): array {}

    final public function getPrevious(): ?Throwable
    {
        return $this->previous;
    }

    #[Native('throwable_trace_text')]
    final public function getTraceAsString(): string {}

    #[Native('throwable_to_string')]
    public function __toString(): string {}
}

class ErrorException extends Exception
{
    protected int $severity = E_ERROR;

    public function __construct(
        string $message = "",
        int $code = 0,
        int $severity = E_ERROR,
        ?string $filename = null,
        ?int $line = null,
        ?Throwable $previous = null,
    ) {
        parent::__construct($message === '' ? (string) $this->message : $message, $code, $previous);
        $this->severity = $severity;
        if ($filename !== null) {
            $this->file = $filename;
        }
        if ($filename !== null || $line !== null) {
            $this->line = $line ?? 0;
        }
    }

    final public function getSeverity(): int
    {
        return $this->severity;
    }
}

class CompileError extends Error {}

class ParseError extends CompileError {}

class TypeError extends Error {}

class ArgumentCountError extends TypeError {}

class ValueError extends Error {}

class ArithmeticError extends Error {}

class DivisionByZeroError extends ArithmeticError {}

class UnhandledMatchError extends Error {}

class AssertionError extends Error {}

class RequestParseBodyException extends Exception {}

#[NotSerializable]
final class SensitiveParameterValue
{
    private readonly mixed $value;

    public function __construct(mixed $value)
    {
        $this->value = $value;
    }

    public function getValue(): mixed
    {
        return $this->value;
    }

    public function __debugInfo(): array
    {
        return [];
    }

    #[Internal]
    public function __properties(int $purpose): array
    {
        return [];
    }
}
