#include "tree/tree.h"

#include <cerrno>
#include <unistd.h>

namespace ucxkit::audit {
namespace {

std::string readable_path(const std::string &target)
{
    if (access(target.c_str(), R_OK) != 0) {
        throw InputError(target, strerror(errno));
    }
    if (!disk::is_file(target) && !disk::is_directory(target)) {
        throw InputError(target, "is neither a file nor a directory; give a prefix, a library or a package");
    }
    return disk::real_path(target).value_or(target);
}

} // namespace

Tree::Tree(const Strings &targets, const Machine &machine) : name_(join(targets, " "))
{
    UnpackBudget budget;
    for (const std::string &target : targets) {
        const std::string inside =
            machine.files().real_path(machine.path_inside(target).value_or("")).value_or("");
        const bool lies_inside = machine.files().is_directory(inside) || machine.files().is_elf(inside);
        files_ = lies_inside ? &machine.files() : &this_machine();
        const std::string path = lies_inside ? inside : readable_path(target);
        const bool directory = files_->is_directory(path);
        if ((directory || files_->is_elf(path)) && targets.size() > 1) {
            throw InputError(
                target, "cannot be read together with '" + targets.at(target == targets.front() ? 1 : 0) +
                            "'; give a directory or a library alone, and join an option's list with commas");
        }
        if (directory) {
            root_ = path == "/" ? "" : path;
        } else if (files_->is_elf(path)) {
            open_library(path);
        } else {
            if (!unpacked_) {
                unpacked_ = std::make_unique<PrivateDirectory>();
                root_ = unpacked_->path();
            }
            packages_.push_back(unpack(target, root_, budget));
            const bool split = ends_with(lower(target), ".rpm") || ends_with(lower(target), ".deb");
            origin_ = split || is_split_package() ? Origin::split_package : Origin::package;
        }
    }
    machine_ = machine.is_other() || !is_package() ? &machine.files() : nullptr;
}

/// Roots the tree at the prefix, where the headers and programs are.
void Tree::open_library(const std::string &file)
{
    root_ = directory_of(file);
    std::string directory = root_;
    for (int depth = 0; depth < 3 && !directory.empty(); depth++, directory = directory_of(directory)) {
        if (base_name(directory) == "lib" || base_name(directory) == "lib64") {
            root_ = directory_of(directory);
            break;
        }
    }
    named_library_ = file.substr(root_.size());
}

std::optional<std::string> Tree::locate(const std::string &path) const
{
    int links = 0;
    const auto reached = follow_links(
        path, [&](const std::string &next) { return files_->kind_of(root_ + next); },
        [&](const std::string &link) { return files_->link_target(root_ + link); }, links);
    if (links > max_links) {
        throw InputError(describe(path), "is a loop of links; correct it");
    }
    if (!reached) {
        // A prefix may be made of links to somewhere else.
        return links > 0 && !is_package() ? files_->real_path(root_ + "/" + path) : std::nullopt;
    }
    return root_.empty() && reached->empty() ? "/" : root_ + *reached;
}

std::optional<std::string> Tree::link_target(const std::string &path) const
{
    const std::optional<std::string> directory = locate(directory_of(path));
    const std::string place = directory.value_or("") + "/" + base_name(path);
    return directory && files_->kind_of(place) == disk::Kind::link ? std::optional(files_->link_target(place))
                                                                   : std::nullopt;
}

Strings Tree::list(const std::string &directory) const
{
    const std::string place = place_of(directory);
    return files_->is_directory(place) ? files_->list(place) : Strings{};
}

Strings Tree::files_below(const std::string &directory) const
{
    Strings files;
    Strings directories{directory};
    for (int64_t budget = UnpackBudget().entries; !directories.empty();) {
        const std::string current = std::move(directories.back());
        directories.pop_back();
        const std::string place = place_of(current);
        for (const std::string &name : list(current)) {
            if (--budget < 0) {
                throw InputError(describe(directory), "has more than the limit of 200,000 entries");
            }
            const bool is_directory = files_->kind_of(place + "/" + name) == disk::Kind::directory;
            (is_directory ? directories : files).push_back(current + "/" + name);
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

std::string Tree::read(const std::string &path) const
{
    const std::string place = place_of(path);
    if (!files_->is_file(place)) {
        throw InputError(describe(path), "is not a readable file");
    }
    const std::string text = replace_all(files_->read(place), "\r", "");
    return starts_with(text, "\xef\xbb\xbf") ? text.substr(3) : text;
}

std::string Tree::describe(const std::string &path) const
{
    return is_package() ? name_ + ":" + path : root_ + path;
}

} // namespace ucxkit::audit
