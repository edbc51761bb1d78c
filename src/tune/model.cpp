#include "tune/model.h"

#include "common/sizes.h"
#include "common/text.h"

#include <tuple>

namespace ucxkit::tune {

bool Cell::operator<(const Cell &other) const
{
    return std::tie(distance, pattern, size) < std::tie(other.distance, other.pattern, other.size);
}

Distances distances_in(const Samples &samples)
{
    Distances distances;
    for (const auto &[cell, times] : samples) {
        distances.insert(cell.distance);
    }
    return distances;
}

Distances part_of(const Distances &distances, bool is_near)
{
    Distances part;
    std::copy_if(distances.begin(), distances.end(), std::inserter(part, part.end()),
                 [&](Distance distance) { return (distance == Distance::near) == is_near; });
    return part;
}

const char *name_of(Pattern pattern)
{
    constexpr std::array names = {"ping-pong", "stream", "both-ways", "put", "get", "job"};
    return names.at(static_cast<size_t>(pattern));
}

const char *describe(Distance distance)
{
    constexpr std::array texts = {"between cores that share an L3 cache",
                                  "between cores that share no L3 cache", "between NUMA nodes",
                                  "between sockets", "for this job"};
    return texts.at(static_cast<size_t>(distance));
}

std::string describe(const Settings &settings)
{
    Strings assignments;
    for (const auto &[name, value] : settings) {
        assignments.push_back(name + "=" + value);
    }
    return settings.empty() ? "the present settings" : join(assignments, " ");
}

std::string size_text(size_t bytes)
{
    return size_in_words(bytes, "B");
}

} // namespace ucxkit::tune
