#pragma once

#include "probe/library.h"

#include <array>
#include <cstdint>
#include <cstdio>

/// What the probe calls in UCX, whose ABI is stable. Declared here, it needs neither UCX's headers nor its
/// libraries at build time. test/tune/layout.cpp holds it against the headers.
namespace ucxkit::probe::abi {

using Status = int8_t;
constexpr Status in_progress = 1;
constexpr Status unreachable = -6;
/// An operation returns null if it is done, a status from this one to -1, or else a request.
constexpr Status lowest_status = -100;

/// Tags, put and get.
constexpr uint64_t message_features = 0b11;
/// Tags, put and get, atomics of both widths, streams and active messages.
constexpr uint64_t all_features = 0b1101111;
constexpr int host_memory = 0;
constexpr int cuda_memory = 1;
constexpr int rocm_memory = 3;
constexpr uint32_t network_only = 1;
constexpr int peer_error_handling = 1;
constexpr int single_thread = 0;
constexpr int multi_thread = 2;
/// The mask of a send that the caller is going to wait for.
constexpr uint32_t fast_completion = 1U << 17U;

// Each structure starts with a mask of the fields that count, and ends with room for those that we do not
// use.
using Room = std::array<uint64_t, 32>;

struct ContextParameters {
    uint64_t mask = 0b1;
    uint64_t features = 0;
    Room rest{};
};

struct ContextAttributes {
    uint64_t mask = 0b101;
    size_t request_size = 0;
    int thread_mode = 0;
    uint64_t memory_types = 0;
    Room rest{};
};

struct WorkerParameters {
    uint64_t mask = 0b1;
    int thread_mode = single_thread;
    Room rest{};
};

struct WorkerAttributes {
    uint64_t mask = 0b110;
    int thread_mode = 0;
    uint32_t address_flags = 0;
    char *address = nullptr;
    size_t address_size = 0;
    Room rest{};
};

struct EndpointParameters {
    uint64_t mask = 0b11;
    const void *address = nullptr;
    int error_mode = 0;
    Room rest{};
};

struct MapParameters {
    uint64_t mask = 0b10110;
    void *address = nullptr;
    size_t length = 0;
    /// UCX allocates the memory.
    unsigned flags = 0b10;
    unsigned protection = 0;
    int memory_type = host_memory;
    Room rest{};
};

struct MapAttributes {
    uint64_t mask = 0b1;
    void *address = nullptr;
    Room rest{};
};

struct RequestParameters {
    uint32_t mask = 0;
    Room rest{};
};

template <typename Signature> class Function;

/// It is looked up in this process on its first call.
template <typename Result, typename... Arguments> class Function<Result(Arguments...)> {
public:
    constexpr explicit Function(const char *name) : name_(name) {}

    Result operator()(Arguments... arguments)
    {
        if (address_ == nullptr) {
            address_ = reinterpret_cast<Result (*)(Arguments...)>(find_function(name_));
        }
        return address_(arguments...);
    }

private:
    const char *name_;
    Result (*address_)(Arguments...) = nullptr;
};

#define UCX_FUNCTION(name, ...) inline Function<__VA_ARGS__> name(#name)

UCX_FUNCTION(ucs_status_string, const char *(Status));
UCX_FUNCTION(ucs_get_cpu_clocks_per_sec, double());
UCX_FUNCTION(ucp_get_version, void(unsigned *, unsigned *, unsigned *));
UCX_FUNCTION(ucp_get_version_string, const char *());

UCX_FUNCTION(ucp_config_read, Status(const char *, const char *, void **));
UCX_FUNCTION(ucp_config_release, void(void *));
UCX_FUNCTION(ucp_init_version, Status(unsigned, unsigned, const ContextParameters *, void *, ucp_context **));
UCX_FUNCTION(ucp_context_query, Status(ucp_context *, ContextAttributes *));
UCX_FUNCTION(ucp_context_print_info, void(ucp_context *, FILE *));
UCX_FUNCTION(ucp_cleanup, void(ucp_context *));

UCX_FUNCTION(ucp_worker_create, Status(ucp_context *, const WorkerParameters *, ucp_worker **));
UCX_FUNCTION(ucp_worker_query, Status(ucp_worker *, WorkerAttributes *));
UCX_FUNCTION(ucp_worker_release_address, void(ucp_worker *, char *));
UCX_FUNCTION(ucp_worker_progress, unsigned(ucp_worker *));
UCX_FUNCTION(ucp_worker_destroy, void(ucp_worker *));
UCX_FUNCTION(ucp_ep_create, Status(ucp_worker *, const EndpointParameters *, ucp_ep **));
UCX_FUNCTION(ucp_ep_print_info, void(ucp_ep *, FILE *));

UCX_FUNCTION(ucp_mem_map, Status(ucp_context *, const MapParameters *, ucp_mem **));
UCX_FUNCTION(ucp_mem_query, Status(ucp_mem *, MapAttributes *));
UCX_FUNCTION(ucp_mem_unmap, Status(ucp_context *, ucp_mem *));
UCX_FUNCTION(ucp_rkey_pack, Status(ucp_context *, ucp_mem *, char **, size_t *));
UCX_FUNCTION(ucp_rkey_buffer_release, void(char *));
UCX_FUNCTION(ucp_ep_rkey_unpack, Status(ucp_ep *, const char *, ucp_rkey **));
UCX_FUNCTION(ucp_rkey_destroy, void(ucp_rkey *));

using Options = const RequestParameters *;
UCX_FUNCTION(ucp_tag_send_nbx, void *(ucp_ep *, const void *, size_t, uint64_t, Options));
UCX_FUNCTION(ucp_tag_recv_nbx, void *(ucp_worker *, void *, size_t, uint64_t, uint64_t, Options));
UCX_FUNCTION(ucp_put_nbx, void *(ucp_ep *, const void *, size_t, uint64_t, ucp_rkey *, Options));
UCX_FUNCTION(ucp_get_nbx, void *(ucp_ep *, void *, size_t, uint64_t, ucp_rkey *, Options));
UCX_FUNCTION(ucp_ep_flush_nbx, void *(ucp_ep *, Options));
UCX_FUNCTION(ucp_request_check_status, Status(void *));
UCX_FUNCTION(ucp_request_free, void(void *));

#undef UCX_FUNCTION

} // namespace ucxkit::probe::abi
