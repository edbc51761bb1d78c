#include "probe/trial.h"

#include "common/private_directory.h"
#include "probe/messenger.h"

#include <cstring>
#include <fmt/format.h>

namespace ucxkit::probe {
namespace {

/// With these, UCX tells why it drops a device, and which protocols it picks.
const Variables telling_log = {{"UCX_LOG_LEVEL", "debug"}, {"UCX_PROTO_INFO", "y"}};

/// By Order.
constexpr std::array activities = {
    "loading its libraries",   "opening its modules and devices", "creating a worker", "connecting",
    "sending a small message", "sending a large message",         "doing a put",       "doing a get",
    "describing an endpoint"};

/// An earlier route has tables of its own, and may have had errors that did no harm.
std::string of_last_route(const std::string &log)
{
    const size_t mark = log.rfind(route_mark);
    return mark == std::string::npos ? log : log.substr(mark + strlen(route_mark));
}

/// The two processes of a trial, from the parent's side.
class Session {
public:
    explicit Session(const Plan &plan)
        : limit_(plan.limit), pair_([&](const Pair::Member &member) {
              set_variables(telling_log);
              serve_orders(plan, member);
          })
    {
    }

    /// Returns the first process's answer, or nothing if the second has none. Throws Failure.
    std::string order(Order order, size_t route = 0)
    {
        const auto limit = order < Order::connect ? limit_ : std::max(limit_ / 4, std::chrono::seconds(1));
        pair_.tell(packet_for(order, route));
        try {
            const std::array<std::string, 2> answers = pair_.hear(limit, [&] { watch(order); });
            return answers[answers[1].size() == 1 ? 1 : 0].substr(1);
        } catch (const PairFailed &failed) {
            throw failure_of(order, failed.result, limit);
        }
    }

    /// Throws Failure, and leaves in `trial` what it has learnt.
    void start(Trial &trial)
    {
        const Strings cpu = split(order(Order::load), '\n');
        trial.cpu_vendor = cpu.front();
        trial.cpu_model = cpu.back();
        const std::string context = order(Order::open);
        trial.gpu_memories = words(context.substr(0, context.find('\n')));
        trial.resources = resources_in(context);
        order(Order::create_worker);
    }

    std::string log() const { return pair_.output(); }

private:
    /// A UCX that cannot lock memory tries again for ever.
    void watch(Order order) const
    {
        constexpr size_t most_errors = 100;
        DeferredSignals::stop_if_signalled();
        if (const std::string text = of_last_route(log()); count_errors_in(text) > most_errors) {
            throw Failure{std::string("keeps failing while ") + activities.at(static_cast<size_t>(order)),
                          complaint_in(text), true};
        }
    }

    static Failure failure_of(Order order, const ChildResult &result, std::chrono::seconds limit)
    {
        const Strings lines = lines_of(result.output);
        const bool is_orderly = result.end == ChildResult::End::failed && !lines.empty() &&
                                starts_with(lines.back(), failure_mark);
        std::string how = is_orderly ? "fails" : fmt::format("exits with status {}", result.code);
        if (result.end == ChildResult::End::killed) {
            how = fmt::format("crashes ({})", strsignal(result.code));
        } else if (result.end == ChildResult::End::timed_out) {
            how = fmt::format("hangs for {} s", limit.count());
        }
        return {how + " while " + activities.at(static_cast<size_t>(order)),
                complaint_in(of_last_route(result.output)), is_orderly};
    }

    std::chrono::seconds limit_;
    Pair pair_;
};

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
    if (journey.memory != "host") {
        return std::nullopt;
    }
    Strings transports = journey.lanes.messages;
    if (operation != Operation::tag) {
        return journey.lanes.remote_memory.empty() ? transports : journey.lanes.remote_memory;
    }
    for (const std::string &name : journey.lanes.large_messages) {
        if (!has(transports, name)) {
            transports.push_back(name);
        }
    }
    return transports;
}

/// Throws Failure, and leaves in `journey` what it has learnt.
void send_messages(Session &session, const std::vector<Journey> &earlier, Journey &journey)
{
    const auto note_transports = [&](Operation operation) {
        // The lanes can change while the two sides agree on them.
        const std::string endpoint = session.order(Order::describe);
        journey.lanes = lanes_in(endpoint);
        journey.transports.at(static_cast<size_t>(operation)) =
            transports_for(operation, journey, of_last_route(session.log()) + endpoint, earlier);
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
        const std::string endpoint = session.order(Order::connect, earlier.size());
        if (endpoint.empty()) {
            journey.unreachable = complaint_in(of_last_route(session.log()));
        } else {
            journey.lanes = lanes_in(endpoint);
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
        Session(plan).start(ignored);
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
        session.emplace(plan).start(trial);
        trial.log = session->log();
        while (trial.journeys.size() < plan.routes.size()) {
            if (!trial.journeys.empty() && trial.journeys.back().failure) {
                session.emplace(plan).start(trial);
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

bool is_overridden(const std::string &name)
{
    return harmless_output.count(name) + telling_log.count(name) != 0;
}

} // namespace ucxkit::probe
