<?php

/** The server's helper for classes whose instances stay in PHP. */
#[Internal, OnMention('__ExportedHandles')]
final class __ExportedHandles extends __ExportHelper
{
    private array $classLists = [];

    public function access(string $action, ?object $self, string $class, string $name, array $arguments): mixed
    {
        return match ($action) {
            'method' => $self->$name(...$arguments),
            'static' => $class::$name(...$arguments),
            'new' => new $class(...$arguments),
            'get' => $self->$name,
            'set' => $self->$name = $arguments[0],
            'getStatic' => $class::$$name,
            'setStatic' => $class::$$name = $arguments[0],
            'iterate' => $self,
        };
    }

    /** The handle classes of the object, as they are written. First is the one whose members JavaScript shows. */
    public function classesOf(object $object, int $declared): string
    {
        if (isset($this->classLists[$object::class][$declared])) {
            return $this->classLists[$object::class][$declared];
        }
        [$shown, $others] = [null, []];
        // Subclasses come before their ancestors.
        foreach ($this->schema['handles'] as [$class, $ancestors, $hasMembers]) {
            if (!$object instanceof $this->classes[$class]) {
                continue;
            }
            $isSubtype = false;
            foreach ($declared < 0 ? $this->schema['exported'] : [$declared] as $wanted) {
                $isSubtype = $isSubtype || in_array($wanted, $ancestors, true);
            }
            if ($shown === null && $hasMembers && $isSubtype) {
                $shown = $class;
            } else {
                $others[] = $class;
            }
        }
        return $this->classLists[$object::class][$declared] = pack('V*', count($others) + 1, $shown, ...$others);
    }
}
