// With PHP_PLAIN_MALLOC and PHP_COUNT_LEAKS, the allocator tells leaks.c of each block.
#pragma once

#ifdef PHP_COUNT_LEAKS
void leaks_track(void *block), leaks_forget(void *block);
#else
static inline void leaks_track(void *block) { (void)block; }
static inline void leaks_forget(void *block) { (void)block; }
#endif
