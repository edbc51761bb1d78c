#include "loader/settings.h"

#include "common/conf_syntax.h"

#include <unistd.h>

namespace ucxkit::audit {
namespace {

/// Of the two paths in libucs that end in /ucx, the one in libdir, unlike the one in sysconfdir.
bool is_for_modules(const std::string &path)
{
    const std::string parent = base_name(directory_of(path));
    return starts_with(parent, "lib") || contains(parent, "-linux-");
}

/// Returns the directory of modules and that of ucx.conf. The table of options comes before the parser.
std::pair<std::string, std::string> compiled_directories(const Binary &ucs)
{
    Strings paths = ucs.paths_ending_in("/ucx");
    std::stable_partition(paths.begin(), paths.end(), is_for_modules);
    if (!paths.empty() && base_name(directory_of(paths.front())) == "etc") {
        paths.emplace_back();
        std::swap(paths.front(), paths.back());
    }
    paths.resize(2);
    return {paths[0], paths[1]};
}

/// The file moved into a directory of its own when it got sections, in 1.17.
bool knows_sections(const Binary &ucs)
{
    return ucs.holds("../etc/ucx/ucx.conf");
}

/// What the lines of a section have said so far.
struct Section {
    std::string title;
    std::string last_name = {};
    bool is_conditional = false;
    bool is_excluded = false;
    bool is_undecided = false;
};

/// The lines that UCX heeds, with their places. It reads a long line as several, and a byte order mark as
/// text.
std::vector<std::pair<std::string, ConfLine>> lines_for_ucx(const std::string &path, const std::string &text,
                                                            std::vector<Misreading> &misreadings)
{
    constexpr size_t longest_line = 199;
    std::vector<std::pair<std::string, ConfLine>> lines;
    int number = 0;
    for (const std::string &raw : split(text, '\n')) {
        const std::string origin = path + ":" + std::to_string(++number);
        const ConfLine first = parse_conf(raw.substr(0, longest_line)).front();
        if (first.kind == ConfLine::Kind::other && !first.is_indented) {
            misreadings.push_back({origin + " has no '=', so UCX ignores it", "write NAME=VALUE", false});
        } else if (first.kind != ConfLine::Kind::blank_or_comment && number > 1 &&
                   starts_with(raw, "\xef\xbb\xbf")) {
            misreadings.push_back({origin + " starts with a byte order mark, so UCX ignores it",
                                   "delete those three bytes", false});
            continue;
        } else if (first.kind == ConfLine::Kind::assignment && parse_conf(raw).front().value != first.value) {
            misreadings.push_back(
                {origin + " is longer than 199 bytes, so UCX cuts the value of " + first.name,
                 "set that variable in the environment", true});
        }
        for (size_t at = 0; at < raw.size(); at += longest_line) {
            lines.emplace_back(origin, parse_conf(raw.substr(at, longest_line)).front());
        }
    }
    return lines;
}

void apply_conf(const std::string &path, const std::string &text, bool has_sections,
                const Processor &processor, Settings &settings)
{
    const std::map<std::string, std::optional<std::string>> conditions{{"CPU vendor", processor.vendor},
                                                                       {"CPU model", processor.model},
                                                                       {"Product name", processor.product}};
    Section section;
    for (const auto &[origin, line] : lines_for_ucx(path, text, settings.misreadings)) {
        Setting setting{line.name, line.value, origin, section.is_conditional};
        if (line.kind != ConfLine::Kind::blank_or_comment && line.is_indented && !section.last_name.empty()) {
            setting.name = section.last_name;
            setting.value = line.text;
            settings.misreadings.push_back(
                {origin + " is indented, so UCX takes '" + line.text + "' for the value of " + setting.name,
                 "start the line at the margin", true});
        } else if (line.kind == ConfLine::Kind::section) {
            // A section with the title of the one before it keeps that one's conditions.
            section = line.text == section.title ? section : Section{line.text};
            section.last_name.clear();
            continue;
        } else if (line.kind != ConfLine::Kind::assignment) {
            continue;
        }
        section.last_name = setting.name;
        if (conditions.count(setting.name) != 0) {
            const std::optional<std::string> &actual = conditions.at(setting.name);
            section.is_conditional = true;
            section.is_undecided |= has_sections && !actual;
            section.is_excluded |= has_sections && actual && !matches(lower(setting.value), lower(*actual));
        } else if (!section.is_excluded && section.is_undecided) {
            settings.undecided.push_back(setting);
        } else if (!section.is_excluded) {
            settings.winners[setting.name] = setting;
        }
    }
}

} // namespace

Environment environment_of(const Strings &entries)
{
    Environment environment;
    for (const std::string &entry : entries) {
        environment.emplace(entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1));
    }
    return environment;
}

Environment own_environment()
{
    Strings entries;
    for (char **entry = environ; *entry != nullptr; entry++) {
        entries.emplace_back(*entry);
    }
    return environment_of(entries);
}

std::string value_in(const Environment &environment, const std::string &name)
{
    return value_or(environment, name, "");
}

std::string compiled_module_directory(const Binary &ucs)
{
    return compiled_directories(ucs).first;
}

Search search_steered_by(const Environment &environment)
{
    Search search;
    search.library_path = value_in(environment, "LD_LIBRARY_PATH");
    search.preload = value_in(environment, "LD_PRELOAD");
    search.binds_now = !value_in(environment, "LD_BIND_NOW").empty();
    return search;
}

const Setting *Settings::find(const std::string &name) const
{
    return winners.count(name) == 0 ? nullptr : &winners.at(name);
}

Environment Settings::values() const
{
    Environment all;
    for (const auto &[name, setting] : winners) {
        all[name] = setting.value;
    }
    return all;
}

Texts read_texts(const FileSystem &files, const Strings &paths)
{
    Texts texts;
    for (const std::string &path : paths) {
        if (files.is_file(path) && !files.identity_of(path).empty()) {
            texts.emplace_back(files.real_path(path).value_or(path), files.read(path));
        }
    }
    return texts;
}

Strings conf_paths(const Object &ucs, const Environment &environment, const std::string &current_directory)
{
    Strings paths;
    for (const std::string &directory :
         {compiled_directories(*ucs.binary).second,
          directory_of(ucs.path) + (knows_sections(*ucs.binary) ? "/../etc/ucx" : "/../etc"),
          value_in(environment, "HOME"), value_in(environment, "UCX_CONFIG_DIR"), current_directory}) {
        if (!directory.empty() && ucs.binary->holds("UCX_CONFIG_DIR")) {
            paths.push_back(directory + "/ucx.conf");
        }
    }
    return paths;
}

Settings read_settings(const Binary &ucs, const Texts &confs, const Environment &environment,
                       const Processor &processor)
{
    Settings settings;
    for (const auto &[path, text] : confs) {
        disk::check_size_of_settings(path, text);
        apply_conf(path, text, knows_sections(ucs), processor, settings);
    }
    for (const auto &[name, value] : environment) {
        if (starts_with(name, "UCX_")) {
            settings.winners[name] = {name, value, from_environment};
        }
    }
    return settings;
}

Environment read_ucx_settings(const FileSystem &files, const Object &ucs, const Environment &environment)
{
    const Texts confs = read_texts(files, conf_paths(ucs, environment, "."));
    return read_settings(*ucs.binary, confs, environment, read_processor(files)).values();
}

} // namespace ucxkit::audit
