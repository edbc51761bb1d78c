#include "probe/peer.h"
#include "tune/measure/node_meter.h"

#include <cstring>
#include <fmt/format.h>

namespace ucxkit::tune {
namespace {

/// One of the two processes of a trial. Both run the same patterns in the same order.
/// Each message is written before it is sent, and read and checked when it arrives, as programs do.
class Side {
public:
    explicit Side(const probe::Pair::Member &member)
        : leads_(member.number == 0), peer_("self,sm", probe::Threads::single, largest_size)
    {
        peer_.connect(member.to_other.exchange(peer_.card()));
    }

    /// Returns the nanoseconds for one message or operation.
    double time(Pattern pattern, size_t size)
    {
        // Enough for about a millisecond, and even for a ping-pong. Both sides must agree, so no clock
        // counts.
        const size_t count = 2 * std::max<size_t>(1, (2UL << 20U) / (size + 4096));
        // These pay for page faults, and for what the pattern before has left in the caches.
        run(pattern, size, count);
        const auto start = std::chrono::steady_clock::now();
        run(pattern, size, count);
        const std::chrono::duration<double, std::nano> spent = std::chrono::steady_clock::now() - start;
        return spent.count() / static_cast<double>(count);
    }

private:
    static constexpr uint64_t data_tag = 1;
    static constexpr uint64_t meeting_tag = 2;

    void run(Pattern pattern, size_t size, size_t count)
    {
        // A stream has several messages under way, each in a place of its own.
        const size_t depth = std::clamp<size_t>((512UL << 10U) / size, size == largest_size ? 1 : 2, 16);
        std::vector<probe::Request> under_way(pattern == Pattern::stream ? depth : 1);
        for (size_t number = 0; number < count; number++) {
            const size_t place = number % under_way.size();
            char *data = &peer_.buffer[place * size];
            if (pattern == Pattern::ping_pong && (number % 2 == 0) == leads_) {
                // UCX gives a send that blocks a higher rendezvous threshold.
                peer_.wait(send(data, size, number, probe::Sending::blocking));
            } else if (pattern == Pattern::ping_pong || (pattern == Pattern::stream && !leads_)) {
                check(receive(size), size, number);
            } else if (pattern == Pattern::stream) {
                peer_.wait(under_way[place]);
                under_way[place] = send(data, size, number);
            } else if (pattern == Pattern::both_ways) {
                probe::Request incoming = receive(size);
                peer_.wait(send(data, size, number));
                check(incoming, size, number);
            } else if (pattern == Pattern::put && leads_) {
                memset(data, static_cast<char>(number), size);
                peer_.wait(peer_.put(data, size));
                peer_.wait(peer_.flush());
            } else if (leads_) {
                peer_.wait(peer_.get(inbox_.data(), size));
            }
        }
        // Each side serves the other until both are done.
        under_way.push_back(peer_.receive(nullptr, 0, meeting_tag));
        under_way.push_back(peer_.send(nullptr, 0, meeting_tag));
        for (probe::Request request : under_way) {
            peer_.wait(request);
        }
    }

    probe::Request send(char *data, size_t size, size_t number,
                        probe::Sending sending = probe::Sending::nonblocking) const
    {
        memset(data, static_cast<char>(number), size);
        return peer_.send(data, size, data_tag, sending);
    }

    probe::Request receive(size_t size) { return peer_.receive(inbox_.data(), size, data_tag); }

    void check(probe::Request incoming, size_t size, size_t number) const
    {
        peer_.wait(incoming);
        probe::require(inbox_[0] == static_cast<char>(number) &&
                           memcmp(inbox_.data(), &inbox_[1], size - 1) == 0,
                       "the check of a message's content");
    }

    bool leads_;
    probe::Peer peer_;
    std::vector<char> inbox_ = std::vector<char>(largest_size);
};

} // namespace

void serve_timed_pair(const probe::Pair::Member &member)
{
    Side side(member);
    for (Strings order = words(member.to_parent.exchange("ready")); !order.empty();) {
        const double time = side.time(static_cast<Pattern>(std::stoi(order[0])), std::stoul(order[1]));
        order = words(member.to_parent.exchange(fmt::format("{}", time)));
    }
}

} // namespace ucxkit::tune
