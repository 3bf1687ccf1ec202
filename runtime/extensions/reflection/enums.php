<?php

// Enums and their cases.

class ReflectionEnum extends ReflectionClass
{
    public function __construct(object|string $objectOrClass)
    {
        parent::__construct($objectOrClass);
        if (!__has_flag($this, __Reflected::ENUM)) {
            throw new ReflectionException("Class \"$this->name\" is not an enum", -1);
        }
    }

    public function hasCase(string $name): bool
    {
        $constant = __member_of($this, __Reflected::CONSTANTS, $name);
        return $constant && __reflect_class_constant($constant)['flags'] & __Reflected::ENUM_CASE;
    }

    public function getCase(string $name): ReflectionEnumUnitCase
    {
        $constant =
            __member_of($this, __Reflected::CONSTANTS, $name) ?:
            throw new ReflectionException("Case $this->name::$name does not exist");
        if (!self::hasCase($name)) {
            throw new ReflectionException("$this->name::$name is not a case");
        }
        return __reflector($this->__caseClass(), __reflect_class_constant($constant));
    }

    public function getCases(): array
    {
        return __reflectors($this->__caseClass(), __members_of($this, __Reflected::CONSTANTS, __Reflected::ENUM_CASE));
    }

    public function isBacked(): bool
    {
        return __record($this)['type'] !== null;
    }

    public function getBackingType(): ?ReflectionNamedType
    {
        return __type_reflector(__record($this)['type']);
    }

    #[Internal]
    private function __caseClass(): string
    {
        return self::isBacked() ? ReflectionEnumBackedCase::class : ReflectionEnumUnitCase::class;
    }
}

class ReflectionEnumUnitCase extends ReflectionClassConstant
{
    public function __construct(object|string $class, string $constant)
    {
        parent::__construct($class, $constant);
        if (!__has_flag($this, __Reflected::ENUM_CASE)) {
            throw new ReflectionException("Constant $this->class::$this->name is not a case");
        }
    }

    public function getEnum(): ReflectionEnum
    {
        return __class_reflector(__record($this)['class']);
    }

    public function getValue(): UnitEnum
    {
        return parent::getValue();
    }
}

class ReflectionEnumBackedCase extends ReflectionEnumUnitCase
{
    public function __construct(object|string $class, string $constant)
    {
        parent::__construct($class, $constant);
        if (__reflect_class(__record($this)['class'])['type'] === null) {
            throw new ReflectionException("Enum case $this->class::$this->name is not a backed case");
        }
    }

    public function getBackingValue(): string|int
    {
        return parent::getValue()->value;
    }
}
