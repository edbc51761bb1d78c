#include "checks/check.h"

namespace ucxkit::audit {
namespace {

bool is_for_same_machine(const Check &check, const std::string &path)
{
    try {
        return check.install.read_binary(path)->arch == check.facts.arch.value;
    } catch (const InputError &) {
        return false;
    }
}

void check_other_libdirs(Check &check)
{
    const Install &install = check.install;
    const Tree &tree = install.tree;
    for (const std::string &directory : Install::libdirs_below(tree, install.prefix)) {
        for (const std::string &file : tree.list(directory)) {
            const std::string path = directory + "/" + file;
            if (has(core_libraries, stem_of(file)) &&
                tree.locate(path) != tree.locate(install.libdir + "/" + file) &&
                is_for_same_machine(check, path)) {
                check.error("there is a second UCX in " + check.shown(directory) + ", beside the one in " +
                                check.shown(install.libdir),
                            "remove one, or a program may link one and load the other");
                break;
            }
        }
    }
}

/// A prefix may be made of links, as Spack's views and stow make, if all lead to one install.
void check_links_agree(Check &check)
{
    std::set<std::string> installs;
    for (const Binary *binary : check.install.binaries()) {
        if (!binary->is_program) {
            installs.insert(install_of(check.install.tree.files(), binary->file));
        }
    }
    installs.erase("");
    if (installs.size() > 1) {
        check.error("the libraries' links lead into more than one install: " +
                        join(Strings(installs.begin(), installs.end()), ", "),
                    "reinstall UCX into an empty prefix");
    }
}

/// The loader knows a library by its file, so two files of one library are loaded side by side.
void check_copies_in(Check &check, const std::string &directory)
{
    const Tree &tree = check.install.tree;
    std::map<std::string, Strings> names;
    std::set<std::string> seen;
    for (const std::string &file : tree.list(directory)) {
        const auto name = parse_library_name(file);
        const std::string place = name ? tree.place_of(directory + "/" + file) : "";
        if (tree.files().is_elf(place) && seen.insert(tree.files().identity_of(place)).second) {
            names[name->stem].push_back(file);
        }
    }
    for (const auto &[stem, files] : names) {
        if (files.size() > 1) {
            check.report(Severity::warning,
                         join(files, " and ") + " are separate files, so a process may load lib" + stem +
                             " twice",
                         "ship one file, under the name that is opened, and make any other name a link");
        }
    }
}

} // namespace

const RegisteredCheck copies_check("copies", [](Check &check) {
    check_other_libdirs(check);
    check_links_agree(check);
    check_copies_in(check, check.install.libdir);
    check_copies_in(check, check.install.module_dir);
});

} // namespace ucxkit::audit
