/*
 * Included first in each file of a tuned libucp, libuct and libucs. A small
 * message is copied two or three times on its way, and a call to memcpy costs
 * more than such a copy, mostly in the registers that the caller must save.
 */
#ifndef __ASSEMBLER__

/* UCX's config.h defines this too, but after string.h has been read. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE 1
#endif
#include <string.h>

static inline __attribute__((always_inline)) void *ucxkit_memcpy(void *to, const void *from, size_t size)
{
    unsigned long long first, last;

    if (__builtin_constant_p(size) || size < sizeof first || size > 2 * sizeof first) {
        return memcpy(to, from, size);
    }
    /* The two halves overlap, unless the size is 16. */
    memcpy(&first, from, sizeof first);
    memcpy(&last, (const char *)from + size - sizeof last, sizeof last);
    memcpy(to, &first, sizeof first);
    memcpy((char *)to + size - sizeof last, &last, sizeof last);
    return to;
}

#define memcpy ucxkit_memcpy

#endif
