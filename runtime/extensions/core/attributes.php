<?php
// The attributes that PHP itself defines.

#[Attribute(Attribute::TARGET_CLASS)]
final class Attribute
{
    public const int TARGET_CLASS = 1;
    public const int TARGET_FUNCTION = 2;
    public const int TARGET_METHOD = 4;
    public const int TARGET_PROPERTY = 8;
    public const int TARGET_CLASS_CONSTANT = 16;
    public const int TARGET_PARAMETER = 32;
    public const int TARGET_CONSTANT = 64;
    public const int TARGET_ALL = 127;
    public const int IS_REPEATABLE = 128;

    public int $flags;

    public function __construct(int $flags = Attribute::TARGET_ALL)
    {
        $this->flags = $flags;
    }
}

#[Attribute(Attribute::TARGET_METHOD)]
final class ReturnTypeWillChange
{
    public function __construct() {}
}

#[Attribute(Attribute::TARGET_CLASS)]
final class AllowDynamicProperties
{
    public function __construct() {}
}

#[Attribute(Attribute::TARGET_PARAMETER), StrictProperties]
final class SensitiveParameter
{
    public function __construct() {}
}

#[Attribute(Attribute::TARGET_METHOD | Attribute::TARGET_PROPERTY), StrictProperties]
final class Override
{
    public function __construct() {}
}

#[Attribute(Attribute::TARGET_ALL & ~(Attribute::TARGET_PROPERTY | Attribute::TARGET_PARAMETER)), StrictProperties]
final class Deprecated
{
    public readonly ?string $message;
    public readonly ?string $since;

    public function __construct(?string $message = null, ?string $since = null)
    {
        $this->message = $message;
        $this->since = $since;
    }
}

#[Attribute(Attribute::TARGET_METHOD | Attribute::TARGET_FUNCTION), StrictProperties]
final class NoDiscard
{
    public readonly ?string $message;

    public function __construct(?string $message = null)
    {
        $this->message = $message;
    }
}

#[Attribute(Attribute::TARGET_ALL), StrictProperties]
final class DelayedTargetValidation {}
