// Memory from the operating system: pages for the allocator, and the C library's heap for large blocks.
#pragma once

#include <stdbool.h>
#include <stddef.h>

void *os_pages_map(size_t size, size_t alignment); // zeroed and committed as it is used; NULL if refused
void os_pages_unmap(void *start, size_t size);
void os_pages_discard(void *start, size_t size); // gives back the memory, and keeps the addresses usable
void os_pages_prefer_huge(void *start, size_t size);
size_t os_address_limit(void); // how much this process may map; SIZE_MAX if it is not limited

// As realloc(). `total` is the size of all such blocks, by which the C library's heap is tuned.
void *os_block_resize(void *block, size_t size, size_t total);
void os_blocks_trim(void); // gives back what freed blocks have left
