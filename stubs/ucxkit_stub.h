/* What ucxkit's fallback device headers share. Not for programs to include. */
#ifndef UCXKIT_STUB_H
#define UCXKIT_STUB_H

#if __has_include(<uct/api/device/uct_device_types.h>)
#define UCXKIT_STUB_DEVICE_API 1
#include <uct/api/version.h>
#else
#define UCXKIT_STUB_DEVICE_API 0
#endif

/* Parameters change between UCX versions, so a stub takes any. */
#define UCXKIT_STUB_OPERATION(name)                                                                          \
    template <ucs_device_level_t level, typename... Arguments>                                               \
    UCS_F_DEVICE ucs_status_t name(const Arguments &...)                                                     \
    {                                                                                                        \
        return UCS_ERR_UNSUPPORTED;                                                                          \
    }

#endif
