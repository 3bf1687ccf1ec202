<?php

// Parameters.

#[Internal]
function __parameter_record(array $function, int $position): array
{
    $record = __reflect_parameter($function['handle'], $position);
    if ($record['class'] !== $function['class']) {
        $record['class'] = $function['class'];
    }
    return $record;
}

#[Internal]
function __parameter_default(array $parameter): int
{
    return ($parameter['isOptional']
        ? $parameter['default']
        : 0) ?:
        throw new ReflectionException('Internal error: Failed to retrieve the default value');
}

/** The default value's text, if it is just the name of a constant. */
#[Internal]
function __default_constant_name(array $parameter): ?string
{
    __parameter_default($parameter);
    $text = ltrim($parameter['defaultText'] ?? '', '\\');
    $isName = $text !== '' && !ctype_digit($text[0]) && strcspn($text, " \t\n'\"()[]+-*/|&^~.!<>=?%") === strlen($text);
    $isLiteral = in_array(strtolower($text), ['null', 'true', 'false'], true) || str_ends_with($text, '::class');
    return $isName && !$isLiteral ? $text : null;
}

#[NotSerializable, NotCloneable, Frequent]
class ReflectionParameter implements Reflector
{
    public string $name;

    #[Internal]
    public array $reflected;

    #[Internal]
    public array $__function;

    #[Internal]
    public ?Closure $__closure = null;

    public function __construct($function, string|int $param)
    {
        if (is_array($function)) {
            if (!isset($function[0], $function[1])) {
                throw new ReflectionException('Expected array($object, $method) or array($classname, $method)');
            }
            $target = is_object($function[0]) ? $function[0] : (string) $function[0];
            $record = __method_record(__class_handle($target), (string) $function[1], $target);
        } elseif (is_string($function) || $function instanceof Closure) {
            $record = __function_record($function);
        } elseif (is_object($function)) {
            $record = __method_record(__class_handle($function), '__invoke');
        } else {
            $given = is_bool($function) ? var_export($function, true) : get_debug_type($function);
            throw new ReflectionException(
                __argument(1, "must be a string, an array(class, method), or a callable object, $given given"),
            );
        }
        if (is_int($param)) {
            __check_not_negative(2, $param);
        }
        for ($position = 0; $position < $record['count']; $position++) {
            $parameter = __parameter_record($record, $position);
            if ($param === $position || $param === $parameter['name']) {
                __reflector_fill($this, $parameter);
                $this->__function = $record;
                $this->__closure = $function instanceof Closure ? $function : null;
                return;
            }
        }
        throw new ReflectionException(
            'The parameter specified by its ' . (is_int($param) ? 'offset' : 'name') . ' could not be found',
        );
    }

    public function __toString(): string
    {
        return __parameter_text(__record($this));
    }

    #[Tentative]
    public function getName(): string
    {
        return __record($this)['name'];
    }

    #[Tentative]
    public function isPassedByReference(): bool
    {
        return __has_flag($this, __Reflected::BY_REFERENCE | __Reflected::PREFERS_REFERENCE);
    }

    #[Tentative]
    public function canBePassedByValue(): bool
    {
        return !__has_flag($this, __Reflected::BY_REFERENCE) || __has_flag($this, __Reflected::PREFERS_REFERENCE);
    }

    #[Tentative]
    public function getDeclaringFunction(): ReflectionFunctionAbstract
    {
        __record($this);
        return __function_reflector($this->__function, $this->__closure);
    }

    #[Tentative]
    public function getDeclaringClass(): ?ReflectionClass
    {
        return __record($this)['class'] ? __class_reflector(__record($this)['class']) : null;
    }

    #[Deprecated(since: '8.0', message: 'use ReflectionParameter::getType() instead')]
    #[Tentative]
    public function getClass(): ?ReflectionClass
    {
        ['type' => $type, 'class' => $class] = __record($this);
        $name = strtok($type ?? '', '?(|&');
        if ($name === false || __type_reflector($name)->isBuiltin()) {
            return $name === 'iterable' ? __class_reflector(__class_handle(Traversable::class)) : null;
        }
        $keyword = strtolower($name);
        if ($keyword !== 'self' && $keyword !== 'parent') {
            return __class_reflector(__class_handle($name));
        }
        if ($class === 0) {
            throw new ReflectionException("Parameter uses \"$keyword\" as type but function is not a class member");
        }
        return __class_reflector(
            $keyword === 'self'
                ? $class
                : (__reflect_class($class)['parent'] ?:
                throw new ReflectionException('Parameter uses "parent" as type although class does not have a parent')),
        );
    }

    #[Tentative]
    public function hasType(): bool
    {
        return __record($this)['type'] !== null;
    }

    #[Tentative]
    public function getType(): ?ReflectionType
    {
        return __type_reflector(__record($this)['type']);
    }

    #[Deprecated(since: '8.0', message: 'use ReflectionParameter::getType() instead')]
    #[Tentative]
    public function isArray(): bool
    {
        return ltrim(__record($this)['type'] ?? '', '?') === 'array';
    }

    #[Deprecated(since: '8.0', message: 'use ReflectionParameter::getType() instead')]
    #[Tentative]
    public function isCallable(): bool
    {
        return ltrim(__record($this)['type'] ?? '', '?') === 'callable';
    }

    #[Tentative]
    public function allowsNull(): bool
    {
        return __type_allows_null(__record($this)['type'] ?? 'mixed');
    }

    #[Tentative]
    public function getPosition(): int
    {
        return __record($this)['position'];
    }

    #[Tentative]
    public function isOptional(): bool
    {
        return __record($this)['isOptional'];
    }

    #[Tentative]
    public function isDefaultValueAvailable(): bool
    {
        return __record($this)['isOptional'] && __record($this)['default'] !== 0;
    }

    #[Tentative]
    public function getDefaultValue(): mixed
    {
        return __reflect_evaluate(__parameter_default(__record($this)), __record($this)['class']);
    }

    #[Tentative]
    public function isDefaultValueConstant(): bool
    {
        return __default_constant_name(__record($this)) !== null;
    }

    #[Tentative]
    public function getDefaultValueConstantName(): ?string
    {
        return __default_constant_name(__record($this));
    }

    #[Tentative]
    public function isVariadic(): bool
    {
        return __has_flag($this, __Reflected::VARIADIC);
    }

    public function isPromoted(): bool
    {
        return __has_flag($this, __Reflected::PROMOTED);
    }

    public function getAttributes(?string $name = null, int $flags = 0): array
    {
        return __attributes_of(__record($this), Attribute::TARGET_PARAMETER, $name, $flags);
    }
}
