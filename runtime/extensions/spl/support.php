<?php
// What the classes of SPL share.

/** The first position at or after this one that holds an element, or -1. */
#[Internal, Native('array_seek'), Pure]
function __next_position(array $array, int $position): int {}

#[Internal, Native, Pure]
function __key_at_position(array $array, int $position): int|string {}

#[Internal, Native, Pure]
function __value_at_position(array $array, int $position): mixed {}

#[Internal, Native, Pure]
function __position_of_key(array $array, int|string $key): int {}

#[Internal, Native, Pure]
function __has_holes(array $array): bool {}

/** For an id that the program never sees, so that objects may still be freed at other times than in PHP. */
#[Internal, Native('php_spl_object_id'), Pure]
function __private_id(object $object): int {}

#[Internal, Native, Leaf]
function __object_if_alive(int $id): ?object {}

#[Internal, Native, Leaf]
function __is_overridden(object $object, string $method): bool {}

/** The table itself, or null if the class declares any property. */
#[Internal, Native, Leaf]
function __only_dynamic_properties(object $object): ?array {}

#[Internal, Native]
function __new_unconstructed(string $class): object {}

/** A clone that __clone() does not hear of. */
#[Internal, Native('instance_copy')]
function __copy_of(object $object): object {}

/** These four reach a property by its mangled name, past visibility, hooks and magic methods. */
#[Internal, Native]
function __raw_property_set(object $object, string $key, mixed $value): void {}

/** The keys are strings. */
#[Internal, Native]
function __raw_properties_set(object $object, array $values): void {}

#[Internal, Native]
function __raw_property_unset(object $object, string $key): void {}

#[Internal, Native]
function __raw_property_bind(object $object, string $key, mixed &$value): void {}

#[Internal, Native]
function __restore_properties(object $object, array $properties): void {}

/** For a parameter that an interface keeps untyped, but that takes only what an `int` parameter would. */
#[Internal]
function __int_argument(int $position, mixed $value, string $type = 'int'): int
{
    if (is_int($value)) {
        return $value;
    }
    if (is_bool($value) || is_numeric($value)) {
        return $value | 0;
    }
    if ($value === null) {
        __warn("Passing null to parameter #$position (\$index) of type $type is deprecated", E_DEPRECATED);
        return 0;
    }
    throw new TypeError(__argument($position, "must be of type $type, " . get_debug_type($value) . ' given'));
}

/** The length of the serialized value at `offset`, going by its brackets and quotes alone. */
#[Internal]
function __serialized_length(string $data, int $offset): int
{
    $depth = 0;
    for ($at = $offset; $at < strlen($data); $at++) {
        $byte = $data[$at];
        if (
            $byte === ':' &&
            ($digits = strspn($data, '0123456789', $at + 1)) > 0 &&
            substr($data, $at + 1 + $digits, 2) === ':"'
        ) {
            $at += $digits + 3 + min((int) substr($data, $at + 1, $digits), strlen($data));
        } elseif ($byte === '{') {
            $depth++;
        } elseif (($byte === '}' && --$depth <= 0) || ($byte === ';' && $depth === 0)) {
            return $at + 1 - $offset;
        }
    }
    return strlen($data) - $offset;
}

/** Serializes each value, numbering back references across all of them. */
#[Internal, Native, Uses('serialize')]
function __serialize_parts(array $values): array {}

/** Calls the object's `__readParts()`, unless the text is empty. A part may refer back to an earlier one. */
#[Internal, Native, Uses('unserialize')]
function __unserialize_parts(object $object, string $data): void {}

/** Reads `prefix` and then one value of the old Serializable formats, and moves past them. */
#[Internal]
function __unserialize_part(string $data, int &$offset, string $prefix, string ...$types): mixed
{
    if (substr($data, $offset, strlen($prefix)) === $prefix) {
        $offset += strlen($prefix);
        $part = substr($data, $offset, __serialized_length($data, $offset));
        $value = @unserialize($part);
        if ($value !== false || $part === 'b:0;') {
            $offset += strlen($part);
            if ($types === [] || in_array(is_object($value) ? 'object' : get_debug_type($value), $types, true)) {
                return $value;
            }
        }
    }
    throw new UnexpectedValueException("Error at offset $offset of " . strlen($data) . ' bytes');
}
