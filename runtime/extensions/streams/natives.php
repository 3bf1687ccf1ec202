<?php
// The C half of streams. A call to the system that fails leaves its reason for __system_error().

#[Internal, Native, Leaf]
function __system_error(): string {}

#[Internal, Native, Leaf]
function __system_error_number(): int {}

#[Internal, Native, Leaf]
function __last_call_would_block(): bool {}

#[Internal, Native]
function __open_file(string $path, string $mode, array $properties): mixed {}

#[Internal, Native]
function __stream_from_descriptor(int $descriptor, array $properties): mixed {}

#[Internal, Native]
function __standard_stream(int $descriptor, array $properties): mixed {}

/** The flags are 1 writable, 2 appending, 4 at its end after a short read, and 8 for a notice on writing. */
#[Internal, Native]
function __stream_from_string(string $content, int $flags, array $properties): mixed {}

#[Internal, Native]
function __output_stream(array $properties): mixed {}

#[Internal, Native]
function __listing_stream(array $properties): mixed {}

#[Uses(__UserStreams::class), Internal, Native]
function __user_stream(array $properties): mixed {}

#[Uses(__Filters::class), Internal, Native]
function __enable_filters(): void {}

#[Internal, Native]
function __open_streams(): array {}

/** Throws, about the argument at `position`, unless it is an open stream. */
#[Internal, Native, Leaf]
function __stream_get(mixed $stream, string $name, int $position = 1): mixed {}

#[Internal, Native]
function __stream_set(mixed $stream, string $name, mixed $value): void {}

#[Internal, Native, Leaf]
function __stream_state(mixed $stream): array {}

#[Internal, Native]
function __stream_status(mixed $stream): array|false {}

#[Internal, Native]
function __stream_filtered(mixed $stream, int $directions, string $read, string $written): void {}

#[Internal, Native]
function __stream_take_buffer(mixed $stream): string {}

/** -1 if it has none. */
#[Internal, Native, Leaf]
function __descriptor(mixed $stream): int {}

#[Internal, Native]
function __read_all(mixed $stream, int $limit): string {}

#[Internal, Native]
function __read_lines(mixed $stream, bool $dropsEndings, bool $skipsEmpty): array {}

#[Internal, Native]
function __finish_record(mixed $stream, string $line, string $separator, string $enclosure, string $escape): array {}

#[Internal, Native]
function __next_entry(mixed $stream): string|false {}

#[Internal, Native]
function __flush_stream(mixed $stream): void {}

/** False while one of its own operations is running. */
#[Internal, Native]
function __close_stream(mixed $stream): bool {}

#[Internal, Native]
function __truncate(mixed $stream, int $size): ?bool {}

#[Internal, Native]
function __set_blocking(mixed $stream, bool $isBlocking): bool {}

#[Internal, Native]
function __set_chunk_size(mixed $stream, int $size): int {}

#[Internal, Native]
function __set_timeout(mixed $stream, int $milliseconds): bool {}

#[Internal, Native]
function __duplicate(int $descriptor): int {}

#[Internal, Native]
function __close_descriptor(int $descriptor): void {}

#[Internal, Native]
function __lock(int $descriptor, int $operation): bool {}

#[Internal, Native]
function __synchronize(int $descriptor): bool {}

#[Internal, Native, Leaf]
function __is_terminal(int $descriptor): bool {}

#[Internal, Native]
function __poll(array $wanted, int $milliseconds): array|false {}

#[Internal, Native, Leaf]
function __last_child_status(): int {}

#[Internal, Native]
function __resource_new(string $type, mixed $state): mixed {}

#[Internal, Native, Leaf]
function __is_resource_of(mixed $resource, string $type): bool {}

#[Internal, Native, Leaf]
function __resource_state(mixed $resource, string $type, int $position = 1): mixed {}

#[Internal, Native]
function __resource_update(mixed $resource, mixed $state): void {}

#[Internal, Native]
function __resource_close(mixed $resource): void {}

#[Internal, Native, Leaf]
function __embedded(string $path): ?string {}

#[Internal, Native]
function __embedded_or_stop(string $path): ?string {}

#[Internal, Native]
function __allows_change(string $path): bool {}

/** The path to give to the system, which does not know of a working folder that only the executable has. */
#[Internal, Native, Leaf]
function __disk_path(string $path): string {}

#[Internal, Native]
function __copy_of_embedded(string $path): string|false {}

/** Where a child finds an embedded file or folder that the disk does not have; null for any other path. */
#[Internal, Native]
function __copy_for_child(string $path): ?string {}

#[Internal, Native, Leaf]
function __current_file(): string {}

#[Internal, Native, Leaf]
function __compiled_system_file(string $name): string|false {}

#[Internal, Native, Leaf]
function __absolute_path(string $path): string {}

/** The thirteen numbers of stat(), in order. */
#[Internal, Native, Leaf]
function __path_status(string $path, bool $followsLinks): array|false {}

#[Internal, Native, Leaf]
function __access(string $path, int $mode): bool {}

#[Internal, Native, Leaf]
function __real_path(string $path): string|false {}

#[Internal, Native, Leaf]
function __list_folder(string $path): array|false {}

#[Internal, Native, Leaf]
function __read_link(string $path): string|false {}

#[Internal, Native]
function __unlink(string $path): bool {}

#[Internal, Native]
function __rename(string $from, string $to): bool {}

#[Internal, Native, Leaf]
function __last_call_crossed_devices(): bool {}

#[Internal, Native]
function __make_folder(string $path, int $mode): bool {}

#[Internal, Native]
function __remove_folder(string $path): bool {}

#[Internal, Native]
function __change_folder(string $path): bool {}

#[Internal, Native]
function __change_mode(string $path, int $mode): bool {}

#[Internal, Native]
function __change_owner(string $path, int $user, int $group, bool $followsLinks): bool {}

#[Internal, Native]
function __link(string $target, string $path, bool $isSymbolic): bool {}

#[Internal, Native]
function __make_fifo(string $path, int $mode): bool {}

#[Internal, Native]
function __set_times(string $path, ?int $accessed, ?int $modified): bool {}

#[Internal, Native]
function __swap_umask(int $mask): int {}

#[Internal, Native]
function __create_unique(string $prefix): string|false {}

#[Internal, Native, Leaf]
function __disk_space(string $path, bool $isTotal): float|false {}

#[Internal, Native, Pure]
function __matches_wildcard(string $pattern, string $name, int $flags): bool {}
