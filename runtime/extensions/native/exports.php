<?php

// The child's side of calls from JavaScript. runtime/js/wire.ts describes the messages.

namespace Native {
    /** Makes a function a named export of the module that imports its program. */
    #[\Attribute(\Attribute::TARGET_FUNCTION)]
    final class Export
    {
        public function __construct(public readonly bool $binary = false, public readonly bool $bigint = false) {}
    }

    /**
     * The compiler puts a call of this before a program that has exports. Messages give functions and classes only
     * as positions in these two lists.
     */
    function serve_exports(array $functions, array $classes): void
    {
        \__channel_open(new \__ExportServer($functions, $classes));
    }
}

namespace {
    /** If a bundle started this process to call into it, arranges for the server to run once the entry has. */
    #[Internal, Native]
    function __channel_open(object $server): void {}

    #[Internal, Native]
    function __channel_is_forked(): bool {}

    /** Null once the other side has closed. */
    #[Internal, Native]
    function __channel_receive(): ?string {}

    #[Internal, Native]
    function __channel_send(string $message): void {}

    #[Internal, Native, Pure]
    function __channel_float_bytes(float $number): string {}

    #[Internal, Native, Pure]
    function __channel_float(string $bytes): float {}

    #[Internal]
    final class __ExportServer
    {
        private const int DEPTH_LIMIT = 512;

        private string $input = '';
        private int $position = 0;
        private string $output = '';

        public function __construct(private array $functions, private array $classes) {}

        public function __invoke(): void
        {
            while (($request = __channel_receive()) !== null) {
                $this->answer($request);
                if (__channel_is_forked()) {
                    return;
                }
                __channel_send($this->output);
            }
        }

        private function answer(string $request): void
        {
            $this->input = $request;
            $this->position = 0;
            try {
                $result = $this->call(...$this->read());
                $this->output = 'l2;t';
                $this->write($result, 0);
            } catch (Throwable $thrown) {
                if (__channel_is_forked()) {
                    throw $thrown;
                }
                $this->output = 'l2;f';
                $this->write(self::describe($thrown, 1), 0);
            }
        }

        private function call(int $index, array $arguments): mixed
        {
            return ($this->functions[$index] ?? self::refuse())(...$arguments);
        }

        private static function refuse(): never
        {
            throw new Error('The call from JavaScript arrived damaged');
        }

        private static function describe(Throwable $thrown, int $depth): array
        {
            $previous = $depth < 100 ? $thrown->getPrevious() : null;
            $code = $thrown->getCode();
            return [
                $thrown::class,
                $thrown->getMessage(),
                is_int($code) || is_string($code) ? $code : 0,
                $thrown->getFile(),
                $thrown->getLine(),
                $thrown->getTraceAsString(),
                $previous === null ? null : self::describe($previous, $depth + 1),
            ];
        }

        private function take(int $length): string
        {
            if ($length < 0 || $length > strlen($this->input) - $this->position) {
                self::refuse();
            }
            $this->position += $length;
            return substr($this->input, $this->position - $length, $length);
        }

        private function number(): int
        {
            $digits = $this->take(strpos($this->input, ';', $this->position) - $this->position);
            $this->position++;
            return (int) $digits;
        }

        private function read(): mixed
        {
            return match ($this->input[$this->position++] ?? '') {
                's' => $this->take($this->number()),
                'i' => $this->number(),
                'l' => $this->readList(),
                'm' => $this->readMap(),
                'd' => __channel_float($this->take(8)),
                'o' => $this->readObject(),
                't' => true,
                'f' => false,
                'n' => null,
                default => self::refuse(),
            };
        }

        private function readList(): array
        {
            $items = [];
            for ($count = $this->number(); $count > 0; $count--) {
                $items[] = $this->read();
            }
            return $items;
        }

        private function readMap(): array
        {
            $items = [];
            for ($count = $this->number(); $count > 0; $count--) {
                $key = $this->read();
                $items[$key] = $this->read();
            }
            return $items;
        }

        private function readObject(): object
        {
            $class = $this->classes[$this->number()] ?? self::refuse();
            $from = $this->read();
            return is_array($from) ? self::construct($class, ...$from) : $class::from($from);
        }

        private static function construct(string $class, array $arguments, array $properties, array $kept): object
        {
            $object = new $class(...$arguments);
            foreach ($properties as $name => $value) {
                $object->$name = $value;
            }
            foreach ($kept as $name => $value) {
                if (($object->$name ?? null) != $value) {
                    throw new TypeError("$class::\$$name cannot be set from outside, and is not what the constructor gives");
                }
            }
            return $object;
        }

        private function write(mixed $value, int $depth): void
        {
            if (is_string($value)) {
                $this->output .= 's' . strlen($value) . ';' . $value;
            } elseif (is_int($value)) {
                $this->output .= "i$value;";
            } elseif (is_float($value)) {
                $this->output .= 'd' . __channel_float_bytes($value);
            } elseif ($value === null || is_bool($value)) {
                $this->output .= $value === null ? 'n' : ($value ? 't' : 'f');
            } elseif (is_array($value)) {
                $this->writeItems(array_is_list($value) ? 'l' : 'm', $value, self::deeper($depth));
            } elseif ($value instanceof BackedEnum) {
                $this->write($value->value, $depth);
            } elseif ($value instanceof JsonSerializable) {
                $data = $value->jsonSerialize();
                $data === $value
                    ? $this->writeItems('p', $this->propertiesOf($value), self::deeper($depth))
                    : $this->write($data, self::deeper($depth));
            } else {
                $this->writeItems('p', $this->propertiesOf($value), self::deeper($depth));
            }
        }

        /** Refuses what keeps its content anywhere but in public properties, and would arrive empty. */
        private function propertiesOf(mixed $value): array
        {
            if (is_object($value) && !($value instanceof Traversable || $value instanceof UnitEnum)) {
                $properties = [];
                foreach ($value as $name => $property) {
                    $properties[$name] = $property;
                }
                if ($properties !== [] || $value instanceof stdClass || in_array($value::class, $this->classes, true)) {
                    return $properties;
                }
            }
            throw new TypeError('A value of type ' . get_debug_type($value) . ' cannot be returned to JavaScript');
        }

        private static function deeper(int $depth): int
        {
            if ($depth >= self::DEPTH_LIMIT) {
                throw new TypeError('The result contains itself, or is nested over ' . self::DEPTH_LIMIT . ' deep');
            }
            return $depth + 1;
        }

        private function writeItems(string $tag, array $items, int $depth): void
        {
            $this->output .= $tag . count($items) . ';';
            foreach ($items as $key => $item) {
                if ($tag !== 'l') {
                    $this->write($key, $depth);
                }
                $this->write($item, $depth);
            }
        }
    }
}
