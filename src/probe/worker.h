#pragma once

#include "probe/library.h"

namespace ucxkit::probe {

enum class Features { tags, all };
enum class Threads { single, multi };

/// A started UCX. It has opened its devices, and talks to nobody.
class Context {
public:
    /// With the settings in force, but for `transports`, which becomes UCX_TLS.
    Context(const std::string &transports, Features features);
    ~Context();
    Context(const Context &) = delete;
    Context &operator=(const Context &) = delete;

    ucp_context *handle = nullptr;
    /// Whether it can use memory other than the host's.
    bool has_gpu = false;
    size_t request_size = 0;
};

/// It opens each transport of the context, and removes their shared memory when it goes.
class Worker {
public:
    Worker(const Context &context, Threads threads);
    ~Worker();
    Worker(const Worker &) = delete;
    Worker &operator=(const Worker &) = delete;

    ucp_worker *handle = nullptr;
};

} // namespace ucxkit::probe
