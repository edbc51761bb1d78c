#include "tune/cores.h"

#include <algorithm>

namespace ucxkit::tune {
namespace {

/// No line comes from another die so fast. It settles the case where the home core reads from its
/// private cache, which on Zen 5 can outlast any attempt to empty it.
constexpr double surely_near_nanoseconds = 50;
/// On an AMD EPYC, a near core takes about 1.3 times as long as the one that wrote, and a far one 7 times.
constexpr double most_near_ratio = 2.5;
/// In a row, since Zen 5 keeps a line in its shared cache only after several uses, and a far core's
/// reading starts that again.
constexpr int readings_at_home = 6;
constexpr int readings_abroad = 2;

/// Noise only adds time.
double fastest_of(int count, const Reading &reading)
{
    double fastest = reading();
    for (int done = 1; done < count; done++) {
        fastest = std::min(fastest, reading());
    }
    return fastest;
}

} // namespace

Distance distance_by(const Reading &at_home, const Reading &abroad)
{
    if (abroad() <= surely_near_nanoseconds) {
        return Distance::near;
    }
    // Taken anew each time: on a Xeon, the load of other cores can make the cache three times as slow.
    const double most_near =
        std::max(surely_near_nanoseconds, most_near_ratio * fastest_of(readings_at_home, at_home));
    return fastest_of(readings_abroad, abroad) <= most_near ? Distance::near : Distance::far;
}

} // namespace ucxkit::tune
