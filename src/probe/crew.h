#pragma once

#include "common/child.h"
#include "common/text.h"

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
struct CrewFailed : std::runtime_error {
    CrewFailed(const std::string &text, ChildResult result) : runtime_error(text), result(std::move(result))
    {
    }

    /// That of the process which is to blame.
    ChildResult result;
};

/// Child processes, each for one Peer, that take their orders over channels.
class Crew {
public:
    /// `work` gets the number of its process, and the channel to the parent.
    Crew(size_t count, const std::function<void(size_t, const Channel &)> &work);
    /// Kills them, and removes the System V memory that they had no time to give up.
    ~Crew();

    /// Sends the packet to all, or to one.
    void tell(const std::string &packet) const;
    void tell(size_t number, const std::string &packet) const { channels_.at(number).send(packet); }
    /// Returns a packet from each. Throws CrewFailed if one ends, or is silent for `limit`.
    /// It calls `meanwhile`, which may throw, after each tenth of a second of silence.
    Strings hear(
        std::chrono::seconds limit, const std::function<void()> &meanwhile = [] {});
    /// Waits until all have ended.
    std::vector<ChildResult> wait(std::chrono::seconds limit);
    /// What the first has written so far.
    std::string output() const { return children_.front()->output(); }

private:
    CrewFailed why_it_ended(size_t number, std::chrono::seconds limit);

    const time_t start_ = time(nullptr);
    std::vector<Channel> channels_;
    std::vector<std::unique_ptr<Child>> children_;
};

} // namespace ucxkit::probe
