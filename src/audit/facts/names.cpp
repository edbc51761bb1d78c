#include "facts/names.h"

#include "base/known.h"

namespace audit {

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
    return std::any_of(known::module_entries.begin(), known::module_entries.end(),
                       [&](const known::ModuleEntry &entry) {
                           return has(entry.driver_libraries, name.substr(0, name.find('.')));
                       });
}

} // namespace audit
