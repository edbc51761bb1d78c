#include "facts/headers.h"
#include "checks/check.h"

namespace ucxkit::audit {
namespace {

void check_includes(Check &check, Headers &headers)
{
    // The API headers come first, so that what they need is an error.
    Strings names = headers.names();
    const auto is_api = [](const std::string &name) { return contains(name, "/api/"); };
    std::stable_partition(names.begin(), names.end(), is_api);
    std::set<std::string> reported;
    for (const std::string &name : names) {
        for (const MissingInclude &missing : headers.missing_from(name)) {
            if (!reported.insert(missing.name).second) {
                continue;
            }
            check.report(is_api(name) ? Severity::error : Severity::note,
                         missing.header + " includes " + missing.name + ", which is missing",
                         ends_with(missing.name, ".cuh")
                             ? "install ucxkit's stubs: ./configure --with-ucx=PREFIX && make install"
                         : is_api(name) ? "ship that header, or reinstall UCX"
                                        : "programs cannot use that header; the API does not need it");
        }
    }
}

void check_wholeness(Check &check, Headers &headers)
{
    for (const std::string &name : headers.names()) {
        const bool is_header = ends_with(name, ".h") || ends_with(name, ".inl") || ends_with(name, ".cuh");
        if (is_header && headers.directives(name).is_cut_off) {
            check.error(name + " is cut off", "reinstall UCX's headers");
        } else if (is_header && headers.directives(name).is_empty) {
            // An empty device header is a known way round one that UCX lacks.
            check.report(ends_with(name, ".cuh") ? Severity::warning : Severity::error, name + " is empty",
                         "reinstall UCX's headers");
        }
    }
    // This one has no include guard whose lack would show a cut.
    const std::string name = "ucp/api/ucp_version.h";
    if (!headers.exists(name) || headers.directives(name).is_empty) {
        return;
    }
    // Its last line defines this as UCP_VERSION(MAJOR, MINOR).
    const std::string last = value_or(headers.directives(name).macros, "UCP_API_VERSION", "");
    if (starts_with("UCP_VERSION", last) || contains(last, "(") != contains(last, ")")) {
        check.error(name + " is cut off", "reinstall UCX's headers");
    }
}

void check_version(Check &check, Headers &headers, const std::string &header, const Strings &macros)
{
    const std::optional<std::string> &actual = check.facts.version.value;
    Strings parts;
    for (const std::string &macro : macros) {
        if (actual && headers.exists(header) && headers.directives(header).macros.count(macro) != 0) {
            parts.push_back(replace_all(headers.directives(header).macros.at(macro), "\"", ""));
        }
    }
    const std::string stated = join(parts, ".");
    if (actual && !stated.empty() && !versions_agree(*actual, stated)) {
        check.error(header + " is of UCX " + stated + ", but libucp is " + *actual,
                    "reinstall UCX into an empty prefix");
    }
}

void check_stubs(Check &check, Headers &headers)
{
    const std::string directory = check.install.include_dir + "/stubs";
    const std::string device = "uct/api/device/uct_device_impl.h";
    for (const std::string &path : check.install.tree.files_below(directory + "/uct")) {
        const std::string name = path.substr(directory.size() + 1);
        if (!headers.directives("stubs/" + name).forwards) {
            const bool hides = headers.exists(name);
            check.report(hides ? Severity::error : Severity::warning,
                         "the stub " + name +
                             (hides ? " hides the real header" : " would hide the real header"),
                         "replace it with ucxkit's, which forwards with #include_next");
        } else if (headers.stubs_in_use() && headers.exists(device) &&
                   has(headers.directives(device).probed, name)) {
            check.report(Severity::warning,
                         "this UCX tests for " + name + " itself, and the stub fools that test",
                         "configure without --enable-stubs");
        }
    }
}

} // namespace

const RegisteredCheck headers_check("headers", [](Check &check) {
    if (check.install.include_dir.empty()) {
        return check.skip("there are no headers");
    }
    Headers headers(check.install);
    for (const char *name : {"ucp/api/ucp.h", "uct/api/uct.h"}) {
        if (!headers.exists(name)) {
            check.error(std::string(name) + " is missing", "reinstall UCX's headers");
        }
    }
    check_wholeness(check, headers);
    check_version(check, headers, "ucp/api/ucp_version.h", {"UCP_API_MAJOR", "UCP_API_MINOR"});
    check_version(check, headers, "uct/api/version.h", {"UCT_VERNO_STRING"});
    check_includes(check, headers);
    check_stubs(check, headers);
});

} // namespace ucxkit::audit
