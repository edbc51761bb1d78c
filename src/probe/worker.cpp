#include "probe/worker.h"

#include "probe/abi.h"

#include <cstdlib>

namespace ucxkit::probe {

Context::Context(const std::string &transports, Features features, const std::string &prefix)
{
    if (!transports.empty()) {
        setenv("UCX_TLS", transports.c_str(), 1);
    }
    void *settings = nullptr;
    require_ok(abi::ucp_config_read(prefix.empty() ? nullptr : prefix.c_str(), nullptr, &settings),
               "ucp_config_read");
    // UCX warns of a program that claims a newer version than its own.
    unsigned major = 0;
    unsigned minor = 0;
    unsigned release = 0;
    abi::ucp_get_version(&major, &minor, &release);
    abi::ContextParameters parameters;
    parameters.features = features == Features::all ? abi::all_features : abi::message_features;
    require_ok(abi::ucp_init_version(major, minor, &parameters, settings, &handle), "ucp_init");
    abi::ucp_config_release(settings);
    abi::ContextAttributes attributes;
    require_ok(abi::ucp_context_query(handle, &attributes), "ucp_context_query");
    memory_types = attributes.memory_types;
    request_size = attributes.request_size;
}

Context::~Context()
{
    abi::ucp_cleanup(handle);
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

} // namespace ucxkit::probe
