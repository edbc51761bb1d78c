#include "doctor/host/rights.h"

#include <iterator>
#include <linux/capability.h>
#include <sstream>

namespace ucxkit::audit {
namespace {

std::vector<unsigned> numbers_in(const std::optional<std::string> &field)
{
    std::istringstream numbers(field.value_or(""));
    return {std::istream_iterator<unsigned>(numbers), {}};
}

void read_lock_limits(const std::string &limits, Rights &rights)
{
    constexpr std::string_view label = "Max locked memory";
    const auto bytes_of = [](const std::string &word) {
        return is_digit(word.front()) ? std::optional<uint64_t>(strtoull(word.c_str(), nullptr, 10))
                                      : std::nullopt;
    };
    for (const std::string &line : lines_of(limits)) {
        const Strings values = starts_with(line, label) ? words(line.substr(label.size())) : Strings();
        if (values.size() >= 2) {
            rights.lockable_bytes = bytes_of(values[0]);
            rights.most_lockable_bytes = bytes_of(values[1]);
        }
    }
}

} // namespace

bool Rights::has_on_host(unsigned capability) const
{
    return !is_in_user_namespace && (capabilities >> capability & 1U) != 0;
}

bool Rights::may_read_and_write(const disk::Status &file) const
{
    if (is_this_process) {
        return file.is_open_to_us;
    }
    const unsigned shift = file.owner == user ? 6 : has(groups, file.group) ? 3 : 0;
    return (file.mode >> shift & 6U) == 6U || has_on_host(CAP_DAC_OVERRIDE);
}

Rights read_rights(const Host &host)
{
    const FileSystem &files = *host.kernel;
    const std::string &directory = host.process;
    const std::string status = files.read(directory + "/status");
    Rights rights;
    rights.is_this_process = host.is_this_process;
    // The last of the ids is the one for files.
    const std::vector<unsigned> users = numbers_in(field_in(status, "Uid"));
    const std::vector<unsigned> own_groups = numbers_in(field_in(status, "Gid"));
    rights.user = users.empty() ? 0 : users.back();
    rights.groups = numbers_in(field_in(status, "Groups"));
    if (!own_groups.empty()) {
        rights.groups.push_back(own_groups.back());
    }
    rights.capabilities = strtoull(field_in(status, "CapEff").value_or("").c_str(), nullptr, 16);
    const Strings mapping = words(text_of(files, directory + "/uid_map"));
    rights.is_in_user_namespace = files.is_file(directory + "/uid_map") && !has(mapping, "4294967295");
    read_lock_limits(files.read(directory + "/limits"), rights);
    rights.has_seccomp_filter = field_in(status, "Seccomp").value_or("0") != "0";
    for (const std::string kind : {"ipc", "pid"}) {
        if (directory != "/proc/self" &&
            files.link_target(directory + "/ns/" + kind) != files.link_target("/proc/self/ns/" + kind)) {
            rights.own_namespaces.push_back(kind);
        }
    }
    return rights;
}

} // namespace ucxkit::audit
