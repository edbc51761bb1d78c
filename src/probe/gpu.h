#pragma once

#include "probe/worker.h"

namespace ucxkit::probe {

/// What a program needs, besides UCX, to send from a GPU's memory.
struct Gpu {
    int memory_type;
    /// As memcpy, in either direction. It returns 0 on success.
    int (*copy)(void *, const void *, size_t);
};

/// Those of cuda and rocm that the context can use.
Strings gpu_memories_of(const Context &context);

/// Makes the first GPU of that kind this thread's. Call it before UCX has a context.
Gpu open_gpu(const std::string &memory);

} // namespace ucxkit::probe
