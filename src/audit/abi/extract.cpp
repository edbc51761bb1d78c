// The public ABI is what the installed headers declare. The C compiler turns
// them into DWARF, so the libraries need no debug information.
#include "abi/compiler.h"
#include "abi/dwarf.h"
#include "base/error.h"
#include "facts/headers.h"

namespace audit::abi {
namespace {

bool is_api(const std::string &header)
{
    return header.compare(3, 5, "/api/") == 0;
}

/// --enable-devel-headers adds folders beside ucp/api and uct/api. The device
/// API is C++, and is compiled into the program.
bool is_public(const std::string &header)
{
    const bool for_one_cpu =
        starts_with(header, "ucs/arch/") && std::count(header.begin(), header.end(), '/') > 2;
    return ends_with(header, ".h") && !ends_with(header, "_int.h") && !contains(header, "device") &&
           !for_one_cpu && (is_api(header) || starts_with(header, "ucs/")) &&
           std::all_of(header.begin(), header.end(),
                       [](char c) { return is_identifier(c) || c == '/' || c == '.'; });
}

bool is_flag(const std::string &value)
{
    const std::string bare = replace_all(replace_all(replace_all(value, "(", ""), ")", ""), " ", "");
    const std::string_view number = starts_with(bare, "UCS_BIT") ? std::string_view(bare).substr(7)
                                    : starts_with(bare, "1") && contains(bare, "<<")
                                        ? std::string_view(bare).substr(bare.find("<<") + 2)
                                        : "";
    return !number.empty() && std::all_of(number.begin(), number.end(), is_digit);
}

class Extractor {
public:
    Extractor(const Install &install, Abi &abi) : install_(install), headers_(install), abi_(abi) {}

    void run()
    {
        std::set<std::string> names;
        for (const std::string &name : headers_.names()) {
            const std::string text = install_.tree.read(install_.include_dir + "/" + name);
            // A copy, so that the compiler follows none of the tree's links.
            disk::write(folder_.path() + "/include/" + name, text);
            if (is_public(name) && (is_api(name) || headers_.missing_from(name).empty())) {
                public_.push_back(name);
                names.merge(top_level_names(text));
                add_flags(name);
            }
        }
        std::stable_partition(public_.begin(), public_.end(), is_api);
        // uct/api/tl.h refuses to come before uct.h.
        std::stable_partition(public_.begin(), public_.end(),
                              [](const std::string &name) { return name == "uct/api/uct.h"; });
        abi_.has_headers = true;
        abi_.has_types = compile();
        if (!abi_.has_types) {
            for (const std::string &name : exported_among(names)) {
                abi_.declared[name] = {};
            }
        }
    }

private:
    void add_flags(const std::string &header)
    {
        for (const auto &[name, value] : headers_.directives(header).macros) {
            if (is_flag(value)) {
                const std::string_view digits =
                    std::string_view(value).substr(0, value.find_last_of("0123456789") + 1);
                abi_.flags[name] = {
                    header, "bit " + std::string(digits.substr(digits.find_last_not_of("0123456789") + 1))};
            }
        }
    }

    Strings exported_among(const std::set<std::string> &names) const
    {
        Strings exported;
        for (const auto &library : abi_.libraries) {
            std::set_intersection(names.begin(), names.end(), library.second.exports.begin(),
                                  library.second.exports.end(), std::back_inserter(exported));
        }
        std::sort(exported.begin(), exported.end());
        exported.erase(std::unique(exported.begin(), exported.end()), exported.end());
        return exported;
    }

    CompilerRun run_with(Strings command, const Strings &arguments) const
    {
        command.insert(command.end(), {"-std=gnu11", "-D_GNU_SOURCE", "-w", "-Iinclude", "all.c"});
        command.insert(command.end(), arguments.begin(), arguments.end());
        return run_compiler(command, folder_.path());
    }

    CompilerRun compile_once(const Strings &compiler) const
    {
        std::string source;
        for (const std::string &header : public_) {
            source += "#include <" + header + ">\n";
        }
        disk::write(folder_.path() + "/all.c", source);
        CompilerRun run = run_with(compiler, {"-E", "-P", "-o", "all.i"});
        if (!run.succeeded) {
            return run;
        }
        for (const std::string &name :
             exported_among(top_level_names(disk::read(folder_.path() + "/all.i")))) {
            source += "__typeof__(" + name + ") *" + std::string(probe_prefix) + name + " = 0;\n";
        }
        disk::write(folder_.path() + "/all.c", source);
        return run_with(compiler, {"-gdwarf-5", "-fno-eliminate-unused-debug-types", "-c", "-o", "all.o"});
    }

    /// Some of the ucs headers work only inside UCX's own source. They are left out, one by one.
    bool compile()
    {
        bool foreign = false;
        const Strings compiler = find_compiler(abi_.arch, foreign);
        for (int tries = 0; tries < 20; tries++) {
            const CompilerRun run = compile_once(compiler);
            if (!run.started) {
                abi_.skipped.push_back("types were not compared: there is no C compiler (" + compiler[0] +
                                       "); set CC");
                return false;
            }
            if (run.succeeded) {
                if (foreign) {
                    abi_.skipped.push_back("layouts are this machine's, not " + abi_.arch +
                                           "'s; set CC to a cross compiler");
                }
                return read_types(folder_.path() + "/all.o", abi_);
            }
            const size_t error = std::min(run.messages.find("error"), run.messages.size());
            const size_t place = run.messages.rfind("all.c:", error);
            const size_t line =
                place == std::string::npos ? 0 : strtoul(run.messages.c_str() + place + 6, nullptr, 10);
            if (line == 0 || line > public_.size() || is_api(public_[line - 1])) {
                const size_t start = run.messages.rfind('\n', error) + 1;
                throw InputError(install_.tree.name(),
                                 "its headers do not compile: " + split(run.messages.substr(start), '\n')[0]);
            }
            abi_.skipped.push_back(public_[line - 1] + " was not compared: it does not compile");
            public_.erase(public_.begin() + static_cast<std::ptrdiff_t>(line - 1));
        }
        throw InputError(install_.tree.name(), "too many of its headers do not compile; reinstall them");
    }

    const Install &install_;
    Headers headers_;
    Abi &abi_;
    disk::PrivateFolder folder_;
    Strings public_;
};

} // namespace

Abi extract(const std::string &target)
{
    // A comma joins the packages of one side, such as the runtime and the headers.
    const Install install(disk::real_path(target) ? Strings{target} : split(target, ','));
    Abi abi;
    abi.version = find_version(install).value.value_or("");
    for (const char *stem : core_libraries) {
        if (const Binary *library = install.library(stem)) {
            abi.arch = library->arch;
            abi.libraries[stem].soname = library->soname;
            for (const std::string_view name : library->exports) {
                abi.libraries[stem].exports.emplace(name);
            }
        }
    }
    if (abi.libraries.empty()) {
        throw InputError(target, "holds only modules; add the package that has libucp");
    }
    if (install.include_dir.empty()) {
        abi.skipped.emplace_back("types were not compared: there are no headers");
    } else {
        Extractor(install, abi).run();
    }
    return abi;
}

} // namespace audit::abi
