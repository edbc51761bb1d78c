#include "facts/facts.h"

#include <nlohmann/json.hpp>

namespace ucxkit::audit {
namespace {

constexpr int record_format = 1;

Claim read_record(const Tree &tree, const std::string &path)
{
    Claim claim{"the build record", {}};
    try {
        const auto record = nlohmann::json::parse(tree.read(path));
        if (record.at("format") != record_format) {
            throw InputError(tree.describe(path),
                             "has a format that this ucx-audit does not know; use a newer one");
        }
        for (const auto &[name, value] : record.at("switches").items()) {
            claim.values[name] = value.is_string()   ? value.get<std::string>()
                                 : value.get<bool>() ? "on"
                                                     : "off";
        }
        claim.values["version"] = record.at("version").get<std::string>();
    } catch (const nlohmann::json::exception &error) {
        throw InputError(tree.describe(path), std::string("is not a build record: ") + error.what());
    }
    return claim;
}

} // namespace

Claim parse_configure_line(std::string_view line)
{
    // UCX's defaults.
    Claim claim{"the configure line in ucx_info",
                {{"assertions", "on"},
                 {"params_check", "on"},
                 {"multi_thread", "off"},
                 {"debug_data", "off"},
                 {"stats", "off"},
                 {"profiling", "off"},
                 {"max_log_level", "trace_poll"}}};
    for (const std::string &word : words(line)) {
        const bool enables = starts_with(word, "--enable-");
        if (!enables && !starts_with(word, "--disable-")) {
            continue;
        }
        const Strings parts = split(word.substr(word.find('-', 2) + 1), '=');
        const std::string value = !enables ? "no" : parts.size() > 1 ? parts[1] : "yes";
        const std::string name = parts[0] == "mt" ? "multi_thread" : replace_all(parts[0], "-", "_");
        if (name == "logging") {
            claim.values["max_log_level"] = value == "no" ? "debug" : value == "yes" ? "trace_poll" : value;
        } else if (claim.values.count(name) != 0) {
            claim.values[name] = value == "no" ? "off" : "on";
        }
    }
    return claim;
}

std::vector<Claim> find_claims(const Install &install)
{
    std::vector<Claim> claims;
    if (const Binary *info = install.program("ucx_info")) {
        // Its table of config.h holds the line in quotes.
        for (const std::string &text : info->strings_with("--")) {
            if (text.find('"') <= 3 && text.back() == '"') {
                claims.push_back(parse_configure_line(replace_all(text.substr(text.find('"')), "\"", " ")));
                break;
            }
        }
    }
    if (install.is_from_kit()) {
        claims.push_back(read_record(install.tree, install.record_path()));
    }
    return claims;
}

} // namespace ucxkit::audit
