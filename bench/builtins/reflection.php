<?php
// Times the classes of Reflection, on a small class and on a larger one that inherits from it.

require __DIR__ . '/timing.php';

#[Attribute]
final class Column
{
    public function __construct(public string $name, public int $length = 0)
    {
    }
}

enum Status: int
{
    case Draft = 1;
    case Sent = 2;
}

/** A thing with a name. */
#[Column('things')]
class Thing
{
    public const KIND = 'thing';

    #[Column('title', length: 20)]
    protected ?string $name = null;

    public function __construct(public int $id = 0)
    {
    }

    /** Gives it another name. */
    public function rename(string $name, Status|int $status = Status::Draft): static
    {
        $this->name = $name;
        return $this;
    }
}

#[Column('orders')]
class Order extends Thing implements Countable, JsonSerializable
{
    public const LIMIT = 10, PREFIX = 'o', RATE = 0.5;

    public array $lines = [];
    public ?Thing $customer = null, $seller = null, $carrier = null;
    private float $net = 0, $tax = 0, $discount = 0;

    public function __construct(int $id = 0, ?Thing $customer = null, array $lines = [], float ...$rates)
    {
        parent::__construct($id);
    }

    public function count(): int
    {
        return count($this->lines);
    }

    public function jsonSerialize(): mixed
    {
        return $this->lines;
    }

    protected function total(): float
    {
        return $this->net + $this->tax - $this->discount;
    }
}

final class Input
{
    public $object, $class, $method, $property, $parameter, $closure, $methodName, $propertyName;

    public function __construct(public string $name)
    {
        $this->object = new $name();
        $this->class = new ReflectionClass($name);
        [$this->methodName, $this->propertyName] = explode(' ', 'rename name');
        $this->method = $this->class->getMethod('rename');
        $this->property = $this->class->getProperty('name');
        $this->parameter = $this->method->getParameters()[1];
        $this->closure = fn (int $count, ?Thing $thing = null): string => $name;
    }
}

function describe_parameters(ReflectionFunctionAbstract $function): array
{
    $facts = [];
    foreach ($function->getParameters() as $parameter) {
        $type = $parameter->getType();
        $facts[$parameter->getName()] = [$type->getName(), $type->isBuiltin(), $parameter->isOptional()];
    }
    return $facts;
}

$cases = [
    'new ReflectionClass' => fn ($in) => new ReflectionClass(Order::class),
    'new ReflectionClass, computed' => fn ($in) => new ReflectionClass($in->name),
    'new ReflectionObject' => fn ($in) => new ReflectionObject($in->object),
    'ReflectionClass::getName' => fn ($in) => [$in->class->getName(), $in->class->getShortName()],
    'ReflectionClass::isInstantiable' => fn ($in) => $in->class->isInstantiable() && !$in->class->isInterface(),
    'ReflectionClass::getParentClass' => fn ($in) => $in->class->getParentClass(),
    'ReflectionClass::implementsInterface' => fn ($in) => $in->class->implementsInterface(Countable::class),
    'ReflectionClass::isSubclassOf' => fn ($in) => $in->class->isSubclassOf(Thing::class),
    'ReflectionClass::getInterfaceNames' => fn ($in) => $in->class->getInterfaceNames(),
    'ReflectionClass::hasMethod' => fn ($in) => $in->class->hasMethod($in->methodName),
    'ReflectionClass::hasProperty' => fn ($in) => $in->class->hasProperty($in->propertyName),
    'ReflectionClass::getMethod' => fn ($in) => $in->class->getMethod('rename'),
    'ReflectionClass::getMethods' => fn ($in) => $in->class->getMethods(ReflectionMethod::IS_PUBLIC),
    'ReflectionClass::getConstructor' => fn ($in) => $in->class->getConstructor(),
    'ReflectionClass::getProperty' => fn ($in) => $in->class->getProperty('name'),
    'ReflectionClass::getProperties' => fn ($in) => $in->class->getProperties(),
    'ReflectionClass::getDefaultProperties' => fn ($in) => $in->class->getDefaultProperties(),
    'ReflectionClass::getConstants' => fn ($in) => $in->class->getConstants(),
    'ReflectionClass::getDocComment' => fn ($in) => [$in->class->getDocComment(), $in->class->getFileName()],
    'ReflectionClass::newInstanceArgs' => fn ($in) => $in->class->newInstanceArgs([7]),
    'ReflectionClass::newInstanceWithoutConstructor' => fn ($in) => $in->class->newInstanceWithoutConstructor(),
    'ReflectionClass::newLazyGhost' => fn ($in) => $in->class->newLazyGhost(fn ($ghost) => $ghost->__construct())->id,
    'new ReflectionMethod' => fn ($in) => new ReflectionMethod(Order::class, 'rename'),
    'new ReflectionMethod, computed' => fn ($in) => new ReflectionMethod($in->object, $in->methodName),
    'ReflectionMethod::isPublic' => fn ($in) => $in->method->isPublic() && !$in->method->isStatic(),
    'ReflectionMethod::getDeclaringClass' => fn ($in) => $in->method->getDeclaringClass(),
    'ReflectionMethod::getNumberOfParameters' => fn ($in) => $in->method->getNumberOfRequiredParameters(),
    'ReflectionMethod::getParameters' => fn ($in) => describe_parameters($in->class->getConstructor()),
    'ReflectionMethod::getReturnType' => fn ($in) => (string) $in->method->getReturnType(),
    'ReflectionMethod::invoke' => fn ($in) => $in->method->invoke($in->object, 'new'),
    'ReflectionMethod::getClosure' => fn ($in) => $in->method->getClosure($in->object),
    'new ReflectionFunction' => fn ($in) => new ReflectionFunction('describe_parameters'),
    'ReflectionFunction, closure' => fn ($in) => describe_parameters(new ReflectionFunction($in->closure)),
    'ReflectionParameter::getDefaultValue' => fn ($in) => $in->parameter->getDefaultValue(),
    'ReflectionUnionType::getTypes' => fn ($in) => $in->parameter->getType()->getTypes(),
    'new ReflectionProperty' => fn ($in) => new ReflectionProperty(Order::class, 'name'),
    'new ReflectionProperty, computed' => fn ($in) => new ReflectionProperty($in->name, $in->propertyName),
    'ReflectionProperty::getValue' => fn ($in) => $in->property->getValue($in->object),
    'ReflectionProperty::setValue' => fn ($in) => $in->property->setValue($in->object, 'new'),
    'ReflectionProperty::isInitialized' => fn ($in) => $in->property->isInitialized($in->object),
    'ReflectionProperty::getType' => fn ($in) => $in->property->getType()->allowsNull(),
    'ReflectionClassConstant' => fn ($in) => new ReflectionClassConstant($in->name, 'KIND')->getValue(),
    'ReflectionEnum' => fn ($in) => new ReflectionEnum(Status::class)->getCases(),
    'ReflectionAttribute, none' => fn ($in) => $in->method->getAttributes(),
    'ReflectionAttribute::getArguments' => fn ($in) => $in->property->getAttributes(Column::class)[0]->getArguments(),
    'ReflectionAttribute::newInstance' => fn ($in) => $in->class->getAttributes()[0]->newInstance(),
];

time_cases($cases, new Input(Thing::class), new Input(Order::class));
