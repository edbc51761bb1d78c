#include "facts/metadata.h"
#include "checks/check.h"

namespace ucxkit::audit {
namespace {

constexpr const char *overlay_remedy =
    "add an overlay: ./configure --with-ucx=PREFIX --prefix=PREFIX && make install";

class MetadataCheck {
public:
    explicit MetadataCheck(Check &check)
        : check_(check), install_(check.install), tree_(install_.tree),
          directory_(install_.libdir + "/pkgconfig")
    {
    }

    void check_pc(const std::string &name)
    {
        PcFile pc = parse_pc(tree_.read(directory_ + "/" + name), directory_);
        for (const char *field : {"Name", "Description", "Version"}) {
            if (pc.fields.count(lower(field)) == 0) {
                check_.error(name + " has no " + field + ", so pkg-config refuses it", overlay_remedy);
            }
        }
        if (name == "ucx.pc") {
            recorded_prefix_ = pc.variables["prefix"];
            const std::optional<std::string> &actual = check_.facts.version.value;
            const std::string stated = value_or(pc.fields, "version", actual.value_or(""));
            if (actual && !versions_agree(*actual, stated)) {
                check_.error("ucx.pc says " + stated + ", but libucp is " + *actual,
                             "reinstall UCX into an empty prefix");
            }
        }
        for (const std::string &flag : words(pc.fields["cflags"] + " " + pc.fields["libs"])) {
            if (starts_with(flag, "-I") || starts_with(flag, "-L")) {
                check_path(name, flag.substr(2));
            } else if (starts_with(flag, "-luc") && !has_library(flag.substr(2))) {
                check_.error(name + " links " + flag + ", which is missing",
                             "ship that library, with its .so link");
            }
        }
        check_archives(name, words(pc.fields["libs.private"]));
        check_requires(name, pc.fields["requires"], Severity::error);
        check_requires(name, pc.fields["requires.private"], Severity::warning);
    }

    /// A program that calls only `stem`'s functions must compile and link with this file's flags.
    void check_links(const std::string &name, const std::string &stem)
    {
        const Binary *library = install_.library(stem);
        const std::string headers = stem == "ucs" ? "ucs" : stem + "/api";
        if (library == nullptr || !tree_.has_file(directory_ + "/" + name) || install_.include_dir.empty() ||
            !tree_.has_directory(install_.include_dir + "/" + headers)) {
            return;
        }
        const Strings flags = flags_of(name, 0);
        // UCX's own files have never served libucm in full. Ours do.
        const bool is_promised = stem != "ucm" || install_.is_from_kit();
        const auto refuse = [&](const std::string &cause) {
            check_.report(is_promised ? Severity::error : Severity::warning,
                          "the functions of " + headers + " do not link through " + name + ": " + cause,
                          overlay_remedy);
        };
        const auto own = std::find(flags.rbegin(), flags.rend(), "-l" + stem + install_.suffix).base();
        if (own == flags.begin()) {
            return refuse("it lacks -l" + stem + install_.suffix);
        }
        const auto needs_ucs = [](const std::string &needed) { return starts_with(needed, "libucs"); };
        const bool leans_on_ucs = !library->is_archive && has(library->imports, "ucs_load_modules") &&
                                  none_of(library->needed, needs_ucs);
        if (leans_on_ucs && std::find(own, flags.end(), "-lucs" + install_.suffix) == flags.end()) {
            refuse("with --as-needed, -lucs must follow -l" + stem);
        }
    }

    void check_directories_are_named()
    {
        const Strings flags = flags_of("ucx.pc", 0);
        const std::string place = tree_.root() + install_.prefix;
        const bool is_searched =
            ends_with(place, "/usr") || ends_with(place, "/usr/local") || recorded_prefix_ == "/usr";
        for (const std::string option : {"-I", "-L"}) {
            const auto is_it = [&](const std::string &flag) {
                return starts_with(flag, option) && !ends_with(flag, "/stubs");
            };
            if (!is_searched && none_of(flags, is_it)) {
                check_.error("ucx.pc has no " + option + ", so programs get another UCX or none",
                             overlay_remedy);
            }
        }
    }

    void check_path(const std::string &file, const std::string &path)
    {
        if (!seen_.insert(file + path).second) {
            return;
        }
        const bool is_in_tree = starts_with(path, install_.libdir + "/");
        const std::string start = file + " points at " + (is_in_tree ? check_.shown(path) : path);
        if (const auto meant = tree_.locate(normal_path(path))) {
            // After a link, ".." leads up from the link's target.
            if (tree_.locate(path) != meant) {
                check_.error(start + ", which a link leads away from " + *meant,
                             "run 'make install' again, which writes absolute paths there");
            }
            return;
        }
        // An archive is not where it will be installed, and conda rewrites the prefix.
        if (tree_.is_package() && !recorded_prefix_.empty() && starts_with(path, recorded_prefix_) &&
            tree_.locate(install_.prefix + path.substr(recorded_prefix_.size()))) {
            return;
        }
        const FileSystem *machine = tree_.machine();
        const bool may_lie_outside = machine != nullptr && !is_in_tree;
        const auto real = may_lie_outside ? machine->real_path(path) : std::nullopt;
        if (!real) {
            check_.error(
                start + ", which does not exist",
                "if the prefix has moved, add an overlay: ./configure --with-ucx=PREFIX --prefix=PREFIX && "
                "make install");
        } else if (!starts_with(*real + "/", tree_.root() + "/") && !starts_with(path, tree_.root() + "/")) {
            check_.report(Severity::note, file + " points outside this tree, at " + path,
                          "make sure that this is the UCX you mean");
        }
    }

private:
    /// In pkg-config's order: its own, then those of what it requires.
    Strings flags_of(const std::string &name, int depth)
    {
        constexpr int max_depth = 4;
        if (depth > max_depth || !tree_.has_file(directory_ + "/" + name)) {
            return {};
        }
        PcFile pc = parse_pc(tree_.read(directory_ + "/" + name), directory_);
        Strings flags = words(pc.fields["cflags"] + " " + pc.fields["libs"]);
        const Strings required = words(replace_all(pc.fields["requires"], ",", " "));
        for (const std::string package : {"ucx-uct", "ucx-ucs"}) {
            if (has(required, package)) {
                append(flags, flags_of(package + ".pc", depth + 1));
            }
        }
        return flags;
    }

    bool has_library(const std::string &name) const
    {
        const std::string path = install_.libdir + "/lib" + name;
        return tree_.has_file(path + ".so") || tree_.has_file(path + ".a");
    }

    /// Where UCX can be linked statically, so must each module that is shipped.
    void check_archives(const std::string &name, const Strings &private_flags)
    {
        if (!tree_.has_file(install_.libdir + "/libuct" + install_.suffix + ".a")) {
            return;
        }
        for (const std::string &stem : install_.module_stems) {
            const std::string archive = "lib" + stem + install_.suffix + ".a";
            if (has(private_flags, "-l" + stem + install_.suffix) &&
                !tree_.has_file(install_.module_dir + "/" + archive)) {
                check_.error(name + " links " + archive + ", which is missing",
                             "ship it with the other static archives");
            }
        }
    }

    void check_requires(const std::string &name, const std::string &list, Severity severity)
    {
        for (const std::string &package : words(replace_all(list, ",", " "))) {
            if (starts_with(package, "ucx") && !tree_.has_file(directory_ + "/" + package + ".pc")) {
                check_.report(severity, name + " requires " + package + ", which has no .pc file",
                              overlay_remedy);
            }
        }
    }

    Check &check_;
    const Install &install_;
    const Tree &tree_;
    std::string directory_;
    std::string recorded_prefix_;
    std::set<std::string> seen_;
};

} // namespace

const RegisteredCheck metadata_check("metadata", [](Check &check) {
    const Install &install = check.install;
    if (!install.tree.has_file(install.libdir + "/pkgconfig/ucx.pc")) {
        const bool had_one =
            install.tree.has_file(install.libdir + "/pkgconfig/ucx-ucs.pc") && !install.include_dir.empty();
        return had_one ? check.error("ucx.pc is missing", overlay_remedy) : check.skip("there is no ucx.pc");
    }
    MetadataCheck metadata(check);
    metadata.check_pc("ucx.pc");
    for (const std::string &name : install.tree.list(install.libdir + "/pkgconfig")) {
        if (starts_with(name, "ucx-") && ends_with(name, ".pc")) {
            metadata.check_pc(name);
        }
    }
    metadata.check_directories_are_named();
    for (const std::string stem : core_libraries) {
        metadata.check_links("ucx.pc", stem);
    }
    metadata.check_links("ucx-uct.pc", "uct");
    metadata.check_links("ucx-ucs.pc", "ucs");
    const std::string cmake = install.libdir + "/cmake/ucx";
    for (const std::string &name : install.tree.list(cmake)) {
        const std::string text = install.tree.read(cmake + "/" + name);
        if (trim(text).empty()) {
            check.error(name + " is empty", overlay_remedy);
        }
        for (const std::string &path : paths_in_cmake(text, cmake)) {
            metadata.check_path(name, path);
        }
    }
});

} // namespace ucxkit::audit
