#include "probe/questions.h"

#include "common/child.h"
#include "common/disk.h"
#include "probe/abi.h"
#include "probe/peer.h"

#include <dlfcn.h>
#include <map>

namespace ucxkit::probe {
namespace {

/// Prints NAME=VALUE lines.
bool print_facts(const Strings &libraries)
{
    load(libraries);
    Dl_info place{};
    dladdr(find_function("ucp_init_version"), &place);
    printf("path=%s\nversion=%s\nvendor=%s\nmodel=%s\n", place.dli_fname, abi::ucp_get_version_string(),
           cpu_vendor().c_str(), cpu_model().c_str());
    // Over shared memory alone UCX would not look for GPUs. With no worker, nothing is connected.
    printf("gpu=%s\n", Context("^tcp", Features::all).has_gpu() ? "yes" : "no");
    return true;
}

} // namespace

Library examine(const Strings &libraries, std::chrono::seconds limit)
{
    const ChildResult child = run_in_child([&] { return print_facts(libraries); }, limit);
    std::map<std::string, std::string> facts;
    Strings other_lines;
    for (const std::string &line : lines_of(child.output)) {
        const std::string name = line.substr(0, line.find('='));
        if (name != line && std::all_of(name.begin(), name.end(), is_identifier)) {
            facts[name] = line.substr(name.size() + 1);
        } else {
            other_lines.push_back(line);
        }
    }
    Library library{disk::real_path(facts["path"]).value_or(facts["path"]), facts["version"],
                    facts["gpu"] == "yes", facts["vendor"], facts["model"]};
    if (child.end != ChildResult::End::succeeded || library.version.empty()) {
        library.failure =
            other_lines.empty() ? "it crashed or hung" : replace_all(other_lines.front(), failure_mark, "");
    }
    return library;
}

void apply_after_loading(const Variables &variables)
{
    static abi::Function<abi::Status(const char *, const char *)> set_global("ucs_global_opts_set_value");
    set_variables(variables);
    for (const auto &[name, value] : variables) {
        // It declines the variables that UCX reads later.
        set_global(name.substr(name.find('_') + 1).c_str(), value.c_str());
    }
}

void log_protocols(const Pair::Member &member, const Variables &variables)
{
    constexpr size_t size = 8;
    apply_after_loading(variables);
    set_variables({{"UCX_PROTO_INFO", "y"}});
    Peer peer("", Threads::single, size);
    peer.makes_way = true;
    peer.connect(member.to_other.exchange(peer.card()));
    const auto meet = [&] {
        Request receive = peer.receive(nullptr, 0, 0);
        peer.wait(peer.send(peer.buffer.data(), 0, 0));
        peer.wait(receive);
    };
    meet();
    peer.wait(peer.put(peer.buffer.data(), size));
    peer.wait(peer.get(peer.buffer.data(), size));
    meet();
    member.to_parent.send("logged");
    peer.serve_until([&] { return member.to_parent.is_ready(); });
}

} // namespace ucxkit::probe
