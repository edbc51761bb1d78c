#include "tune/meter.h"

#include "common/private_directory.h"

#include <fmt/format.h>

namespace ucxkit::tune {

double Meter::seconds_spent() const
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Meter::announce(const std::string &step) const
{
    fputs(fmt::format("[{:3.0f} of at most {:.0f} s] {}\n", seconds_spent(), seconds_, step).c_str(), stderr);
}

void stop_if_interrupted()
{
    try {
        DeferredSignals::stop_if_signalled();
    } catch (const std::runtime_error &) {
        throw Stopped(Answer::interrupted, "Interrupted. No setting was written.");
    }
}

} // namespace ucxkit::tune
