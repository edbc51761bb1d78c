#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace ucxkit::tune {

enum class Pattern { ping_pong, stream, both_ways, put, get };

inline constexpr std::array all_patterns = {Pattern::ping_pong, Pattern::stream, Pattern::both_ways,
                                            Pattern::put, Pattern::get};
constexpr size_t smallest_size = 8;
constexpr size_t largest_size = 16UL << 20U;

/// Two cores are near if they share a cache, and far otherwise, as on two dies or sockets.
/// The protocol that wins at one distance can lose at the other.
enum class Distance { near, far };

using Distances = std::set<Distance>;

inline const Distances all_distances = {Distance::near, Distance::far};

/// One thing that is timed.
struct Cell {
    Pattern pattern;
    size_t size;
    Distance distance = Distance::near;

    bool operator<(const Cell &other) const;
};

using Cells = std::vector<Cell>;
/// Nanoseconds for one message or operation.
using Times = std::map<Cell, double>;
/// The same, for each round.
using Samples = std::map<Cell, std::vector<double>>;
/// Variables of UCX, beyond those that are in force.
using Settings = std::map<std::string, std::string>;

/// The powers of two.
std::vector<size_t> all_sizes();
Cells all_cells(const Distances &distances);
Distances distances_in(const Samples &samples);
void add_round(Samples &samples, const Times &times);
size_t rounds_of(const Samples &samples, const Cell &cell);

const char *name_of(Pattern pattern);
const char *name_of(Distance distance);
/// "between any cores"
std::string describe(const Distances &distances);
/// "256 KiB"
std::string size_text(size_t bytes);
/// "stream at 256 KiB between cores that share a cache"
std::string describe(const Cell &cell);
/// "UCX_A=1 UCX_B=2"
std::string describe(const Settings &settings);

} // namespace ucxkit::tune
