#include "doctor/peers/mailbox.h"

#include "common/error.h"

#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <iomanip>
#include <random>
#include <sstream>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace ucxkit::audit {
namespace {

constexpr const char *letter_format = "ucxkit peers 1";
constexpr size_t longest_letter = 128U << 10U;
/// That of a file which is not yet in its place.
constexpr const char *draft_ending = ".new";

std::string text_of(const Letter &letter)
{
    std::ostringstream text;
    for (const std::string &field : {std::string(letter_format), letter.token, letter.echo, letter.host,
                                     letter.machine, letter.failure, letter.card}) {
        text << std::quoted(field) << '\n';
    }
    text << letter.round << ' ' << letter.beat << " end\n";
    return text.str();
}

std::optional<Letter> letter_in(const std::string &whole)
{
    std::istringstream text(whole);
    Letter letter;
    std::string format;
    std::string end;
    for (std::string *field : {&format, &letter.token, &letter.echo, &letter.host, &letter.machine,
                               &letter.failure, &letter.card}) {
        text >> std::quoted(*field);
    }
    text >> letter.round >> letter.beat >> end;
    return format == letter_format && end == "end" ? std::optional(letter) : std::nullopt;
}

std::string stem_for(const Launch &launch)
{
    constexpr size_t longest_name = 150;
    std::string name = launch.name.substr(launch.name.size() - std::min(launch.name.size(), longest_name));
    std::replace_if(
        name.begin(), name.end(), [](char c) { return !is_identifier(c); }, '_');
    return fmt::format("ucxkit.{}.{}.{}", geteuid(), name, launch.size);
}

} // namespace

Mailbox::Mailbox(const std::string &directory, const Launch &launch, const std::string &host,
                 std::chrono::seconds limit)
    : directory_(directory), stem_(stem_for(launch)), rank_(launch.rank), limit_(limit),
      last_beat_(Clock::now())
{
    std::random_device random;
    own_.token = fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
    own_.host = host;
    const std::string machine =
        host + disk::read("/proc/sys/kernel/random/boot_id") + disk::link_target("/proc/self/ns/net");
    own_.machine = fmt::format("{:x}", std::hash<std::string>()(machine));
    mkdir(directory.c_str(), 0777);
    write(path_of(rank_), own_);
}

Mailbox::~Mailbox()
{
    for (const std::string &path : to_remove_) {
        unlink(path.c_str());
    }
}

std::string Mailbox::path_of(int sender, std::optional<int> receiver) const
{
    return fmt::format("{}/{}.{}{}", directory_, stem_, sender,
                       receiver ? fmt::format("-{}", *receiver) : "");
}

void Mailbox::write(const std::string &path, const Letter &letter)
{
    const std::string draft = path_of(rank_) + draft_ending;
    const std::string text = text_of(letter);
    unlink(draft.c_str());
    const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0600);
    struct stat status {};
    const bool is_written = file >= 0 && fstat(file, &status) == 0 &&
                            ::write(file, text.data(), text.size()) == static_cast<ssize_t>(text.size());
    // NFS tells of a full disk only at close.
    if (file < 0 || close(file) != 0 || !is_written || rename(draft.c_str(), path.c_str()) != 0) {
        const std::string cause = strerror(errno);
        unlink(draft.c_str());
        throw InputError(path, "cannot be written (" + cause +
                                   "); give --peers a directory of yours that all nodes share");
    }
    owner_ = status.st_uid;
    to_remove_.insert(path);
}

std::optional<Letter> Mailbox::read(const std::string &path) const
{
    const int file = open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    struct stat status {};
    std::string text;
    if (file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == owner_) {
        text.resize(longest_letter);
        text.resize(std::max<ssize_t>(0, ::read(file, text.data(), text.size())));
    }
    close(file);
    return letter_in(text);
}

void Mailbox::beat()
{
    DeferredSignals::stop_if_signalled();
    if (Clock::now() - last_beat_ > std::chrono::milliseconds(limit_) / 4) {
        last_beat_ = Clock::now();
        own_.beat++;
        write(path_of(rank_), own_);
    }
}

Mailbox::Exchange Mailbox::exchange(int partner, const std::function<void(Letter &, bool)> &fill)
{
    const std::string outgoing = path_of(rank_, partner);
    const std::string incoming = path_of(partner, rank_);
    own_.round++;
    const auto start = Clock::now();
    Exchange result;
    std::optional<Letter> &seen = result.last_seen;
    Letter ours = own_;
    bool has_theirs = false;
    for (auto last_sign = start; Clock::now() - last_sign < limit_;) {
        // To open a directory has NFS forget what it knew of the names there.
        close(open(directory_.c_str(), O_RDONLY | O_DIRECTORY));
        if (const auto letter = has_theirs ? std::nullopt : read(incoming);
            letter && letter->echo == own_.token) {
            has_theirs = true;
            seen = letter;
            unlink(incoming.c_str());
        } else if (const auto sign = has_theirs ? std::nullopt : read(path_of(partner))) {
            // A partner that is busy with an earlier round is waited for, since it has limits of its own.
            const bool has_begun = !seen || seen->token != sign->token;
            if (has_begun || (seen->beat != sign->beat && seen->round < own_.round)) {
                last_sign = Clock::now();
            }
            seen = sign;
        }
        if (seen && ours.echo != seen->token) {
            ours.echo = seen->token;
            fill(ours, is_on_this_machine(*seen));
            write(outgoing, ours);
        } else if (has_theirs && !disk::is_file(outgoing)) {
            to_remove_.erase(outgoing);
            result.is_answered = true;
            return result;
        }
        beat();
        std::this_thread::sleep_for(std::clamp<Clock::duration>((Clock::now() - start) / 4,
                                                                std::chrono::milliseconds(5),
                                                                std::chrono::milliseconds(limit_) / 40));
    }
    return result;
}

void Mailbox::give_up_on(int partner)
{
    for (const std::string &path :
         {path_of(partner, rank_), path_of(partner), path_of(partner) + draft_ending}) {
        const std::optional<disk::Status> status = disk::status_of(path);
        if (status && status->owner == owner_) {
            to_remove_.insert(path);
        }
    }
}

} // namespace ucxkit::audit
