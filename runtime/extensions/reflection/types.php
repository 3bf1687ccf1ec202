<?php

// Types, read back from the text that PHP prints for them.

#[Internal, Frequent]
function __type_reflector(?string $text): ?ReflectionType
{
    if ($text === null) {
        return null;
    }
    $type = match (true) {
        str_contains($text, '|') => new ReflectionUnionType(),
        str_contains($text, '&') => new ReflectionIntersectionType(),
        default => new ReflectionNamedType(),
    };
    $type->text = $text;
    return $type;
}

/** @return list<ReflectionType> */
#[Internal, Frequent]
function __type_parts(string $text, string $separator): array
{
    static $texts = [];
    $parts = [];
    foreach ($texts[$text] ??= explode($separator, strtr($text, ['(' => '', ')' => ''])) as $part) {
        $parts[] = __type_reflector($part);
    }
    return $parts;
}

#[Internal]
function __type_allows_null(string $text): bool
{
    return $text[0] === '?' || $text === 'mixed' || $text === 'null' || str_ends_with($text, '|null');
}

#[NotSerializable, NotCloneable, Frequent]
abstract class ReflectionType implements Stringable
{
    #[Internal]
    public string $text;

    #[Tentative]
    public function allowsNull(): bool
    {
        return __type_allows_null($this->text);
    }

    public function __toString(): string
    {
        return $this->text;
    }
}

#[Frequent]
class ReflectionNamedType extends ReflectionType
{
    #[Internal]
    private const array __BUILTINS = [
        'int' => true,
        'float' => true,
        'string' => true,
        'bool' => true,
        'true' => true,
        'false' => true,
        'null' => true,
        'array' => true,
        'object' => true,
        'callable' => true,
        'iterable' => true,
        'mixed' => true,
        'void' => true,
        'never' => true,
    ];

    #[Tentative]
    public function getName(): string
    {
        return $this->text[0] === '?' ? substr($this->text, 1) : $this->text;
    }

    #[Tentative]
    public function isBuiltin(): bool
    {
        return isset(self::__BUILTINS[$this->text]) ||
            ($this->text[0] === '?' && isset(self::__BUILTINS[self::getName()]));
    }
}

#[Frequent]
class ReflectionUnionType extends ReflectionType
{
    public function getTypes(): array
    {
        return __type_parts($this->text, '|');
    }
}

class ReflectionIntersectionType extends ReflectionType
{
    public function getTypes(): array
    {
        return __type_parts($this->text, '&');
    }
}
