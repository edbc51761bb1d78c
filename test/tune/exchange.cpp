// exchange LIBUCP HOME HOME: two processes, each with the ucx.conf of its own home, check each other's
// messages.
#include "probe/pair.h"
#include "probe/peer.h"

#include <cstdio>
#include <cstring>
#include <numeric>

using namespace ucxkit::probe;

namespace {

constexpr size_t largest = 1UL << 24U;

void exchange(const Pair::Member &member)
{
    Peer peer("self,sm", Threads::single, 0x1000);
    peer.makes_way = true;
    peer.connect(member.to_other.exchange(peer.card()));
    // Each message starts elsewhere in this, so that a stale one does not pass.
    std::vector<uint32_t> numbers(largest / 2);
    std::iota(numbers.begin(), numbers.end(), 0);
    std::vector<char> inbox(2 * largest);
    size_t count = 0;
    for (size_t power = 1; power <= largest; power *= 2) {
        for (const size_t size : {power - 1, power, power + power / 2}) {
            const char *message = reinterpret_cast<const char *>(&numbers[++count]);
            Request receive = peer.receive(inbox.data(), size, count);
            peer.wait(
                peer.send(message, size, count, size % 2 == 0 ? Sending::nonblocking : Sending::blocking));
            peer.wait(receive);
            require(memcmp(inbox.data(), message, size) == 0, "the check of a message");
        }
    }
    member.to_parent.send(std::to_string(count));
    peer.serve_until([&] { return member.to_parent.is_ready(); });
}

} // namespace

int main(int /*count*/, char **arguments)
{
    try {
        Pair pair([&](const Pair::Member &member) {
            set_variables({{"HOME", arguments[2 + member.number]}});
            load({arguments[1]});
            exchange(member);
        });
        printf("%s sizes each way, all intact\n", pair.hear(std::chrono::seconds(120))[0].c_str());
    } catch (const std::exception &error) {
        puts(error.what());
        return 1;
    }
}
