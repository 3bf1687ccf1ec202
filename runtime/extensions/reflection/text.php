<?php

// The descriptions that reflectors give as strings.

#[Internal]
function __modifier_text(int $flags): string
{
    return implode(
        array_map(fn(string $name): string => "$name ", Reflection::getModifierNames($flags & __Reflected::MODIFIERS)),
    );
}

#[Internal]
function __doc_text(array $record, string $indent): string
{
    return $record['doc'] === false ? '' : "$indent$record[doc]\n";
}

#[Internal]
function __escaped_text(string $text): string
{
    static $escapes = ["\n" => '\n', "\r" => '\r', "\t" => '\t', "\f" => '\f', "\v" => '\v', "\e" => '\e'];
    $escapes['\\'] = '\\\\';
    foreach (isset($escapes["\0"]) ? [] : [...range(0, 31), ...range(127, 255)] as $byte) {
        $escapes[chr($byte)] ??= sprintf('\x%02X', $byte);
    }
    return strtr($text, $escapes);
}

#[Internal]
function __value_text(mixed $value): string
{
    if (!is_array($value)) {
        return is_string($value) ? "'" . __escaped_text($value) . "'" : var_export($value, true);
    }
    $isList = array_is_list($value);
    $items = [];
    foreach ($value as $key => $element) {
        $items[] = ($isList ? '' : __value_text($key) . ' => ') . __value_text($element);
    }
    return '[' . implode(', ', $items) . ']';
}

#[Internal]
function __default_text(array $record): string
{
    return $record['defaultText'] ?? __value_text(__reflect_evaluate($record['default'], $record['class']));
}

#[Internal]
function __parameter_text(array $parameter): string
{
    $flags = $parameter['flags'];
    $text =
        ($parameter['isOptional'] ? '<optional> ' : '<required> ') .
        ltrim("$parameter[type] ") .
        ($flags & __Reflected::BY_REFERENCE ? '&' : '') .
        ($flags & __Reflected::VARIADIC ? '...' : '') .
        "\$$parameter[name]";
    if ($parameter['isOptional'] && !($flags & __Reflected::VARIADIC)) {
        $text .= ' = ' . ($parameter['default'] ? __default_text($parameter) : '<default>');
    }
    return "Parameter #$parameter[position] [ $text ]";
}

/** @return list<string> what a method's description says about its ancestry */
#[Internal]
function __method_notes(array $method): array
{
    $notes = [];
    $parent = __reflect_class($method['class'])['parent'];
    if (($method['through'] ?? $method['class']) !== $method['class']) {
        $notes[] = "inherits $method[className]";
    } elseif ($parent && ($handle = __reflect_find_member($parent, __Reflected::METHODS, $method['name']))) {
        $overwritten = __reflect_function($handle);
        $notes = $overwritten['flags'] & __Reflected::PRIVATE ? [] : ["overwrites $overwritten[className]"];
    }
    if ($prototype = __prototype_of($method)) {
        $notes[] = "prototype $prototype[className]";
    }
    return strcasecmp($method['name'], '__construct') === 0 ? [...$notes, 'ctor'] : $notes;
}

#[Internal]
function __function_text(ReflectionFunctionAbstract $reflector, string $indent): string
{
    ['flags' => $flags, 'class' => $class] = $function = __record($reflector);
    $notes = [
        $flags & __Reflected::BUILTIN ? 'internal' : 'user',
        ...$flags & __Reflected::DEPRECATED ? ['deprecated'] : [],
    ];
    $notes = implode(', ', $class && !$reflector->closure ? [...$notes, ...__method_notes($function)] : $notes);
    $text =
        __doc_text($function, $indent) .
        $indent .
        ($reflector->closure ? 'Closure' : ($class ? 'Method' : 'Function')) .
        " [ <$notes> " .
        __modifier_text($flags & ~__Reflected::VISIBILITY) .
        ($class ? (__modifier_text($flags & __Reflected::VISIBILITY) ?: 'public ') . 'method ' : 'function ') .
        ($flags & __Reflected::BY_REFERENCE ? '&' : '') .
        "$function[name] ] {\n";
    if ($function['file'] !== false) {
        $text .= "$indent  @@ $function[file] $function[line] - $function[endLine]\n";
    }
    if (
        $reflector->closure &&
        ($bound = array_keys(__reflect_variables($function['handle'], $reflector->closure, true)))
    ) {
        $text .= "\n$indent  - Bound Variables [" . count($bound) . "] {\n";
        foreach ($bound as $position => $name) {
            $text .= "$indent      Variable #$position [ \$$name ]\n";
        }
        $text .= "$indent  }\n";
    }
    if ($function['count'] > 0 || $function['type'] !== null || $flags & __Reflected::BUILTIN) {
        $text .= "\n$indent  - Parameters [$function[count]] {\n";
        for ($position = 0; $position < $function['count']; $position++) {
            $text .= "$indent    " . __parameter_text(__parameter_record($function, $position)) . "\n";
        }
        $text .= "$indent  }\n";
    }
    if ($function['type'] !== null) {
        $text .=
            "  $indent- " .
            ($flags & __Reflected::TENTATIVE_TYPE ? 'Tentative return' : 'Return') .
            " [ $function[type] ]\n";
    }
    return "$text$indent}\n";
}

#[Internal]
function __property_text(array $property, string $indent): string
{
    $hooks = ($property['get'] ? 'get; ' : '') . ($property['set'] ? 'set; ' : '');
    return __doc_text($property, $indent) .
        "{$indent}Property [ " .
        ($property['handle'] ? '' : '<dynamic> ') .
        __modifier_text($property['flags'] & ~__Reflected::VIRTUAL) .
        ($property['flags'] & __Reflected::VIRTUAL ? 'virtual ' : '') .
        ltrim("$property[type] ") .
        "\$$property[name]" .
        (__property_has_default($property) ? ' = ' . __default_text($property) : '') .
        ($hooks ? " { $hooks}" : '') .
        " ]\n";
}

#[Internal]
function __constant_value_text(mixed $value): string
{
    return is_array($value) ? 'Array' : (is_object($value) ? 'Object' : (string) $value);
}

#[Internal]
function __class_constant_text(array $constant, string $indent): string
{
    $value = __reflect_constant_value($constant['handle']);
    return __doc_text($constant, $indent) .
        "{$indent}Constant [ " .
        __modifier_text($constant['flags']) .
        ($constant['type'] ?? get_debug_type($value)) .
        " $constant[name] ] { " .
        __constant_value_text($value) .
        " }\n";
}

#[Internal]
function __constant_text(ReflectionConstant $reflector): string
{
    ['flags' => $flags, 'value' => $value] = __record($reflector);
    $notes = array_keys(
        array_filter(['persistent' => $flags & __Reflected::BUILTIN, 'deprecated' => $flags & __Reflected::DEPRECATED]),
    );
    return 'Constant [ ' .
        ($notes ? '<' . implode(', ', $notes) . '> ' : '') .
        get_debug_type($value) .
        " {$reflector->getName()} ] { " .
        __constant_value_text($value) .
        " }\n";
}

#[Internal]
function __attribute_text(ReflectionAttribute $attribute): string
{
    $texts = __record($attribute)['texts'];
    foreach ($texts ? [] : $attribute->getArguments() as $name => $value) {
        $texts[] = (is_string($name) ? "$name = " : '') . __value_text($value);
    }
    $lines = [];
    foreach ($texts as $index => $text) {
        $lines[] = "    Argument #$index [ $text ]\n";
    }
    $arguments = $lines ? " {\n  - Arguments [" . count($lines) . "] {\n" . implode($lines) . "  }\n}" : '';
    return "Attribute [ $attribute->name ]$arguments\n";
}

#[Internal]
function __class_heading(ReflectionClass $reflector): string
{
    ['flags' => $flags, 'interfaces' => $interfaces] = $class = __record($reflector);
    $kind = match (true) {
        $reflector->isInterface() => 'interface',
        $reflector->isTrait() => 'trait',
        $reflector->isEnum() => 'enum',
        default => 'class',
    };
    return ($reflector->instance ? 'Object of class' : ucfirst($kind)) .
        ($flags & __Reflected::BUILTIN ? ' [ <internal> ' : ' [ <user> ') .
        (in_array('Traversable', $interfaces, true) && $kind === 'class' ? '<iterateable> ' : '') .
        ($kind === 'class' ? __modifier_text($flags) : '') .
        "$kind $class[name]" .
        ($class['type'] ? ": $class[type]" : '') .
        ($class['parent'] ? ' extends ' . __reflect_class($class['parent'])['name'] : '') .
        ($interfaces ? ($kind === 'interface' ? ' extends ' : ' implements ') . implode(', ', $interfaces) : '') .
        ' ]';
}

#[Internal]
function __class_text(ReflectionClass $reflector): string
{
    $class = __record($reflector);
    $sections = array_fill_keys(
        ['Constants', 'Static properties', 'Static methods', 'Properties', 'Dynamic properties', 'Methods'],
        [],
    );
    foreach (__members_of($reflector, __Reflected::CONSTANTS) as $constant) {
        $sections['Constants'][] = __class_constant_text($constant, '    ');
    }
    foreach ($reflector->getProperties() as $property) {
        $title = $property->isStatic()
            ? 'Static properties'
            : ($property->isDynamic()
                ? 'Dynamic properties'
                : 'Properties');
        $sections[$title][] = __property_text(__record($property), '    ');
    }
    foreach ($reflector->getMethods() as $method) {
        $sections[$method->isStatic() ? 'Static methods' : 'Methods'][] = __function_text($method, '    ');
    }
    $text =
        __doc_text($class, '') .
        __class_heading($reflector) .
        " {\n" .
        ($class['file'] === false ? '' : "  @@ $class[file] $class[line]-$class[endLine]\n");
    foreach ($sections as $title => $entries) {
        if ($title !== 'Dynamic properties' || $reflector->instance) {
            $text .=
                "\n  - $title [" .
                count($entries) .
                "] {\n" .
                implode(stripos($title, 'methods') !== false ? "\n" : '', $entries) .
                "  }\n";
        }
    }
    return "$text}\n";
}
