#include "memory_tree.h"

#include "common/error.h"

#include <set>

using namespace ucxkit;
using namespace ucxkit::audit;

uint64_t MadeUpBinary::add_text(const std::string &text)
{
    const uint64_t address = data.size();
    data += text;
    data.resize(data.size() / 8 * 8 + 8);
    return address;
}

uint64_t MadeUpBinary::add_words(const std::vector<uint64_t> &words)
{
    return add_text({reinterpret_cast<const char *>(words.data()), words.size() * 8});
}

MadeUpBinary &MemoryFiles::add_library(const std::string &directory, const std::string &stem)
{
    const std::string name = "lib" + stem + ".so";
    links[directory + "/" + name] = links[directory + "/" + name + ".0"] = name + ".0.0.0";
    MadeUpBinary &library = binaries[directory + "/" + name + ".0.0.0"];
    library.soname = name + ".0";
    return library;
}

void MemoryFiles::remove(const std::string &start)
{
    for (const std::string &path : paths()) {
        if (starts_with(path, start)) {
            texts.erase(path);
            links.erase(path);
            binaries.erase(path);
        }
    }
}

Strings MemoryFiles::paths() const
{
    Strings all;
    const auto add = [&](const auto &files) {
        for (const auto &file : files) {
            all.push_back(file.first);
        }
    };
    add(texts);
    add(links);
    add(binaries);
    return all;
}

std::string MemoryFiles::follow(const std::string &path) const
{
    if (path.empty()) {
        return path;
    }
    std::string reached = normal_path(path);
    while (kind_of(reached) == disk::Kind::link) {
        const std::string &target = links.at(reached);
        reached = normal_path(starts_with(target, "/") ? target : directory_of(reached) + "/" + target);
    }
    return reached;
}

disk::Kind MemoryFiles::kind_of(const std::string &path) const
{
    if (path.empty()) {
        return disk::Kind::missing;
    }
    visited.push_back(path);
    if (links.count(path) != 0) {
        return disk::Kind::link;
    }
    if (texts.count(path) + binaries.count(path) != 0) {
        return disk::Kind::file;
    }
    return list(path == "/" ? "" : path).empty() ? disk::Kind::missing : disk::Kind::directory;
}

std::optional<disk::Status> MemoryFiles::status_of(const std::string &path) const
{
    if (!real_path(path)) {
        return std::nullopt;
    }
    return statuses.count(path) != 0 ? statuses.at(path) : disk::Status{0, 0, 0777, true};
}

bool MemoryFiles::is_file(const std::string &path) const
{
    return kind_of(follow(path)) == disk::Kind::file;
}

bool MemoryFiles::is_directory(const std::string &path) const
{
    return kind_of(follow(path)) == disk::Kind::directory;
}

std::optional<std::string> MemoryFiles::real_path(const std::string &path) const
{
    return kind_of(follow(path)) == disk::Kind::missing ? std::nullopt : std::optional(follow(path));
}

Strings MemoryFiles::list(const std::string &directory) const
{
    std::set<std::string> names;
    for (const std::string &path : paths()) {
        if (starts_with(path, directory + "/")) {
            names.insert(split(path.substr(directory.size() + 1), '/').front());
        }
    }
    return {names.begin(), names.end()};
}

Strings MemoryFiles::list_as_stored(const std::string &directory) const
{
    const Strings names = list(follow(directory));
    return is_reversed ? Strings(names.rbegin(), names.rend()) : names;
}

bool MemoryFiles::raises_privileges(const std::string &program) const
{
    return binaries.at(follow(program)).raises_privileges;
}

std::string MemoryFiles::sha256_of(const std::string &path) const
{
    return is_elf(path) ? "binary" : std::to_string(std::hash<std::string>()(read(path)));
}

std::string MemoryFiles::read(const std::string &path) const
{
    before_read(path);
    return texts.at(follow(path));
}

std::unique_ptr<Binary> MemoryFiles::open_binary(const std::string &path, const std::string &label) const
{
    if (!is_elf(path)) {
        throw InputError(label, "is not an ELF file");
    }
    const MadeUpBinary &made_up = binaries.at(follow(path));
    auto binary = std::make_unique<Binary>();
    binary->file = path;
    binary->label = label;
    binary->arch = made_up.arch;
    binary->is_archive = made_up.is_archive;
    binary->is_program = made_up.is_program;
    binary->is_dynamic = !made_up.is_archive;
    binary->soname = made_up.soname;
    binary->needed = made_up.needed;
    for (const std::string &name : made_up.exports) {
        binary->exports.emplace(name, Export());
    }
    for (const std::string &name : made_up.imports) {
        binary->imports.push_back({name});
    }
    binary->versions.assign(made_up.versions.begin(), made_up.versions.end());
    for (const auto &[library, version] : made_up.version_needs) {
        binary->version_needs.push_back({library, version});
    }
    for (const std::string &text : made_up.texts) {
        // With its NUL, as a compiler leaves it.
        binary->constants.emplace_back(text.c_str(), text.size() + 1);
    }
    for (const auto &[name, address] : made_up.exported_data) {
        binary->exports.emplace(name, Export{{}, 0, address});
    }
    binary->segments = {{0, made_up.data, false, true}};
    binary->code = {made_up.code};
    binary->comments = made_up.comments;
    binary->rpath = made_up.rpath;
    binary->runpath = made_up.runpath;
    binary->no_default_paths = made_up.no_default_paths;
    binary->has_symbol_table = made_up.has_symbol_table;
    binary->executable_stack = made_up.executable_stack;
    binary->text_relocations = made_up.text_relocations;
    return binary;
}
