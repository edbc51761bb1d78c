#pragma once

#include "tune/measure/range_finder.h"
#include "tune/meter.h"
#include "tune/patience.h"

#include <chrono>

namespace ucxkit::tune {

/// Measures on this node, and shows its progress on standard error.
class NodeMeter : public Meter {
public:
    NodeMeter(const std::vector<Cores> &pairs, double seconds);

    Distances distances_in_reach() override;
    bool can_cores_move() const override;
    /// Repeats a round if something else had wanted the cores, and throws TooBusy if that keeps happening.
    std::vector<Times> measure(const std::vector<Settings> &candidates, const Cells &cells) override;
    double seconds_left() const override;
    void announce(const std::string &step) override;

private:
    std::vector<Times> run_round(const std::vector<Settings> &candidates, const Cells &cells);
    /// Adds the cells that `times` lacks, if the pair is at their distance both before and after them.
    void run_on(const Cores &pair, const std::vector<Settings> &candidates, const Cells &cells,
                std::vector<Times> &times);
    /// Lets a moment pass, in which the cores may move.
    void await_move();
    /// Throws TooBusy.
    bool is_undisturbed();
    double seconds_spent() const;

    std::vector<Cores> pairs_;
    RangeFinder range_finder_;
    double seconds_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    size_t rounds_ = 0;
    Patience patience_;
    std::set<std::string> announced_;
};

} // namespace ucxkit::tune
