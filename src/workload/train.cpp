// The training run for profile-guided optimisation. It counts operations, not
// seconds, so a slow machine gets the same profile as a fast one.
#include "session.h"

#include <cstdio>
#include <cstdlib>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using ucxkit::workload::Peer;
using ucxkit::workload::require;
using ucxkit::workload::Session;

namespace {

constexpr unsigned max_seconds = 120;

void train_on_self(size_t weight)
{
    Peer peer("self", UCS_THREAD_MODE_SINGLE);
    peer.connect(peer.card());
    Session(&peer, &peer).run(weight);
}

void train_in_one_process(const char *transports, ucs_thread_mode_t threads, size_t weight)
{
    Peer sender(transports, threads);
    Peer receiver(transports, threads);
    sender.connect(receiver.card());
    receiver.connect(sender.card());
    Session(&sender, &receiver).run(weight);
}

void train_one_side(const char *transports, bool sends, int channel, size_t weight)
{
    Peer peer(transports, UCS_THREAD_MODE_SINGLE);
    peer.connect_over(channel);
    Session(sends ? &peer : nullptr, sends ? nullptr : &peer).run(weight);
    // The other side may need this worker until it has finished too.
    require(write(channel, "", 1) == 1, "the farewell");
    for (char farewell = 0; recv(channel, &farewell, 1, MSG_DONTWAIT) < 0;) {
        ucp_worker_progress(peer.worker);
    }
}

/// UCX starts threads, which a fork would lose; so each part has a fresh process.
template <typename Work> pid_t start(Work work)
{
    const pid_t child = fork();
    require(child >= 0, "fork");
    if (child == 0) {
        alarm(max_seconds);
        work();
        exit(0);
    }
    return child;
}

void await(pid_t child)
{
    int status = 0;
    require(waitpid(child, &status, 0) == child && status == 0, "a part of the training");
}

void train_in_two_processes(const char *transports, size_t weight)
{
    int channels[2] = {};
    require(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, channels) == 0, "socketpair");
    const pid_t sender = start([&] { train_one_side(transports, true, channels[0], weight); });
    const pid_t receiver = start([&] { train_one_side(transports, false, channels[1], weight); });
    await(sender);
    await(receiver);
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

} // namespace

int main()
{
    await(start([] { train_on_self(40000); }));
    await(start([] { train_in_one_process("self,sm", UCS_THREAD_MODE_SINGLE, 400000); }));
    await(start([] { train_in_one_process("self,sm", UCS_THREAD_MODE_MULTI, 20000); }));
    train_in_two_processes("self,sm", 60000);
    await(start([] {
        if (isolate_network()) {
            train_in_two_processes("tcp", 2000);
        } else {
            puts("note: TCP was not trained, because this system gives no private network namespace");
        }
    }));
    return 0;
}
