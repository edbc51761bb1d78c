#include "probe/peer.h"
#include "tune/measure/node_meter.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <fmt/format.h>
#include <utility>

namespace ucxkit::tune {
namespace {

constexpr uint64_t data_tag = 1;
constexpr uint64_t meeting_tag = 2;

/// Enough for about a millisecond. Both sides must agree, so it depends on no clock.
size_t count_for(const Cell &cell)
{
    const bool awaits_no_answer = cell.pattern == Pattern::stream || cell.pattern == Pattern::put;
    const size_t overhead_in_bytes = awaits_no_answer ? 256 : 4096;
    return std::max<size_t>(2, (4UL << 20U) / (cell.size + overhead_in_bytes));
}

/// How many messages of a stream are under way at once, each in a place of its own.
/// It is well below their count, or only the filling of the pipe would be timed.
size_t depth_for(size_t size)
{
    return size == largest_size ? 1 : std::clamp<size_t>((512UL << 10U) / size, 2, 16);
}

/// How many go untimed, since they pay for what the cell before has left in the caches.
size_t lead_in_for(const Cell &cell)
{
    const bool floods = cell.pattern == Pattern::stream || cell.pattern == Pattern::both_ways;
    // Beyond a core's own cache, the first 16 MiB take up to 1.5 times as long, most of all when eager.
    if (floods && cell.size >= 256UL << 10U) {
        return (16UL << 20U) / cell.size;
    }
    const size_t count = count_for(cell);
    return std::max(count / 4, std::min(count, depth_for(cell.size)));
}

void write_message(char *data, size_t size, size_t number)
{
    memset(data, static_cast<char>(number), size);
}

void read_message(const char *data, size_t size, size_t number)
{
    probe::require(data[0] == static_cast<char>(number) && memcmp(data, data + 1, size - 1) == 0,
                   "the check of a message's content");
}

/// One of the two processes of a trial. Both run the same cells in the same order.
/// Each message is written before it is sent, and read and checked when it arrives, as programs do.
class Side {
public:
    /// The leader sends first, and does the puts and gets.
    Side(bool leads, const probe::Channel &to_other)
        : leads_(leads), peer_("self,sm", probe::Threads::single, largest_size), inbox_(largest_size)
    {
        peer_.connect(to_other.exchange(peer_.card()));
    }

    /// Returns the nanoseconds for one message or operation.
    double time(const Cell &cell)
    {
        if (!std::exchange(is_warm_, true)) {
            // Each page of the queue's 256 segments costs a fault when it is first written.
            ping_pong(64UL << 10U, 64);
        }
        run(cell, lead_in_for(cell));
        const size_t count = count_for(cell);
        const auto start = std::chrono::steady_clock::now();
        run(cell, count);
        const std::chrono::duration<double, std::nano> spent = std::chrono::steady_clock::now() - start;
        return spent.count() / static_cast<double>(cell.pattern == Pattern::ping_pong ? 2 * count : count);
    }

private:
    void run(const Cell &cell, size_t count)
    {
        if (cell.pattern == Pattern::ping_pong) {
            ping_pong(cell.size, count);
        } else if (cell.pattern == Pattern::both_ways) {
            both_ways(cell.size, count);
        } else if (cell.pattern == Pattern::stream) {
            leads_ ? send_stream(cell.size, count) : receive_stream(cell.size, count);
        } else if (leads_) {
            cell.pattern == Pattern::put ? put(cell.size, count) : get(cell.size, count);
        }
        meet();
    }

    void ping_pong(size_t size, size_t count)
    {
        // By default UCX gives a blocking send a higher rendezvous threshold. UCX_RNDV_THRESH replaces that
        // too, so a low value that helps the other sends can slow it.
        for (size_t number = 0; number < 2 * count; number++) {
            if ((number % 2 == 0) == leads_) {
                peer_.wait(start_send(peer_.buffer.data(), size, number, probe::Sending::blocking));
            } else {
                peer_.wait(start_receive(inbox_.data(), size));
                read_message(inbox_.data(), size, number);
            }
        }
    }

    void send_stream(size_t size, size_t count)
    {
        std::vector<probe::Request> sends(depth_for(size));
        for (size_t number = 0; number < count; number++) {
            const size_t place = number % sends.size();
            peer_.wait(sends[place]);
            sends[place] = start_send(&peer_.buffer[place * size], size, number);
        }
        for (probe::Request send : sends) {
            peer_.wait(send);
        }
    }

    void receive_stream(size_t size, size_t count)
    {
        std::vector<probe::Request> receives(std::min(depth_for(size), count));
        for (size_t place = 0; place < receives.size(); place++) {
            receives[place] = start_receive(&inbox_[place * size], size);
        }
        for (size_t number = 0; number < count; number++) {
            const size_t place = number % receives.size();
            peer_.wait(receives[place]);
            read_message(&inbox_[place * size], size, number);
            if (number + receives.size() < count) {
                receives[place] = start_receive(&inbox_[place * size], size);
            }
        }
    }

    void both_ways(size_t size, size_t count)
    {
        for (size_t number = 0; number < count; number++) {
            probe::Request receive = start_receive(inbox_.data(), size);
            peer_.wait(start_send(peer_.buffer.data(), size, number));
            peer_.wait(receive);
            read_message(inbox_.data(), size, number);
        }
    }

    void put(size_t size, size_t count)
    {
        for (size_t number = 0; number < count; number++) {
            write_message(peer_.buffer.data(), size, number);
            peer_.wait(peer_.put(peer_.buffer.data(), size));
            peer_.wait(peer_.flush());
        }
    }

    void get(size_t size, size_t count)
    {
        for (size_t number = 0; number < count; number++) {
            peer_.wait(peer_.get(inbox_.data(), size));
        }
    }

    /// Returns when both sides have come here, and serves the other one's operations meanwhile.
    void meet()
    {
        probe::Request receive = peer_.receive(nullptr, 0, meeting_tag);
        peer_.wait(peer_.send(nullptr, 0, meeting_tag));
        peer_.wait(receive);
    }

    probe::Request start_send(char *data, size_t size, size_t number,
                              probe::Sending sending = probe::Sending::nonblocking) const
    {
        write_message(data, size, number);
        return peer_.send(data, size, data_tag, sending);
    }

    probe::Request start_receive(char *data, size_t size) const
    {
        return peer_.receive(data, size, data_tag);
    }

    bool leads_;
    bool is_warm_ = false;
    probe::Peer peer_;
    std::vector<char> inbox_;
};

} // namespace

void serve_timed_pair(const probe::Pair::Member &member)
{
    Side side(member.number == 0, member.to_other);
    for (Strings order = words(member.to_parent.exchange("ready")); !order.empty();) {
        const double time =
            side.time({static_cast<Pattern>(std::stoi(order[0])), std::stoul(order[1]), Distance::near});
        order = words(member.to_parent.exchange(fmt::format("{}", time)));
    }
}

} // namespace ucxkit::tune
