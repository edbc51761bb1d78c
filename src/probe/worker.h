#pragma once

#include "probe/library.h"

#include <cstdint>

namespace ucxkit::probe {

enum class Features { messages, all };
enum class Threads { single, multi };

/// A started UCX. It has opened its devices, and talks to nobody.
class Context {
public:
    /// With the settings in force, but for `transports`, which becomes UCX_TLS unless it is empty.
    /// With the prefix MPI, MPI_UCX_NAME overrides UCX_NAME.
    Context(const std::string &transports, Features features, const std::string &prefix = "");
    ~Context();
    Context(const Context &) = delete;
    Context &operator=(const Context &) = delete;

    /// `type` is one of those in abi.h.
    bool has_memory(int type) const { return (memory_types >> static_cast<unsigned>(type) & 1U) != 0; }
    /// Whether it can use memory other than the host's.
    bool has_gpu() const { return memory_types > 1; }

    ucp_context *handle = nullptr;
    uint64_t memory_types = 0;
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
