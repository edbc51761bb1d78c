#include "facts/manifest.h"
#include "checks/check.h"
#include "common/error.h"

#include <set>

namespace ucxkit::audit {
namespace {

/// The paths that have one kind of difference.
struct Differences {
    Strings missing;
    Strings modules_apart;
    Strings changed;
    Strings stripped;
};

std::string content_of(const Tree &tree, const std::string &path)
{
    if (const auto target = tree.link_target(path)) {
        return "link:" + *target;
    }
    return tree.has_file(path) ? tree.files().sha256_of(*tree.locate(path)) : "";
}

/// A prefix made of links, as Spack's views and stow make, stands for the files behind them.
bool is_as_recorded(const Tree &tree, const std::string &path, const std::string &recorded)
{
    const std::string content = content_of(tree, path);
    if (content == recorded || !starts_with(content, "link:") || !tree.has_file(path)) {
        return content == recorded;
    }
    const std::string place = *tree.locate(path);
    return starts_with(recorded, "link:")
               ? place == tree.locate(directory_of(path) + "/" + recorded.substr(5))
               : tree.files().sha256_of(place) == recorded;
}

/// The manifest holds only a hash. But strip takes the symbols, or at least the debug information.
bool looks_stripped(const Install &install, const std::string &path, bool had_debug_information)
{
    try {
        const std::unique_ptr<Binary> binary = install.read_binary(path);
        const bool is_usable = binary->is_archive || binary->is_program || binary->is_dynamic;
        return is_usable && !install.tree.link_target(path) &&
               (!binary->has_symbol_table || (had_debug_information && !binary->has_debug_information));
    } catch (const InputError &) {
        return false;
    }
}

/// Unless a library that is still as it was installed shows that the build had none.
bool had_debug_information(const Install &install, const Strings &differing)
{
    const std::vector<const Binary *> binaries = install.binaries();
    return none_of(binaries, [&](const Binary *binary) {
        const auto is_it = [&](const std::string &path) { return install.tree.locate(path) == binary->file; };
        return !binary->has_debug_information && none_of(differing, is_it);
    });
}

Differences compare(const Check &check, const Manifest &manifest)
{
    const Install &install = check.install;
    Differences found;
    Strings differing;
    for (const auto &[name, recorded] : manifest.contents) {
        const std::string path = manifest.prefix + "/" + name;
        // ucx.conf is there to be edited, and its .new to be merged and removed.
        if (starts_with(base_name(name), "ucx.conf") || is_as_recorded(install.tree, path, recorded)) {
            continue;
        }
        const bool may_be_apart = has(check.demands.modules, "none") && is_module_file(base_name(name));
        (install.tree.locate(path) ? differing
         : may_be_apart            ? found.modules_apart
                                   : found.missing)
            .push_back(path);
    }
    const bool had_debug = had_debug_information(install, differing);
    for (const std::string &path : differing) {
        const bool was_link =
            starts_with(manifest.contents.at(path.substr(manifest.prefix.size() + 1)), "link:");
        (!was_link && looks_stripped(install, path, had_debug) ? found.stripped : found.changed)
            .push_back(path);
    }
    return found;
}

/// The files in UCX's own directories, and those with UCX's names in the directories that it shares.
Strings files_of_ucx(const Install &install)
{
    const Tree &tree = install.tree;
    Strings directories{install.module_dir, install.libdir + "/cmake/ucx"};
    for (const std::string library : core_libraries) {
        directories.push_back(install.prefix + "/include/" + library);
    }
    Strings files;
    for (const std::string &directory : directories) {
        append(files, tree.files_below(directory));
    }
    for (const std::string &directory : {install.libdir, install.libdir + "/pkgconfig"}) {
        for (const std::string &name : tree.list(directory)) {
            if (parse_library_name(name) || (starts_with(name, "ucx-") && ends_with(name, ".pc"))) {
                files.push_back(directory + "/" + name);
            }
        }
    }
    return files;
}

void report(Check &check, Severity severity, const Strings &paths, const std::string &what,
            const std::string &remedy)
{
    if (!paths.empty()) {
        check.report(severity, what + ": " + abridge(paths), remedy);
    }
}

void check_strays(Check &check, const Manifest &manifest)
{
    const Tree &tree = check.install.tree;
    // Through a link such as lib -> lib64, the manifest may have another name for a directory.
    std::set<std::string> recorded;
    const auto place_of = [&](const std::string &path) {
        return tree.locate(directory_of(path)).value_or("") + "/" + base_name(path);
    };
    for (const auto &entry : manifest.contents) {
        recorded.insert(place_of(manifest.prefix + "/" + entry.first));
    }
    Strings libraries;
    Strings others;
    for (const std::string &path : files_of_ucx(check.install)) {
        if (recorded.count(place_of(path)) == 0 && path != manifest.path &&
            !contains(path, "ucxkit-original")) {
            (parse_library_name(base_name(path)) ? libraries : others).push_back(path);
        }
    }
    const std::string remedy = "remove what is left from another UCX";
    report(check, Severity::error, libraries, "libraries that were not installed with this UCX", remedy);
    report(check, Severity::warning, others, "files that were not installed with this UCX", remedy);
}

} // namespace

const RegisteredCheck manifest_check("manifest", [](Check &check) {
    const std::optional<Manifest> manifest = read_manifest(check.install);
    if (!manifest) {
        return check.skip("there is no manifest, which 'make install' writes");
    }
    if (check.install.libdir.empty()) {
        return check.skip("the target is only the libdir; give the prefix");
    }
    const Differences found = compare(check, *manifest);
    const std::string remedy = "run 'make install' again; if the change is meant, give --skip manifest";
    report(check, Severity::error, found.missing, "missing since the install", remedy);
    report(check, Severity::error, found.changed, "changed since the install", remedy);
    report(check, Severity::warning, found.stripped, "changed since the install, perhaps only by stripping",
           remedy);
    report(check, Severity::note, found.modules_apart, "missing since the install",
           "it may be in another package");
    if (manifest->covers_ucx) {
        check_strays(check, *manifest);
    }
});

} // namespace ucxkit::audit
