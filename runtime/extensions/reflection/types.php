<?php

// Types, read back from the text that PHP prints for them.

#[Internal]
function __type_reflector(?string $text): ?ReflectionType
{
    if ($text === null) {
        return null;
    }
    $type = match (true) {
        strcspn($text, '|&') === strlen($text) => new ReflectionNamedType(),
        str_contains($text, '|') => new ReflectionUnionType(),
        default => new ReflectionIntersectionType(),
    };
    $type->text = $text;
    return $type;
}

/** @return list<ReflectionType> */
#[Internal]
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

#[NotSerializable, NotCloneable]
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
        return isset(self::__BUILTINS[self::getName()]);
    }
}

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
