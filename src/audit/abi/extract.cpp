// The public ABI is what the installed headers declare. The C compiler turns
// them into DWARF, so the libraries need no debug information.
#include "abi/extract.h"
#include "facts/headers.h"

namespace ucxkit::audit::abi {
namespace {

bool is_api(const std::string &header)
{
    return header.compare(3, 5, "/api/") == 0;
}

/// --enable-devel-headers adds directories beside ucp/api and uct/api. The device
/// API is C++, and is compiled into the program.
bool is_public(const std::string &header)
{
    const bool for_one_cpu =
        starts_with(header, "ucs/arch/") && std::count(header.begin(), header.end(), '/') > 2;
    return ends_with(header, ".h") && !ends_with(header, "_int.h") && !contains(header, "device") &&
           !for_one_cpu && (is_api(header) || starts_with(header, "ucs/")) &&
           all_of(header, [](char c) { return is_identifier(c) || c == '/' || c == '.'; });
}

/// Unlike a size or a version, a flag is spelt with bits or says so in its name.
bool is_flag(const std::string &name, const std::string &definition)
{
    const bool is_spelt_so =
        contains(definition, "UCS_BIT") || contains(definition, "<<") || contains(definition, "0x");
    const bool is_version = contains(name, "_API") || contains(name, "_VERSION");
    return !is_version && (is_spelt_so || contains(name + "_", "_FLAG_") || contains(name, "_FIELD_"));
}

/// In the preprocessor's output, a line that starts with this holds a macro's name and its expansion.
constexpr std::string_view macro_mark = "ucx_abi_macro \"";

/// The preprocessor's output, less the greater part, which comes from the system's headers.
/// A line such as '# 12 "include/ucp/api/ucp.h"' says where the text after it is from.
std::string from_own_headers(std::string_view output)
{
    std::string own;
    for (size_t start = 0; start < output.size();) {
        const size_t end = std::min(output.find("\n# ", start + 1), output.size());
        const std::string_view part = output.substr(start, end - start);
        if (!contains(part.substr(0, part.find('\n', 1)), " \"/")) {
            own += part;
        }
        start = end;
    }
    return own;
}

class Extractor {
public:
    Extractor(const Install &install, Abi &abi) : install_(install), headers_(install), abi_(abi) {}

    void run()
    {
        for (const std::string &name : headers_.names()) {
            // A copy, so that the compiler follows none of the tree's links.
            directory_.write("include/" + name, text_of(name));
            if (is_public(name) && (is_api(name) || headers_.missing_from(name).empty())) {
                public_.push_back(name);
                add_macros(name);
            }
        }
        std::stable_partition(public_.begin(), public_.end(), is_api);
        // uct/api/tl.h refuses to come before uct.h.
        std::stable_partition(public_.begin(), public_.end(),
                              [](const std::string &name) { return name == "uct/api/uct.h"; });
        abi_.has_headers = true;
        abi_.has_types = compile();
        if (!abi_.has_types) {
            declare_without_types();
        }
        evaluate_macros();
    }

private:
    std::string text_of(const std::string &header) const
    {
        return install_.tree.read(install_.include_dir + "/" + header);
    }

    void declare_without_types()
    {
        for (const std::string &header : public_) {
            for (const std::string &name : exported_among(top_level_names(text_of(header)))) {
                abi_.declared[name] = {};
            }
        }
    }

    void add_macros(const std::string &header)
    {
        for (const auto &[name, definition] : headers_.directives(header).macros) {
            // An opening bracket on its own would swallow the lines after it.
            if (std::count(definition.begin(), definition.end(), '(') ==
                std::count(definition.begin(), definition.end(), ')')) {
                macros_[name] = {header, definition};
                expansions_[name] = definition;
            }
        }
    }

    void evaluate_macros()
    {
        std::map<std::string, uint64_t> known;
        for (const auto &entry : abi_.enums) {
            known.insert(entry.second.values.begin(), entry.second.values.end());
        }
        abi_.constants.emplace();
        for (const auto &[name, macro] : macros_) {
            if (const auto value = evaluate(expansions_[name], known)) {
                (*abi_.constants)[name] = spell_constant(*value);
                if (is_flag(name, macro.value)) {
                    abi_.flags[name] = {macro.header, spell_constant(*value)};
                }
            }
        }
    }

    /// Takes the macros' expansions from the end of the preprocessor's output, and returns the rest.
    std::string_view read_expansions(std::string_view output)
    {
        const size_t start = std::min(output.find(macro_mark), output.size());
        std::string name;
        for (const std::string &line : lines_of(output.substr(start))) {
            const size_t end = line.find('"', macro_mark.size());
            if (starts_with(line, macro_mark) && end != std::string::npos) {
                name = line.substr(macro_mark.size(), end - macro_mark.size());
                expansions_[name] = line.substr(end + 1);
            } else if (!starts_with(line, "#")) {
                // GCC breaks the line around what comes from a system header.
                expansions_[name] += " " + line;
            }
        }
        return output.substr(0, start);
    }

    Names exported_among(const std::unordered_set<std::string> &names) const
    {
        Names exported;
        for (const auto &library : abi_.libraries) {
            std::copy_if(library.second.exports.begin(), library.second.exports.end(),
                         std::inserter(exported, exported.end()),
                         [&](const std::string &name) { return names.count(name) != 0; });
        }
        return exported;
    }

    ChildResult run_with(Strings command, const Strings &arguments) const
    {
        append(command, {"-std=gnu11", "-w"});
        append(command, arguments);
        return run_compiler(command, directory_.path());
    }

    ChildResult compile_once(const Strings &compiler)
    {
        std::string source;
        for (const std::string &header : public_) {
            source += "#include <" + header + ">\n";
        }
        std::string macros;
        for (const auto &entry : macros_) {
            macros += std::string(macro_mark) + entry.first + "\" " + entry.first + "\n";
        }
        directory_.write("all.c", source + macros);
        ChildResult run = run_with(compiler, {"-D_GNU_SOURCE", "-Iinclude", "-E", "all.c", "-o", "all.i"});
        if (run.end != ChildResult::End::succeeded) {
            return run;
        }
        const std::string output = disk::read(directory_.path() + "/all.i");
        std::string probes(read_expansions(output));
        for (const std::string &name : exported_among(top_level_names(from_own_headers(probes)))) {
            probes += "__typeof__(" + name + ") *" + std::string(probe_prefix) + name + " = 0;\n";
        }
        directory_.write("probes.i", probes);
        return run_with(compiler, {"-gdwarf-5", "-fno-eliminate-unused-debug-types", "-gno-column-info",
                                   "-pipe", "-c", "probes.i", "-o", "all.o"});
    }

    /// Some of the ucs headers work only inside UCX's own source. They are left out, one by one.
    bool compile()
    {
        bool foreign = false;
        const Strings compiler = find_compiler(abi_.arch, foreign);
        for (int tries = 0; tries < 20; tries++) {
            const ChildResult run = compile_once(compiler);
            if (run.end == ChildResult::End::failed && run.code == not_started) {
                abi_.skipped.push_back("types were not compared: there is no C compiler (" + compiler[0] +
                                       "); set CC");
                return false;
            }
            if (run.end == ChildResult::End::succeeded) {
                if (foreign) {
                    abi_.skipped.push_back("layouts are this machine's, not " + abi_.arch +
                                           "'s; set CC to a cross compiler");
                }
                return read_types(directory_.path() + "/all.o", abi_);
            }
            // With no room for its messages either, the compiler fails in silence.
            directory_.require_room();
            const size_t error = std::min(run.output.find("error"), run.output.size());
            const size_t place = run.output.rfind("all.c:", error);
            const size_t line =
                place == std::string::npos ? 0 : strtoul(run.output.c_str() + place + 6, nullptr, 10);
            if (line == 0 || line > public_.size() || is_api(public_[line - 1])) {
                const size_t start = run.output.rfind('\n', error) + 1;
                const std::string words = split(run.output.substr(start), '\n')[0];
                throw InputError(install_.tree.name(),
                                 "its headers do not compile: " +
                                     (words.empty()
                                          ? "the compiler failed with no message; set CC to a working one"
                                          : words));
            }
            abi_.skipped.push_back(public_[line - 1] + " was not compared: it does not compile");
            public_.erase(public_.begin() + static_cast<std::ptrdiff_t>(line - 1));
        }
        throw InputError(install_.tree.name(), "too many of its headers do not compile; reinstall them");
    }

    const Install &install_;
    Headers headers_;
    Abi &abi_;
    PrivateDirectory directory_;
    Strings public_;
    /// Their definitions, and what those expand to. Without a compiler, the two are the same.
    std::map<std::string, Macro> macros_;
    std::map<std::string, std::string> expansions_;
};

Abi abi_of(const Install &install)
{
    Abi abi;
    abi.version = find_version(install).value.value_or("");
    for (const char *stem : core_libraries) {
        if (const Binary *library = install.library(stem)) {
            abi.arch = library->arch;
            abi.libraries[stem].soname = library->soname;
            for (const auto &symbol : library->exports) {
                abi.libraries[stem].exports.emplace(symbol.first);
            }
        }
    }
    if (abi.libraries.empty()) {
        throw InputError(install.tree.name(), "holds only modules; add the package that has libucp");
    }
    if (install.include_dir.empty()) {
        abi.skipped.emplace_back("types were not compared: there are no headers");
    } else {
        Extractor(install, abi).run();
    }
    return abi;
}

} // namespace

std::future<Abi> extract(const std::string &target)
{
    // A comma joins the packages of one side, such as the runtime and the headers.
    // They are unpacked in this thread, since an old libarchive changes the current directory.
    const auto install =
        std::make_shared<Install>(disk::real_path(target) ? Strings{target} : split(target, ','));
    return std::async(std::launch::async, [install] { return abi_of(*install); });
}

} // namespace ucxkit::audit::abi
