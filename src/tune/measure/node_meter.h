#pragma once

#include "../cores.h"
#include "../meter.h"

#include <chrono>

namespace tune {

/// Measures on this node, and shows its progress on standard error.
class NodeMeter : public Meter {
public:
    NodeMeter(const Cores &cores, double seconds);

    /// Repeats a round if something else had wanted the cores, and throws TooBusy if that keeps happening.
    std::vector<Times> measure(const std::vector<Settings> &contestants, const Cells &cells) override;
    double seconds_left() const override;
    void announce(const std::string &step) override;

private:
    std::vector<Times> run_round(const std::vector<Settings> &contestants, const Cells &cells);
    /// Throws TooBusy.
    bool is_undisturbed();
    double seconds_spent() const;

    Cores cores_;
    double seconds_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    size_t rounds_ = 0;
    size_t disturbances_ = 0;
};

} // namespace tune
