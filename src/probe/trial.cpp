#include "probe/trial.h"

#include "probe/session.h"

namespace ucxkit::probe {
namespace {

/// Throws Failure, and leaves in `trial` what it has learnt.
void start(Session &session, Trial &trial)
{
    const Strings cpu = split(session.order(Order::load), '\n');
    trial.cpu_vendor = cpu.front();
    trial.cpu_model = cpu.back();
    const std::string context = session.order(Order::open);
    trial.gpu_memories = words(context.substr(0, context.find('\n')));
    trial.resources = resources_in(context);
    session.order(Order::create_worker);
}

/// UCX prints the table of put or get only for the first of the endpoints that are alike.
std::optional<Strings> transports_for(Operation operation, const Journey &journey, std::string_view text,
                                      const std::vector<Journey> &earlier)
{
    if (auto transports = transports_in_table(text, operation, journey.memory != "host")) {
        return transports;
    }
    for (const Journey &other : earlier) {
        if (!other.failure && other.lanes.text == journey.lanes.text) {
            return other.transports_of(operation);
        }
    }
    // Without tables of protocols, as before 1.16, the lanes tell, but not which of them reach a GPU.
    return journey.memory == "host" ? std::optional(journey.lanes.transports_for(operation)) : std::nullopt;
}

/// Throws Failure, and leaves in `journey` what it has learnt.
void send_messages(Session &session, const std::vector<Journey> &earlier, Journey &journey)
{
    const auto note_transports = [&](Operation operation) {
        // The lanes can change while the two sides agree on them.
        const std::string endpoint = session.order(Order::describe);
        journey.lanes = lanes_in(endpoint);
        journey.transports.at(static_cast<size_t>(operation)) =
            transports_for(operation, journey, session.log_of_route() + endpoint, earlier);
    };
    journey.suspects = journey.lanes.messages;
    session.order(Order::small_message);
    if (!journey.lanes.large_messages.empty()) {
        journey.suspects = journey.lanes.large_messages;
    }
    session.order(Order::large_message);
    note_transports(Operation::tag);
    journey.suspects.clear();
    journey.delivers_tags = true;
    // The old protocols have put and get for a GPU's memory only over an adapter, and crash elsewhere.
    if (!journey.transports_of(Operation::tag)) {
        journey.transports = {};
        return;
    }
    session.order(Order::put);
    note_transports(Operation::put);
    session.order(Order::get);
    note_transports(Operation::get);
}

Journey travel(Session &session, const Plan &plan, const std::vector<Journey> &earlier)
{
    Journey journey;
    journey.route = plan.routes[earlier.size()];
    journey.memory = plan.memory;
    try {
        const Route &route = journey.route;
        const Strings cards = session.order_each(Order::card, Strings(2, {static_cast<char>(route.place)}));
        const Strings endpoints =
            session.order_each(Order::connect, {connection_to(cards[1], true, route.handles_peer_errors),
                                                connection_to(cards[0], false, route.handles_peer_errors)});
        if (has(endpoints, "")) {
            journey.unreachable = complaint_in(session.log_of_route());
        } else {
            journey.lanes = lanes_in(endpoints.front());
            send_messages(session, earlier, journey);
        }
    } catch (const Failure &failure) {
        journey.failure = failure;
    }
    return journey;
}

bool breaks_with_modules(Plan plan, const std::string &modules)
{
    plan.variables["UCX_MODULES"] = modules;
    try {
        Trial ignored;
        Session session(plan, 2);
        start(session, ignored);
    } catch (const Failure &failure) {
        return !failure.is_orderly;
    }
    return false;
}

std::optional<std::string> find_faulty_module(const Plan &plan)
{
    if (plan.modules.empty() || breaks_with_modules(plan, "none")) {
        return std::nullopt;
    }
    for (const std::string &modules : plan.modules) {
        if (breaks_with_modules(plan, modules)) {
            return modules;
        }
    }
    return std::nullopt;
}

} // namespace

Trial run_trial(const Plan &plan)
{
    Trial trial;
    std::optional<Session> session;
    try {
        start(session.emplace(plan, 2), trial);
        trial.log = session->log();
        while (trial.journeys.size() < plan.routes.size()) {
            if (!trial.journeys.empty() && trial.journeys.back().failure) {
                start(session.emplace(plan, 2), trial);
            }
            trial.journeys.push_back(travel(*session, plan, trial.journeys));
        }
    } catch (const Failure &failure) {
        trial.log = session->log();
        session.reset();
        trial.journeys.clear();
        trial.failure = failure;
        trial.faulty_module = failure.is_orderly ? std::nullopt : find_faulty_module(plan);
    }
    return trial;
}

} // namespace ucxkit::probe
