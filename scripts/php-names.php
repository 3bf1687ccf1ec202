<?php

// Prints runtime/php-names.json: the functions, classes and constants of the PHP that runs it, by extension.

declare(strict_types=1);

$extensions = [];
foreach (get_loaded_extensions() as $name) {
    $extension = new ReflectionExtension($name);
    $extensions[strtolower($name)] = [
        'function' => implode(' ', array_keys($extension->getFunctions())),
        'class' => implode(' ', $extension->getClassNames()),
        'constant' => implode(' ', array_keys($extension->getConstants())),
    ];
}
ksort($extensions);
echo json_encode($extensions, JSON_PRETTY_PRINT), "\n";
