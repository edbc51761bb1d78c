#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

namespace tune {

enum class Pattern { ping_pong, stream, both_ways, put, get };

inline constexpr std::array all_patterns = {Pattern::ping_pong, Pattern::stream, Pattern::both_ways,
                                            Pattern::put, Pattern::get};
constexpr size_t smallest_size = 8;
constexpr size_t largest_size = 16UL << 20U;

/// One thing that is timed.
struct Cell {
    Pattern pattern;
    size_t size;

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
Cells all_cells();

const char *name_of(Pattern pattern);
/// "256 KiB"
std::string size_text(size_t bytes);
/// "stream at 256 KiB"
std::string describe(const Cell &cell);
/// "UCX_A=1 UCX_B=2"
std::string describe(const Settings &settings);

} // namespace tune
