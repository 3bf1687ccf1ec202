<?php

// What a program sees of calls from JavaScript, and the natives beneath them.

namespace Native {
    /** Makes a function or a class a named export of the module that imports its program. */
    #[\Attribute(\Attribute::TARGET_FUNCTION | \Attribute::TARGET_CLASS | \Attribute::TARGET_METHOD)]
    final class Export
    {
        public function __construct(public readonly bool $binary = false, public readonly bool $bigint = false) {}
    }

    /** What a JavaScript callback or iterable threw. If nothing catches it, JavaScript gets its own value back. */
    final class JavaScriptError extends \RuntimeException
    {
        public string $name = '';
        public string $stack = '';
        #[\Internal]
        public ?object $__loan = null;
    }

    /**
     * The compiler puts a call of this before a program that has exports: see src/exports/prologue.ts. Messages give
     * functions, members and classes only as positions in these lists. `$helpers` names the server's optional classes.
     */
    function serve_exports(string $schema, array $names, array $classes, ?\Closure $makeDate, array $helpers): void
    {
        if (\__channel_open()) {
            [[$decoded]] = \__wire_decode(hex2bin($schema));
            \__channel_serve_later(new \__ExportServer($decoded, $names, $classes, $makeDate, $helpers));
        }
    }

    /** Apart from the rest, so that only a program that can be given a Date links the date extension. */
    function make_date(?string $class, int $seconds, int $microseconds): \DateTimeInterface
    {
        $date = \DateTimeImmutable::createFromTimestamp($seconds)
            ->setMicrosecond($microseconds)
            ->setTimezone(new \DateTimeZone(date_default_timezone_get()));
        return $class === null || $class === \DateTimeInterface::class ? $date : $class::createFromInterface($date);
    }
}

namespace {
    /** Whether a bundle started this process to call into it. */
    #[Internal, Native]
    function __channel_open(): bool {}

    /** Arranges for the server to run once the entry has. */
    #[Internal, Native]
    function __channel_serve_later(object $server): void {}

    #[Internal, Native]
    function __channel_is_forked(): bool {}

    /** Whether JavaScript is waiting for a message. A signal handler or a shutdown function may run when it is not. */
    #[Internal, Native]
    function __channel_has_turn(): bool {}

    /** If JavaScript ends, an idle program ends in order, and any other at once. */
    #[Internal, Native]
    function __channel_set_idle(bool $isIdle): void {}

    /** Ends the program with a fatal error, and sends nothing more. */
    #[Internal, Native]
    function __channel_fail(string $message): never {}

    /** Null once the other side has closed. */
    #[Internal, Native]
    function __channel_receive(): ?string {}

    #[Internal, Native]
    function __channel_send(string $message, string $trailer): void {}

    #[Internal, Native]
    function __wire_start(object $objects, array $types, array $classNames, array $classDetails): void {}

    /** The index counts the optional helpers that wire.h lists. */
    #[Internal, Native]
    function __wire_set_helper(int $index, ?object $helper): void {}

    /** The values that follow the message's kind. */
    #[Internal, Native, Uses(__Loan::class)]
    function __wire_decode(string $message): array {}

    /** The message, or else a list of one text that says where and how the value does not fit the type. */
    #[Internal, Native]
    function __wire_encode(int $kind, float $loanId, mixed $value, int $type, int $form, ?object $self): string|array {}

    /** The end of a message: the ids of the loans that have been freed since the last. */
    #[Internal, Native]
    function __wire_returned_loans(): string {}

    /** Keeps a JavaScript value alive. */
    #[Internal, Native('loan_native'), NotSerializable, NotCloneable]
    final class __Loan
    {
        #[Native]
        public function id(): float {}
    }
}
