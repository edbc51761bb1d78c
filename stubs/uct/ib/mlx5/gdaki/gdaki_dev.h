/*
 * ucxkit's fallback for the GDAKI types. The completion is part of every
 * ucp_device_request_t, so it has the real one's size and alignment: objects
 * built with and without GDAKI link together with no warning.
 */
#pragma GCC system_header
#include <ucxkit_stub.h>

#if __has_include_next(<uct/ib/mlx5/gdaki/gdaki_dev.h>)
#include_next <uct/ib/mlx5/gdaki/gdaki_dev.h>
#elif UCXKIT_STUB_DEVICE_API && !defined(UCXKIT_GDAKI_DEV_STUB)
#define UCXKIT_GDAKI_DEV_STUB 1

#include <stdint.h>

typedef struct {
    uint64_t reserved[UCT_API >= (1L << 24 | 21L << 16) ? 2 : 1];
} uct_rc_gda_completion_t;

#endif
