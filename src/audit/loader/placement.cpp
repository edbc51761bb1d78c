#include "loader/tree_loading.h"

#include "loader/settings.h"

namespace ucxkit::audit {
namespace {

bool is_system_directory(const std::string &directory)
{
    return starts_with(directory, "/usr/lib") || starts_with(directory, "/usr/local/lib") ||
           starts_with(directory, "/lib");
}

/// The prefix that the install is on its way to. Nothing for one that runs where it lies.
std::optional<std::string> destination_of(const Install &install)
{
    const Tree &tree = install.tree;
    const bool is_image_of_system =
        starts_with(install.libdir, "/usr/") && is_system_directory(install.libdir);
    if (tree.is_split_package() || (is_image_of_system && !tree.root().empty())) {
        return install.prefix;
    }
    const Binary *ucs = install.library("ucs");
    const std::string built_for =
        ucs == nullptr ? "" : directory_of(normal_path(compiled_module_directory(*ucs)));
    const std::string below_prefix = install.libdir.substr(install.prefix.size());
    const std::string here = tree.root() + install.libdir;
    const bool is_staged = tree.is_package() || (ends_with(here, built_for) && here != built_for);
    if (is_staged && !built_for.empty() && ends_with(built_for, below_prefix)) {
        return built_for.substr(0, built_for.size() - below_prefix.size());
    }
    return std::nullopt;
}

} // namespace

Placement::Placement(const Install &install) : install_(install), machine_(install.tree.machine())
{
    const Tree &tree = install.tree;
    const std::optional<std::string> destination = destination_of(install);
    prefix_ = destination.value_or((tree.is_package() ? "/package" : tree.root()) + install.prefix);
    awaits_ldconfig_ = destination && is_system_directory(path_of(install.libdir));
    if (!destination && !tree.is_package() && machine_ == &tree.files()) {
        return;
    }
    std::vector<Layer> layers{{&tree.files(), tree.place_of(install.prefix), prefix_}};
    // The UCX that lies there now must not stand in for a missing part of this one.
    const auto is_replaced = [libdir = path_of(install.libdir)](const std::string &path) {
        return is_within(path, libdir + "/ucx") ||
               (directory_of(path) == libdir && parse_library_name(base_name(path)));
    };
    if (machine_ != nullptr) {
        layers.push_back({machine_, "", "", is_replaced});
    }
    layers_ = std::make_unique<LayeredFiles>(layers);
}

} // namespace ucxkit::audit
