<?php

// XPath 1.0, and which PHP functions an expression may call.

#[Native('dom_xpath_native'), Overloads('properties'), NotCloneable, NotSerializable]
class DOMXPath
{
    public DOMDocument $document;
    public bool $registerNodeNamespaces;

    #[Internal]
    private const string __PHP = 'http://php.net/xpath';

    /** Closures, by namespace and name. */
    #[Internal]
    private array $__functions = [];

    #[Internal]
    private bool $__callsAnyFunction = false;

    #[Native]
    public function __construct(DOMDocument $document, bool $registerNodeNS = true) {}

    #[Tentative]
    public function evaluate(string $expression, ?DOMNode $contextNode = null, bool $registerNodeNS = true): mixed
    {
        return $this->__evaluate($expression, $contextNode, func_num_args() > 2 ? $registerNodeNS : null, false);
    }

    #[Tentative]
    public function query(string $expression, ?DOMNode $contextNode = null, bool $registerNodeNS = true): mixed
    {
        return $this->__evaluate($expression, $contextNode, func_num_args() > 2 ? $registerNodeNS : null, true);
    }

    #[Native, Tentative]
    public function registerNamespace(string $prefix, string $namespace): bool {}

    #[Tentative]
    public function registerPhpFunctions(array|string|null $restrict = null): void
    {
        $this->__functions[self::__PHP] ??= [];
        $this->__callsAnyFunction = $restrict === null;
        if (is_string($restrict) && ($restrict === '' || str_contains($restrict, "\0"))) {
            throw new ValueError(__argument(1, 'must be a valid callback name'));
        }
        foreach ((array) $restrict as $key => $callable) {
            if (!is_callable($callable)) {
                $problem = is_array($restrict) ? 'an array with valid callbacks as values' : 'a callable';
                throw new TypeError(__argument(1, "must be $problem, " . __why_not_callable($callable)));
            }
            $name = is_string($key) ? $key : (string) $callable;
            if ($name === '' || str_contains($name, "\0")) {
                throw new ValueError(__argument(1, 'must be an array containing valid callback names'));
            }
            $this->__functions[self::__PHP][$name] = $callable(...);
        }
    }

    public function registerPhpFunctionNS(string $namespaceURI, string $name, callable $callable): void
    {
        __check_path(1, $namespaceURI);
        __check_path(2, $name);
        if ($namespaceURI === self::__PHP) {
            throw new ValueError(__argument(1, "must not be \"$namespaceURI\" because it is reserved by PHP"));
        }
        if (!$this->__defineFunction($namespaceURI, $name)) {
            throw new ValueError(__argument(2, 'must be a valid callback name'));
        }
        $this->__functions[$namespaceURI][$name] = $callable(...);
    }

    public static function quote(string $str): string
    {
        __check_path(1, $str);
        $parts = [];
        do {
            $length = max(strcspn($str, "'"), strcspn($str, '"'));
            $part = substr($str, 0, $length);
            $parts[] = str_contains($part, "'") ? "\"$part\"" : "'$part'";
            $str = substr($str, $length);
        } while ($str !== '');
        return count($parts) === 1 ? $parts[0] : 'concat(' . implode(',', $parts) . ')';
    }

    #[Internal, Native]
    private function __evaluate(string $expression, ?DOMNode $start, ?bool $usesNamespaces, bool $wantsList): mixed {}

    #[Internal, Native]
    private function __defineFunction(string $uri, string $name): bool {}

    #[Internal]
    public function __callFunction(string $uri, string $name, array $arguments): mixed
    {
        if ($uri !== self::__PHP) {
            return $this->__functions[$uri][$name](...$arguments);
        }
        if ($arguments === []) {
            throw new Error('Function name must be passed as the first argument');
        }
        $name = array_shift($arguments);
        if (!is_string($name)) {
            throw new TypeError('Handler name must be a string');
        }
        $allowed = $this->__functions[$uri] ?? throw new Error('No callbacks were registered');
        if (!$this->__callsAnyFunction) {
            return ($allowed[$name] ?? throw new Error("No callback handler \"$name\" registered"))(...$arguments);
        }
        if (!is_callable($name)) {
            throw new Error("Invalid callback $name, " . __why_not_callable($name));
        }
        return $name(...$arguments);
    }
}
