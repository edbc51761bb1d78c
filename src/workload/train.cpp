// The training run for profile-guided optimisation. It counts operations, not
// seconds, so a slow machine gets the same profile as a fast one.
#include "probe/pair.h"
#include "workload/session.h"

#include <cstdio>
#include <cstdlib>
#include <net/if.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

using namespace ucxkit;
using probe::Peer;
using probe::Threads;
using workload::max_message;
using workload::run_session;

namespace {

constexpr std::chrono::seconds time_for_a_part(120);

/// An instrumented UCX writes its counts in an exit handler.
[[noreturn]] void save_counts_and_end()
{
    exit(0);
}

void require_success(const ChildResult &part)
{
    fputs(part.output.c_str(), stderr);
    probe::require(part.end == ChildResult::End::succeeded, "a part of the training");
}

/// UCX starts threads, which a fork would lose; so each part has a fresh process.
void run_part(const std::function<void()> &part)
{
    const auto work = [&]() -> bool {
        part();
        save_counts_and_end();
    };
    require_success(run_in_child(work, time_for_a_part));
}

void train_on_self(size_t weight)
{
    Peer peer("self", Threads::single, max_message);
    peer.connect(peer.card());
    run_session(&peer, &peer, weight);
}

void train_in_one_process(const char *transports, Threads threads, size_t weight)
{
    Peer sender(transports, threads, max_message);
    Peer receiver(transports, threads, max_message);
    sender.connect(receiver.card());
    receiver.connect(sender.card());
    run_session(&sender, &receiver, weight);
}

void train_one_side(const char *transports, const probe::Pair::Member &member, size_t weight)
{
    const bool sends = member.number == 0;
    Peer peer(transports, Threads::single, max_message);
    peer.connect(member.to_other.exchange(peer.card()));
    run_session(sends ? &peer : nullptr, sends ? nullptr : &peer, weight);
    // The other side may need this worker until it has finished too.
    member.to_other.send("finished");
    for (pollfd other{member.to_other.descriptor(), POLLIN, 0}; poll(&other, 1, 0) == 0;) {
        ucp_worker_progress(peer.worker.handle);
    }
}

void train_in_two_processes(const char *transports, size_t weight)
{
    probe::Pair pair([&](const probe::Pair::Member &member) {
        train_one_side(transports, member, weight);
        save_counts_and_end();
    });
    for (const ChildResult &side : pair.wait(time_for_a_part)) {
        require_success(side);
    }
}

/// Gives this process a network of its own, with nothing but loopback.
bool isolate_network()
{
    if (unshare(CLONE_NEWNET) != 0 && unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0) {
        return false;
    }
    ifreq loopback{};
    snprintf(loopback.ifr_name, sizeof loopback.ifr_name, "lo");
    loopback.ifr_flags = IFF_UP | IFF_RUNNING;
    return ioctl(socket(AF_INET, SOCK_DGRAM, 0), SIOCSIFFLAGS, &loopback) == 0 &&
           setenv("UCX_NET_DEVICES", "lo", 1) == 0;
}

void train()
{
    run_part([] { train_on_self(40000); });
    run_part([] { train_in_one_process("self,sm", Threads::single, 400000); });
    run_part([] { train_in_one_process("self,sm", Threads::multi, 20000); });
    train_in_two_processes("self,sm", 60000);
    run_part([] {
        if (isolate_network()) {
            train_in_two_processes("tcp", 2000);
        } else {
            puts("note: TCP was not trained, because this system gives no private network namespace");
        }
    });
}

} // namespace

int main()
{
    try {
        train();
    } catch (const std::exception &error) {
        fprintf(stderr, "%s%s\n", probe::failure_mark, error.what());
        return 1;
    }
    return 0;
}
