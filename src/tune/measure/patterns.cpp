#include "probe/peer.h"
#include "tune/measure/timed_pair.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <fmt/format.h>
#include <random>

namespace ucxkit::tune {
namespace {

constexpr uint64_t data_tag = 1;
constexpr uint64_t meeting_tag = 2;
/// The places in the queue between two processes, in UCX 1.22. In 1.13 it has 64.
constexpr size_t queue_length = 256;
/// UCX's own segments have 8 KiB, but a site may have set UCX_MM_SEG_SIZE. With 64 KiB, UCX does not work.
constexpr size_t largest_segment = 32UL << 10U;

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

/// Blocks of random sizes with holes between them, into which later allocations fall.
std::vector<std::vector<char>> litter_heap(std::minstd_rand &random)
{
    std::vector<std::vector<char>> blocks(2000);
    for (std::vector<char> &block : blocks) {
        const size_t most = random() % 2 == 0 ? 256 : 4096;
        block.reserve(1 + random() % most);
    }
    for (size_t i = 0; i < blocks.size(); i += 2) {
        blocks[i] = std::vector<char>();
    }
    return blocks;
}

/// One of the two processes of a trial. Both run the same cells in the same order.
/// Each message is written before it is sent, and read and checked when it arrives, as programs do.
///
/// A cell's speed depends by up to a tenth on where UCX's structures lie in the heap, on where its
/// messages start in the queue, and on what larger messages have left behind. A setting changes all three
/// by accident, and the same way in every round. So the first two are randomised, and sizes only rise.
class Side {
public:
    /// The leader sends first, and does the puts and gets. Both sides need the same seed.
    Side(bool leads, const probe::Channel &to_other, unsigned seed)
        : leads_(leads), random_(seed), litter_(litter_heap(random_)),
          peer_("self,sm", probe::Threads::single, largest_size), inbox_(largest_size)
    {
        peer_.connect(to_other.exchange(peer_.card()));
    }

    /// Returns the nanoseconds for one message or operation. Ask for the smaller sizes first.
    double time(const Cell &cell)
    {
        for (; cold_size_ <= cell.size; cold_size_ *= 2) {
            warm_up(cold_size_);
        }
        // Move on to a random place in the queue.
        for (size_t steps = random_() % queue_length; steps > 0; steps--) {
            meet();
        }
        run(cell, lead_in_for(cell));
        const size_t count = count_for(cell);
        const auto start = std::chrono::steady_clock::now();
        run(cell, count);
        const std::chrono::duration<double, std::nano> spent = std::chrono::steady_clock::now() - start;
        return spent.count() / static_cast<double>(cell.pattern == Pattern::ping_pong ? 2 * count : count);
    }

private:
    void warm_up(size_t size)
    {
        // A message that arrives early keeps its segments, and UCX puts new ones in the queue.
        probe::Request early = start_send(peer_.buffer.data(), size, 0);
        meet();
        peer_.wait(start_receive(inbox_.data(), size));
        peer_.wait(early);
        meet();
        // Each page of a segment costs a fault when it is first written. Only a send that blocks is sure
        // to use them if any does.
        run({Pattern::ping_pong, size},
            std::clamp<size_t>(queue_length * largest_segment / size, 1, queue_length));
    }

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
    /// The smallest that has not been warmed up.
    size_t cold_size_ = smallest_size;
    std::minstd_rand random_;
    std::vector<std::vector<char>> litter_;
    probe::Peer peer_;
    std::vector<char> inbox_;
};

} // namespace

void serve_timed_pair(const probe::Pair::Member &member, unsigned seed)
{
    Side side(member.number == 0, member.to_other, seed);
    for (Strings order = words(member.to_parent.exchange("ready")); !order.empty();) {
        const double time = side.time({static_cast<Pattern>(std::stoi(order[0])), std::stoul(order[1])});
        order = words(member.to_parent.exchange(fmt::format("{}", time)));
    }
}

} // namespace ucxkit::tune
