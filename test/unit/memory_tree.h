#pragma once

#include "tree/file_system.h"

#include <map>

/// What a test says of an ELF file.
struct MadeUpBinary {
    std::string arch = "x86_64";
    bool is_archive = false;
    std::string soname;
    audit::Strings needed;
    audit::Strings exports;
    audit::Strings imports;
    audit::Strings texts;
    std::string code;
    std::optional<std::string> runpath;
    bool executable_stack = false;
    bool text_relocations = false;
};

/// A whole machine's files, by their absolute paths. A folder exists while something lies in it.
/// Only the last part of a path may be a link.
class MemoryFiles : public audit::FileSystem {
public:
    /// Adds a library with its soname and both links, and returns it.
    MadeUpBinary &add_library(const std::string &folder, const std::string &stem);
    /// Removes all that starts with `start`.
    void remove(const std::string &start);

    audit::disk::Kind kind_of(const std::string &path) const override;
    bool is_file(const std::string &path) const override;
    bool is_folder(const std::string &path) const override;
    std::optional<std::string> real_path(const std::string &path) const override;
    std::string link_target(const std::string &path) const override { return links.at(path); }
    audit::Strings list(const std::string &folder) const override;
    std::string read(const std::string &path) const override { return texts.at(follow(path)); }
    bool is_elf(const std::string &path) const override { return binaries.count(follow(path)) != 0; }
    std::unique_ptr<audit::Binary> open_binary(const std::string &path,
                                               const std::string &label) const override;

    std::map<std::string, std::string> texts;
    std::map<std::string, std::string> links;
    std::map<std::string, MadeUpBinary> binaries;
    /// Every path that was looked at.
    mutable audit::Strings visited;

private:
    std::string follow(const std::string &path) const;
    audit::Strings paths() const;
};
