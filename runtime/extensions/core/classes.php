<?php
// Asking about classes and objects, and loading classes.

#[Native, Pure]
function get_class(object $object): string {}

#[Native]
function get_parent_class($object_or_class): string|false {}

#[Native]
function is_a(mixed $object_or_class, string $class, bool $allow_string = false): bool {}

#[Native]
function is_subclass_of(mixed $object_or_class, string $class, bool $allow_string = true): bool {}

#[Native]
function get_class_vars(string $class): array {}

#[Native]
function get_object_vars(object $object): array {}

#[Native]
function get_mangled_object_vars(object $object): array {}

#[Native]
function get_class_methods($object_or_class): array {}

#[Native]
function method_exists($object_or_class, string $method): bool {}

#[Native]
function property_exists($object_or_class, string $property): bool {}

#[Native]
function class_exists(string $class, bool $autoload = true): bool {}

#[Native]
function interface_exists(string $interface, bool $autoload = true): bool {}

#[Native]
function trait_exists(string $trait, bool $autoload = true): bool {}

#[Native]
function enum_exists(string $enum, bool $autoload = true): bool {}

#[Native]
function class_alias(string $class, string $alias, bool $autoload = true): bool {}

#[Native, Leaf]
function get_declared_classes(): array {}

#[Native, Leaf]
function get_declared_traits(): array {}

#[Native, Leaf]
function get_declared_interfaces(): array {}

#[Native]
function class_implements($object_or_class, bool $autoload = true): array|false {}

#[Native]
function class_parents($object_or_class, bool $autoload = true): array|false {}

#[Native]
function class_uses($object_or_class, bool $autoload = true): array|false {}

#[Native]
function clone(object $object, array $withProperties = []): object {}

#[Native, Pure, NoticesLifetimes]
function spl_object_id(object $object): int {}

#[Native, Pure, NoticesLifetimes]
function spl_object_hash(object $object): string {}

#[Native, Uses('spl_autoload')]
function spl_autoload_register(?callable $callback = null, bool $throw = true, bool $prepend = false): bool {}

#[Native]
function spl_autoload_unregister(callable $callback): bool {}

#[Native, Leaf]
function spl_autoload_functions(): array {}

#[Native]
function spl_autoload_call(string $class): void {}

#[Native]
function spl_autoload(string $class, ?string $file_extensions = null): void {}

#[Native, Leaf, Inert]
function spl_autoload_extensions(?string $file_extensions = null) {}
