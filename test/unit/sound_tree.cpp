#include "sound_tree.h"

using namespace ucxkit;
using namespace ucxkit::audit;

Verify::Verify()
{
    add_ucx("/ucx");
    files.texts["/ucx/include/ucp/api/ucp.h"] = "#include <ucs/status.h>\n";
    files.texts["/ucx/include/uct/api/uct.h"] = files.texts["/ucx/include/ucs/status.h"] = "int x;\n";
    pc() = "prefix=${pcfiledir}/../..\nName: ucx\nDescription: UCX\nVersion: 1.22.0\n"
           "Cflags: -I${prefix}/include\nLibs: -L${prefix}/lib -lucp -luct -lucm -lucs\n";
    files.binaries["/usr/lib/libc.so.6"].exports = {"malloc"};
}

void Verify::add_ucx(const std::string &prefix)
{
    const auto add = [&](const std::string &stem, const Strings &needed,
                         const Strings &texts) -> MadeUpBinary & {
        MadeUpBinary &library = files.add_library(prefix + (stem == "uct_cma" ? "/lib/ucx" : "/lib"), stem);
        library.needed = needed;
        library.texts = texts;
        library.runpath = stem == "uct_cma" ? "$ORIGIN/.." : "$ORIGIN";
        return library;
    };
    add("ucm", {}, {});
    add("ucs", {"libucm.so.0"}, {"added async handler", "MODULES", prefix + "/lib/ucx"}).exports = {
        "ucs_load_modules"};
    add("uct", {"libucs.so.0"}, {":cma"}).imports = {"ucs_load_modules"};
    add("ucp", {"libuct.so.0", "libucs.so.0"}, {"1.22.0", "without multi-thread support"});
    add("uct_cma", {"libucs.so.0", "libc.so.6"}, {});
}

void Verify::add_archives()
{
    for (const std::string stem : {"ucp", "uct", "ucs", "ucm"}) {
        MadeUpBinary &archive = files.binaries["/ucx/lib/lib" + stem + ".a"] = library(stem);
        archive.is_archive = true;
    }
}

void Verify::write_manifest()
{
    const Tree tree(files, "/ucx", origin);
    std::string text = "ucxkit-manifest\t1\nkind\tucx\n";
    for (const std::string &path : tree.files_below("")) {
        const auto target = tree.link_target(path);
        text += "file\t" + path.substr(1) + "\t" +
                (target ? "link:" + *target : files.sha256_of("/ucx" + path)) + "\n";
    }
    files.texts["/ucx/lib/ucx/manifest"] = text + "end\n";
}

Verification Verify::run()
{
    const Install install(Tree(files, "/ucx", origin, packages));
    return verify(install, gather_facts(install), demands);
}

std::string Verify::said_by(const std::string &check)
{
    demands.only = {check};
    const Verification result = run();
    std::string text = result.undecided ? "undecided, " : "";
    for (const CheckResult &each : result.checks) {
        text += each.name == check ? each.status : "";
    }
    return text + lines_for(result.findings);
}

std::string lines_for(const Findings &findings)
{
    std::string text;
    for (const Finding &finding : findings) {
        EXPECT_FALSE(finding.remedy.empty()) << finding.message;
        text += std::string("\n") + name_of(finding.severity) + ": " + finding.message;
    }
    return text;
}
