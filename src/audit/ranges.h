#pragma once

#include <algorithm>
#include <vector>

/// The standard algorithms, for a whole container.
namespace ucxkit::audit {

/// Null if there is none.
template <typename Range, typename Test> const auto *find_first(const Range &range, Test test)
{
    const auto found = std::find_if(range.begin(), range.end(), test);
    return found == range.end() ? nullptr : &*found;
}

template <typename Range, typename Test> bool any_of(const Range &range, Test test)
{
    return std::any_of(range.begin(), range.end(), test);
}

template <typename Range, typename Test> bool all_of(const Range &range, Test test)
{
    return std::all_of(range.begin(), range.end(), test);
}

template <typename Range, typename Test> bool none_of(const Range &range, Test test)
{
    return !any_of(range, test);
}

template <typename Map>
typename Map::mapped_type value_or(const Map &map, const typename Map::key_type &key,
                                   const typename Map::mapped_type &otherwise)
{
    const auto found = map.find(key);
    return found == map.end() ? otherwise : found->second;
}

/// What `make` gives for each item.
template <typename Range, typename Make> auto transformed(const Range &range, Make make)
{
    std::vector<decltype(make(*range.begin()))> results(range.size());
    std::transform(range.begin(), range.end(), results.begin(), make);
    return results;
}

} // namespace ucxkit::audit
