#include "probe/session.h"

#include "common/private_directory.h"

#include <cstring>
#include <fmt/format.h>

namespace ucxkit::probe {
namespace {

/// With these, UCX tells why it drops a device, and which protocols it picks.
const Variables telling_log = {{"UCX_LOG_LEVEL", "debug"}, {"UCX_PROTO_INFO", "y"}};

/// By Order.
constexpr std::array activities = {"loading its libraries",
                                   "opening its modules and devices",
                                   "creating a worker",
                                   "packing its address",
                                   "connecting",
                                   "sending a small message",
                                   "sending a large message",
                                   "doing a put",
                                   "doing a get",
                                   "describing an endpoint",
                                   "timing small messages",
                                   "timing large messages",
                                   "parting"};

void override_settings(const Plan &plan)
{
    for (const Variables &variables : {harmless_output, telling_log, plan.variables}) {
        set_variables(variables);
        for (const auto &variable : plan.prefix.empty() ? Variables() : variables) {
            unsetenv((plan.prefix + "_" + variable.first).c_str());
        }
    }
}

/// An earlier route has tables of its own, and may have had errors that did no harm.
std::string of_last_route(const std::string &log)
{
    const size_t mark = log.rfind(route_mark);
    return mark == std::string::npos ? log : log.substr(mark + strlen(route_mark));
}

Failure failure_of(Order order, const ChildResult &result, std::chrono::seconds limit)
{
    const Strings lines = lines_of(result.output);
    const bool is_orderly =
        result.end == ChildResult::End::failed && !lines.empty() && starts_with(lines.back(), failure_mark);
    std::string how = is_orderly ? "fails" : fmt::format("exits with status {}", result.code);
    if (result.end == ChildResult::End::killed) {
        how = fmt::format("crashes ({})", strsignal(result.code));
    } else if (result.end == ChildResult::End::timed_out) {
        how = fmt::format("hangs for {} s", limit.count());
    }
    return {how + " while " + activities.at(static_cast<size_t>(order)),
            complaint_in(of_last_route(result.output)), is_orderly};
}

} // namespace

bool is_overridden(const std::string &name)
{
    return harmless_output.count(name) + telling_log.count(name) != 0;
}

Session::Session(const Plan &plan, size_t count, std::function<void()> meanwhile)
    : count_(count), limit_(plan.limit), meanwhile_(std::move(meanwhile)),
      crew_(count, [&](size_t, const Channel &to_parent) {
          override_settings(plan);
          serve_orders(plan, to_parent);
      })
{
}

std::string Session::log_of_route() const
{
    return of_last_route(log());
}

Strings Session::order_each(Order order, const Strings &arguments)
{
    const auto watch = [&] {
        DeferredSignals::stop_if_signalled();
        meanwhile_();
        // A UCX that cannot lock memory tries again for ever.
        constexpr size_t most_errors = 100;
        if (const std::string text = log_of_route(); count_errors_in(text) > most_errors) {
            throw Failure{std::string("keeps failing while ") + activities.at(static_cast<size_t>(order)),
                          complaint_in(text), true};
        }
    };
    for (size_t number = 0; number < count_; number++) {
        crew_.tell(number, static_cast<char>(order) + arguments.at(number));
    }
    const auto limit = order < Order::card ? limit_ : std::max(limit_ / 4, std::chrono::seconds(1));
    try {
        Strings answers = crew_.hear(limit, watch);
        for (std::string &answer : answers) {
            answer.erase(0, 1);
        }
        return answers;
    } catch (const CrewFailed &failed) {
        throw failure_of(order, failed.result, limit);
    }
}

} // namespace ucxkit::probe
