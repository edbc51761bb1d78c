// The checks of 'verify' that read files, each on a sound UCX that is damaged for it.
#include "elf/code.h"
#include "known.h"
#include "sound_tree.h"

using namespace ucxkit;
using namespace ucxkit::audit;

TEST_F(Verify, TheSoundTreeHasNoFinding)
{
    demands.threads = "single";
    for (const char *check : {"profile", "threads", "modules", "libraries", "copies", "symbols", "loading",
                              "runpath", "hardening", "headers", "metadata"}) {
        EXPECT_EQ(said_by(check), "passed") << check;
    }
}

TEST_F(Verify, APackageIsJudgedWithoutALookOutsideIt)
{
    cma().runpath = "/home/me/obj";
    cma().needed.emplace_back("libother.so.1");
    pc() += "Cflags: -I/home/me/obj\n";
    files.texts["/home/me/obj/Makefile"] = "all:\n";
    const auto is_outside = [](const std::string &path) { return !starts_with(path, "/ucx"); };
    for (const Tree::Origin each :
         {Tree::Origin::directory, Tree::Origin::package, Tree::Origin::split_package}) {
        origin = each;
        files.visited.clear();
        run();
        EXPECT_EQ(std::any_of(files.visited.begin(), files.visited.end(), is_outside),
                  each == Tree::Origin::directory);
    }
}

TEST_F(Verify, EachRowOfEvidenceGivesItsValue)
{
    const MemoryFiles sound = files;
    for (const known::Evidence &row : known::switch_evidence) {
        if (row.library.empty()) {
            continue;
        }
        files = sound;
        library("ucp").texts = {};
        library("ucs").texts = {row.name == "max_log_level" ? "" : "added async handler"};
        library(row.library).texts.push_back(row.text);
        library(row.library).imports.push_back(row.import);
        const Switches switches = find_switches(Install(Tree(files, "/ucx", origin)).libraries(), "1.22.0");
        std::optional<std::string> found = switches.max_log_level.value;
        for (const auto &[name, member] : boolean_switches) {
            found = name == row.name ? ((switches.*member).value == true ? "on" : "off") : found;
        }
        EXPECT_EQ(found, row.value) << row.text;
    }
}

TEST_F(Verify, ModulesTakesATransportByItsNameOrItsFirstWord)
{
    library("uct").texts = {":ib:cma"};
    files.add_library("/ucx/lib/ucx", "uct_ib").exports = {"uct_ud_verbs_tl", "uct_rc_iface_flush"};
    files.add_library("/ucx/lib/ucx", "uct_ib_mlx5").exports = {"uct_dc_mlx5_tl"};
    cma().exports = {"uct_cma_tl"};
    EXPECT_EQ(find_transports(Install(Tree(files, "/ucx", origin))).at("ib").value,
              (Strings{"dc_mlx5", "ud_verbs"}));
    for (const char *present : {"ud", "ud_verbs", "dc-mlx5"}) {
        demands.modules = {present};
        EXPECT_EQ(said_by("modules").find("is missing"), std::string::npos) << present;
    }
    for (const char *absent : {"rc", "u", "ud_mlx5"}) {
        demands.modules = {absent};
        EXPECT_NE(said_by("modules").find("is missing"), std::string::npos) << absent;
    }
}

TEST_F(Verify, ProfileWarnsOfASlowBuildUnlessTheKitMadeIt)
{
    library("ucp").texts.emplace_back("signal.tid == ");
    EXPECT_EQ(said_by("profile"), "passed\nwarning: not a release build: it is mixed (has assertions)");
    files.texts["/ucx/lib/ucx/build.json"] = R"({"format": 1, "version": "1.22.0", "switches": {}})";
    EXPECT_EQ(said_by("profile"), "passed\nnote: not a release build: it is mixed (has assertions)");
}

TEST_F(Verify, ProfileFitsByTheSwitchesThatItsFileStates)
{
    const auto fitting = [&] {
        Strings names;
        for (const std::string &name : profile_names()) {
            demands.profile = name;
            if (said_by("profile") == "passed") {
                names.push_back(name);
            }
        }
        return join(names, " ");
    };
    EXPECT_EQ(fitting(), "opt release-mt release tuned");
    library("ucs").texts.emplace_back("STATS_TRIGGER");
    library("ucp").texts.emplace_back("eager_only_match");
    EXPECT_EQ(fitting(), "mixed");
    library("ucp").imports.emplace_back("ucs_profile_record");
    EXPECT_EQ(fitting(), "prof mixed");
    library("ucs").texts.insert(library("ucs").texts.end(), {"signal.tid == ", "dispatch result: %d"});
    library("uct").texts.emplace_back("Invalid %s length");
    EXPECT_EQ(fitting(), "debug");
    library("ucs").texts.emplace_back("MPOOL_FIFO");
    EXPECT_EQ(fitting(), "debug devel");
}

TEST_F(Verify, ProfileHoldsEachDemandedSwitch)
{
    demands.switches = {"assertions=off", "tracing=off", "stats=on"};
    EXPECT_EQ(said_by("profile"), "failed\nerror: stats=on was required, but the libraries say off");
    library("ucs").texts = {"STATS_TRIGGER", "detected huge page size"};
    EXPECT_EQ(said_by("profile"), "failed\nerror: tracing=off was required, but the libraries say on");
    files.remove("/ucx/lib/libucs");
    EXPECT_EQ(said_by("profile"), "undecided, skipped");
}

TEST_F(Verify, Threads)
{
    const std::string off = "multi-threading is off, so Open MPI refuses MPI_THREAD_MULTIPLE";
    EXPECT_EQ(said_by("threads"), "passed\nnote: " + off);
    demands.threads = "multi";
    EXPECT_EQ(said_by("threads"), "failed\nerror: " + off);
    library("ucp").texts = {"1.22.0"};
    EXPECT_EQ(said_by("threads"), "passed");
    demands.threads = "single";
    EXPECT_EQ(said_by("threads"), "failed\nerror: multi-threading is on");
    library("ucs").texts = {};
    EXPECT_EQ(said_by("threads"), "undecided, skipped");
}

TEST_F(Verify, Cpu)
{
    EXPECT_EQ(said_by("cpu"), "skipped");
    demands.cpu = "x86-64-v2";
    if (!can_decode_x86()) {
        EXPECT_EQ(said_by("cpu"), "undecided, skipped");
        return;
    }
    EXPECT_EQ(said_by("cpu"), "passed");
    cma().code = "\xc5\xfa\x58\xc1";
    EXPECT_EQ(said_by("cpu"), "failed\nerror: needs x86-64-v3, not x86-64-v2 (libuct_cma.so.0 uses vaddss)");
    demands.cpu = "haswell";
    EXPECT_EQ(said_by("cpu"), "undecided, skipped");
}

TEST_F(Verify, Claims)
{
    EXPECT_EQ(said_by("claims"), "skipped");
    files.binaries["/ucx/bin/ucx_info"].texts = {R"("--disable-logging --disable-params-check")"};
    EXPECT_EQ(
        said_by("claims"),
        "passed\nwarning: the configure line in ucx_info says assertions is on, but the libraries say off");
}

TEST_F(Verify, ModulesAreDemandedByAnyOfTheirNames)
{
    library("uct").texts = {":cma:ib"};
    files.add_library("/ucx/lib/ucx", "uct_ib");
    demands.modules = {"cma", "ib", "verbs", "mlx5"};
    EXPECT_EQ(said_by("modules"), "failed\nerror: the module mlx5 is missing");
    files.binaries.at("/ucx/lib/ucx/libuct_ib.so.0.0.0").imports = {"mlx5dv_init_obj"};
    EXPECT_EQ(said_by("modules"), "passed");

    files.add_library("/ucx/lib/ucx", "uct_ib_mlx5_gda");
    files.add_library("/ucx/lib/ucx", "ucm_cuda");
    demands.modules = {"none", "gda", "mlx5-gda", "ib_mlx5_gda", "ucm-cuda", "cuda"};
    EXPECT_EQ(said_by("modules"), "failed\nerror: the module cuda is missing");
}

TEST_F(Verify, ModulesThatAreListedMustLoad)
{
    files.links.erase("/ucx/lib/ucx/libuct_cma.so.0");
    EXPECT_EQ(
        said_by("modules"),
        "failed\nerror: UCX opens the module cma as /ucx/lib/ucx/libuct_cma.so.0, which does not exist");
    files.remove("/ucx/lib/ucx/");
    EXPECT_EQ(said_by("modules"), "failed\nerror: libuct.so.0 lists the module cma, which is not shipped");
    origin = Tree::Origin::split_package;
    EXPECT_EQ(said_by("modules"), "passed\nnote: libuct.so.0 lists the module cma, which is not shipped");
}

TEST_F(Verify, ModulesThatNothingListsAreStrays)
{
    files.add_library("/ucx/lib/ucx", "uct_knem");
    EXPECT_EQ(said_by("modules"), "passed\nwarning: no library lists the module knem, so it is never loaded");
    library("ucs").texts.emplace_back("PLUGIN_PATH");
    EXPECT_EQ(said_by("modules"),
              "passed\nwarning: no library lists the module knem, and this UCX loads it all the same");
}

TEST_F(Verify, APluginIsNoFault)
{
    write_manifest();
    files.add_library("/ucx/lib/ucx", "uct_mine");
    files.texts["/ucx/lib/ucx/libuct_mine.la"] = "text";
    const std::string note = "passed\nnote: libuct_mine.so.0 is a third party's plug-in";
    EXPECT_EQ(said_by("manifest"), "passed");
    EXPECT_EQ(said_by("modules"), note + ", which this UCX does not load");
    library("ucs").texts.emplace_back("PLUGIN_PATH");
    EXPECT_EQ(said_by("modules"), note);
    files.links.erase("/ucx/lib/ucx/libuct_mine.so.0");
    EXPECT_PRED2(contains, said_by("modules"), "plug-in, under a name that UCX does not open");
    library("uct").texts = {":cma:mine"};
    EXPECT_PRED2(contains, said_by("manifest"), "libraries that were not installed with this UCX");
}

TEST_F(Verify, ModulesOfAnotherCompilerAreOfAnotherBuild)
{
    library("ucs").comments = {"GCC: (old) 4", "GCC: (new) 12", "GCC: (static) 8"};
    cma().comments = {"GCC: (new) 12", "Linker: LLD"};
    EXPECT_EQ(said_by("modules"), "passed");
    cma().comments = {"GCC: (old) 4", "GCC: (other) 11"};
    EXPECT_EQ(said_by("modules"), "failed\nerror: libuct_cma.so.0 is from another build: it was compiled by "
                                  "GCC (other) 11, and libucs by GCC (new) 12");
}

TEST_F(Verify, Libraries)
{
    files.links.erase("/ucx/lib/libucp.so.0");
    library("uct").soname = "libother.so.0";
    files.links["/ucx/lib/libucs.so"] = "gone";
    files.remove("/ucx/lib/libucm");
    cma().arch = "aarch64";
    EXPECT_EQ(said_by("libraries"),
              "failed\n"
              "error: the loader will look for libucp.so.0, which does not exist\n"
              "error: libuct.so.0 has the soname 'libother.so.0'\n"
              "error: the linker will look for libucs.so, which does not exist\n"
              "error: libucm is missing\n"
              "error: /ucx/lib/libucs.so is a link to nothing\n"
              "error: /ucx/lib/ucx/libuct_cma.so.0 is for aarch64, the rest for x86_64");
}

TEST_F(Verify, LibrariesMayBeArchivesOnlyOnRequest)
{
    add_archives();
    files.remove("/ucx/lib/libucm.so");
    EXPECT_EQ(said_by("libraries"), "failed\nerror: libucm is only a static archive");
    demands.static_only = true;
    EXPECT_EQ(said_by("libraries"), "passed");
}

TEST_F(Verify, LibrariesOtherNamesMustBeTheSameLibrary)
{
    files.links.erase("/ucx/lib/libuct.so");
    files.texts["/ucx/lib/libuct.so"] = "INPUT(libuct.so.0)\n";
    EXPECT_EQ(said_by("libraries"), "passed");
    files.texts["/ucx/lib/libuct.so"] = "";
    add_archives();
    files.binaries["/ucx/lib/libucs.a"].exports.clear();
    files.binaries["/ucx/lib/libucp.a"].texts = {"1.18.1"};
    EXPECT_EQ(said_by("libraries"),
              "failed\n"
              "error: /ucx/lib/libucp.a is of UCX 1.18.1, not 1.22.0\n"
              "error: /ucx/lib/libucs.a is of another build: it lacks ucs_load_modules\n"
              "error: /ucx/lib/libuct.so is empty, cut off or corrupt");
}

TEST_F(Verify, AProgramMayBeAScriptButNotEmpty)
{
    files.texts["/ucx/bin/ucx_info"] = "#!/bin/sh\n";
    files.texts["/ucx/bin/another"] = "";
    EXPECT_EQ(said_by("libraries"), "passed");
    files.texts["/ucx/bin/ucx_info"] = "";
    EXPECT_EQ(said_by("libraries"), "failed\nerror: /ucx/bin/ucx_info is empty");
}

TEST_F(Verify, StaticArchivesComeAllOrNone)
{
    files.texts["/ucx/lib/pkgconfig/ucx-cma.pc"] =
        "Name: cma\nDescription: CMA\nVersion: 1.22.0\nLibs.private: -luct_cma\n";
    EXPECT_EQ(said_by("metadata"), "passed");
    add_archives();
    EXPECT_EQ(said_by("metadata"), "failed\nerror: ucx-cma.pc links libuct_cma.a, which is missing");
    files.remove("/ucx/lib/libucs.a");
    EXPECT_EQ(said_by("libraries"), "failed\nerror: the static archives lack libucs.a");
}

TEST_F(Verify, HeadersFindsEachCutInTheOneWithoutAGuard)
{
    const std::string whole =
        "#define UCP_API_MAJOR 1\n#define UCP_API_MINOR 22\n#define UCP_API_VERSION UCP_VERSION(1, 22)";
    for (size_t length = 0; length <= whole.size(); length++) {
        files.texts["/ucx/include/ucp/api/ucp_version.h"] = whole.substr(0, length);
        EXPECT_EQ(said_by("headers") == "passed", length == whole.size()) << length;
    }
}

TEST_F(Verify, CopiesFindsASecondUcxForTheSameMachine)
{
    files.add_library("/ucx/lib64", "ucp").arch = "i386";
    EXPECT_EQ(said_by("copies"), "passed");
    files.add_library("/ucx/lib64", "ucs");
    EXPECT_EQ(said_by("copies"),
              "failed\nerror: there is a second UCX in /ucx/lib64, beside the one in /ucx/lib");
}

TEST_F(Verify, CopiesTakesALinkForAnotherInstallOnlyIfItLeadsToOne)
{
    files.add_library("/vendor", "mine");
    files.links["/ucx/lib/ucx/libuct_mine.so.0"] = "/vendor/libmine.so.0";
    EXPECT_EQ(said_by("copies"), "passed");
    files.add_library("/vendor", "ucs");
    EXPECT_EQ(said_by("copies"),
              "failed\nerror: the libraries' links lead into more than one install: /ucx/lib, /vendor");
}

TEST_F(Verify, CopiesFindsALinkThatBecameAFile)
{
    files.links.erase("/ucx/lib/ucx/libuct_cma.so.0");
    files.binaries["/ucx/lib/ucx/libuct_cma.so.0"] = cma();
    EXPECT_EQ(said_by("copies"), "passed\nwarning: libuct_cma.so and libuct_cma.so.0 are separate files, so "
                                 "a process may load libuct_cma twice");
}

TEST_F(Verify, DependsHoldsEachFormatToWhatItCanTell)
{
    origin = Tree::Origin::split_package;
    cma().needed = {"libibverbs.so.1", "libcuda.so.1"};
    const auto said_of = [&](Package::Format format, const Strings &dependencies) {
        packages = {{"file", format, "ucx-cma", dependencies, {"/lib/ucx/libuct_cma.so.0"}}};
        return said_by("depends");
    };
    for (const auto &[format, name] : {std::pair(Package::Format::rpm, "libibverbs.so.1"),
                                       {Package::Format::deb, "libibverbs1"},
                                       {Package::Format::conda, "rdma-core"}}) {
        EXPECT_EQ(said_of(format, {name}), "passed");
        EXPECT_EQ(said_of(format, {"other"}),
                  "failed\nerror: the package ucx-cma links libibverbs.so.1, which it does not depend on");
    }
    EXPECT_EQ(said_of(Package::Format::untold, {}), "skipped");
}

TEST_F(Verify, ManifestFindsWhatIsMissingChangedOrStray)
{
    EXPECT_EQ(said_by("manifest"), "skipped");
    files.texts["/ucx/etc/ucx/ucx.conf"] = files.texts["/ucx/share/notes"] = "text";
    write_manifest();
    files.texts["/ucx/etc/ucx/ucx.conf"] = files.texts["/ucx/share/mine"] = "edited";
    EXPECT_EQ(said_by("manifest"), "passed");
    files.texts["/ucx/share/notes"] = files.texts["/ucx/include/ucp/old.h"] = "other";
    files.links.erase("/ucx/lib/libucm.so");
    files.binaries["/ucx/lib/ucx/libuct_knem.so.0"] = {};
    EXPECT_EQ(said_by("manifest"),
              "failed\n"
              "error: missing since the install: /ucx/lib/libucm.so\n"
              "error: changed since the install: /ucx/share/notes\n"
              "error: libraries that were not installed with this UCX: /ucx/lib/ucx/libuct_knem.so.0\n"
              "warning: files that were not installed with this UCX: /ucx/include/ucp/old.h");
}

TEST_F(Verify, ManifestTakesStrippingForAWarning)
{
    write_manifest();
    std::string &manifest = files.texts["/ucx/lib/ucx/manifest"];
    manifest = replace_all(manifest, "cma.so.0.0.0\tbinary", "cma.so.0.0.0\tother");
    EXPECT_EQ(said_by("manifest"),
              "failed\nerror: changed since the install: /ucx/lib/ucx/libuct_cma.so.0.0.0");
    cma().has_symbol_table = false;
    EXPECT_EQ(said_by("manifest"), "passed\nwarning: changed since the install, perhaps only by stripping: "
                                   "/ucx/lib/ucx/libuct_cma.so.0.0.0");
}

TEST_F(Verify, Runpath)
{
    files.texts["/home/me/obj/Makefile"] = "all:\n";
    cma().runpath = "$ORIGIN/..:/usr/lib::lib:/x/stubs:/x/.libs:/home/me/obj:/gone";
    const std::string anywhere =
        "failed\n"
        "error: libuct_cma.so.0 has an empty RUNPATH entry, which means the current directory\n"
        "error: libuct_cma.so.0 has the RUNPATH lib, relative to the current directory\n"
        "error: libuct_cma.so.0 has a RUNPATH into a toolkit's link-time stubs: /x/stubs\n"
        "error: libuct_cma.so.0 has a RUNPATH into a build directory: /x/.libs";
    EXPECT_EQ(said_by("runpath"),
              anywhere + "\nerror: libuct_cma.so.0 has a RUNPATH into a build directory: /home/me/obj"
                         "\nwarning: libuct_cma.so.0 has a RUNPATH that does not exist: /gone");
    origin = Tree::Origin::package;
    EXPECT_EQ(said_by("runpath"), anywhere);
}

TEST_F(Verify, Hardening)
{
    library("ucm").executable_stack = cma().text_relocations = true;
    EXPECT_EQ(said_by("hardening"),
              "failed\n"
              "error: libucm.so.0 asks for an executable stack, which newer glibc and SELinux refuse\n"
              "error: libuct_cma.so.0 has text relocations");
}

TEST_F(Verify, HeadersThatTheApiNeedsMustBeThere)
{
    files.texts["/ucx/include/ucs/inner.h"] =
        "#include <ucs/private.h>\n#if 0\n#include <ucs/maybe.h>\n#endif\n";
    EXPECT_EQ(said_by("headers"), "passed\nnote: ucs/inner.h includes ucs/private.h, which is missing");
    files.remove("/ucx/include/ucs/");
    EXPECT_EQ(said_by("headers"), "failed\nerror: ucp/api/ucp.h includes ucs/status.h, which is missing");
    files.remove("/ucx/include/");
    EXPECT_EQ(said_by("headers"), "skipped");
}

TEST_F(Verify, HeadersMustBeWholeAndOfThisVersion)
{
    files.texts["/ucx/include/ucs/status.h"] = "/* A licence. */\n";
    files.texts["/ucx/include/uct/api/uct.h"] = "#ifndef UCT_H\n#define UCT_H\nint";
    files.texts["/ucx/include/ucp/api/ucp_version.h"] =
        "#define UCP_API_MAJOR 1\n#define UCP_API_MINOR 2\n#define UCP_API_VERSION 0x1020000\n";
    EXPECT_EQ(said_by("headers"), "failed\n"
                                  "error: uct/api/uct.h is cut off\n"
                                  "error: ucs/status.h is empty\n"
                                  "error: ucp/api/ucp_version.h is of UCX 1.2, but libucp is 1.22.0");
}

TEST_F(Verify, HeadersMayNotBeHiddenByAStub)
{
    files.texts["/ucx/include/uct/real.cuh"] = files.texts["/ucx/include/stubs/uct/real.cuh"] = "int x;\n";
    EXPECT_EQ(said_by("headers"), "failed\nerror: the stub uct/real.cuh hides the real header");
    files.texts["/ucx/include/stubs/uct/real.cuh"] = "#include_next <uct/real.cuh>\n";
    EXPECT_EQ(said_by("headers"), "passed");
}

TEST_F(Verify, Metadata)
{
    pc() += "Version: 1.2.3\nCflags: -I/gone -I/usr/lib -lucz\nRequires: ucx-a\nRequires.private: ucx-b\n";
    EXPECT_EQ(said_by("metadata"), "failed\n"
                                   "error: ucx.pc says 1.2.3, but libucp is 1.22.0\n"
                                   "error: ucx.pc points at /gone, which does not exist\n"
                                   "note: ucx.pc points outside this tree, at /usr/lib\n"
                                   "error: ucx.pc links -lucz, which is missing\n"
                                   "error: ucx.pc requires ucx-a, which has no .pc file\n"
                                   "warning: ucx.pc requires ucx-b, which has no .pc file");
}

TEST_F(Verify, MetadataMayNotBeEmpty)
{
    pc() = files.texts["/ucx/lib/cmake/ucx/ucx-targets.cmake"] = "\n";
    const std::string said = said_by("metadata");
    EXPECT_TRUE(contains(said, "error: ucx.pc has no Version")) << said;
    EXPECT_TRUE(contains(said, "error: ucx-targets.cmake is empty")) << said;
    EXPECT_FALSE(contains(said, "ucx.pc says")) << said;
    pc() = "Version:\n";
    EXPECT_TRUE(contains(said_by("metadata"), "but libucp is 1.22.0"));
}

TEST_F(Verify, MetadataOfAPackageMayNameThePrefixThatItWasBuiltFor)
{
    pc() += "prefix=/placeholder\nCflags: -I${prefix}/include\n";
    EXPECT_EQ(said_by("metadata"),
              "failed\nerror: ucx.pc points at /placeholder/include, which does not exist");
    origin = Tree::Origin::package;
    EXPECT_EQ(said_by("metadata"), "passed");
}

TEST_F(Verify, MetadataMustLinkEachPublicHeader)
{
    files.texts["/ucx/include/ucm/api/ucm.h"] = "int ucm_test_events(int);\n";
    library("ucm").imports = {"ucs_load_modules"};
    const std::string cause = "the functions of ucm/api do not link through ucx.pc: ";
    pc() += "Libs: -L${prefix}/lib -lucp -luct -lucs -lucm\n";
    EXPECT_EQ(said_by("metadata"), "passed\nwarning: " + cause + "with --as-needed, -lucs must follow -lucm");
    files.texts["/ucx/lib/ucx/build.json"] = R"({"format": 1, "version": "1.22.0", "switches": {}})";
    pc() += "Libs: -L${prefix}/lib -lucp -luct -lucs\n";
    EXPECT_EQ(said_by("metadata"), "failed\nerror: " + cause + "it lacks -lucm");
}

TEST(ExitStatus, AnErrorBeatsADoubtAndStrictCountsWarnings)
{
    const auto one = [](Severity severity) { return Findings{{"check", severity, "message", "remedy"}}; };
    EXPECT_EQ(exit_status(one(Severity::note), false, true), 0);
    EXPECT_EQ(exit_status(one(Severity::warning), false, false), 0);
    EXPECT_EQ(exit_status(one(Severity::warning), false, true), 1);
    EXPECT_EQ(exit_status(one(Severity::warning), true, false), 2);
    EXPECT_EQ(exit_status(one(Severity::error), true, false), 1);
}
