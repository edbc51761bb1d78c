#pragma once

#include "tree/file_system.h"

#include <functional>
#include <mutex>

namespace ucxkit::audit {

/// A file or directory, shown at another path.
struct Layer {
    const FileSystem *files;
    std::string source;
    /// Empty for the top.
    std::string place;
    /// Tells which paths to leave out.
    std::function<bool(const std::string &)> hides = nullptr;
};

/// A machine that is made of layers, of which the first that has a path wins.
/// Links and ".." resolve inside it, so that nothing outside the layers is reached.
class LayeredFiles : public FileSystem {
public:
    explicit LayeredFiles(std::vector<Layer> layers) : layers_(std::move(layers)) {}

    disk::Kind kind_of(const std::string &path) const override { return entry_at(path).kind; }
    std::optional<disk::Status> status_of(const std::string &path) const override
    {
        return ask(&FileSystem::status_of, path);
    }
    bool is_file(const std::string &path) const override { return target_of(path).kind == disk::Kind::file; }
    bool is_directory(const std::string &path) const override
    {
        return target_of(path).kind == disk::Kind::directory;
    }
    std::optional<std::string> real_path(const std::string &path) const override;
    std::string link_target(const std::string &path) const override;
    Strings list(const std::string &directory) const override;
    Strings list_as_stored(const std::string &path) const override
    {
        return ask(&FileSystem::list_as_stored, path);
    }
    std::string identity_of(const std::string &path) const override
    {
        return ask(&FileSystem::identity_of, path);
    }
    bool raises_privileges(const std::string &path) const override
    {
        return ask(&FileSystem::raises_privileges, path);
    }
    std::string sha256_of(const std::string &path) const override
    {
        return ask(&FileSystem::sha256_of, path);
    }
    std::string read(const std::string &path) const override { return ask(&FileSystem::read, path); }
    bool is_elf(const std::string &path) const override { return ask(&FileSystem::is_elf, path); }
    std::unique_ptr<Binary> open_binary(const std::string &path, const std::string &label) const override;

private:
    struct Entry {
        disk::Kind kind = disk::Kind::missing;
        /// Where it really is. An empty path is no file on any machine.
        const FileSystem *files = &this_machine();
        std::string path;
    };

    /// For a path with no link among its directories.
    const Entry &look_up(const std::string &path) const;
    Entry entry_at(const std::string &path) const;
    /// As entry_at, but follows a final link.
    Entry target_of(const std::string &path) const;

    /// Passes a question on to the layer that has the file.
    template <typename Answer>
    Answer ask(Answer (FileSystem::*question)(const std::string &) const, const std::string &path) const
    {
        const Entry entry = target_of(path);
        return (entry.files->*question)(entry.path);
    }

    std::vector<Layer> layers_;
    mutable std::map<std::string, Entry> seen_;
    mutable std::mutex seen_mutex_;
};

/// Follows each link in `path` as if "" were the top. `kind_of` and `link_target` get paths with no link
/// among their directories. The top is returned as "", and `links` counts those followed.
std::optional<std::string> follow_links(const std::string &path,
                                        const std::function<disk::Kind(const std::string &)> &kind_of,
                                        const std::function<std::string(const std::string &)> &link_target,
                                        int &links);

/// More links than this are a loop.
constexpr int max_links = 40;

} // namespace ucxkit::audit
