<?php

// Lazy ghosts and proxies. A program that never names a method that makes one has none of this, and the optimiser
// then takes every property for a plain slot.

/** Integers are the handles of classes and properties. */
#[Internal, OnMention('(?:new|resetAs)Lazy(?:Ghost|Proxy)'), Overloads('laziness')]
final class __LazyObjects
{
    #[Native]
    public static function create(int $class, mixed $initializer, bool $isProxy, int $options): object {}

    #[Native]
    public static function reset(int $class, object $object, mixed $initializer, bool $isProxy, int $options): bool {}

    #[Native]
    public static function initializer(object $object): mixed {}

    #[Native]
    public static function markInitialized(object $object): void {}

    #[Native]
    public static function isLazy(object $object, int $property): bool {}

    #[Native]
    public static function settle(object $object, int $property, mixed $value = UNKNOWN): void {}
}

#[Internal]
function __lazy_objects(): string
{
    return __optional_class('__LazyObjects', 'newLazyGhost');
}

/** It is not initialised yet, or a proxy. */
#[Native('reflect_is_lazy'), Leaf, Internal]
function __reflect_is_lazy(object $object): bool {}

/** The object that holds its properties. */
#[Native('reflect_initialize'), Internal]
function __reflect_initialize(object $object): object {}

#[Internal]
function __lazy_options(int $position, int $options): int
{
    return $options & ~(ReflectionClass::SKIP_INITIALIZATION_ON_SERIALIZE | ReflectionClass::SKIP_DESTRUCTOR)
        ? throw new ReflectionException(__argument($position, 'contains invalid flags'))
        : $options;
}

#[Internal]
function __lazy_new(ReflectionClass $class, mixed $initializer, bool $isProxy, int $options): object
{
    if (__lazy_options(2, $options) & ReflectionClass::SKIP_DESTRUCTOR) {
        throw new ReflectionException(__argument(2, 'does not accept ReflectionClass::SKIP_DESTRUCTOR'));
    }
    return __lazy_objects()::create(__record($class)['handle'], $initializer, $isProxy, $options);
}

#[Internal]
function __lazy_reset(ReflectionClass $class, object $object, mixed $initializer, bool $isProxy, int $options): void
{
    $handle = __record($class)['handle'];
    __check_instance($handle, $object);
    if (!__lazy_objects()::reset($handle, $object, $initializer, $isProxy, __lazy_options(3, $options))) {
        throw new ReflectionException('Object is already lazy');
    }
}

/** Whether the first argument, which must be an instance of the class, is lazy. */
#[Internal]
function __check_instance(int $class, object $object): bool
{
    if (!__reflect_is_subclass(__reflect_find_class($object), $class)) {
        $name = __class_reflector($class)->name;
        throw new TypeError(__argument(1, "must be of type $name, " . $object::class . ' given'));
    }
    return __reflect_is_lazy($object);
}

/** The handle of a property that can be lazy. */
#[Internal]
function __storable_property(array $property, object $object, string $method): int
{
    __check_instance($property['class'], $object);
    $kind = match (true) {
        $property['handle'] === 0 => 'dynamic',
        ($property['flags'] & __Reflected::STATIC) !== 0 => 'static',
        ($property['flags'] & ReflectionProperty::IS_VIRTUAL) !== 0 => 'virtual',
        default => null,
    };
    return $kind === null ? $property['handle'] : throw new ReflectionException(
        "Can not use $method on $kind property {$property['className']}::\${$property['name']}",
    );
}
