#include "checks/check.h"
#include "facts/metadata.h"

namespace ucxkit::audit {
namespace {

void report(Check &check, Severity severity, const Strings &paths, const std::string &what,
            const std::string &remedy)
{
    const auto shown = [&](const std::string &path) { return check.shown(path); };
    if (!paths.empty()) {
        check.report(severity, what + ": " + abridge(transformed(paths, shown)), remedy);
    }
}

/// A prefix made of links, as Spack's views and stow make, stands for the files behind them.
bool is_as_recorded(const Tree &tree, const std::string &path, const std::string &recorded)
{
    const std::optional<std::string> target = tree.link_target(path);
    if (!starts_with(recorded, "link:")) {
        return tree.has_file(path) && tree.files().sha256_of(tree.place_of(path)) == recorded;
    }
    const std::string meant = recorded.substr(5);
    return target == meant || (target && tree.has_file(path) &&
                               tree.locate(path) == tree.locate(directory_of(path) + "/" + meant));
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
    return none_of(install.binaries(), [&](const Binary *binary) {
        const auto is_it = [&](const std::string &path) { return install.tree.locate(path) == binary->file; };
        return !binary->has_debug_information && none_of(differing, is_it);
    });
}

void check_contents(Check &check, const Manifest &manifest)
{
    const Install &install = check.install;
    Strings missing;
    Strings modules_apart;
    Strings differing;
    for (const auto &[name, recorded] : manifest.contents) {
        const std::string path = manifest.prefix + "/" + name;
        // ucx.conf is there to be edited, and its .new to be merged and removed.
        if (starts_with(base_name(name), "ucx.conf") || is_as_recorded(install.tree, path, recorded)) {
            continue;
        }
        const bool may_be_apart = has(check.demands.modules, "none") && is_module_file(base_name(name));
        (install.tree.locate(path) ? differing : may_be_apart ? modules_apart : missing).push_back(path);
    }
    Strings changed;
    Strings stripped;
    const bool had_debug = had_debug_information(install, differing);
    for (const std::string &path : differing) {
        const bool was_link =
            starts_with(manifest.contents.at(path.substr(manifest.prefix.size() + 1)), "link:");
        (!was_link && looks_stripped(install, path, had_debug) ? stripped : changed).push_back(path);
    }
    const std::string remedy = "run 'make install' again; if the change is meant, give --skip manifest";
    report(check, Severity::error, missing, "missing since the install", remedy);
    report(check, Severity::error, changed, "changed since the install", remedy);
    report(check, Severity::warning, stripped, "changed since the install, perhaps only by stripping",
           remedy);
    report(check, Severity::note, modules_apart, "missing since the install", "it may be in another package");
}

/// The files in UCX's own directories, and those with UCX's names in the directories that it shares.
Strings files_of_ucx(const Install &install)
{
    const Tree &tree = install.tree;
    Strings files = tree.files_below(install.module_dir);
    append(files, tree.files_below(install.libdir + "/cmake/ucx"));
    for (const std::string library : core_libraries) {
        append(files, tree.files_below(install.prefix + "/include/" + library));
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

bool is_of_plugin(const Check &check, const std::string &path)
{
    const std::string name = base_name(path);
    return directory_of(path) == check.install.module_dir &&
           any_of(check.facts.plugin_stems, [&](const std::string &stem) {
               return name.substr(0, name.find_first_of("-.")) == "lib" + stem;
           });
}

void check_strays(Check &check, const Manifest &manifest)
{
    const Tree &tree = check.install.tree;
    // Through a link such as lib -> lib64, the manifest may have another name for a directory.
    std::set<std::string> recorded;
    const auto real_name = [&](const std::string &path) {
        return tree.place_of(directory_of(path)) + "/" + base_name(path);
    };
    for (const auto &entry : manifest.contents) {
        recorded.insert(real_name(manifest.prefix + "/" + entry.first));
    }
    Strings libraries;
    Strings others;
    for (const std::string &path : files_of_ucx(check.install)) {
        if (recorded.count(real_name(path)) == 0 && path != manifest.path && !is_of_plugin(check, path) &&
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
    check_contents(check, *manifest);
    if (manifest->covers_ucx) {
        check_strays(check, *manifest);
    }
});

} // namespace ucxkit::audit
