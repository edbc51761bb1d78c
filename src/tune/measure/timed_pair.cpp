#include "tune/measure/timed_pair.h"

#include "tune/meter.h"

#include <fmt/format.h>
#include <random>

namespace ucxkit::tune {
namespace {

/// The slowest cell takes about a tenth of a second.
constexpr std::chrono::seconds longest_silence(5);

probe::Pair start_pair(const Settings &settings, const Cores &cores)
{
    const unsigned seed = std::random_device()();
    return probe::Pair([&](const probe::Pair::Member &member) {
        for (const auto &[name, value] : settings) {
            setenv(name.c_str(), value.c_str(), 1);
        }
        pin_to(cores[member.number]);
        serve_timed_pair(member, seed);
    });
}

} // namespace

TimedPair::TimedPair(const Settings &settings, const Cores &cores)
    : settings_(settings), pair_(start_pair(settings, cores))
{
    hear("at its start");
}

double TimedPair::time(const Cell &cell)
{
    pair_.tell(fmt::format("{} {}", static_cast<int>(cell.pattern), cell.size));
    return std::stod(hear("in " + describe(cell)));
}

std::string TimedPair::hear(const std::string &occasion)
{
    try {
        return pair_.hear(longest_silence)[0];
    } catch (const probe::CrewFailed &failure) {
        throw TrialFailed(settings_, failure.what() + (" " + occasion));
    }
}

} // namespace ucxkit::tune
