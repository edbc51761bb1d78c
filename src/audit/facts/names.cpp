#include "facts/names.h"

namespace ucxkit::audit {
namespace {

/// The lists have "libibverbs" for "libibverbs.so.1".
const known::ModuleEntry *entry_listing(std::string_view soname, Strings known::ModuleEntry::*list)
{
    const std::string_view name = soname.substr(0, soname.find('.'));
    return find_first(known::module_entries, [&](const auto &entry) { return has(entry.*list, name); });
}

} // namespace

std::optional<LibraryName> parse_library_name(std::string_view file_name)
{
    const size_t dot = file_name.find('.');
    if (!starts_with(file_name, "libuc") || dot == std::string_view::npos) {
        return std::nullopt;
    }
    const size_t dash = std::min(file_name.find('-'), dot);
    LibraryName name{std::string(file_name.substr(3, dash - 3)),
                     std::string(file_name.substr(dash, dot - dash)), std::string(file_name.substr(dot))};
    const bool shared = starts_with(name.extension, ".so") &&
                        name.extension.find_first_not_of(".0123456789", 3) == std::string::npos;
    const bool ours = name.is_core() || is_ucx_symbol(name.stem) || starts_with(name.stem, "ucx_perftest_");
    return ours && (shared || name.extension == ".a") ? std::optional(name) : std::nullopt;
}

std::string stem_of(const std::string &path)
{
    return parse_library_name(base_name(path)).value_or(LibraryName()).stem;
}

bool is_module_file(std::string_view file_name)
{
    const auto name = parse_library_name(file_name);
    return name && name->is_module();
}

std::string module_name(std::string_view stem)
{
    return replace_all(starts_with(stem, "ucm_") ? stem : stem.substr(4), "_", "-");
}

bool is_ucx_symbol(std::string_view name)
{
    name.remove_prefix(std::min(name.find_first_not_of('_'), name.size()));
    return name.size() > 4 && name[3] == '_' && has(core_libraries, name.substr(0, 3));
}

bool is_driver_library(std::string_view name)
{
    return entry_listing(name, &known::ModuleEntry::driver_libraries) != nullptr || is_runtime_library(name);
}

bool is_runtime_library(std::string_view name)
{
    return entry_listing(name, &known::ModuleEntry::runtime_libraries) != nullptr;
}

bool is_link_time_stub(const std::string &path)
{
    return base_name(directory_of(normal_path(path))) == "stubs";
}

const known::ModuleEntry *entry_of(const std::string &stem)
{
    return find_first(known::module_entries, [&](const auto &entry) { return has(entry.files, stem); });
}

const known::ModuleEntry *entry_with_library(std::string_view soname)
{
    const std::string_view name = soname.substr(0, soname.find('.'));
    return find_first(known::module_entries, [&](const known::ModuleEntry &entry) {
        return has(entry.driver_libraries, name) || has(entry.runtime_libraries, name) ||
               (starts_with(name, "lib") && has(entry.libraries, name.substr(3)));
    });
}

bool is_called(const known::ModuleEntry &entry, const std::string &name)
{
    const std::string dashed = replace_all(name, "_", "-");
    return dashed == entry.name || (!entry.files.empty() && dashed == module_name(entry.files.front()));
}

} // namespace ucxkit::audit
