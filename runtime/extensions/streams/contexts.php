<?php
// Stream contexts: resources that hold options and a notification callback.

#[Internal]
function __default_context(): mixed
{
    static $context = null;
    return $context ??= __resource_new('stream-context', ['options' => []]);
}

/** The context that an argument stands for. */
#[Internal]
function __context(int $position, mixed $context): mixed
{
    if ($context === null) {
        return __default_context();
    }
    if (!str_starts_with(gettype($context), 'resource')) {
        throw new TypeError(
            __argument($position, 'must be of type resource or null, ' . get_debug_type($context) . ' given'),
        );
    }
    if (!__is_resource_of($context, 'stream-context')) {
        __resource_state($context, 'Stream-Context');
    }
    return $context;
}

#[Internal]
function __context_of(mixed $handle): mixed
{
    if (__is_resource_of($handle, 'stream-context')) {
        return $handle;
    }
    if (gettype($handle) === 'resource (closed)' || (is_resource($handle) && !__is_resource_of($handle, 'stream'))) {
        throw new TypeError(__argument(1, 'must be a valid stream/context'));
    }
    if (__stream_get($handle, 'context') === null) {
        __stream_set($handle, 'context', stream_context_create());
    }
    return __stream_get($handle, 'context');
}

function stream_context_create(?array $options = null, ?array $params = null)
{
    $context = __resource_new('stream-context', ['options' => []]);
    stream_context_set_options($context, $options ?? []);
    stream_context_set_params($context, $params ?? []);
    return $context;
}

function stream_context_get_default(?array $options = null)
{
    return stream_context_set_default($options ?? []);
}

function stream_context_set_default(array $options)
{
    stream_context_set_options(__default_context(), $options);
    return __default_context();
}

function stream_context_get_params($context): array
{
    return __resource_state(__context_of($context), 'stream-context');
}

function stream_context_get_options($stream_or_context): array
{
    return stream_context_get_params($stream_or_context)['options'];
}

function stream_context_set_options($context, array $options): true
{
    $state = stream_context_get_params($context);
    foreach ($options as $wrapper => $values) {
        if (!is_string($wrapper) || !is_array($values)) {
            throw new ValueError('Options should have the form ["wrappername"]["optionname"] = $value');
        }
        foreach ($values as $name => $value) {
            if (is_string($name)) {
                $state['options'][$wrapper][$name] = $value;
            }
        }
    }
    __resource_update(__context_of($context), $state);
    return true;
}

function stream_context_set_option(
    $context,
    array|string $wrapper_or_options,
    ?string $option_name = null,
    mixed $value = null,
): true {
    if (func_num_args() === 2) {
        __raise(
            E_DEPRECATED,
            'Calling stream_context_set_option() with 2 arguments is deprecated, ' .
                'use stream_context_set_options() instead',
        );
    }
    $hasValue = func_num_args() > 3;
    if (is_array($wrapper_or_options)) {
        $when = 'when argument #2 ($wrapper_or_options) is an array';
        if ($option_name !== null) {
            throw new ValueError(__argument(3, "must be null $when"));
        }
        return $hasValue
            ? throw new ValueError(__argument(4, "cannot be provided $when"))
            : stream_context_set_options($context, $wrapper_or_options);
    }
    $when = 'when argument #2 ($wrapper_or_options) is a string';
    if ($option_name === null) {
        throw new ValueError(__argument(3, "cannot be null $when"));
    }
    if (!$hasValue) {
        throw new ValueError(__argument(4, "must be provided $when"));
    }
    return stream_context_set_options($context, [$wrapper_or_options => [$option_name => $value]]);
}

function stream_context_set_params($context, array $params): true
{
    $options = stream_context_get_options($context);
    if (array_key_exists('notification', $params)) {
        $problem = __why_not_callable($params['notification']);
        __resource_update(
            __context_of($context),
            ($problem === null ? ['notification' => $params['notification']] : []) + ['options' => $options],
        );
        if ($problem !== null) {
            throw new TypeError(__argument(1, "must be an array with valid callbacks as values, $problem"));
        }
    }
    $more = array_key_exists('options', $params) ? $params['options'] : [];
    return stream_context_set_options(
        $context,
        is_array($more) ? $more : throw new TypeError('Invalid stream/context parameter'),
    );
}
