<?php

// Answers calls from JavaScript. runtime/js/wire.ts describes the conversation.

#[Internal]
final class __ExportServer
{
    public const int CALL = 0, RESULT = 1, ERROR = 2, REFUSAL = 3;
    private const int NEXT = -1, RELEASE = -2;
    private const string RELEASE_START = "\0\4\xfe\xff\xff\xff";
    private const int MIXED = 0, BINARY = 1, PREVIOUS_LIMIT = 100;

    public __ExportedObjects $objects;
    /** Naming the class of a helper here would link it. Each is null unless the signatures need it. */
    private ?object $handles;
    private ?object $streams;
    private ?object $callbacks;
    private bool $hasHelpers = false;
    private array $operations;
    /** For each exception class that is documented as thrown, the types of its properties. */
    private array $exceptions;
    /** The number of calls from JavaScript in progress. */
    private int $depth = 0;

    public function __construct(
        private array $schema,
        private array $names,
        private array $classes,
        public ?Closure $makeDate,
        private array $helperClasses,
    ) {
        ['operations' => $this->operations, 'exceptions' => $this->exceptions] = $schema;
        $this->objects = new __ExportedObjects($this, $schema, $classes);
        __wire_start($this->objects, $schema['types'], $classes, $schema['details']);
    }

    public function __invoke(): void
    {
        if (!$this->hasHelpers) {
            $this->makeHelpers();
        }
        __channel_set_idle(true);
        $this->answerCalls();
    }

    /** Not in the constructor, where the optimiser would take the `new` for a call of the program's constructors. */
    private function makeHelpers(): void
    {
        $helpers = [];
        foreach ($this->helperClasses as $index => $class) {
            $helpers[] = $class ? new $class($this, $this->schema, $this->classes) : null;
            __wire_set_helper($index, $helpers[$index]);
        }
        [$this->handles, $this->streams, $this->callbacks] = $helpers;
        $this->hasHelpers = true;
    }

    /** Gives the first message that is not a call. */
    public function answerCalls(): ?string
    {
        while (($message = __channel_receive()) !== null && ord($message[0]) === self::CALL) {
            // With ++ and --, every program would link the runtime's updates of properties.
            $this->depth = $depth = $this->depth + 1;
            $reply = $this->answer($message);
            if (__channel_is_forked()) {
                exit;
            }
            if ($this->depth !== $depth) {
                // The answer would reach the caller that is still waiting in the fiber.
                __channel_fail('A fiber was suspended inside a call that a JavaScript callback made');
            }
            $this->depth = $depth - 1;
            __channel_set_idle($depth === 1);
            __channel_send($reply, __wire_returned_loans());
            $message = $reply = null;
        }
        return $message;
    }

    private function answer(string $message): string
    {
        try {
            // A release may come at any time, and is no reason to skip the shutdown functions.
            __channel_set_idle($this->depth === 1 && str_starts_with($message, self::RELEASE_START));
            return $this->perform(...__wire_decode($message));
        } catch (Throwable $thrown) {
            if (__channel_is_forked()) {
                throw $thrown;
            }
            $reply = __wire_encode(self::ERROR, 0, $this->describe($thrown, 1), self::MIXED, self::BINARY, null);
            return is_array($reply) ? self::refusal('The exception' . $reply[0]) : $reply;
        }
    }

    private static function refusal(string $problem): string
    {
        return __wire_encode(self::REFUSAL, 0, $problem, self::MIXED, self::BINARY, null);
    }

    private static function result(string $subject, mixed $value, int $type, int $form, ?object $self = null): string
    {
        $reply = __wire_encode(self::RESULT, 0, $value, $type, $form, $self);
        return is_array($reply) ? self::refusal($subject . $reply[0]) : $reply;
    }

    private function perform(int $index, int $selfId, int $createdId, array $arguments): string
    {
        if ($index === self::RELEASE) {
            $this->objects->release($arguments);
            return self::result('', null, self::MIXED, 0);
        }
        $self = $selfId === 0 ? null : $this->objects->find($selfId);
        if ($index === self::NEXT && $this->streams?->isStream($self)) {
            $items = $self->next();
            if ($items === []) {
                $this->objects->release([$selfId]);
            }
            return self::result("The stream's next items", $items, $self->type, $self->form);
        }

        [$action, $name, $class, $parameters, $type, $form, $subject] =
            $this->operations[$index] ?? throw new Error('The message from JavaScript arrived damaged');
        if (!array_is_list($arguments)) {
            $arguments = self::named($arguments, $parameters);
        }
        $name = $this->names[$name] ?? '';
        $value = $action === 'function'
            ? $name(...$arguments)
            : $this->handles->access($action, $self, $this->classes[$class] ?? '', $name, $arguments);
        if ($createdId === 0) {
            return self::result($subject, $value, $type, $form, $self);
        }
        $created = $action === 'new' ? $value : $this->streams->open($value, $type, $form);
        $this->objects->keepAll([$createdId => $created]);
        return self::result('', null, self::MIXED, 0);
    }

    /** Arguments have names from the first that is left out. */
    private static function named(array $arguments, array $parameters): array
    {
        $named = [];
        foreach ($arguments as $position => $argument) {
            $named[$position === count($named) ? $position : $parameters[$position]] = $argument;
        }
        return $named;
    }

    /** What runtime/js/errors.ts reads. */
    private function describe(Throwable $thrown, int $level): array
    {
        if ($thrown instanceof Native\JavaScriptError && $thrown->__loan !== null) {
            return [$thrown->__loan->id()];
        }
        $previous = $level < self::PREVIOUS_LIMIT ? $thrown->getPrevious() : null;
        $code = $thrown->getCode();
        return [
            $thrown::class,
            $thrown->getMessage(),
            is_int($code) || is_string($code) ? $code : 0,
            $thrown->getFile(),
            $thrown->getLine(),
            $thrown->getTraceAsString(),
            $this->propertiesOf($thrown),
            $level === 1 && $this->depth > 1 ? $this->callbacks->keepException($thrown) : 0,
            $previous === null ? null : $this->describe($previous, $level + 1),
        ];
    }

    /** One that cannot pass is left out, and must not hide the exception. */
    private function propertiesOf(Throwable $thrown): array
    {
        $types = [];
        foreach ($this->exceptions as [$class, $documented]) {
            $types += $thrown instanceof $this->classes[$class] ? $documented : [];
        }
        $properties = [];
        try {
            foreach (get_object_vars($thrown) as $name => $value) {
                $message = __wire_encode(self::RESULT, 0, $value, $types[$name] ?? self::MIXED, 0, null);
                if (is_string($message)) {
                    $properties[] = [(string) $name, $message];
                }
            }
        } catch (Throwable) {
        }
        return $properties;
    }
}
