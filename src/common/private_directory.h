#pragma once

#include <csignal>
#include <string>

namespace ucxkit {

/// While one lives, a signal that would end the program waits. Threads inherit that.
class DeferredSignals {
public:
    DeferredSignals();
    ~DeferredSignals();
    DeferredSignals(const DeferredSignals &) = delete;
    DeferredSignals &operator=(const DeferredSignals &) = delete;

    /// Throws if a signal waits, so that the destructors tidy up and then let it through.
    static void stop_if_signalled();

private:
    sigset_t before_{};
};

/// A directory below TMPDIR, or another parent, that only this process uses. It goes with the object, on a
/// signal too.
class PrivateDirectory {
public:
    PrivateDirectory();
    explicit PrivateDirectory(const std::string &parent);
    ~PrivateDirectory();
    PrivateDirectory(const PrivateDirectory &) = delete;
    PrivateDirectory &operator=(const PrivateDirectory &) = delete;

    const std::string &path() const { return path_; }
    /// These two throw an InputError that names TMPDIR.
    void write(const std::string &name, std::string_view content) const;
    void require_room() const;

private:
    DeferredSignals signals_;
    std::string path_;
};

/// The error for a private directory that takes no more.
[[noreturn]] void fail_for_lack_of_room(const std::string &cause);

} // namespace ucxkit
