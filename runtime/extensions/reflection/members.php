<?php

// Properties and class constants.

/** Null if the class declares none of that name, and the object has none. `through` is the class that was asked. */
#[Internal]
function __property_record(int $class, string $name, mixed $object = null): ?array
{
    if ($property = __reflect_find_member($class, __Reflected::PROPERTIES, $name)) {
        return __reflect_member($class, __Reflected::PROPERTIES, $property);
    }
    if (!is_object($object) || !array_key_exists($name, __reflect_dynamic_properties($object))) {
        return null;
    }
    return [
        'handle' => 0,
        'name' => $name,
        'key' => $name,
        'flags' => __Reflected::PUBLIC,
        'annotations' => 0,
        'doc' => false,
        'class' => $class,
        'through' => $class,
        'className' => $object::class,
        'type' => null,
        'default' => 0,
        'get' => 0,
        'set' => 0,
    ];
}

#[Internal]
function __refuse_property(int $class, string $name): never
{
    throw new ReflectionException('Property ' . __reflect_class($class)['name'] . "::\$$name does not exist");
}

#[Internal]
function __property_owner(array $property, ?object $object): object
{
    $object ??= throw new TypeError(__argument(1, 'must be provided for instance properties'));
    return __reflect_is_subclass(__reflect_find_class($object), $property['class'])
        ? $object
        : throw new ReflectionException('Given object is not an instance of the class this property was declared in');
}

#[Internal]
function __instance_property(ReflectionProperty $reflector, string $method): array
{
    return __has_flag($reflector, __Reflected::STATIC)
        ? throw new ReflectionException("May not use $method on static properties")
        : __record($reflector);
}

#[Internal]
function __hook_reflector(ReflectionProperty $property, string $kind): ?ReflectionMethod
{
    $hook = __record($property)[$kind];
    return $hook ? __reflector(ReflectionMethod::class, __reflect_function($hook)) : null;
}

#[Internal]
function __property_has_default(array $property): bool
{
    return $property['default'] !== 0 && !($property['flags'] & (__Reflected::PROMOTED | __Reflected::VIRTUAL));
}

#[NotSerializable, NotCloneable, Frequent]
class ReflectionProperty implements Reflector
{
    public const int IS_STATIC = 16;
    public const int IS_READONLY = 128;
    public const int IS_PUBLIC = 1;
    public const int IS_PROTECTED = 2;
    public const int IS_PRIVATE = 4;
    public const int IS_ABSTRACT = 64;
    public const int IS_PROTECTED_SET = 2048;
    public const int IS_PRIVATE_SET = 4096;
    public const int IS_VIRTUAL = 512;
    public const int IS_FINAL = 32;

    public string $name;

    public string $class;

    #[Internal]
    public array $reflected;

    public function __construct(object|string $class, string $property)
    {
        $handle = __class_handle($class);
        __reflector_fill($this, __property_record($handle, $property, $class) ?? __refuse_property($handle, $property));
    }

    public function __toString(): string
    {
        return __property_text(__record($this), '');
    }

    #[Tentative]
    public function getName(): string
    {
        return __record($this)['name'];
    }

    public function getMangledName(): string
    {
        return __record($this)['key'];
    }

    #[Tentative]
    public function getValue(?object $object = null): mixed
    {
        $property = __record($this);
        return $property['flags'] & __Reflected::STATIC
            ? __reflect_read_static($property['handle'])
            : __reflect_read(__property_owner($property, $object), $property['name'], $property['through'], false);
    }

    #[Tentative]
    public function setValue(mixed $objectOrValue, mixed $value = UNKNOWN): void
    {
        $property = __record($this);
        $count = func_num_args();
        $isStatic = ($property['flags'] & __Reflected::STATIC) !== 0;
        if ($count < 2 && !$isStatic) {
            throw new ArgumentCountError("ReflectionProperty::setValue() expects exactly 2 arguments, $count given");
        }
        if (!$isStatic) {
            if (!is_object($objectOrValue)) {
                $given = is_bool($objectOrValue) ? var_export($objectOrValue, true) : get_debug_type($objectOrValue);
                throw new TypeError(__argument(1, "must be of type object, $given given"));
            }
            __reflect_write($objectOrValue, $property['name'], $property['through'], false, $value);
            return;
        }
        if ($count === 1 || ($objectOrValue !== null && !is_object($objectOrValue))) {
            $fault = $count === 1 ? 'a single argument' : 'a 1st argument which is not null or an object';
            __raise(E_DEPRECATED, "Calling ReflectionProperty::setValue() with $fault is deprecated");
        }
        __reflect_write_static($property['handle'], $count === 1 ? $objectOrValue : $value);
    }

    public function getRawValue(object $object): mixed
    {
        $property = __instance_property($this, 'getRawValue');
        return __reflect_read(__property_owner($property, $object), $property['name'], $property['through'], true);
    }

    public function setRawValue(object $object, mixed $value): void
    {
        $property = __instance_property($this, 'setRawValue');
        __reflect_write($object, $property['name'], $property['through'], true, $value);
    }

    public function setRawValueWithoutLazyInitialization(object $object, mixed $value): void
    {
        $handle = __storable_property(__record($this), $object, 'setRawValueWithoutLazyInitialization');
        if (__reflect_is_lazy($object)) {
            __lazy_objects()::settle($object, $handle, $value);
        } else {
            self::setRawValue($object, $value);
        }
    }

    public function skipLazyInitialization(object $object): void
    {
        $handle = __storable_property(__record($this), $object, 'skipLazyInitialization');
        if (__reflect_is_lazy($object)) {
            __lazy_objects()::settle($object, $handle);
        }
    }

    public function isLazy(object $object): bool
    {
        ['class' => $class, 'handle' => $handle] = __record($this);
        return __check_instance($class, $object) && $handle !== 0 && __lazy_objects()::isLazy($object, $handle);
    }

    #[Tentative]
    public function isInitialized(?object $object = null): bool
    {
        $property = __record($this);
        if ($property['flags'] & __Reflected::STATIC) {
            return __reflect_is_initialized($property['handle'], null);
        }
        $object = __property_owner($property, $object);
        return $property['handle']
            ? __reflect_is_initialized($property['handle'], $object)
            : array_key_exists($property['name'], __reflect_dynamic_properties($object));
    }

    #[Tentative]
    public function isPublic(): bool
    {
        return __has_flag($this, __Reflected::PUBLIC);
    }

    #[Tentative]
    public function isPrivate(): bool
    {
        return __has_flag($this, __Reflected::PRIVATE);
    }

    #[Tentative]
    public function isProtected(): bool
    {
        return __has_flag($this, __Reflected::PROTECTED);
    }

    public function isPrivateSet(): bool
    {
        return __has_flag($this, __Reflected::PRIVATE_SET);
    }

    public function isProtectedSet(): bool
    {
        return __has_flag($this, __Reflected::PROTECTED_SET);
    }

    #[Tentative]
    public function isStatic(): bool
    {
        return __has_flag($this, __Reflected::STATIC);
    }

    public function isReadOnly(): bool
    {
        return __has_flag($this, __Reflected::READONLY);
    }

    #[Tentative]
    public function isDefault(): bool
    {
        return __record($this)['handle'] !== 0;
    }

    public function isDynamic(): bool
    {
        return __record($this)['handle'] === 0;
    }

    public function isAbstract(): bool
    {
        return __has_flag($this, __Reflected::ABSTRACT);
    }

    public function isVirtual(): bool
    {
        return __has_flag($this, __Reflected::VIRTUAL);
    }

    public function isPromoted(): bool
    {
        return __has_flag($this, __Reflected::PROMOTED);
    }

    #[Tentative]
    public function getModifiers(): int
    {
        return (__record($this)['flags'] & __Reflected::MODIFIERS) |
            (__has_flag($this, __Reflected::PRIVATE_SET) ? __Reflected::FINAL : 0);
    }

    #[Tentative]
    public function getDeclaringClass(): ReflectionClass
    {
        return __class_reflector(__record($this)['class']);
    }

    #[Tentative]
    public function getDocComment(): string|false
    {
        return __record($this)['doc'];
    }

    #[Deprecated(since: '8.5', message: 'as it has no effect since PHP 8.1')]
    #[Tentative]
    public function setAccessible(bool $accessible): void {}

    #[Tentative]
    public function getType(): ?ReflectionType
    {
        return __type_reflector(__record($this)['type']);
    }

    public function getSettableType(): ?ReflectionType
    {
        $property = __record($this);
        if ($property['set']) {
            return __type_reflector(__reflect_parameter($property['set'], 0)['type']);
        }
        return __type_reflector($property['flags'] & __Reflected::VIRTUAL ? 'never' : $property['type']);
    }

    #[Tentative]
    public function hasType(): bool
    {
        return __record($this)['type'] !== null;
    }

    public function hasDefaultValue(): bool
    {
        return __property_has_default(__record($this));
    }

    #[Tentative]
    public function getDefaultValue(): mixed
    {
        $property = __record($this);
        if (__property_has_default($property)) {
            return __reflect_evaluate($property['default'], $property['class']);
        }
        __raise(
            E_DEPRECATED,
            'ReflectionProperty::getDefaultValue() for a property without a default value is deprecated, use ' .
                'ReflectionProperty::hasDefaultValue() to check if the default value exists',
        );
        return null;
    }

    public function getAttributes(?string $name = null, int $flags = 0): array
    {
        return __attributes_of(__record($this), Attribute::TARGET_PROPERTY, $name, $flags);
    }

    public function hasHooks(): bool
    {
        return __record($this)['get'] || __record($this)['set'];
    }

    public function getHooks(): array
    {
        return array_filter(['get' => __hook_reflector($this, 'get'), 'set' => __hook_reflector($this, 'set')]);
    }

    public function hasHook(PropertyHookType $type): bool
    {
        return __record($this)[$type->value] !== 0;
    }

    public function getHook(PropertyHookType $type): ?ReflectionMethod
    {
        return __hook_reflector($this, $type->value);
    }

    public function isFinal(): bool
    {
        return __has_flag($this, __Reflected::FINAL | __Reflected::PRIVATE_SET);
    }
}

#[NotSerializable, NotCloneable]
class ReflectionClassConstant implements Reflector
{
    public const int IS_PUBLIC = 1;
    public const int IS_PROTECTED = 2;
    public const int IS_PRIVATE = 4;
    public const int IS_FINAL = 32;

    public string $name;

    public string $class;

    #[Internal]
    public array $reflected;

    public function __construct(object|string $class, string $constant)
    {
        $handle = __class_handle($class);
        $found =
            __reflect_find_member($handle, __Reflected::CONSTANTS, $constant) ?:
            throw new ReflectionException(
                'Constant ' . __reflect_class($handle)['name'] . "::$constant does not exist",
            );
        __reflector_fill($this, __reflect_class_constant($found));
    }

    public function __toString(): string
    {
        return __class_constant_text(__record($this), '');
    }

    #[Tentative]
    public function getName(): string
    {
        return $this->name;
    }

    #[Tentative]
    public function getValue(): mixed
    {
        return __reflect_constant_value(__record($this)['handle']);
    }

    #[Tentative]
    public function isPublic(): bool
    {
        return __has_flag($this, __Reflected::PUBLIC);
    }

    #[Tentative]
    public function isPrivate(): bool
    {
        return __has_flag($this, __Reflected::PRIVATE);
    }

    #[Tentative]
    public function isProtected(): bool
    {
        return __has_flag($this, __Reflected::PROTECTED);
    }

    public function isFinal(): bool
    {
        return __has_flag($this, __Reflected::FINAL);
    }

    #[Tentative]
    public function getModifiers(): int
    {
        return __record($this)['flags'] & __Reflected::MODIFIERS;
    }

    #[Tentative]
    public function getDeclaringClass(): ReflectionClass
    {
        return __class_reflector(__record($this)['class']);
    }

    #[Tentative]
    public function getDocComment(): string|false
    {
        return __record($this)['doc'];
    }

    public function getAttributes(?string $name = null, int $flags = 0): array
    {
        return __attributes_of(__record($this), Attribute::TARGET_CLASS_CONSTANT, $name, $flags);
    }

    public function isEnumCase(): bool
    {
        return __has_flag($this, __Reflected::ENUM_CASE);
    }

    public function isDeprecated(): bool
    {
        return __has_flag($this, __Reflected::DEPRECATED);
    }

    public function hasType(): bool
    {
        return __record($this)['type'] !== null;
    }

    public function getType(): ?ReflectionType
    {
        return __type_reflector(__record($this)['type']);
    }
}
