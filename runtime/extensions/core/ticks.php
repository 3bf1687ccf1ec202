<?php
// Functions that run after every few statements under `declare(ticks=N)`.

#[Native]
function register_tick_function(callable $callback, mixed ...$args): bool {}

#[Native]
function unregister_tick_function(callable $callback): void {}
