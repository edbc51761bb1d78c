#pragma once

#include "probe/crew.h"

namespace ucxkit::probe {

/// A crew of two, who swap their cards over a channel of their own.
class Pair : public Crew {
public:
    struct Member {
        /// 0 or 1.
        size_t number;
        const Channel &to_other;
        const Channel &to_parent;
    };

    explicit Pair(const std::function<void(const Member &)> &work) : Pair(work, Channel::make_ends()) {}

private:
    Pair(const std::function<void(const Member &)> &work, const std::array<Channel, 2> &between)
        : Crew(between.size(), [&](size_t number, const Channel &to_parent) {
              work({number, between.at(number), to_parent});
          })
    {
    }
};

} // namespace ucxkit::probe
