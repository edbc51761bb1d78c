#include "probe/crew.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace ucxkit::probe {

std::array<Channel, 2> Channel::make_ends()
{
    // A child replaces its standard streams, so an end must not take the place of one that is closed.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", O_RDONLY);
        }
    }
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a child process");
    }
    return {Channel(ends[0]), Channel(ends[1])};
}

Channel::Channel(Channel &&other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

Channel::~Channel()
{
    close(descriptor_);
}

void Channel::send(const std::string &packet) const
{
    // A closed end is noticed when it should answer.
    ::send(descriptor_, packet.data(), packet.size(), MSG_NOSIGNAL);
}

std::string Channel::receive() const
{
    std::array<char, 65536> packet;
    const ssize_t size = recv(descriptor_, packet.data(), packet.size(), 0);
    return {packet.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

bool Channel::is_ready() const
{
    pollfd awaited{descriptor_, POLLIN, 0};
    return poll(&awaited, 1, 0) > 0;
}

std::string Channel::exchange(const std::string &packet) const
{
    send(packet);
    return receive();
}

Crew::Crew(size_t count, const std::function<void(size_t, const Channel &)> &work)
{
    for (size_t number = 0; number < count; number++) {
        std::array<Channel, 2> ends = Channel::make_ends();
        children_.push_back(std::make_unique<Child>([&] {
            work(number, ends[1]);
            return true;
        }));
        channels_.push_back(std::move(ends[0]));
    }
}

Crew::~Crew()
{
    std::vector<pid_t> ids;
    for (const std::unique_ptr<Child> &child : children_) {
        ids.push_back(child->id());
    }
    children_.clear();
    // UCX marks a segment for removal a moment after it has made it.
    shm_info totals{};
    const int last = shmctl(0, SHM_INFO, reinterpret_cast<shmid_ds *>(&totals));
    for (int index = 0; index <= last; index++) {
        shmid_ds segment{};
        const int id = shmctl(index, SHM_STAT, &segment);
        if (id >= 0 && has(ids, segment.shm_cpid) && segment.shm_nattch == 0 && segment.shm_ctime >= start_) {
            shmctl(id, IPC_RMID, nullptr);
        }
    }
}

void Crew::tell(const std::string &packet) const
{
    for (const Channel &channel : channels_) {
        channel.send(packet);
    }
}

Strings Crew::hear(std::chrono::seconds limit, const std::function<void()> &meanwhile)
{
    const auto deadline = std::chrono::steady_clock::now() + limit;
    std::vector<pollfd> awaited;
    for (const Channel &channel : channels_) {
        awaited.push_back({channel.descriptor(), POLLIN, 0});
    }
    Strings packets(awaited.size());
    while (has(packets, "")) {
        const int ready = poll(awaited.data(), awaited.size(), 100);
        if (ready == 0) {
            meanwhile();
        }
        if (ready == 0 && std::chrono::steady_clock::now() >= deadline) {
            const Child &silent =
                *children_.at(std::find(packets.begin(), packets.end(), "") - packets.begin());
            throw CrewFailed("hung for " + std::to_string(limit.count()) + " seconds",
                             {ChildResult::End::timed_out, 0, silent.output()});
        }
        for (size_t number = 0; number < awaited.size(); number++) {
            if (awaited[number].revents == 0) {
                continue;
            }
            packets[number] = channels_[number].receive();
            if (packets[number].empty()) {
                throw why_it_ended(number, limit);
            }
            awaited[number].fd = -1;
        }
    }
    return packets;
}

std::vector<ChildResult> Crew::wait(std::chrono::seconds limit)
{
    std::vector<ChildResult> results;
    for (const std::unique_ptr<Child> &child : children_) {
        results.push_back(child->wait(limit));
    }
    return results;
}

CrewFailed Crew::why_it_ended(size_t number, std::chrono::seconds limit)
{
    ChildResult result = children_[number]->wait(limit);
    // One fails when another has crashed, and can be seen to end before it.
    for (size_t other = 0; other < children_.size(); other++) {
        if (other != number && result.end != ChildResult::End::killed) {
            const ChildResult its = children_[other]->wait(std::chrono::seconds(1));
            result = its.end == ChildResult::End::killed ? its : result;
        }
    }
    const std::string how = result.end == ChildResult::End::killed
                                ? std::string("crashed (") + strsignal(result.code) + ")"
                                : "failed";
    const Strings lines = lines_of(result.output.substr(0, 1024));
    return {lines.empty() ? how : how + ", saying \"" + lines.front() + "\",", result};
}

} // namespace ucxkit::probe
