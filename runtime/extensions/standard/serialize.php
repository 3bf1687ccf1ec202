<?php
// Values as storable text.

#[Native, Uses(Serializable::class, __PHP_Incomplete_Class::class)]
function serialize(mixed $value): string {}

function unserialize(string $data, array $options = []): mixed
{
    $allowed = array_key_exists('allowed_classes', $options) ? __allowed_classes($options['allowed_classes']) : null;
    $depthLimit = $options['max_depth'] ?? null;
    if (array_key_exists('max_depth', $options) && !is_int($depthLimit)) {
        $type = get_debug_type($depthLimit);
        throw new TypeError("unserialize(): Option \"max_depth\" must be of type int, $type given");
    }
    if ($depthLimit < 0 && $depthLimit !== null) {
        throw new ValueError('unserialize(): Option "max_depth" must be greater than or equal to 0');
    }
    return __unserialize_text($data, $allowed, $depthLimit);
}

#[Internal, Native('unserialize_text'), Uses(Serializable::class, __PHP_Incomplete_Class::class)]
function __unserialize_text(string $data, ?array $allowed, ?int $depthLimit): mixed {}

/** The set of the names in lower case, or null for all classes. */
#[Internal]
function __allowed_classes(mixed $option): ?array
{
    $must = 'unserialize(): Option "allowed_classes" must be';
    if (is_bool($option)) {
        return $option ? null : [];
    }
    if (!is_array($option)) {
        throw new TypeError("$must of type array|bool, " . get_debug_type($option) . ' given');
    }
    $allowed = [];
    foreach ($option as $name) {
        if (!is_string($name) && !is_object($name)) {
            $given = is_bool($name) ? ($name ? 'true' : 'false') : get_debug_type($name);
            throw new TypeError("$must an array of class names, $given given");
        }
        $name = (string) $name;
        if (!__is_class_name($name)) {
            throw new ValueError("$must an array of class names, \"" . strstr("$name\0", "\0", true) . '" given');
        }
        $allowed[strtolower($name)] = true;
    }
    return $allowed;
}

#[Internal, Native('is_class_name'), Pure]
function __is_class_name(string $name): bool {}

/** Stands for an object whose class is missing. It shows its members, and refuses access to them. */
#[AllowDynamicProperties, Native('incomplete_native')]
final class __PHP_Incomplete_Class
{
    #[Internal]
    private ?string $__name = null;
    #[Internal]
    private array $__members = [];

    #[Internal]
    public function __get(string $name): mixed
    {
        __warn($this->__complaint('access a property'));
        return null;
    }

    #[Internal]
    public function __isset(string $name): bool
    {
        return __warn($this->__complaint('access a property'));
    }

    #[Internal]
    public function __set(string $name, mixed $value): void
    {
        throw new Error($this->__complaint('modify a property'));
    }

    #[Internal]
    public function __unset(string $name): void
    {
        throw new Error($this->__complaint('modify a property'));
    }

    #[Internal]
    public function __call(string $name, array $arguments): never
    {
        throw new Error($this->__complaint('call a method'));
    }

    #[Internal]
    private function __complaint(string $action): string
    {
        $name = $this->__name ?? 'unknown';
        return "The script tried to $action on an incomplete object. Please ensure that the class definition \"$name\" "
            . 'of the object you are trying to operate on was loaded _before_ unserialize() gets called or provide an '
            . 'autoloader to load the class definition';
    }
}
