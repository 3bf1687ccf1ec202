<?php

// Classes and objects.

#[Internal]
function __member_of(ReflectionClass $class, int $kind, string $name): int
{
    return __reflect_find_member(__record($class)['handle'], $kind, $name);
}

#[Internal]
function __members_of(ReflectionClass $class, int $kind, ?int $flags = null): array
{
    return __reflect_members(__record($class)['handle'], $kind, $flags);
}

/** Like the other lists of reflectors, it is made without a closure, which would take an object id. */
#[Internal]
function __class_reflectors(array $names): array
{
    $reflectors = [];
    foreach ($names as $name) {
        $reflectors[$name] = __class_reflector(__class_handle($name));
    }
    return $reflectors;
}

/** True too if the class has no such method. */
#[Internal]
function __method_is_public(ReflectionClass $class, string $name): bool
{
    $method = __member_of($class, __Reflected::METHODS, $name);
    return $method === 0 || __reflect_function($method)['flags'] & __Reflected::PUBLIC;
}

#[Internal]
function __is_concrete(ReflectionClass $class): bool
{
    return !__has_flag($class, __Reflected::INTERFACE | __Reflected::TRAIT | __Reflected::ENUM | __Reflected::ABSTRACT);
}

#[Internal]
function __new_instance(ReflectionClass $class, array $arguments): object
{
    ['handle' => $handle, 'name' => $name] = __record($class);
    $object = __reflect_allocate($handle);
    $constructor = __member_of($class, __Reflected::METHODS, '__construct');
    if ($constructor === 0) {
        return $arguments === []
            ? $object
            : throw new ReflectionException(
                "Class $name does not have a constructor, so you cannot pass any constructor arguments",
            );
    }
    if (!__method_is_public($class, '__construct')) {
        throw new ReflectionException("Access to non-public constructor of class $name");
    }
    try {
        __reflect_call($constructor, $object, 0, $arguments);
    } catch (Throwable $exception) {
        __reflect_abandon($object);
        throw $exception;
    }
    return $object;
}

#[Internal]
function __static_property_of(ReflectionClass $class, string $name): int
{
    __reflect_evaluate_class(__record($class)['handle']);
    $property = __member_of($class, __Reflected::PROPERTIES, $name);
    return $property && __reflect_property($property)['flags'] & __Reflected::STATIC ? $property : 0;
}

#[NotSerializable, NotCloneable, Frequent]
class ReflectionClass implements Reflector
{
    public const int IS_IMPLICIT_ABSTRACT = 16;
    public const int IS_EXPLICIT_ABSTRACT = 64;
    public const int IS_FINAL = 32;
    public const int IS_READONLY = 65536;
    public const int SKIP_INITIALIZATION_ON_SERIALIZE = 8;
    public const int SKIP_DESTRUCTOR = 16;

    public string $name;

    #[Internal]
    public array $reflected;

    #[Internal]
    public ?object $instance = null;

    public function __construct(object|string $objectOrClass)
    {
        __reflector_fill($this, __reflect_class(__class_handle($objectOrClass, -1)));
    }

    public function __toString(): string
    {
        return __class_text($this);
    }

    #[Tentative]
    public function getName(): string
    {
        return __record($this)['name'];
    }

    #[Tentative]
    public function isInternal(): bool
    {
        return __has_flag($this, __Reflected::BUILTIN);
    }

    #[Tentative]
    public function isUserDefined(): bool
    {
        return !__has_flag($this, __Reflected::BUILTIN);
    }

    #[Tentative]
    public function isAnonymous(): bool
    {
        return __has_flag($this, __Reflected::ANONYMOUS);
    }

    #[Tentative]
    public function isInstantiable(): bool
    {
        return __is_concrete($this) && __method_is_public($this, '__construct');
    }

    #[Tentative]
    public function isCloneable(): bool
    {
        return __is_concrete($this) &&
            !__has_flag($this, __Reflected::NOT_CLONEABLE) &&
            __method_is_public($this, '__clone');
    }

    #[Tentative]
    public function getFileName(): string|false
    {
        return __record($this)['file'];
    }

    #[Tentative]
    public function getStartLine(): int|false
    {
        return __record($this)['line'];
    }

    #[Tentative]
    public function getEndLine(): int|false
    {
        return __record($this)['endLine'];
    }

    #[Tentative]
    public function getDocComment(): string|false
    {
        return __record($this)['doc'];
    }

    #[Tentative]
    public function getConstructor(): ?ReflectionMethod
    {
        $class = __record($this)['handle'];
        $method = __reflect_find_member($class, __Reflected::METHODS, '__construct');
        return $method
            ? __reflector(ReflectionMethod::class, __reflect_member($class, __Reflected::METHODS, $method))
            : null;
    }

    #[Tentative]
    public function hasMethod(string $name): bool
    {
        return __member_of($this, __Reflected::METHODS, $name) ||
            (self::getName() === 'Closure' && strcasecmp($name, '__invoke') === 0);
    }

    #[Tentative]
    public function getMethod(string $name): ReflectionMethod
    {
        $class = __record($this);
        $object = $class['name'] === 'Closure' ? $this->instance ?? function () {} : null;
        return __reflector(ReflectionMethod::class, __method_record($class['handle'], $name, $object));
    }

    #[Tentative]
    public function getMethods(?int $filter = null): array
    {
        $methods = __reflectors(ReflectionMethod::class, __members_of($this, __Reflected::METHODS, $filter));
        if (self::getName() === 'Closure' && ($filter ?? -1) & __Reflected::PUBLIC) {
            $methods[] = self::getMethod('__invoke');
        }
        return $methods;
    }

    #[Tentative]
    public function hasProperty(string $name): bool
    {
        return __member_of($this, __Reflected::PROPERTIES, $name) ||
            ($this->instance && __property_record(__record($this)['handle'], $name, $this->instance));
    }

    #[Tentative]
    public function getProperty(string $name): ReflectionProperty
    {
        $class = __record($this)['handle'];
        $record = __property_record($class, $name, $this->instance);
        if ($record === null && str_contains($name, '::')) {
            [$qualifier, $name] = explode('::', $name, 2);
            $class = __class_handle(strtolower($qualifier), -1);
            if (!__reflect_is_subclass(__record($this)['handle'], $class)) {
                $qualified = __reflect_class($class)['name'] . "::\$$name";
                throw new ReflectionException(
                    "Fully qualified property name $qualified does not specify a base class of $this->name",
                    -1,
                );
            }
            $record = __property_record($class, $name);
        }
        return __reflector(ReflectionProperty::class, $record ?? __refuse_property($class, $name));
    }

    #[Tentative]
    public function getProperties(?int $filter = null): array
    {
        $records = __members_of($this, __Reflected::PROPERTIES, $filter);
        if (!$this->instance || !(($filter ?? -1) & __Reflected::PUBLIC)) {
            return __reflectors(ReflectionProperty::class, $records);
        }
        foreach (__reflect_dynamic_properties($this->instance) as $name => $value) {
            $records[] = __property_record(__record($this)['handle'], (string) $name, $this->instance);
        }
        return __reflectors(ReflectionProperty::class, array_filter($records));
    }

    #[Tentative]
    public function hasConstant(string $name): bool
    {
        return __member_of($this, __Reflected::CONSTANTS, $name) !== 0;
    }

    #[Tentative]
    public function getConstants(?int $filter = null): array
    {
        return __reflect_constant_values(__record($this)['handle'], $filter);
    }

    #[Tentative]
    public function getReflectionConstants(?int $filter = null): array
    {
        return __reflectors(ReflectionClassConstant::class, __members_of($this, __Reflected::CONSTANTS, $filter));
    }

    #[Tentative]
    public function getConstant(string $name): mixed
    {
        $constants = self::getConstants();
        if (array_key_exists($name, $constants)) {
            return $constants[$name];
        }
        __raise(
            E_DEPRECATED,
            'ReflectionClass::getConstant() for a non-existent constant is deprecated, use ' .
                'ReflectionClass::hasConstant() to check if the constant exists',
        );
        return false;
    }

    #[Tentative]
    public function getReflectionConstant(string $name): ReflectionClassConstant|false
    {
        $constant = __member_of($this, __Reflected::CONSTANTS, $name);
        return $constant ? __reflector(ReflectionClassConstant::class, __reflect_class_constant($constant)) : false;
    }

    #[Tentative]
    public function getInterfaces(): array
    {
        return __class_reflectors(__record($this)['interfaces']);
    }

    #[Tentative]
    public function getInterfaceNames(): array
    {
        return __record($this)['interfaces'];
    }

    #[Tentative]
    public function isInterface(): bool
    {
        return __has_flag($this, __Reflected::INTERFACE);
    }

    #[Tentative]
    public function getTraits(): array
    {
        return __class_reflectors(__record($this)['traits']);
    }

    #[Tentative]
    public function getTraitNames(): array
    {
        return __record($this)['traits'];
    }

    #[Tentative]
    public function getTraitAliases(): array
    {
        return __reflect_trait_aliases(__record($this)['handle']);
    }

    #[Tentative]
    public function isTrait(): bool
    {
        return __has_flag($this, __Reflected::TRAIT);
    }

    public function isEnum(): bool
    {
        return __has_flag($this, __Reflected::ENUM);
    }

    #[Tentative]
    public function isAbstract(): bool
    {
        return __has_flag($this, __Reflected::ABSTRACT) ||
            (!__is_concrete($this) && __members_of($this, __Reflected::METHODS, __Reflected::ABSTRACT));
    }

    #[Tentative]
    public function isFinal(): bool
    {
        return __has_flag($this, __Reflected::FINAL);
    }

    public function isReadOnly(): bool
    {
        return __has_flag($this, __Reflected::READONLY);
    }

    #[Tentative]
    public function getModifiers(): int
    {
        return (__record($this)['flags'] & (__Reflected::FINAL | __Reflected::ABSTRACT)) |
            (self::isReadOnly() ? self::IS_READONLY : 0);
    }

    #[Tentative]
    public function isInstance(object $object): bool
    {
        return __reflect_is_subclass(__reflect_find_class($object), __record($this)['handle']);
    }

    #[Tentative]
    public function newInstance(mixed ...$args): object
    {
        return __new_instance($this, $args);
    }

    #[Tentative]
    public function newInstanceWithoutConstructor(): object
    {
        if (self::isInternal() && self::isFinal() && !self::isEnum() && self::getAttributes() === []) {
            throw new ReflectionException(
                "Class $this->name is an internal class marked as final that cannot be instantiated without " .
                    'invoking its constructor',
            );
        }
        return __reflect_allocate(__record($this)['handle']);
    }

    #[Tentative]
    public function newInstanceArgs(array $args = []): ?object
    {
        return __new_instance($this, $args);
    }

    public function newLazyGhost(callable $initializer, int $options = 0): object
    {
        return __lazy_new($this, $initializer, false, $options);
    }

    public function newLazyProxy(callable $factory, int $options = 0): object
    {
        return __lazy_new($this, $factory, true, $options);
    }

    public function resetAsLazyGhost(object $object, callable $initializer, int $options = 0): void
    {
        __lazy_reset($this, $object, $initializer, false, $options);
    }

    public function resetAsLazyProxy(object $object, callable $factory, int $options = 0): void
    {
        __lazy_reset($this, $object, $factory, true, $options);
    }

    public function initializeLazyObject(object $object): object
    {
        return __check_instance(__record($this)['handle'], $object) ? __reflect_initialize($object) : $object;
    }

    public function isUninitializedLazyObject(object $object): bool
    {
        return self::getLazyInitializer($object) !== null;
    }

    public function markLazyObjectAsInitialized(object $object): object
    {
        if (__check_instance(__record($this)['handle'], $object)) {
            __lazy_objects()::markInitialized($object);
        }
        return $object;
    }

    public function getLazyInitializer(object $object): ?callable
    {
        return __check_instance(__record($this)['handle'], $object) ? __lazy_objects()::initializer($object) : null;
    }

    #[Tentative]
    public function getParentClass(): ReflectionClass|false
    {
        return __record($this)['parent'] ? __class_reflector(__record($this)['parent']) : false;
    }

    #[Tentative]
    public function isSubclassOf(ReflectionClass|string $class): bool
    {
        $ancestor = is_string($class) ? __class_handle($class, -1) : __record($class)['handle'];
        return $ancestor !== __record($this)['handle'] && __reflect_is_subclass(__record($this)['handle'], $ancestor);
    }

    #[Tentative]
    public function getStaticProperties(): array
    {
        __reflect_evaluate_class(__record($this)['handle']);
        $values = [];
        foreach (__members_of($this, __Reflected::PROPERTIES, __Reflected::STATIC) as $name => $property) {
            if (__reflect_is_initialized($property['handle'], null)) {
                $values[$name] = __reflect_read_static($property['handle']);
            }
        }
        return $values;
    }

    #[Tentative]
    public function getStaticPropertyValue(string $name, mixed $default = UNKNOWN): mixed
    {
        $property = __static_property_of($this, $name);
        if ($property && __reflect_is_initialized($property, null)) {
            return __reflect_read_static($property);
        }
        if (func_num_args() > 1) {
            return $default;
        }
        if ($property === 0) {
            __refuse_property(__record($this)['handle'], $name);
        }
        throw new Error(
            'Typed property ' .
                __reflect_property($property)['className'] .
                "::\$$name must not be accessed before initialization",
        );
    }

    #[Tentative]
    public function setStaticPropertyValue(string $name, mixed $value): void
    {
        $property =
            __static_property_of($this, $name) ?:
            throw new ReflectionException("Class $this->name does not have a property named $name");
        __reflect_write_static($property, $value);
    }

    #[Tentative]
    public function getDefaultProperties(): array
    {
        return __reflect_default_properties(__record($this)['handle']);
    }

    #[Tentative]
    public function isIterable(): bool
    {
        return !__has_flag($this, __Reflected::INTERFACE | __Reflected::TRAIT | __Reflected::ABSTRACT) &&
            in_array('Traversable', __record($this)['interfaces'], true);
    }

    #[Tentative]
    public function isIterateable(): bool
    {
        return self::isIterable();
    }

    #[Tentative]
    public function implementsInterface(ReflectionClass|string $interface): bool
    {
        $record = is_string($interface)
            ? __reflect_class(__class_handle($interface, 0, 'Interface'))
            : __record($interface);
        if (!($record['flags'] & __Reflected::INTERFACE)) {
            throw new ReflectionException("$record[name] is not an interface");
        }
        return __reflect_is_subclass(__record($this)['handle'], $record['handle']);
    }

    #[Tentative]
    public function getExtension(): ?ReflectionExtension
    {
        return __extension_of($this, 'class');
    }

    #[Tentative]
    public function getExtensionName(): string|false
    {
        return __extension_of($this, 'class')?->name ?? false;
    }

    #[Tentative]
    public function inNamespace(): bool
    {
        return self::getNamespaceName() !== '';
    }

    #[Tentative]
    public function getNamespaceName(): string
    {
        return __split_namespace(__record($this)['name'])[0];
    }

    #[Tentative]
    public function getShortName(): string
    {
        return __split_namespace(__record($this)['name'])[1];
    }

    public function getAttributes(?string $name = null, int $flags = 0): array
    {
        return __attributes_of(__record($this), Attribute::TARGET_CLASS, $name, $flags);
    }
}

class ReflectionObject extends ReflectionClass
{
    public function __construct(object $object)
    {
        parent::__construct($object);
        $this->instance = $object;
    }
}
