#include "probe/messenger.h"

#include "probe/abi.h"
#include "probe/gpu.h"

#include <cstring>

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
std::string pattern(size_t size, size_t seed)
{
    constexpr size_t period = 251;
    std::string bytes;
    for (size_t i = 0; i < period; i++) {
        bytes += static_cast<char>(i + seed);
    }
    while (bytes.size() < size) {
        bytes += bytes;
    }
    bytes.resize(size);
    return bytes;
}

class Messenger {
public:
    Messenger(const Plan &plan, const Pair::Member &member) : plan_(plan), member_(member) {}

    /// UCX needs this process's help with the other's messages, so it gets that meanwhile.
    std::string receive_on(const Channel &channel) const
    {
        while (peer_ && !channel.is_ready()) {
            peer_->progress();
        }
        return channel.receive();
    }

    std::string obey(Order order, size_t route)
    {
        switch (order) {
        case Order::load:
            set_variables(plan_.variables);
            load(plan_.libraries);
            return cpu_vendor() + "\n" + cpu_model();
        case Order::open:
            return open();
        case Order::create_worker:
            create_worker();
            break;
        case Order::connect:
            return connect(plan_.routes.at(route)) ? describe() : "";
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

    /// The first third of the window is the target of put and get.
    void create_worker()
    {
        peer_.emplace(context_, Threads::single, 3 * large_bytes,
                      gpu_ ? gpu_->memory_type : abi::host_memory);
        peer_->naps = true;
        outbox_ = (gpu_ ? peer_->window : peer_->buffer.data()) + large_bytes;
        inbox_ = outbox_ + large_bytes;
    }

    bool connect(const Route &route)
    {
        fputs(route_mark, stderr);
        member_.to_other.send(peer_->card(route.place));
        return peer_->try_to_connect(receive_on(member_.to_other), route.handles_peer_errors);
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

    void fill_outbox(size_t size)
    {
        round_ += 2;
        copy(outbox_, pattern(size, round_ + member_.number).data(), size);
    }

    /// It must hold what the process with that number put in its outbox last.
    void check_inbox(size_t size, size_t sender) const
    {
        std::string arrived(size, '\0');
        copy(arrived.data(), inbox_, size);
        require(arrived == pattern(size, round_ + sender), "the check of the bytes that arrived");
    }

    void exchange(size_t size)
    {
        fill_outbox(size);
        Request receive = peer_->receive(inbox_, size, round_);
        peer_->wait(peer_->send(outbox_, size, round_));
        peer_->wait(receive);
        check_inbox(size, 1 - member_.number);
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
            check_inbox(size, member_.number);
        }
    }

    const Plan &plan_;
    const Pair::Member &member_;
    std::optional<Gpu> gpu_;
    std::shared_ptr<Context> context_;
    std::optional<Peer> peer_;
    char *outbox_ = nullptr;
    char *inbox_ = nullptr;
    size_t round_ = 0;
};

} // namespace

std::string packet_for(Order order, size_t route)
{
    return {static_cast<char>(order), static_cast<char>(route)};
}

void serve_orders(const Plan &plan, const Pair::Member &member)
{
    Messenger messenger(plan, member);
    for (std::string packet; !(packet = messenger.receive_on(member.to_parent)).empty();) {
        member.to_parent.send("=" + messenger.obey(static_cast<Order>(packet[0]), packet[1]));
    }
}

} // namespace ucxkit::probe
