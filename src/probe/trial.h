#pragma once

#include "probe/plan.h"
#include "probe/ucx_text.h"

#include <array>

/// A trial starts UCX as a job would, in two child processes that send each other checked messages.
namespace ucxkit::probe {

/// What became of the messages on one route.
struct Journey {
    Route route;
    std::string memory = "host";
    /// The transports of each Operation that delivered. Nothing if UCX does not tell them.
    std::array<std::optional<Strings>, operations.size()> transports{Strings(), Strings(), Strings()};
    Lanes lanes;
    /// UCX's reason, if it has no transport for the route.
    std::optional<std::string> unreachable;
    std::optional<Failure> failure;
    /// If so, only put or get can have failed.
    bool delivers_tags = false;
    /// The transports that had the tagged message which failed.
    Strings suspects;

    const std::optional<Strings> &transports_of(Operation operation) const
    {
        return transports.at(static_cast<size_t>(operation));
    }
};

struct Trial {
    std::string cpu_vendor;
    std::string cpu_model;
    std::vector<Resource> resources;
    /// The kinds that UCX can use here, such as cuda.
    Strings gpu_memories;
    /// Why UCX does not start. There are then no journeys.
    std::optional<Failure> failure;
    /// The one of Plan::modules that causes that.
    std::optional<std::string> faulty_module;
    std::vector<Journey> journeys;
    /// For the caller: why a trial with each of those memories did not start.
    std::map<std::string, Failure> gpu_failures;
    /// Up to the creation of the worker.
    std::string log;
};

Trial run_trial(const Plan &plan);

} // namespace ucxkit::probe
