<?php

// Functions, closures and methods.

/** A closure is reflected as a method only if it has a class. */
#[Internal]
function __function_reflector(array $record, ?Closure $closure): ReflectionFunctionAbstract
{
    $reflector = __reflector($record['class'] ? ReflectionMethod::class : ReflectionFunction::class, $record);
    $reflector->closure = $closure;
    return $reflector;
}

/** Its class is the scope that it is bound to. */
#[Internal]
function __closure_record(Closure $closure): array
{
    ['function' => $function, 'scope' => $scope] = __reflect_closure($closure);
    $record = __reflect_function($function);
    if ($record['class'] !== $scope) {
        $record['class'] = $scope;
        $record['className'] = $scope ? __reflect_class($scope)['name'] : null;
    }
    return $record;
}

#[Internal]
function __function_record(Closure|string $function): array
{
    if ($function instanceof Closure) {
        return __closure_record($function);
    }
    $handle = __reflect_find_function(str_starts_with($function, '\\') ? substr($function, 1) : $function);
    return __reflect_function($handle ?: throw new ReflectionException("Function $function() does not exist"));
}

/** `through` is the class that the method was asked of. */
#[Internal]
function __method_record(int $class, string $name, mixed $object = null): array
{
    if ($object instanceof Closure && strcasecmp($name, '__invoke') === 0) {
        $record = __closure_record($object);
        $flags = $record['flags'] & (__Reflected::BY_REFERENCE | __Reflected::VARIADIC | __Reflected::DEPRECATED);
        return [
            'name' => '__invoke',
            'class' => $class,
            'className' => 'Closure',
            'through' => $class,
            'file' => false,
            'line' => false,
            'endLine' => false,
            'doc' => false,
            'flags' => $flags | __Reflected::PUBLIC | __Reflected::BUILTIN,
        ] + $record;
    }
    $method =
        __reflect_find_member($class, __Reflected::METHODS, $name) ?:
        throw new ReflectionException('Method ' . __reflect_class($class)['name'] . "::$name() does not exist");
    return __reflect_member($class, __Reflected::METHODS, $method);
}

#[Internal]
function __qualified_method_record(string $method): array
{
    $parts = explode('::', $method, 2);
    if (count($parts) < 2) {
        throw new ReflectionException(__argument(1, 'must be a valid method name'));
    }
    return __method_record(__class_handle($parts[0]), $parts[1]);
}

/** The method that first set the signature which this one keeps: an interface's, or else the oldest ancestor's. */
#[Internal]
function __prototype_of(array $method): ?array
{
    $class = __reflect_class($method['through'] ?? $method['class']);
    $parent = $class['parent'] ? __reflect_class($class['parent']) : null;
    $interfaces = array_diff($class['interfaces'], $parent['interfaces'] ?? []);
    foreach (
        [...array_map(fn(string $name): int => __reflect_find_class($name), $interfaces), $class['parent']]
        as $ancestor
    ) {
        $handle = $ancestor ? __reflect_find_member($ancestor, __Reflected::METHODS, $method['name']) : 0;
        if ($handle === 0 || ($inherited = __reflect_function($handle))['flags'] & __Reflected::PRIVATE) {
            continue;
        }
        $prototype = __prototype_of($inherited + ['through' => $ancestor]) ?? $inherited;
        $isBinding = strcasecmp($method['name'], '__construct') !== 0 || $prototype['flags'] & __Reflected::ABSTRACT;
        if ($isBinding && $prototype['handle'] !== $method['handle']) {
            return $prototype;
        }
    }
    return null;
}

#[Internal]
function __method_receiver(array $method, object $object): object
{
    return __reflect_is_subclass(__reflect_find_class($object), $method['class'])
        ? $object
        : throw new ReflectionException('Given object is not an instance of the class this method was declared in');
}

#[Internal]
function __method_invoke(array $method, ?object $object, array $arguments): mixed
{
    if ($method['flags'] & __Reflected::ABSTRACT) {
        throw new ReflectionException("Trying to invoke abstract method $method[className]::$method[name]()");
    }
    if ($method['flags'] & __Reflected::STATIC) {
        return __reflect_call($method['handle'], null, $method['through'] ?? $method['class'], $arguments);
    }
    $object ??= throw new ReflectionException(
        "Trying to invoke non static method $method[className]::$method[name]() without an object",
    );
    $isInvocation = __method_receiver($method, $object) instanceof Closure && $method['name'] === '__invoke';
    return __reflect_call(
        $isInvocation ? __reflect_closure($object)['function'] : $method['handle'],
        $object,
        0,
        $arguments,
    );
}

#[NotSerializable, NotCloneable, Frequent]
abstract class ReflectionFunctionAbstract implements Reflector
{
    public string $name;

    #[Internal]
    public array $reflected;

    #[Internal]
    public ?Closure $closure = null;

    #[Tentative]
    public function inNamespace(): bool
    {
        return $this->getNamespaceName() !== '';
    }

    #[Tentative]
    public function isClosure(): bool
    {
        return $this->closure !== null && __record($this)['name'] !== '__invoke';
    }

    #[Tentative]
    public function isDeprecated(): bool
    {
        return __has_flag($this, __Reflected::DEPRECATED);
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
    public function isGenerator(): bool
    {
        return __has_flag($this, __Reflected::GENERATOR) && !__has_flag($this, __Reflected::BUILTIN);
    }

    #[Tentative]
    public function isVariadic(): bool
    {
        return __has_flag($this, __Reflected::VARIADIC);
    }

    #[Tentative]
    public function isStatic(): bool
    {
        return __has_flag($this, __Reflected::STATIC);
    }

    #[Tentative]
    public function getClosureThis(): ?object
    {
        return $this->closure ? __reflect_closure($this->closure)['this'] : null;
    }

    #[Tentative]
    public function getClosureScopeClass(): ?ReflectionClass
    {
        return $this->closure && ($scope = __reflect_closure($this->closure)['scope'])
            ? __class_reflector($scope)
            : null;
    }

    #[Tentative]
    public function getClosureCalledClass(): ?ReflectionClass
    {
        return $this->closure && ($called = __reflect_closure($this->closure)['called'])
            ? __class_reflector($called)
            : null;
    }

    public function getClosureUsedVariables(): array
    {
        return $this->closure ? __reflect_variables(__record($this)['handle'], $this->closure, false) : [];
    }

    #[Tentative]
    public function getDocComment(): string|false
    {
        return __record($this)['doc'];
    }

    #[Tentative]
    public function getEndLine(): int|false
    {
        return __record($this)['endLine'];
    }

    #[Tentative]
    public function getExtension(): ?ReflectionExtension
    {
        return __extension_of($this, 'function');
    }

    #[Tentative]
    public function getExtensionName(): string|false
    {
        return __extension_of($this, 'function')?->name ?? false;
    }

    #[Tentative]
    public function getFileName(): string|false
    {
        return __record($this)['file'];
    }

    #[Tentative]
    public function getName(): string
    {
        return __record($this)['name'];
    }

    #[Tentative]
    public function getNamespaceName(): string
    {
        return __has_flag($this, __Reflected::CLOSURE) ? '' : __split_namespace(__record($this)['name'])[0];
    }

    #[Tentative]
    public function getNumberOfParameters(): int
    {
        return __record($this)['count'];
    }

    #[Tentative]
    public function getNumberOfRequiredParameters(): int
    {
        return __record($this)['required'];
    }

    #[Tentative]
    public function getParameters(): array
    {
        $parameters = [];
        for ($function = __record($this), $position = 0; $position < $function['count']; $position++) {
            $parameter = __reflector(ReflectionParameter::class, __parameter_record($function, $position));
            $parameter->__function = $function;
            $parameter->__closure = $this->closure;
            $parameters[] = $parameter;
        }
        return $parameters;
    }

    #[Tentative]
    public function getShortName(): string
    {
        $name = __record($this)['name'];
        return __has_flag($this, __Reflected::CLOSURE) ? $name : __split_namespace($name)[1];
    }

    #[Tentative]
    public function getStartLine(): int|false
    {
        return __record($this)['line'];
    }

    #[Tentative]
    public function getStaticVariables(): array
    {
        return __has_flag($this, __Reflected::BUILTIN)
            ? []
            : __reflect_variables(__record($this)['handle'], $this->closure, true);
    }

    #[Tentative]
    public function returnsReference(): bool
    {
        return __has_flag($this, __Reflected::BY_REFERENCE);
    }

    #[Tentative]
    public function hasReturnType(): bool
    {
        return __record($this)['type'] !== null && !__has_flag($this, __Reflected::TENTATIVE_TYPE);
    }

    #[Tentative]
    public function getReturnType(): ?ReflectionType
    {
        return __has_flag($this, __Reflected::TENTATIVE_TYPE) ? null : __type_reflector(__record($this)['type']);
    }

    public function hasTentativeReturnType(): bool
    {
        return __has_flag($this, __Reflected::TENTATIVE_TYPE);
    }

    public function getTentativeReturnType(): ?ReflectionType
    {
        return __has_flag($this, __Reflected::TENTATIVE_TYPE) ? __type_reflector(__record($this)['type']) : null;
    }

    public function getAttributes(?string $name = null, int $flags = 0): array
    {
        $isMethod = __record($this)['class'] && !__has_flag($this, __Reflected::CLOSURE);
        return __attributes_of(
            __record($this),
            $isMethod ? Attribute::TARGET_METHOD : Attribute::TARGET_FUNCTION,
            $name,
            $flags,
        );
    }
}

#[Frequent]
class ReflectionFunction extends ReflectionFunctionAbstract
{
    public const int IS_DEPRECATED = 2048;

    public function __construct(Closure|string $function)
    {
        __reflector_fill($this, __function_record($function));
        $this->closure = $function instanceof Closure ? $function : null;
    }

    public function __toString(): string
    {
        return __function_text($this, '');
    }

    public function isAnonymous(): bool
    {
        return __has_flag($this, __Reflected::CLOSURE);
    }

    #[Deprecated(since: '8.0', message: 'as ReflectionFunction can no longer be constructed for disabled functions')]
    #[Tentative]
    public function isDisabled(): bool
    {
        return false;
    }

    #[Tentative]
    public function invoke(mixed ...$args): mixed
    {
        return __reflect_call(__record($this)['handle'], $this->closure, 0, $args);
    }

    #[Tentative]
    public function invokeArgs(array $args): mixed
    {
        return __reflect_call(__record($this)['handle'], $this->closure, 0, $args);
    }

    #[Tentative]
    public function getClosure(): Closure
    {
        return $this->closure ?? __reflect_make_closure(__record($this)['handle'], null, 0);
    }
}

#[Frequent]
class ReflectionMethod extends ReflectionFunctionAbstract
{
    public const int IS_STATIC = 16;
    public const int IS_PUBLIC = 1;
    public const int IS_PROTECTED = 2;
    public const int IS_PRIVATE = 4;
    public const int IS_ABSTRACT = 64;
    public const int IS_FINAL = 32;

    public string $class;

    public function __construct(object|string $objectOrMethod, ?string $method = null)
    {
        if (func_num_args() === 1) {
            __raise(
                E_DEPRECATED,
                'Calling ReflectionMethod::__construct() with 1 argument is deprecated, use ' .
                    'ReflectionMethod::createFromMethodName() instead',
            );
        }
        if ($method === null && is_object($objectOrMethod)) {
            throw new ValueError(__argument(2, 'cannot be null when argument #1 ($objectOrMethod) is an object'));
        }
        __reflector_fill(
            $this,
            $method === null
                ? __qualified_method_record($objectOrMethod)
                : __method_record(__class_handle($objectOrMethod), $method, $objectOrMethod),
        );
        $this->closure = $objectOrMethod instanceof Closure && $this->name === '__invoke' ? $objectOrMethod : null;
    }

    public static function createFromMethodName(string $method): static
    {
        return __reflector_fill(__reflect_allocate(__class_handle(static::class)), __qualified_method_record($method));
    }

    public function __toString(): string
    {
        return __function_text($this, '');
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

    #[Tentative]
    public function isAbstract(): bool
    {
        return __has_flag($this, __Reflected::ABSTRACT);
    }

    #[Tentative]
    public function isFinal(): bool
    {
        return __has_flag($this, __Reflected::FINAL);
    }

    #[Tentative]
    public function isConstructor(): bool
    {
        return strcasecmp(__record($this)['name'], '__construct') === 0;
    }

    #[Tentative]
    public function isDestructor(): bool
    {
        return strcasecmp(__record($this)['name'], '__destruct') === 0;
    }

    #[Tentative]
    public function getClosure(?object $object = null): Closure
    {
        $method = __record($this);
        if ($method['flags'] & __Reflected::STATIC) {
            return __reflect_make_closure($method['handle'], null, $method['class']);
        }
        __method_receiver(
            $method,
            $object ?? throw new ValueError(__argument(1, 'cannot be null for non-static methods')),
        );
        return $object instanceof Closure && $method['name'] === '__invoke'
            ? $object
            : __reflect_make_closure($method['handle'], $object, 0);
    }

    #[Tentative]
    public function getModifiers(): int
    {
        return __record($this)['flags'] & __Reflected::MODIFIERS;
    }

    #[Tentative]
    public function invoke(?object $object, mixed ...$args): mixed
    {
        return __method_invoke(__record($this), $object, $args);
    }

    #[Tentative]
    public function invokeArgs(?object $object, array $args): mixed
    {
        return __method_invoke(__record($this), $object, $args);
    }

    #[Tentative]
    public function getDeclaringClass(): ReflectionClass
    {
        return __class_reflector(__record($this)['class']);
    }

    #[Tentative]
    public function getPrototype(): ReflectionMethod
    {
        $method = __record($this);
        $class = __reflect_class($method['through'] ?? $method['class'])['name'];
        $prototype =
            __prototype_of($method) ??
            throw new ReflectionException("Method $class::$method[name] does not have a prototype");
        return __reflector(self::class, $prototype);
    }

    public function hasPrototype(): bool
    {
        return __prototype_of(__record($this)) !== null;
    }

    #[Deprecated(since: '8.5', message: 'as it has no effect since PHP 8.1')]
    #[Tentative]
    public function setAccessible(bool $accessible): void {}
}
