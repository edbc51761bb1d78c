#include "tree/tree.h"

#include "base/error.h"
#include "tree/unpack.h"

#include <cerrno>
#include <cstring>
#include <unistd.h>

namespace audit {
namespace {

constexpr int max_links = 40;

std::string readable_path(const std::string &target)
{
    if (access(target.c_str(), R_OK) != 0) {
        throw InputError(target, strerror(errno));
    }
    if (!disk::is_file(target) && !disk::is_folder(target)) {
        throw InputError(target, "is neither a file nor a folder");
    }
    return disk::real_path(target).value_or(target);
}

} // namespace

Tree::Tree(const Strings &targets) : name_(join(targets, " "))
{
    UnpackBudget budget;
    for (const std::string &target : targets) {
        const std::string path = readable_path(target);
        const bool folder = disk::is_folder(path);
        if ((folder || Binary::is_elf(path)) && targets.size() > 1) {
            throw InputError(target, "only packages can be read together; give a folder or a library alone");
        }
        if (folder) {
            root_ = path == "/" ? "" : path;
        } else if (Binary::is_elf(path)) {
            open_library(path);
        } else {
            if (!unpacked_) {
                unpacked_ = std::make_unique<disk::PrivateFolder>();
                root_ = unpacked_->path();
            }
            unpack(target, root_, budget);
            const bool split = ends_with(lower(target), ".rpm") || ends_with(lower(target), ".deb");
            origin_ = split || is_split_package() ? Origin::split_package : Origin::package;
        }
    }
}

/// Roots the tree at the prefix, where the headers and programs are.
void Tree::open_library(const std::string &file)
{
    root_ = folder_of(file);
    std::string folder = root_;
    for (int depth = 0; depth < 3 && !folder.empty(); depth++, folder = folder_of(folder)) {
        if (base_name(folder) == "lib" || base_name(folder) == "lib64") {
            root_ = folder_of(folder);
            break;
        }
    }
    named_library_ = file.substr(root_.size());
}

std::optional<std::string> Tree::locate(const std::string &path) const
{
    Strings pending = split(path, '/');
    std::reverse(pending.begin(), pending.end());
    std::string reached;
    for (int links = 0; !pending.empty();) {
        const std::string part = std::move(pending.back());
        pending.pop_back();
        if (part.empty() || part == ".") {
            continue;
        }
        if (part == "..") {
            reached = reached.empty() ? "" : folder_of(reached);
            continue;
        }
        const std::string next = reached + "/" + part;
        const disk::Kind kind = files_->kind_of(root_ + next);
        if (kind == disk::Kind::missing) {
            // A prefix may be made of links to somewhere else.
            return links > 0 && !is_package() ? files_->real_path(root_ + "/" + path) : std::nullopt;
        }
        if (kind != disk::Kind::link) {
            reached = next;
            continue;
        }
        if (++links > max_links) {
            throw InputError(describe(path), "is a loop of links");
        }
        const Strings target = split(files_->link_target(root_ + next), '/');
        pending.insert(pending.end(), target.rbegin(), target.rend());
        if (target.front().empty()) {
            reached.clear();
        }
    }
    return root_.empty() && reached.empty() ? "/" : root_ + reached;
}

bool Tree::has_file(const std::string &path) const
{
    return files_->is_file(locate(path).value_or(""));
}

bool Tree::has_folder(const std::string &path) const
{
    return files_->is_folder(locate(path).value_or(""));
}

Strings Tree::list(const std::string &folder) const
{
    const std::string place = locate(folder).value_or("");
    return files_->is_folder(place) ? files_->list(place) : Strings{};
}

Strings Tree::files_below(const std::string &folder) const
{
    Strings files;
    Strings folders{folder};
    for (int64_t budget = UnpackBudget().entries; !folders.empty();) {
        const std::string current = std::move(folders.back());
        folders.pop_back();
        const std::string place = locate(current).value_or("");
        for (const std::string &name : list(current)) {
            if (--budget < 0) {
                throw InputError(describe(folder), "has more than the limit of 200,000 entries");
            }
            const bool is_folder = files_->kind_of(place + "/" + name) == disk::Kind::folder;
            (is_folder ? folders : files).push_back(current + "/" + name);
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

std::string Tree::read(const std::string &path) const
{
    if (!has_file(path)) {
        throw InputError(describe(path), "is not a readable file");
    }
    const std::string text = replace_all(files_->read(locate(path).value_or("")), "\r", "");
    return starts_with(text, "\xef\xbb\xbf") ? text.substr(3) : text;
}

std::string Tree::describe(const std::string &path) const
{
    return is_package() ? name_ + ":" + path : root_ + path;
}

} // namespace audit
