#pragma once

#include "common/private_directory.h"
#include "doctor/peers/launch.h"

#include <chrono>
#include <set>

namespace ucxkit::audit {

/// What one rank tells another in a file.
struct Letter {
    /// A random word of the sender's process, and the one that it has read of the receiver's.
    /// So a letter that holds the receiver's word was written during this launch.
    std::string token;
    std::string echo;
    std::string host;
    /// Equal for ranks that share a kernel, a host name and a network namespace.
    std::string machine;
    /// The last round in which the sender has begun to wait, and a count that grows while it lives.
    size_t round = 0;
    size_t beat = 0;
    /// Why the sender has no UCX; otherwise its card follows.
    std::string failure;
    std::string card;
};

/// A rank's files in the shared directory: one that shows that it lives, and a letter to its present partner.
/// Each is put in place by rename, and read by its name, which works on NFS. They go with the object.
class Mailbox {
public:
    /// Throws InputError if the directory cannot be written. `limit` is how long a partner may be silent.
    Mailbox(const std::string &directory, const Launch &launch, const std::string &host,
            std::chrono::seconds limit);
    ~Mailbox();
    Mailbox(const Mailbox &) = delete;
    Mailbox &operator=(const Mailbox &) = delete;

    /// For a round with no partner. Otherwise exchange() counts the round.
    void sit_out() { own_.round++; }
    /// Call it often. It shows a partner that waits for a later round that this rank lives.
    void beat();

    struct Exchange {
        /// What was last seen of the partner; nothing if it never started.
        std::optional<Letter> last_seen;
        /// If so, that is its letter, and it has read ours.
        bool is_answered = false;
    };

    /// Swaps letters with a partner. `fill` gives ours its card or its failure.
    Exchange exchange(int partner, const std::function<void(Letter &, bool is_on_this_machine)> &fill);

    /// Has its files removed with ours, since a rank that was killed cannot do that. One that lives writes
    /// them anew.
    void give_up_on(int partner);

    const std::string &machine() const { return own_.machine; }
    bool is_on_this_machine(const Letter &letter) const { return letter.machine == own_.machine; }

private:
    using Clock = std::chrono::steady_clock;

    std::string path_of(int sender, std::optional<int> receiver = std::nullopt) const;
    void write(const std::string &path, const Letter &letter);
    std::optional<Letter> read(const std::string &path) const;

    DeferredSignals signals_;
    std::string directory_;
    /// How the names of this launch's files start.
    std::string stem_;
    int rank_;
    std::chrono::seconds limit_;
    Letter own_;
    Clock::time_point last_beat_;
    /// That of our files, as the file server sees us.
    unsigned owner_ = 0;
    std::set<std::string> to_remove_;
};

} // namespace ucxkit::audit
