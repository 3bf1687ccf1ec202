<?php
// Closures and generators, whose instances only the compiler makes.

#[Native('closure_native'), NotSerializable, Inert]
final class Closure
{
    private function __construct() {}

    #[Native]
    public static function bind(
        Closure $closure,
        ?object $newThis,
        object|string|null $newScope = 'static',
    ): ?Closure {}

    #[Native]
    public function bindTo(?object $newThis, object|string|null $newScope = 'static'): ?Closure {}

    #[Native]
    public function call(object $newThis, mixed ...$args): mixed {}

    #[Native]
    public static function fromCallable($callback): Closure {}

    #[Native]
    public static function getCurrent(): Closure {}
}

#[Native('generator_native'), NotSerializable, NotCloneable, Uses(ClosedGeneratorException::class), Inert]
final class Generator implements Iterator
{
    #[Native]
    public function rewind(): void {}

    #[Native]
    public function valid(): bool {}

    #[Native]
    public function current(): mixed {}

    #[Native]
    public function key(): mixed {}

    #[Native]
    public function next(): void {}

    #[Native]
    public function send(mixed $value): mixed {}

    #[Native]
    public function throw(Throwable $exception): mixed {}

    #[Native]
    public function getReturn(): mixed {}

    #[Native]
    public function __debugInfo(): array {}
}

class ClosedGeneratorException extends Exception {}
