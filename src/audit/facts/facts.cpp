
#include "facts/headers.h"

namespace ucxkit::audit {
namespace {

/// The "1.22.0" that ends `text`, which a linker may have glued to its neighbour.
std::string version_ending(const std::string &text)
{
    const size_t start = text.find_last_not_of(".0123456789") + 1;
    const Strings parts = split(text.substr(start), '.');
    const bool fits = start <= 3 && parts.size() == 3 && ends_with(parts[0], "1") && !parts[1].empty() &&
                      parts[1].size() <= 2 && !parts[2].empty();
    return fits ? "1." + parts[1] + "." + parts[2] : "";
}

Fact<std::string> find_glibc(const Install &install)
{
    Fact<std::string> oldest{std::nullopt, "nothing needs a symbol version of glibc"};
    for (const Binary *binary : install.binaries()) {
        const auto [number, version] = oldest_glibc_for(*binary);
        if (is_older(oldest.value.value_or(""), number)) {
            oldest = {number, base_name(install.path_of(*binary)) + " needs " + version};
        }
    }
    return oldest;
}

void judge_profile(Facts &facts)
{
    const Switches &switches = facts.switches;
    for (const auto &[name, member] : boolean_switches) {
        if (member != &Switches::multi_thread && (switches.*member).value.value_or(false)) {
            facts.beyond_release.emplace_back(name);
        }
    }
    const bool traces = starts_with(switches.max_log_level.value.value_or(""), "trace");
    if (traces) {
        facts.beyond_release.emplace_back("trace logging");
    }
    if (!switches.assertions.value || !switches.params_check.value || !switches.max_log_level.value) {
        facts.profile = {std::nullopt, "a library that would show it is missing"};
    } else if (facts.beyond_release.empty()) {
        facts.profile = {"release", "no assertions, parameter checks, tracing or statistics"};
    } else {
        const bool all = *switches.assertions.value && *switches.params_check.value && traces;
        facts.profile = {all ? "debug" : "mixed", "has " + join(facts.beyond_release, ", ")};
    }
}

} // namespace

bool versions_agree(const std::string &actual, const std::string &stated)
{
    return starts_with(actual + ".", stated + ".") || starts_with(stated, actual);
}

int minor_of(const std::string &version)
{
    const Strings parts = split(version, '.');
    return parts.size() < 2 ? 0 : static_cast<int>(strtol(parts[1].c_str(), nullptr, 10));
}

GlibcNeed oldest_glibc_for(const Binary &binary)
{
    GlibcNeed oldest;
    for (const VersionNeed &need : binary.version_needs) {
        // Packed relocations have a version with no number.
        const std::string name(need.version == "GLIBC_ABI_DT_RELR" ? "GLIBC_2.36" : need.version);
        const std::string number = name.substr(name.find('_') + 1);
        if (starts_with(name, "GLIBC_2") && is_older(oldest.number, number)) {
            oldest = {number, std::string(need.version)};
        }
    }
    return oldest;
}

std::string compiler_line_of(const Binary &binary)
{
    // What is linked in leaves its compiler's line too: GCC's under Clang, an old GCC's under conda's.
    const auto version_in = [](const std::string &line) { return line.substr(line.find(')') + 1); };
    std::string best;
    for (const std::string &line : binary.comments) {
        if (contains(line, "clang version")) {
            return line;
        }
        if (starts_with(line, "GCC:") && !is_older(version_in(line), version_in(best))) {
            best = line;
        }
    }
    return best;
}

Fact<std::string> compiler_of(const Binary &binary)
{
    const std::string best = compiler_line_of(binary);
    if (best.empty()) {
        return {std::nullopt, "the .comment section was stripped"};
    }
    return {replace_all(best, "GCC: ", "GCC "), "the .comment section of " + base_name(binary.file)};
}

Fact<std::string> version_of(const Binary &ucp)
{
    for (const std::string &text : ucp.strings_with("1.")) {
        if (!version_ending(text).empty()) {
            return {version_ending(text), "libucp holds \"" + text + "\""};
        }
    }
    return {std::nullopt, "libucp holds no version string"};
}

Fact<std::string> find_version(const Install &install)
{
    const Binary *ucp = install.library("ucp");
    return ucp == nullptr ? Fact<std::string>{std::nullopt, "only libucp holds the version"}
                          : version_of(*ucp);
}

Facts gather_facts(const Install &install)
{
    Facts facts;
    const Binary &sample = install.sample();
    facts.version = find_version(install);
    facts.arch = {sample.arch, "the ELF header of " + base_name(sample.file)};
    facts.switches = find_switches(install.libraries(), facts.version.value);
    judge_profile(facts);

    Strings modules = transformed(install.module_stems, module_name);
    std::sort(modules.begin(), modules.end());
    facts.modules = {modules, "the files in " + install.module_dir};
    facts.listed_modules = find_listed_modules(install);
    facts.plugin_stems = find_plugins(install, facts.listed_modules);
    facts.transports = find_transports(install);
    facts.cpu = find_cpu_baseline(install.libraries());
    facts.compiler = compiler_of(sample);
    facts.glibc = find_glibc(install);
    facts.device_api = find_device_api(install, facts.version.value);
    facts.claims = find_claims(install);
    return facts;
}

} // namespace ucxkit::audit
