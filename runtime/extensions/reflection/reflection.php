<?php

// The roots of Reflection, and its smaller classes.

class ReflectionException extends Exception {}

interface Reflector extends Stringable {}

enum PropertyHookType: string
{
    case Get = 'get';
    case Set = 'set';
}

#[NotSerializable, NotCloneable]
class Reflection
{
    #[Tentative]
    public static function getModifierNames(int $modifiers): array
    {
        $names = [
            __Reflected::ABSTRACT => 'abstract',
            __Reflected::FINAL => 'final',
            __Reflected::VIRTUAL => 'virtual',
            __Reflected::PUBLIC => 'public',
            __Reflected::PROTECTED => 'protected',
            __Reflected::PRIVATE => 'private',
            __Reflected::PROTECTED_SET => 'protected(set)',
            __Reflected::PRIVATE_SET => 'private(set)',
            __Reflected::STATIC => 'static',
            __Reflected::READONLY | ReflectionClass::IS_READONLY => 'readonly',
        ];
        return array_values(
            array_filter($names, fn(int $flag): bool => ($modifiers & $flag) !== 0, ARRAY_FILTER_USE_KEY),
        );
    }
}

#[NotSerializable, NotCloneable]
final class ReflectionReference
{
    #[Internal]
    public int $address;

    #[Internal]
    public mixed $target;

    public static function fromArrayElement(array $array, string|int $key): ?ReflectionReference
    {
        if (!array_key_exists($key, $array)) {
            throw new ReflectionException('Array key not found');
        }
        $address = __reflect_reference($array, $key);
        if ($address === 0) {
            return null;
        }
        $reference = __new_unconstructed(self::class);
        $reference->address = $address;
        $reference->target = &$array[$key]; // keeps the address taken
        return $reference;
    }

    public function getId(): string
    {
        return sha1((string) $this->address, true);
    }

    private function __construct()
    {
        throw new ReflectionException('Use ReflectionReference::fromArrayElement() instead');
    }
}

#[NotSerializable, NotCloneable, StrictProperties]
class ReflectionConstant implements Reflector
{
    public string $name;

    #[Internal]
    public array $reflected;

    public function __construct(string $name)
    {
        __reflector_fill(
            $this,
            __reflect_constant($name) ?? throw new ReflectionException("Constant \"$name\" does not exist"),
        );
    }

    public function getName(): string
    {
        return ltrim(__record($this)['name'], '\\');
    }

    public function getNamespaceName(): string
    {
        return __split_namespace($this->getName())[0];
    }

    public function getShortName(): string
    {
        return __split_namespace($this->getName())[1];
    }

    public function getValue(): mixed
    {
        return __record($this)['value'];
    }

    public function isDeprecated(): bool
    {
        return __has_flag($this, __Reflected::DEPRECATED);
    }

    public function getFileName(): string|false
    {
        return __record($this)['file'];
    }

    public function getExtension(): ?ReflectionExtension
    {
        return __extension_of($this, 'constant');
    }

    public function getExtensionName(): string|false
    {
        return __extension_of($this, 'constant')?->name ?? false;
    }

    public function __toString(): string
    {
        return __constant_text($this);
    }

    public function getAttributes(?string $name = null, int $flags = 0): array
    {
        return __attributes_of(__record($this), Attribute::TARGET_CONSTANT, $name, $flags);
    }
}

#[NotSerializable, NotCloneable]
final class ReflectionGenerator
{
    #[Internal]
    public Generator $generator;

    public function __construct(Generator $generator)
    {
        $this->generator = $generator;
    }

    public function getExecutingLine(): int
    {
        return __running_generator($this->generator)['line'];
    }

    public function getExecutingFile(): string
    {
        return __reflect_function(__running_generator($this->generator)['function'])['file'];
    }

    public function getTrace(int $options = DEBUG_BACKTRACE_PROVIDE_OBJECT): array
    {
        $trace = $place = [];
        for ($state = __running_generator($this->generator); !$state['isFinished']; ) {
            $function = __reflect_function($state['function']);
            $call = $place + ['function' => $function['name']];
            if ($function['class']) {
                $object =
                    $options & DEBUG_BACKTRACE_PROVIDE_OBJECT ? array_filter(['object' => $state['context']]) : [];
                $call += ['class' => $function['className'], ...$object, 'type' => $state['context'] ? '->' : '::'];
            }
            $trace[] = $call + ($options & DEBUG_BACKTRACE_IGNORE_ARGS ? [] : ['args' => $state['arguments']]);
            $place = ['file' => $function['file'], 'line' => $state['line']];
            $state = $state['inner'] ? __reflect_generator($state['inner']) : ['isFinished' => true];
        }
        return array_reverse($trace);
    }

    public function getFunction(): ReflectionFunctionAbstract
    {
        ['function' => $function, 'context' => $context] = __reflect_generator($this->generator);
        return $context instanceof Closure
            ? new ReflectionFunction($context)
            : __function_reflector(__reflect_function($function), null);
    }

    public function getThis(): ?object
    {
        $context = __running_generator($this->generator)['context'];
        return $context instanceof Closure ? __reflect_closure($context)['this'] : $context;
    }

    public function getExecutingGenerator(): Generator
    {
        $generator = $this->generator;
        while (($inner = __running_generator($generator)['inner']) && !__reflect_generator($inner)['isFinished']) {
            $generator = $inner;
        }
        return $generator;
    }

    public function isClosed(): bool
    {
        return __reflect_generator($this->generator)['isFinished'];
    }
}

#[Internal]
function __running_generator(Generator $generator): array
{
    $state = __reflect_generator($generator);
    return $state['isFinished']
        ? throw new ReflectionException('Cannot fetch information from a closed Generator')
        : $state;
}

#[NotSerializable, NotCloneable]
class ReflectionExtension implements Reflector
{
    public string $name;

    public function __construct(string $name)
    {
        $names = array_filter(get_loaded_extensions(), fn(string $loaded): bool => strcasecmp($loaded, $name) === 0);
        $this->name = array_first($names) ?? throw new ReflectionException("Extension \"$name\" does not exist");
    }

    public function __toString(): string
    {
        __refuse_reflection('Listing an extension is');
    }

    #[Tentative]
    public function getName(): string
    {
        return $this->name;
    }

    #[Tentative]
    public function getVersion(): ?string
    {
        return phpversion($this->name);
    }

    #[Tentative]
    public function getFunctions(): array
    {
        return $this->each('function', static fn(string $name): object => new ReflectionFunction($name));
    }

    #[Tentative]
    public function getConstants(): array
    {
        return $this->each('constant', static fn(string $name): mixed => constant($name));
    }

    #[Tentative]
    public function getClasses(): array
    {
        return $this->each('class', static fn(string $name): object => __class_reflector(__class_handle($name)));
    }

    #[Tentative]
    public function getClassNames(): array
    {
        return __optional_class('__Extensions', 'ReflectionExtension')::names($this->name, 'class');
    }

    #[Internal]
    private function each(string $kind, Closure $describe): array
    {
        $names = __optional_class('__Extensions', 'ReflectionExtension')::names($this->name, $kind);
        return array_combine($names, array_map($describe, $names));
    }

    #[Tentative]
    public function info(): void
    {
        echo "\n$this->name\n\n$this->name support => enabled\n";
    }

    #[Tentative]
    public function isPersistent(): bool
    {
        return true;
    }

    #[Tentative]
    public function isTemporary(): bool
    {
        return false;
    }
}
