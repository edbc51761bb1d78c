#pragma once

#include "tree/file_system.h"

#include <functional>
#include <map>

/// What a test says of an ELF file.
struct MadeUpBinary {
    std::string arch = "x86_64";
    bool is_archive = false;
    bool is_program = false;
    std::string soname;
    ucxkit::Strings needed;
    ucxkit::Strings exports;
    ucxkit::Strings imports;
    ucxkit::Strings versions;
    /// Each is a library, and a version that it must define.
    std::vector<std::pair<std::string, std::string>> version_needs;
    ucxkit::Strings texts;
    ucxkit::Strings comments;
    std::string code;
    std::optional<std::string> rpath;
    std::optional<std::string> runpath;
    bool no_default_paths = false;
    bool raises_privileges = false;
    bool has_symbol_table = true;
    bool executable_stack = false;
    bool text_relocations = false;
    /// Its writable data. Each function adds to it, and returns the address of what it added.
    std::string data = std::string(8, '\0');
    std::map<std::string, uint64_t> exported_data;

    uint64_t add_text(const std::string &text);
    uint64_t add_words(const std::vector<uint64_t> &words);
    uint64_t add_export(const std::string &name)
    {
        return exported_data.emplace(name, add_text("")).first->second;
    }
};

/// A whole machine's files, by their absolute paths. A directory exists while something lies in it.
/// Only the last part of a path may be a link. The hash of every binary is "binary".
class MemoryFiles : public ucxkit::audit::FileSystem {
public:
    /// Adds a library with its soname and both links, and returns it.
    MadeUpBinary &add_library(const std::string &directory, const std::string &stem);
    /// Removes all that starts with `start`.
    void remove(const std::string &start);

    ucxkit::disk::Kind kind_of(const std::string &path) const override;
    std::optional<ucxkit::disk::Status> status_of(const std::string &path) const override;
    bool is_file(const std::string &path) const override;
    bool is_directory(const std::string &path) const override;
    std::optional<std::string> real_path(const std::string &path) const override;
    std::string link_target(const std::string &path) const override { return links.at(path); }
    ucxkit::Strings list(const std::string &directory) const override;
    ucxkit::Strings list_as_stored(const std::string &directory) const override;
    std::string identity_of(const std::string &path) const override { return real_path(path).value_or(""); }
    bool raises_privileges(const std::string &program) const override;
    std::string sha256_of(const std::string &path) const override;
    std::string read(const std::string &path) const override;
    bool is_elf(const std::string &path) const override { return binaries.count(follow(path)) != 0; }
    std::unique_ptr<ucxkit::audit::Binary> open_binary(const std::string &path,
                                                       const std::string &label) const override;

    std::map<std::string, std::string> texts;
    std::map<std::string, std::string> links;
    std::map<std::string, MadeUpBinary> binaries;
    /// For the paths that are not open to all, on a file system with no limit.
    std::map<std::string, ucxkit::disk::Status> statuses;
    /// Whether directories store their names backwards.
    bool is_reversed = false;
    /// It may throw, or hang.
    std::function<void(const std::string &)> before_read = [](const std::string &) {};
    /// Every path that was looked at.
    mutable ucxkit::Strings visited;

private:
    std::string follow(const std::string &path) const;
    ucxkit::Strings paths() const;
};
