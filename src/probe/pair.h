#pragma once

#include "common/child.h"

#include <array>
#include <memory>
#include <stdexcept>
#include <vector>

namespace ucxkit::probe {

/// One end of a socket that keeps packets apart. No packet is empty.
class Channel {
public:
    static std::array<Channel, 2> make_ends();
    Channel(Channel &&other) noexcept;
    ~Channel();

    void send(const std::string &packet) const;
    /// Waits for a packet. Returns "" if the other end is closed.
    std::string receive() const;
    /// Sends a packet, and receives one.
    std::string exchange(const std::string &packet) const;
    /// Whether receive() would return at once.
    bool is_ready() const;
    int descriptor() const { return descriptor_; }

private:
    explicit Channel(int descriptor) : descriptor_(descriptor) {}

    int descriptor_;
};

/// Its text tells how, as in "crashed (Aborted)".
struct PairFailed : std::runtime_error {
    PairFailed(const std::string &text, ChildResult result) : runtime_error(text), result(std::move(result))
    {
    }

    /// That of the process which is to blame.
    ChildResult result;
};

/// Two child processes, each for one Peer. They swap their cards, and take their orders, over channels.
class Pair {
public:
    struct Member {
        /// 0 or 1.
        size_t number;
        const Channel &to_other;
        const Channel &to_parent;
    };

    explicit Pair(const std::function<void(const Member &)> &work);
    /// Kills both, and removes the System V memory that they had no time to give up.
    ~Pair();

    /// Sends the packet to both.
    void tell(const std::string &packet) const;
    /// Returns a packet from each. Throws PairFailed if one ends, or is silent for `limit`.
    /// It calls `meanwhile`, which may throw, after each tenth of a second of silence.
    std::array<std::string, 2> hear(
        std::chrono::seconds limit, const std::function<void()> &meanwhile = [] {});
    /// Waits until both have ended.
    std::array<ChildResult, 2> wait(std::chrono::seconds limit);
    /// What the first has written so far.
    std::string output() const { return children_[0]->output(); }

private:
    PairFailed why_it_ended(size_t number, std::chrono::seconds limit);

    const time_t start_ = time(nullptr);
    std::vector<Channel> channels_;
    std::array<std::unique_ptr<Child>, 2> children_;
};

} // namespace ucxkit::probe
