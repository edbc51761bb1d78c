#include "probe/worker.h"

#include "probe/abi.h"

#include <cstdlib>

namespace ucxkit::probe {
namespace {

abi::ContextAttributes attributes_of(ucp_context *context)
{
    abi::ContextAttributes attributes;
    require_ok(abi::ucp_context_query(context, &attributes), "ucp_context_query");
    return attributes;
}

} // namespace

Context::Context(const std::string &transports, Features features)
{
    setenv("UCX_TLS", transports.c_str(), 1);
    // UCX warns of a program that claims a newer version than its own.
    unsigned major = 0;
    unsigned minor = 0;
    unsigned release = 0;
    abi::ucp_get_version(&major, &minor, &release);
    abi::ContextParameters parameters;
    parameters.features = features == Features::all ? abi::all_features : abi::tag_feature;
    require_ok(abi::ucp_init_version(major, minor, &parameters, nullptr, &handle), "ucp_init");
}

Context::~Context()
{
    abi::ucp_cleanup(handle);
}

bool Context::has_gpu() const
{
    return (attributes_of(handle).memory_types & ~abi::host_memory) != 0;
}

size_t Context::request_size() const
{
    return attributes_of(handle).request_size;
}

void Context::print_resources() const
{
    abi::ucp_context_print_info(handle, stdout);
}

Worker::Worker(const Context &context, Threads threads)
{
    abi::WorkerParameters parameters;
    parameters.thread_mode = threads == Threads::multi ? abi::multi_thread : abi::single_thread;
    require_ok(abi::ucp_worker_create(context.handle, &parameters, &handle), "ucp_worker_create");
}

Worker::~Worker()
{
    abi::ucp_worker_destroy(handle);
}

std::string Worker::address() const
{
    char *bytes = nullptr;
    size_t size = 0;
    require_ok(abi::ucp_worker_get_address(handle, &bytes, &size), "ucp_worker_get_address");
    std::string address(bytes, size);
    abi::ucp_worker_release_address(handle, bytes);
    return address;
}

} // namespace ucxkit::probe
