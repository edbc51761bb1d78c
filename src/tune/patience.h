#pragma once

#include <cstddef>
#include <optional>

namespace ucxkit::tune {

/// Tells a load that passes from one that stays. A node has its daemons, and a virtual one its neighbours.
class Patience {
public:
    void note_round() { rounds_++; }
    void note_free() { taken_since_.reset(); }

    /// Something else had the cores at this second. Returns whether they are still worth waiting for.
    bool note_taken(double now)
    {
        if (!taken_since_) {
            taken_since_ = now;
            disturbances_++;
        }
        return now - *taken_since_ < longest_wait && disturbances_ <= 20 + rounds_ / 2;
    }

private:
    /// In seconds. A wait may start just as the time runs out, and must end within the two minutes.
    static constexpr double longest_wait = 5;

    std::optional<double> taken_since_;
    size_t disturbances_ = 0;
    size_t rounds_ = 0;
};

} // namespace ucxkit::tune
