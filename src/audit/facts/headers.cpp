#include "facts/headers.h"

namespace ucxkit::audit {
namespace {

bool is_ucx_header(std::string_view name)
{
    return name.size() > 4 && name[3] == '/' && has(core_libraries, name.substr(0, 3));
}

} // namespace

Headers::Headers(const Install &install) : install_(install)
{
    const std::string pc = install.libdir + "/pkgconfig/ucx.pc";
    stubs_in_use_ = install.tree.has_file(pc) && contains(install.tree.read(pc), "/stubs ");
}

Strings Headers::names() const
{
    Strings all;
    for (const char *library : core_libraries) {
        for (const std::string &path : install_.tree.files_below(install_.include_dir + "/" + library)) {
            if (install_.tree.has_file(path)) {
                all.push_back(path.substr(install_.include_dir.size() + 1));
            }
        }
    }
    return all;
}

bool Headers::exists(const std::string &name) const
{
    return parsed_.count(name) != 0 || install_.tree.has_file(install_.include_dir + "/" + name);
}

const Directives &Headers::directives(const std::string &name)
{
    if (parsed_.count(name) == 0) {
        parsed_.emplace(name, read_directives(install_.tree.read(install_.include_dir + "/" + name)));
    }
    return parsed_.at(name);
}

std::string Headers::resolve(const std::string &from, const Include &include) const
{
    Strings candidates{include.name};
    if (include.quoted) {
        candidates.insert(candidates.begin(), directory_of(from) + "/" + include.name);
    }
    if (stubs_in_use_) {
        candidates.push_back("stubs/" + include.name);
    }
    for (const std::string &candidate : candidates) {
        std::string name = normal_path(candidate).substr(1);
        if ((is_ucx_header(name) || starts_with(name, "stubs/")) && exists(name)) {
            return name;
        }
    }
    return "";
}

std::vector<MissingInclude> Headers::missing_from(const std::string &root)
{
    std::vector<MissingInclude> missing;
    std::set<std::string> seen{root};
    for (Strings pending{root}; !pending.empty();) {
        const std::string header = std::move(pending.back());
        pending.pop_back();
        for (const Include &include : directives(header).includes) {
            const std::string found = resolve(header, include);
            if (!found.empty() && seen.insert(found).second) {
                pending.push_back(found);
            } else if (found.empty() && !include.conditional &&
                       (is_ucx_header(include.name) || include.quoted)) {
                missing.push_back({header, include.name});
            }
        }
    }
    return missing;
}

Fact<std::string> find_device_api(const Install &install, const std::optional<std::string> &version)
{
    const std::string api = "ucp/api/device/ucp_device_impl.h";
    const std::string gdaki = "uct/ib/mlx5/gdaki/gdaki.cuh";
    if (install.include_dir.empty()) {
        if (version && minor_of(*version) < 20) {
            return {"none", "it came with UCX 1.20"};
        }
        return {std::nullopt, "there are no headers"};
    }
    Headers headers(install);
    if (!headers.exists(api)) {
        return {"none", "there is no " + api};
    }
    const std::vector<MissingInclude> missing = headers.missing_from(api);
    if (!missing.empty()) {
        return {"broken",
                missing.front().header + " includes " + missing.front().name + ", which is missing"};
    }
    if (headers.exists(gdaki)) {
        return {"real", gdaki + " is installed"};
    }
    return {"stub", "it compiles without " + gdaki + ", so GDAKI operations are unsupported"};
}

} // namespace ucxkit::audit
