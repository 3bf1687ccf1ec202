<?php

// How Reflection reaches the runtime. An int is the handle of a class, function or member, or zero for none.
// A reflector keeps the record of what it reflects: an array that records.c fills.

/** The flags of runtime/c/core/metadata.h, and the kinds of members. */
#[Internal]
final class __Reflected
{
    public const int PUBLIC = 1;
    public const int PROTECTED = 2;
    public const int PRIVATE = 4;
    public const int STATIC = 16;
    public const int FINAL = 32;
    public const int ABSTRACT = 64;
    public const int READONLY = 128;
    public const int VIRTUAL = 512;
    public const int PROTECTED_SET = 2048;
    public const int PRIVATE_SET = 4096;
    public const int VISIBILITY = 7;
    public const int MODIFIERS = 0xffff;
    public const int BUILTIN = 1 << 16;
    public const int DEPRECATED = 1 << 18;
    public const int BY_REFERENCE = 1 << 19;
    public const int VARIADIC = 1 << 20;
    public const int PROMOTED = 1 << 21;
    public const int GENERATOR = 1 << 22;
    public const int CLOSURE = 1 << 23;
    public const int INTERFACE = 1 << 24;
    public const int TRAIT = 1 << 25;
    public const int ENUM = 1 << 26;
    public const int ANONYMOUS = 1 << 27;
    public const int ENUM_CASE = 1 << 28;
    public const int TENTATIVE_TYPE = 1 << 36;
    public const int PREFERS_REFERENCE = 1 << 37;
    public const int NOT_CLONEABLE = 1 << 40;

    public const int METHODS = 0;
    public const int PROPERTIES = 1;
    public const int CONSTANTS = 2;
}

#[Native('reflect_find_class'), Internal]
function __reflect_find_class(object|string $objectOrName): int {}

#[Native('reflect_find_function'), Internal]
function __reflect_find_function(string $name): int {}

#[Native('reflect_find_member'), Leaf, Internal]
function __reflect_find_member(int $class, int $kind, string $name): int {}

/** If the class inherits a method or a property, the record names it as `through`. */
#[Native('reflect_member'), Leaf, Internal]
function __reflect_member(int $class, int $kind, int $member): array {}

/** @return array<string, array> the records of the members that have one of the flags */
#[Native('reflect_members'), Leaf, Internal]
function __reflect_members(int $class, int $kind, ?int $flags): array {}

#[Native('reflect_constant_values'), Internal]
function __reflect_constant_values(int $class, ?int $flags): array {}

#[Native('reflect_default_properties'), Internal]
function __reflect_default_properties(int $class): array {}

#[Native('reflect_class'), Leaf, Internal]
function __reflect_class(int $class): array {}

#[Native('reflect_function'), Leaf, Internal]
function __reflect_function(int $function): array {}

#[Native('reflect_parameter'), Leaf, Internal]
function __reflect_parameter(int $function, int $position): array {}

#[Native('reflect_property'), Leaf, Internal]
function __reflect_property(int $property): array {}

#[Native('reflect_class_constant'), Leaf, Internal]
function __reflect_class_constant(int $constant): array {}

#[Native('reflect_constant'), Internal]
function __reflect_constant(string $name): ?array {}

#[Native('reflect_closure'), Internal]
function __reflect_closure(Closure $closure): array {}

#[Native('reflect_generator'), Internal]
function __reflect_generator(Generator $generator): array {}

#[Native('reflect_trait_aliases'), Leaf, Internal]
function __reflect_trait_aliases(int $class): array {}

#[Native('reflect_attributes'), Leaf, Internal]
function __reflect_attributes(int $annotations): array {}

#[Native('reflect_is_subclass'), Leaf, Internal]
function __reflect_is_subclass(int $class, int $ancestor): bool {}

#[Native('reflect_evaluate'), Internal]
function __reflect_evaluate(int $initializer, int $scope): mixed {}

#[Native('reflect_evaluate_class'), Internal]
function __reflect_evaluate_class(int $class): void {}

#[Native('reflect_constant_value'), Internal]
function __reflect_constant_value(int $constant): mixed {}

/** `$object` is the instance, or the closure whose function it is. */
#[Native('reflect_call'), Internal]
function __reflect_call(int $function, ?object $object, int $called, array $arguments): mixed {}

#[Native('reflect_make_closure'), Internal]
function __reflect_make_closure(int $function, ?object $object, int $called): Closure {}

#[Native('reflect_allocate'), Internal]
function __reflect_allocate(int $class): object {}

/** Its destructor will not run. */
#[Native('reflect_abandon'), Internal]
function __reflect_abandon(object $object): void {}

#[Native('reflect_construct_attribute'), Internal]
function __reflect_construct_attribute(object $object, array $arguments, int $source, int $line): void {}

#[Native('reflect_read'), Internal]
function __reflect_read(object $object, string $name, int $scope, bool $raw): mixed {}

#[Native('reflect_write'), Internal]
function __reflect_write(object $object, string $name, int $scope, bool $raw, mixed $value): void {}

#[Native('reflect_read_static'), Internal]
function __reflect_read_static(int $property): mixed {}

#[Native('reflect_write_static'), Internal]
function __reflect_write_static(int $property, mixed $value): void {}

#[Native('reflect_is_initialized'), Internal]
function __reflect_is_initialized(int $property, ?object $object): bool {}

#[Native('reflect_dynamic_properties'), Internal]
function __reflect_dynamic_properties(object $object): array {}

#[Native('reflect_variables'), Internal]
function __reflect_variables(int $function, ?Closure $closure, bool $withStatics): array {}

#[Native('reflect_reference'), Leaf, Internal]
function __reflect_reference(array $array, int|string $key): int {}

/** A subclass may have skipped the constructor. */
#[Internal]
function __record(object $reflector): array
{
    return $reflector->reflected ?? throw new Error('Internal error: Failed to retrieve the reflection object');
}

#[Internal]
function __has_flag(object $reflector, int $flags): bool
{
    return (__record($reflector)['flags'] & $flags) !== 0;
}

/** Makes the reflector reflect the record. */
#[Native('reflector_fill'), Internal]
function __reflector_fill(object $reflector, array $record): object {}

#[Native('reflector_new'), Internal]
function __reflector(string $class, array $record): object {}

#[Native('reflector_list'), Internal]
function __reflectors(string $class, array $records): array {}

#[Internal]
function __class_reflector(int $class): ReflectionClass
{
    $record = __reflect_class($class);
    return __reflector($record['flags'] & __Reflected::ENUM ? ReflectionEnum::class : ReflectionClass::class, $record);
}

#[Internal]
function __class_handle(object|string $objectOrName, int $code = 0, string $kind = 'Class'): int
{
    return __reflect_find_class($objectOrName) ?:
        throw new ReflectionException("$kind \"$objectOrName\" does not exist", $code);
}

/** @return array{string, string} the namespace, and the rest */
#[Internal]
function __split_namespace(string $name): array
{
    $slash = strrpos($name, '\\');
    return $slash ? [substr($name, 0, $slash), substr($name, $slash + 1)] : ['', $name];
}

#[Internal]
function __refuse_reflection(string $what): never
{
    throw new Error(__builtin_name() . "(): $what not supported by php-native");
}

#[Internal]
function __extension_of(object $reflector, string $kind): ?ReflectionExtension
{
    if (!__has_flag($reflector, __Reflected::BUILTIN)) {
        return null;
    }
    $extensions = __optional_class('__Extensions', 'ReflectionExtension');
    $isMethod = $reflector instanceof ReflectionMethod;
    return new ReflectionExtension(
        $isMethod ? $extensions::of('class', $reflector->class) : $extensions::of($kind, $reflector->name),
    );
}
