<?php

// Types, read back from the text that PHP prints for them.

#[Internal]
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
#[Internal]
function __type_parts(string $text, string $separator): array
{
    $parts = [];
    foreach (explode($separator, $text) as $part) {
        $parts[] = __type_reflector(trim($part, '()'));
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
    #[Tentative]
    public function getName(): string
    {
        return ltrim($this->text, '?');
    }

    #[Tentative]
    public function isBuiltin(): bool
    {
        $builtins = [
            'int',
            'float',
            'string',
            'bool',
            'true',
            'false',
            'null',
            'array',
            'object',
            'callable',
            'iterable',
            'mixed',
            'void',
            'never',
        ];
        return in_array(ltrim($this->text, '?'), $builtins, true);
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
