#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace ucxkit::tune {

/// `job` stands for a whole run of the user's command.
enum class Pattern { ping_pong, stream, both_ways, put, get, job };

inline constexpr std::array node_patterns = {Pattern::ping_pong, Pattern::stream, Pattern::both_ways,
                                             Pattern::put, Pattern::get};
/// Each power of two between these is timed.
constexpr size_t smallest_size = 8;
constexpr size_t largest_size = 16UL << 20U;

/// The widest border between two cores. The protocol that wins at one distance can lose at another.
/// `near` cores share an L3 cache, the next three are far, and a job places its processes itself.
enum class Distance { near, cache, numa, socket, job };

using Distances = std::set<Distance>;

/// One thing that is timed.
struct Cell {
    Pattern pattern;
    size_t size;
    Distance distance;

    bool operator<(const Cell &other) const;
};

constexpr Cell whole_job{Pattern::job, 0, Distance::job};

/// Nanoseconds for one message or operation, or what a job costs. Less is better.
using Times = std::map<Cell, double>;
/// The same, for each round. The cells of one distance have the same rounds.
using Samples = std::map<Cell, std::vector<double>>;
/// Variables of UCX, beyond those that are in force.
using Settings = std::map<std::string, std::string>;

Distances distances_in(const Samples &samples);
/// Those that are near, or else those that are far.
Distances part_of(const Distances &distances, bool is_near);

const char *name_of(Pattern pattern);
/// "between cores that share an L3 cache"
const char *describe(Distance distance);
/// "UCX_A=1 UCX_B=2"
std::string describe(const Settings &settings);
/// "256 KiB"
std::string size_text(size_t bytes);

} // namespace ucxkit::tune
