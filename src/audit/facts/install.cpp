#include "facts/install.h"

namespace ucxkit::audit {
namespace {

bool is_core_file(const std::string &path)
{
    return has(core_libraries, stem_of(path));
}

std::string prefix_of(const std::string &libdir)
{
    const std::string parent = libdir.empty() ? "" : directory_of(libdir);
    return contains(base_name(libdir), "-linux-") && !parent.empty() ? directory_of(parent) : parent;
}

} // namespace

// Tries the usual places first, because a prefix such as /usr is too large to search.
std::string find_libdir(const Tree &tree)
{
    if (!tree.named_library().empty()) {
        if (!parse_library_name(base_name(tree.named_library()))) {
            throw InputError(tree.name(),
                             "is not one of UCX's libraries; for a program, use 'ucx-audit which'");
        }
        const std::string directory = directory_of(tree.named_library());
        return is_core_file(tree.named_library()) || base_name(directory) != "ucx" ? directory
                                                                                   : directory_of(directory);
    }
    Strings directories{""};
    for (const std::string prefix : {"/usr", "", "/usr/local"}) {
        append(directories, Install::libdirs_below(tree, prefix));
    }
    for (const std::string &directory : directories) {
        if (any_of(tree.list(directory), is_core_file)) {
            return directory;
        }
    }
    Strings found;
    for (const std::string &path : tree.files_below("")) {
        const bool is_saved_copy = contains(path, "/ucxkit-originals/");
        if (is_core_file(path) && !is_saved_copy && !has(found, directory_of(path)) && found.size() < 4) {
            found.push_back(directory_of(path));
        }
    }
    if (found.size() > 1) {
        throw InputError(tree.name(),
                         "holds more than one UCX (" + join(found, ", ") + "); name one of them");
    }
    if (found.empty()) {
        throw InputError(tree.name(),
                         "holds no UCX library; give a prefix, or add the package that has libucp");
    }
    return found.front();
}

Install::Install(Tree files) : tree(std::move(files)), libdir(find_libdir(tree))
{
    prefix = prefix_of(libdir);
    module_dir = libdir + "/ucx";
    read_libraries(libdir);
    read_libraries(module_dir);
    if (libraries_.empty()) {
        throw InputError(tree.name(), "holds only links to UCX's libraries; add the package that has libucp");
    }
    binaries_ = transformed(libraries_, [](const auto &library) { return library.second; });
    for (const std::string &name : tree.list(prefix + "/bin")) {
        const std::string path = prefix + "/bin/" + name;
        if ((starts_with(name, "ucx_") || name == "io_demo") && tree.files().is_elf(tree.place_of(path))) {
            programs_[name] = binaries_.emplace_back(open(path));
        }
    }
    for (const std::string &directory : {prefix + "/include", prefix + "/include/ucx"}) {
        if (include_dir.empty() &&
            (tree.has_directory(directory + "/ucp/api") || tree.has_directory(directory + "/uct/api"))) {
            include_dir = directory;
        }
    }
}

Strings Install::libdirs_below(const Tree &tree, const std::string &prefix)
{
    Strings directories{prefix + "/lib", prefix + "/lib64"};
    for (const std::string &name : tree.list(prefix + "/lib")) {
        if (contains(name, "-linux-")) {
            directories.push_back(prefix + "/lib/" + name);
        }
    }
    return directories;
}

std::unique_ptr<Binary> Install::read_binary(const std::string &path) const
{
    auto binary = tree.files().open_binary(tree.place_of(path), tree.describe(path));
    if (binary->is_cut_off) {
        throw InputError(binary->label, cut_off_or_corrupt);
    }
    return binary;
}

const Binary *Install::open(const std::string &path)
{
    const Binary *binary = opened_.emplace_back(read_binary(path)).get();
    paths_[binary] = path;
    return binary;
}

void Install::read_libraries(const std::string &directory)
{
    // The loader goes through the soname's link, so that name ranks first.
    const auto rank = [](const LibraryName &name) {
        return name.extension == ".a"                                               ? 0
               : std::count(name.extension.begin(), name.extension.end(), '.') == 2 ? 2
                                                                                    : 1;
    };
    std::map<std::string, std::pair<LibraryName, std::string>> chosen;
    for (const std::string &file : tree.list(directory)) {
        const auto name = parse_library_name(file);
        const std::string path = directory + "/" + file;
        if (!name || name->is_module() != (directory == module_dir) || !tree.locate(path)) {
            continue;
        }
        const auto known = chosen.find(name->stem);
        if (known == chosen.end() || rank(*name) > rank(known->second.first) ||
            path == tree.named_library()) {
            chosen[name->stem] = {*name, path};
        }
    }
    const Binary *ucs = library("ucs");
    for (const auto &[stem, choice] : chosen) {
        const auto &[name, path] = choice;
        // A shared UCX cannot load a module from its archive.
        if (name.is_module() && name.extension == ".a" && ucs != nullptr && !ucs->is_archive) {
            continue;
        }
        libraries_[stem] = open(path);
        if (name.is_module()) {
            module_stems.push_back(stem);
        } else if (stem == "ucs") {
            suffix = name.suffix;
        }
    }
}

} // namespace ucxkit::audit
