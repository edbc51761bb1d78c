// The model of loading, as 'verify' and 'which' report it. test/audit holds it against the real loader.
#include "checks/check.h"
#include "sound_tree.h"

using namespace ucxkit;
using namespace ucxkit::audit;

class Which : public Verify {
protected:
    /// A program that links the UCX in /ucx. There is a second one in /other.
    Which() : program(files.binaries["/bin/solver"])
    {
        add_ucx("/other");
        program.is_program = true;
        program.needed = {"libucp.so.0"};
        program.runpath = "/ucx/lib";
    }

    ProgramLoading load() const { return loading_of_program(files, "/bin/solver", environment); }
    std::string findings(const std::string &expected = "") const
    {
        return lines_for(judge_loading(load(), expected));
    }

    std::string path_of(const std::string &name) const
    {
        for (const LoadedLibrary &library : load().libraries) {
            if (library.name == name) {
                return library.path;
            }
        }
        return "unknown";
    }

    MadeUpBinary &program;
    Environment environment;
};

TEST_F(Verify, SymbolsResolveInUcxAndOnTheMachine)
{
    cma().imports = {"malloc", "ucs_gone", "free"};
    const std::string ours = "error: libuct_cma.so.0 needs ucs_gone, which this UCX does not define";
    EXPECT_EQ(said_by("symbols"),
              "failed\n" + ours + "\nerror: libuct_cma.so.0 needs free, which its libraries do not define");
    origin = Tree::Origin::package;
    EXPECT_EQ(said_by("symbols"), "failed\n" + ours);
}

TEST_F(Verify, SymbolsNeedEveryLibraryButADriver)
{
    cma().needed = {"libcuda.so.1", "libother.so.1"};
    EXPECT_EQ(said_by("symbols"), "failed\nerror: libuct_cma.so.0 needs libother.so.1, which is not found");
    files.binaries["/site/libother.so.1"] = {};
    demands.library_path = {"/site"};
    EXPECT_EQ(said_by("symbols"), "passed");
}

TEST_F(Verify, SymbolsNamesALackingVersionAndNoSymbols)
{
    files.binaries["/usr/lib/libc.so.6"].versions = {"GLIBC_2.2"};
    cma().version_needs = {
        {"libc.so.6", "GLIBC_2.2"}, {"libc.so.6", "GLIBC_2.34"}, {"libc.so.6", "GLIBC_2.9"}};
    cma().imports = {"dlopen"};
    EXPECT_EQ(said_by("symbols"),
              "failed\nerror: libuct_cma.so.0 needs version GLIBC_2.34 of libc.so.6, which "
              "/usr/lib/libc.so.6 lacks");
    EXPECT_EQ(gather_facts(Install(Tree(files, "/ucx", origin))).glibc.value, "2.34");
}

TEST_F(Verify, SymbolsTakesTheLibraryPathBeforeWhatLiesBesideUcx)
{
    files.binaries["/ucx/lib/libother.so.1"].exports = {"new_call"};
    files.binaries["/node/libother.so.1"] = {};
    cma().needed = {"libother.so.1"};
    cma().imports = {"new_call"};
    EXPECT_EQ(said_by("symbols"), "passed");
    demands.library_path = {"/node"};
    EXPECT_EQ(said_by("symbols"),
              "failed\nerror: libuct_cma.so.0 needs new_call, which its libraries do not define");
}

TEST_F(Verify, SymbolsNeedsTheRuntimeOfADemandedGpuModule)
{
    library("uct").texts = {":cma:cuda"};
    files.add_library("/ucx/lib/ucx", "uct_cuda").needed = {"libcuda.so.1", "libcudart.so.12"};
    EXPECT_EQ(said_by("symbols"), "passed");
    demands.modules = {"cuda"};
    EXPECT_EQ(said_by("symbols"),
              "failed\nerror: libuct_cuda.so.0 needs the runtime libcudart.so.12, which is not found");
}

TEST_F(Verify, LoadingFindsAnotherUcxAndAStub)
{
    add_ucx("/usr");
    library("uct").runpath.reset();
    EXPECT_EQ(said_by("loading"),
              "failed\nerror: libuct.so.0 would load another UCX's /usr/lib/libucs.so.0.0.0");
    demands.library_path = {"/ucx/lib", "/cuda/stubs"};
    EXPECT_EQ(said_by("loading"), "passed");
    files.binaries["/cuda/stubs/libcuda.so.1"] = {};
    cma().needed = {"libcuda.so.1"};
    EXPECT_EQ(said_by("loading"),
              "failed\nerror: libuct_cma.so.0 would load the link-time stub /cuda/stubs/libcuda.so.1");
}

TEST_F(Which, AnRpathBeatsTheLibraryPathWhichBeatsARunpath)
{
    EXPECT_EQ(path_of("libucp.so.0"), "/ucx/lib/libucp.so.0");
    environment["LD_LIBRARY_PATH"] = "/other/lib";
    EXPECT_EQ(path_of("libucp.so.0"), "/other/lib/libucp.so.0");
    EXPECT_EQ(findings(), "");
    EXPECT_EQ(findings("/ucx/lib"), "\nerror: UCX comes from /other/lib, not from /ucx/lib");
    std::swap(program.rpath, program.runpath);
    EXPECT_EQ(findings(), "\nerror: UCX comes from more than one install: /ucx/lib, /other/lib");
}

TEST_F(Which, PrivateSonamesMayStandBesideAnotherUcxButRenamedOnesMayNot)
{
    MadeUpBinary &ucs = files.binaries["/nixl/lib/libucs-nixl.so.0"];
    files.add_library("/nixl/lib/ucx", "uct_mine");
    const std::string maps =
        "0 /ucx/lib/libucs.so.0\n0 /nixl/lib/libucs-nixl.so.0\n0 /nixl/lib/ucx/libuct_mine.so.0\n";
    EXPECT_PRED2(contains, lines_for(judge_copies(loading_in_maps(files, maps))),
                 "error: libucs is loaded twice");
    ucs.texts = {"-nixl"};
    EXPECT_EQ(lines_for(judge_copies(loading_in_maps(files, maps))),
              "\nnote: a UCX with the private sonames libuc*-nixl is loaded beside another");
}

TEST_F(Which, APrivilegedProgramIgnoresTheLibraryPath)
{
    environment["LD_LIBRARY_PATH"] = "/other/lib";
    program.raises_privileges = true;
    EXPECT_EQ(findings("/ucx/lib"),
              "\nnote: LD_LIBRARY_PATH is ignored, because the program runs with raised privileges");
}

TEST_F(Which, ABrokenFileEndsTheSearchButAForeignOneDoesNot)
{
    environment["LD_LIBRARY_PATH"] = "/first";
    files.binaries["/first/libucp.so.0"].arch = "aarch64";
    EXPECT_EQ(findings("/ucx/lib"), "");
    files.remove("/first");
    files.texts["/first/libucp.so.0"] = "";
    EXPECT_EQ(findings(), "\nerror: solver needs libucp.so.0, and /first/libucp.so.0 is not an ELF file");
}

TEST_F(Which, NodeflibKeepsTheDefaultDirectoriesOut)
{
    add_ucx("/usr");
    program.runpath.reset();
    EXPECT_EQ(findings("/usr/lib"), "");
    program.no_default_paths = true;
    EXPECT_EQ(findings(), "\nerror: solver needs libucp.so.0, which is not found");
}

TEST_F(Which, TheProgramsSymbolsMustResolve)
{
    program.imports = {"ucp_later"};
    EXPECT_EQ(findings(), "\nerror: solver needs ucp_later, which this UCX does not define");
}

TEST_F(Which, AModuleThatFailsIsAWarningButANoteForLackOfADriver)
{
    cma().needed = {"libibverbs.so.1"};
    EXPECT_EQ(findings(), "\nwarning: libuct_cma.so.0 would not load: libuct_cma.so.0 needs libibverbs.so.1, "
                          "which is not found");
    cma().needed = {"libcudart.so.12", "libcuda.so.1"};
    EXPECT_EQ(
        findings(),
        "\nnote: libuct_cma.so.0 would not load: libuct_cma.so.0 needs libcuda.so.1, which is not found");
}

TEST_F(Which, AMovedTreeTakesWhatItLacksFromItsOldPrefix)
{
    files.remove("/ucx/lib/ucx/");
    EXPECT_EQ(findings(), "\nwarning: libuct_cma.so.0 would not be found (module listed in libuct.so.0)");
    library("ucs").texts = {"/other/lib/ucx"};
    EXPECT_EQ(findings(), "\nerror: UCX comes from more than one install: /ucx/lib, /other/lib");
}

TEST_F(Which, OnlyTheNewLoaderTakesAnUnlistedModuleOrAPluginPath)
{
    files.add_library("/ucx/lib/ucx", "uct_knem");
    files.add_library("/plugins", "uct_cma");
    environment["UCX_PLUGIN_PATH"] = "/plugins";
    EXPECT_EQ(path_of("libuct_knem.so.0") + " " + path_of("libuct_cma.so.0"),
              "unknown /ucx/lib/ucx/libuct_cma.so.0");
    library("ucs").texts.emplace_back("PLUGIN_PATH");
    EXPECT_EQ(path_of("libuct_knem.so.0") + " " + path_of("libuct_cma.so.0"),
              "/ucx/lib/ucx/libuct_knem.so.0 /plugins/libuct_cma.so.0");
    environment["UCX_MODULES"] = "^cma";
    EXPECT_EQ(path_of("libuct_cma.so.0"), "unknown");
}

TEST_F(Which, AModuleThatComesAsADependencyLoadsItsOwn)
{
    cma().needed = {"libuct_ib.so.0"};
    cma().runpath = "$ORIGIN";
    MadeUpBinary &ib = files.add_library("/ucx/lib/ucx", "uct_ib");
    ib.imports = {"ucs_load_modules"};
    ib.texts = {":mlx5"};
    files.add_library("/ucx/lib/ucx", "uct_ib_mlx5");
    EXPECT_EQ(path_of("libuct_ib_mlx5.so.0"), "/ucx/lib/ucx/libuct_ib_mlx5.so.0");
}

TEST_F(Which, TheDirectoriesOrderDecidesForWhichAndVerifyAssumesTheWorst)
{
    library("ucs").texts.emplace_back("PLUGIN_PATH");
    files.add_library("/ucx/lib/ucx", "uct_knem").needed = {"libuct_cma.so.0"};
    library("ucs").texts.erase(library("ucs").texts.begin() + 2);
    EXPECT_EQ(findings(), "");
    EXPECT_EQ(said_by("symbols"),
              "failed\nerror: libuct_knem.so.0 needs libuct_cma.so.0, which is not found");
    files.is_reversed = true;
    EXPECT_EQ(path_of("libuct_knem.so.0"), "");
}
