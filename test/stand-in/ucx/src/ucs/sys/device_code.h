#pragma once

#define UCS_F_DEVICE __attribute__((device)) static inline

typedef enum {
    UCS_DEVICE_LEVEL_THREAD,
    UCS_DEVICE_LEVEL_WARP,
    UCS_DEVICE_LEVEL_BLOCK,
    UCS_DEVICE_LEVEL_GRID
} ucs_device_level_t;
