#pragma once

#include "doctor/host/host.h"

namespace ucxkit::audit {

/// What the kernel lets one process do.
struct Rights {
    /// If so, the kernel can be asked, and need not be imitated.
    bool is_this_process = false;
    unsigned user = 0;
    std::vector<unsigned> groups;
    /// The effective ones, as bits.
    uint64_t capabilities = 0;
    /// Capabilities that are held in a user namespace give no right over the host.
    bool is_in_user_namespace = false;
    /// Nothing for no limit.
    std::optional<uint64_t> lockable_bytes;
    std::optional<uint64_t> most_lockable_bytes;
    bool has_seccomp_filter = false;
    /// The kinds of namespace, such as "ipc", that it does not share with this process.
    Strings own_namespaces;

    bool has_on_host(unsigned capability) const;
    bool may_read_and_write(const disk::Status &file) const;
};

/// Throws InputError if the files of the process cannot be read.
Rights read_rights(const Host &host);

} // namespace ucxkit::audit
