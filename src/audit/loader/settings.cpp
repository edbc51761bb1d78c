#include "loader/settings.h"

namespace audit {
namespace {

/// Of the two paths in libucs that end in /ucx, the one in libdir, unlike the one in sysconfdir.
bool is_for_modules(const std::string &path)
{
    const std::string parent = base_name(folder_of(path));
    return starts_with(parent, "lib") || contains(parent, "-linux-");
}

/// Returns the folder of modules and that of ucx.conf. The table of options comes before the parser.
std::pair<std::string, std::string> compiled_folders(const Binary &ucs)
{
    Strings paths = ucs.paths_ending_in("/ucx");
    std::stable_partition(paths.begin(), paths.end(), is_for_modules);
    if (!paths.empty() && base_name(folder_of(paths.front())) == "etc") {
        paths.emplace_back();
        std::swap(paths.front(), paths.back());
    }
    paths.resize(2);
    return {paths[0], paths[1]};
}

void read_conf(std::string_view text, bool has_sections, Environment &settings)
{
    bool applies = true;
    for (const std::string &line : lines_of(text)) {
        const size_t mark = line.find_first_of("=:");
        if (starts_with(line, "[")) {
            applies = true;
        } else if (starts_with(line, "CPU ")) {
            applies = !has_sections;
        } else if (applies && starts_with(line, "UCX_") && mark != std::string::npos) {
            const std::string value = line.substr(mark + 1);
            settings[std::string(trim(line.substr(0, mark)))] = trim(value.substr(0, value.find(" ;")));
        }
    }
}

} // namespace

std::string value_in(const Environment &environment, const std::string &name)
{
    const auto found = environment.find(name);
    return found == environment.end() ? "" : found->second;
}

std::string compiled_module_folder(const Binary &ucs)
{
    return compiled_folders(ucs).first;
}

Environment read_ucx_settings(const FileSystem &files, const Object &ucs, const Environment &environment)
{
    if (!ucs.binary->holds("UCX_CONFIG_DIR")) {
        return environment;
    }
    // The file moved into a folder of its own when it got sections, in 1.17.
    const bool has_sections = ucs.binary->holds("../etc/ucx/ucx.conf");
    Environment settings;
    for (const std::string &folder :
         {compiled_folders(*ucs.binary).second,
          folder_of(ucs.path) + (has_sections ? "/../etc/ucx" : "/../etc"), value_in(environment, "HOME"),
          value_in(environment, "UCX_CONFIG_DIR"), std::string(".")}) {
        const std::string file = folder + "/ucx.conf";
        if (!folder.empty() && files.is_file(file) && !files.identity_of(file).empty()) {
            read_conf(files.read(file), has_sections, settings);
        }
    }
    for (const auto &[name, value] : environment) {
        settings[name] = value;
    }
    return settings;
}

} // namespace audit
