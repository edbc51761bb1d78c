#include "probe/messenger.h"

#include "probe/abi.h"
#include "probe/gpu.h"

#include <cstring>
#include <optional>
#include <sys/resource.h>

namespace ucxkit::probe {
namespace {

constexpr size_t small_bytes = 8;
/// Enough for a rendezvous inside a node.
constexpr size_t large_bytes = 1U << 20U;

template <typename Print> std::string captured(Print print)
{
    char *text = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    print(stream);
    fclose(stream);
    const std::unique_ptr<char, decltype(&free)> owner(text, free);
    return {text, size};
}

/// Each `seed` gives other bytes, so that a stale buffer does not pass for a message.
std::string_view pattern(size_t size, size_t seed)
{
    constexpr size_t period = 251;
    static const std::string bytes = [] {
        std::string all(large_bytes + period, '\0');
        for (size_t i = 0; i < all.size(); i++) {
            all[i] = static_cast<char>(i % period);
        }
        return all;
    }();
    return std::string_view(bytes).substr(seed % period, size);
}

/// How often another process has taken this one's core.
long count_preemptions()
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nivcsw;
}

class Messenger {
public:
    explicit Messenger(const Plan &plan) : plan_(plan) {}

    /// UCX needs this process's help with the other's messages, so it gets that meanwhile.
    std::string receive_on(const Channel &channel) const
    {
        if (peer_) {
            peer_->serve_until([&] { return channel.is_ready(); });
        }
        return channel.receive();
    }

    std::string obey(Order order, const std::string &argument)
    {
        switch (order) {
        case Order::load:
            load(plan_.libraries);
            return cpu_vendor() + "\n" + cpu_model();
        case Order::open:
            return open();
        case Order::create_worker:
            create_worker();
            break;
        case Order::card:
            fputs(route_mark, stderr);
            return peer_->card(static_cast<Place>(argument.front()));
        case Order::connect:
            leads_ = argument[0] != 0;
            return peer_->try_to_connect(argument.substr(2), argument[1] != 0) ? describe() : "";
        case Order::small_message:
            exchange(small_bytes);
            break;
        case Order::large_message:
            exchange(large_bytes);
            break;
        case Order::put:
            put();
            break;
        case Order::get:
            get();
            break;
        case Order::describe:
            return describe();
        case Order::latency:
            return std::to_string(microseconds_one_way(small_bytes, 1000));
        case Order::bandwidth:
            return bandwidth();
        case Order::farewell:
            exchange(small_bytes);
            break;
        }
        return "";
    }

private:
    std::string open()
    {
        if (plan_.memory != "host") {
            gpu_ = open_gpu(plan_.memory);
        }
        context_ = std::make_shared<Context>("", Features::messages, plan_.prefix);
        return join(gpu_memories_of(*context_), " ") + "\n" +
               captured([&](FILE *stream) { abi::ucp_context_print_info(context_->handle, stream); });
    }

    /// The first third of the window is the target of put and get, and that of the buffer is for checks.
    void create_worker()
    {
        peer_.emplace(context_, Threads::single, 3 * large_bytes,
                      gpu_ ? gpu_->memory_type : abi::host_memory);
        peer_->makes_way = true;
        outbox_ = (gpu_ ? peer_->window : peer_->buffer.data()) + large_bytes;
        inbox_ = outbox_ + large_bytes;
    }

    std::string describe() const
    {
        return captured([&](FILE *stream) { abi::ucp_ep_print_info(peer_->endpoint, stream); });
    }

    void copy(void *to, const void *from, size_t size) const
    {
        if (gpu_) {
            require(gpu_->copy(to, from, size) == 0, "a copy of GPU memory");
        } else {
            memcpy(to, from, size);
        }
    }

    size_t seed_of(bool leader) const { return round_ + (leader ? 1 : 0); }

    void fill_outbox(size_t size)
    {
        round_ += 2;
        copy(outbox_, pattern(size, seed_of(leads_)).data(), size);
    }

    /// It must hold what the leader, or else the other, put in its outbox last.
    void check_inbox(size_t size, bool leader)
    {
        char *on_host = peer_->buffer.data();
        copy(on_host, inbox_, size);
        require(std::string_view(on_host, size) == pattern(size, seed_of(leader)),
                "the check of the bytes that arrived");
    }

    void exchange(size_t size)
    {
        fill_outbox(size);
        Request receive = peer_->receive(inbox_, size, round_);
        peer_->wait(peer_->send(outbox_, size, round_));
        peer_->wait(receive);
        check_inbox(size, !leads_);
    }

    void put()
    {
        fill_outbox(large_bytes);
        for (const size_t size : {small_bytes, large_bytes}) {
            peer_->wait(peer_->put(outbox_, size));
            peer_->wait(peer_->flush());
        }
    }

    /// Reads back what put() wrote.
    void get()
    {
        for (const size_t size : {small_bytes, large_bytes}) {
            peer_->wait(peer_->get(inbox_, size));
            check_inbox(size, leads_);
        }
    }

    /// The best of up to `most_trips` of a ping-pong, since a busy core can only add time.
    /// Each message of the leader starts with 0, but for the last, which is the result.
    double microseconds_one_way(size_t size, int most_trips)
    {
        using Clock = std::chrono::steady_clock;
        const uint64_t tag = round_ += 2;
        double best = 0;
        memcpy(outbox_, &best, sizeof best);
        while (!leads_) {
            peer_->wait(peer_->receive(inbox_, size, tag));
            memcpy(&best, inbox_, sizeof best);
            if (best != 0) {
                return best;
            }
            peer_->wait(peer_->send(outbox_, size, tag));
        }
        const auto deadline = Clock::now() + std::chrono::milliseconds(250);
        for (int trip = 0; trip < most_trips && (trip == 0 || Clock::now() < deadline); trip++) {
            const auto start = Clock::now();
            Request answer = peer_->receive(inbox_, size, tag);
            peer_->wait(peer_->send(outbox_, size, tag));
            peer_->wait(answer);
            const double one_way =
                std::chrono::duration<double, std::micro>(Clock::now() - start).count() / 2;
            best = trip == 0 ? one_way : std::min(best, one_way);
        }
        peer_->wait(peer_->send(reinterpret_cast<const char *>(&best), sizeof best, tag));
        return best;
    }

    std::string bandwidth()
    {
        constexpr int most_trips = 30;
        const long before = count_preemptions();
        const double speed = large_bytes / microseconds_one_way(large_bytes, most_trips);
        return std::to_string(speed) + (count_preemptions() - before > most_trips ? shared_core_mark : "");
    }

    const Plan &plan_;
    bool leads_ = false;
    std::optional<Gpu> gpu_;
    std::shared_ptr<Context> context_;
    std::optional<Peer> peer_;
    char *outbox_ = nullptr;
    char *inbox_ = nullptr;
    size_t round_ = 0;
};

} // namespace

std::string connection_to(const std::string &card, bool leads, bool handles_peer_errors)
{
    return std::string{static_cast<char>(leads), static_cast<char>(handles_peer_errors)} + card;
}

void serve_orders(const Plan &plan, const Channel &to_parent)
{
    Messenger messenger(plan);
    for (std::string packet; !(packet = messenger.receive_on(to_parent)).empty();) {
        to_parent.send("=" + messenger.obey(static_cast<Order>(packet[0]), packet.substr(1)));
    }
}

} // namespace ucxkit::probe
