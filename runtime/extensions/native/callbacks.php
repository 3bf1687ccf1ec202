<?php

/** The server's helper for functions and iterables that JavaScript lends. */
#[Internal, OnMention('__ExportedCallbacks')]
final class __ExportedCallbacks extends __ExportHelper
{
    /** Far above the ids that encode.c gives out, and still exact in JavaScript. */
    private int $lastExceptionId = 1 << 52;

    public function callback(__Loan $loan, int $signature): Closure
    {
        [$type, $form] = $this->schema['callbacks'][$signature];
        $self = $this;
        return static fn(mixed ...$arguments) => $self->ask($loan, array_values($arguments), $type, $form)[0] ?? null;
    }

    public function iterator(__Loan $loan): Generator
    {
        while (($items = $this->ask($loan, [], 0, 0)) !== []) {
            yield $items[0];
        }
    }

    /** So that a callback can throw it back. */
    public function keepException(Throwable $thrown): int
    {
        $this->server->objects->keepAll([++$this->lastExceptionId => $thrown]);
        return $this->lastExceptionId;
    }

    /** Calls JavaScript. Gives its result in a list, which is empty if there is none. */
    public function ask(__Loan $loan, array $arguments, int $type, int $form): array
    {
        if (!__channel_has_turn()) {
            throw new Error('JavaScript can be called only during a call from it, and not by a forked process');
        }
        $request = __wire_encode(__ExportServer::CALL, $loan->id(), $arguments, $type, $form, null);
        if (is_array($request)) {
            throw new TypeError("The callback's arguments$request[0]");
        }
        __channel_send($request, __wire_returned_loans());
        $reply = $this->server->answerCalls() ?? throw new Error('JavaScript has ended');
        $values = __wire_decode($reply);
        return ord($reply[0]) === __ExportServer::RESULT ? $values[0] : throw self::thrownByJavaScript(...$values);
    }

    private static function thrownByJavaScript(
        object $thrown,
        string $message = '',
        string $name = '',
        string $stack = '',
        string $code = '',
    ): Throwable {
        if ($thrown instanceof Throwable) {
            return $thrown;
        }
        $error = new Native\JavaScriptError($message, (int) $code);
        $error->name = $name;
        $error->stack = $stack;
        $error->__loan = $thrown;
        return $error;
    }
}
