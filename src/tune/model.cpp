#include "tune/model.h"

#include "common/sizes.h"
#include "common/text.h"

#include <tuple>

namespace ucxkit::tune {

bool Cell::operator<(const Cell &other) const
{
    return std::tie(distance, pattern, size) < std::tie(other.distance, other.pattern, other.size);
}

std::vector<size_t> all_sizes()
{
    std::vector<size_t> sizes;
    for (size_t size = smallest_size; size <= largest_size; size *= 2) {
        sizes.push_back(size);
    }
    return sizes;
}

Cells all_cells(const Distances &distances)
{
    Cells cells;
    for (const Distance distance : distances) {
        for (const Pattern pattern : all_patterns) {
            for (const size_t size : all_sizes()) {
                cells.push_back({pattern, size, distance});
            }
        }
    }
    return cells;
}

Distances distances_in(const Samples &samples)
{
    Distances distances;
    for (const auto &[cell, times] : samples) {
        distances.insert(cell.distance);
    }
    return distances;
}

void add_round(Samples &samples, const Times &times)
{
    for (const auto &[cell, time] : times) {
        samples[cell].push_back(time);
    }
}

size_t rounds_of(const Samples &samples, const Cell &cell)
{
    const auto found = samples.find(cell);
    return found == samples.end() ? 0 : found->second.size();
}

const char *name_of(Pattern pattern)
{
    constexpr std::array names = {"ping-pong", "stream", "both-ways", "put", "get"};
    return names.at(static_cast<size_t>(pattern));
}

const char *name_of(Distance distance)
{
    return distance == Distance::near ? "near" : "far";
}

std::string describe(const Distances &distances)
{
    return distances.size() > 1             ? "between any cores"
           : has(distances, Distance::near) ? "between cores that share a cache"
                                            : "between cores that share no cache";
}

std::string size_text(size_t bytes)
{
    return size_in_words(bytes, "B");
}

std::string describe(const Cell &cell)
{
    return std::string(name_of(cell.pattern)) + " at " + size_text(cell.size) + " " +
           describe(Distances{cell.distance});
}

std::string describe(const Settings &settings)
{
    Strings assignments;
    for (const auto &[name, value] : settings) {
        assignments.push_back(name + "=" + value);
    }
    return settings.empty() ? "the present settings" : join(assignments, " ");
}

} // namespace ucxkit::tune
