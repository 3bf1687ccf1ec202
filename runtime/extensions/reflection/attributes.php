<?php

// Attributes, which are checked only when they are instantiated.

/** @return list<ReflectionAttribute> */
#[Internal]
function __attributes_of(array $owner, int $target, ?string $name, int $flags): array
{
    if ($flags & ~ReflectionAttribute::IS_INSTANCEOF) {
        throw new ValueError(__argument(2, 'must be a valid attribute filter flag'));
    }
    $base =
        $name !== null && $flags ? (__reflect_find_class($name) ?: throw new Error("Class \"$name\" not found")) : 0;
    $attributes = [];
    foreach (__reflect_attributes($owner['annotations']) as $record) {
        $isWanted = $base
            ? ($class = __reflect_find_class($record['name'])) && __reflect_is_subclass($class, $base)
            : $name === null || strcasecmp(ltrim($name, '\\'), $record['name']) === 0;
        if ($isWanted) {
            $attribute = __reflector(ReflectionAttribute::class, $record);
            $attribute->__owner = $owner;
            $attribute->__target = $target;
            $attributes[] = $attribute;
        }
    }
    return $attributes;
}

#[Internal]
function __attribute_target_names(int $targets): string
{
    $names = ['class', 'function', 'method', 'property', 'class constant', 'parameter', 'constant'];
    return implode(
        ', ',
        array_filter($names, fn(int $bit): bool => (($targets >> $bit) & 1) === 1, ARRAY_FILTER_USE_KEY),
    );
}

/** The flags of the class's own #[Attribute]. */
#[Internal]
function __attribute_flags(array $class): int
{
    foreach (__reflect_attributes($class['annotations']) as $marker) {
        if (strcasecmp($marker['name'], 'Attribute') !== 0) {
            continue;
        }
        $arguments = __reflect_evaluate($marker['arguments'], $class['handle']);
        $flags = $arguments ? array_first($arguments) : Attribute::TARGET_ALL;
        if (!is_int($flags)) {
            throw new Error(
                'Attribute::__construct(): Argument #1 ($flags) must be of type int, ' .
                    get_debug_type($flags) .
                    ' given',
            );
        }
        return $flags & ~(Attribute::TARGET_ALL | Attribute::IS_REPEATABLE)
            ? throw new Error('Invalid attribute flags specified')
            : $flags;
    }
    throw new Error("Attempting to use non-attribute class \"$class[name]\" as attribute");
}

#[NotSerializable, NotCloneable]
class ReflectionAttribute implements Reflector
{
    public const int IS_INSTANCEOF = 2;

    public string $name;

    #[Internal]
    public array $reflected;

    /** The record of what it is written on. */
    #[Internal]
    public array $__owner;

    #[Internal]
    public int $__target;

    public function getName(): string
    {
        return __record($this)['name'];
    }

    public function getTarget(): int
    {
        __record($this);
        return $this->__target;
    }

    public function isRepeated(): bool
    {
        return __record($this)['isRepeated'];
    }

    public function getArguments(): array
    {
        return __reflect_evaluate(__record($this)['arguments'], $this->__owner['class']) ?? [];
    }

    public function newInstance(): object
    {
        static $flagsByClass = [];
        ['name' => $name] = $record = __record($this);
        $target = $this->__target;
        $owner = $this->__owner;
        $class = __reflect_class(__reflect_find_class($name) ?: throw new Error("Attribute class \"$name\" not found"));
        $flags = $flagsByClass[$class['handle']] ??= __attribute_flags($class);
        // The compiler has checked builtin attributes, which a promoted parameter passes on to its property.
        if (
            !($flags & $target) &&
            !($class['flags'] & __Reflected::BUILTIN && $owner['flags'] & __Reflected::PROMOTED)
        ) {
            $allowed = __attribute_target_names($flags);
            throw new Error(
                "Attribute \"$name\" cannot target " .
                    __attribute_target_names($target) .
                    " (allowed targets: $allowed)",
            );
        }
        if ($record['isRepeated'] && !($flags & Attribute::IS_REPEATABLE)) {
            throw new Error("Attribute \"$name\" must not be repeated");
        }
        $arguments = __reflect_evaluate($record['arguments'], $owner['class']) ?? [];
        $object = __reflect_allocate($class['handle']);
        if (__reflect_find_member($class['handle'], __Reflected::METHODS, '__construct')) {
            __reflect_construct_attribute($object, $arguments, $owner['source'], $record['line']);
        } elseif ($arguments) {
            throw new Error("Attribute class $class[name] does not have a constructor, cannot pass arguments");
        }
        return $object;
    }

    public function __toString(): string
    {
        return __attribute_text($this);
    }

    private function __construct()
    {
        throw new ReflectionException('Cannot directly instantiate ReflectionAttribute');
    }
}
