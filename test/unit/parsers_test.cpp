#include "abi/extract.h"
#include "checks/check.h"
#include "common/error.h"
#include "elf/code.h"
#include "facts/facts.h"
#include "facts/headers.h"
#include "facts/metadata.h"
#include "loader/system.h"
#include "tree/package.h"

#include <gtest/gtest.h>
#include <random>
#include <sstream>

using namespace ucxkit;
using namespace ucxkit::audit;
using namespace std::string_view_literals;

namespace {

constexpr std::string_view header = R"(/* #include <in/a/comment.h> */
#ifndef GUARD
#define GUARD
# include <ucs/always.h>
#if __has_include( <ucs/maybe.h> ) && \
    defined(X)
#include "ucs/maybe.h"
#endif
#define FLAG UCS_BIT(3) // a flag
#define CALL(x) x
extern "C" { struct tag { int member; }; int function(const char *text = "{"); }
#endif
)";

constexpr std::string_view pc_file =
    "prefix = ${pcfiledir}/../..\nlibdir=${prefix}/lib # where\nLibs: -L${libdir} \\\n -lucp\n";

constexpr std::string_view cmake_file = R"(set(prefix "/opt")
  IMPORTED_LOCATION "${prefix}/libucp.so"
include("${CMAKE_CURRENT_LIST_DIR}/maybe.cmake" OPTIONAL)
  IMPORTED_LOCATION "${unknown}/libuct.so")";

constexpr std::string_view maps =
    "1-2 r-xp 0 0:0 1   /a/lib/libucp.so.0.0.0\n3-4 r-xp 0 0:0 2   /b c/libucs.so.0 (deleted)\n";

constexpr std::string_view snapshot =
    R"({"ucx_abi_snapshot":1,"version":"1","arch":"a","libraries":{"ucp":{"soname":"s","exports":[]}},
"has_headers":true,"has_types":true,"declared":{},"records":{},"enums":{},"flags":{},"skipped":[]})";

constexpr std::string_view deb_control = "Package: libucx0\r\nDEPENDS: libc6 (>= 2.34), libnuma1:any,\n "
                                         "libibverbs1 | rdma-core\nSuggests: other\n";

/// A lead, an empty signature, and a header with a name and two dependencies.
std::string rpm_start()
{
    const auto bytes_of = [](std::initializer_list<unsigned> numbers) {
        std::string bytes;
        for (const unsigned number : numbers) {
            for (const unsigned shift : {24U, 16U, 8U, 0U}) {
                bytes += static_cast<char>(number >> shift);
            }
        }
        return bytes;
    };
    const std::string store("ucx\0libc.so.6()(64bit)\0rdma-core\0"sv);
    return std::string(96, '\0') + bytes_of({0x8eade801, 0, 0, 0}) +
           bytes_of({0x8eade801, 0, 2, static_cast<unsigned>(store.size()), 1000, 6, 0, 1, 1049, 8, 4, 2}) +
           store;
}

Package rpm_in(std::string_view bytes)
{
    Package package;
    std::istringstream stream{std::string(bytes)};
    read_rpm_header(stream, package);
    return package;
}

std::string loader_cache()
{
    std::string bytes = "glibc-ld.so.cache1.1";
    bytes.resize(48 + 2 * 24);
    bytes[20] = 2;
    size_t entry = 48;
    for (const char *path : {"/lib/libucp.so.0", "/lib/glibc-hwcaps/x86-64-v3/libucp.so.0"}) {
        bytes.replace(entry, 2, "\3\3");
        bytes[entry + 23] = contains(path, "hwcaps") ? '\x40' : '\0';
        bytes[entry + 8] = static_cast<char>(bytes.size());
        bytes.append(path).push_back('\0');
        bytes[entry + 4] = static_cast<char>(bytes.size() - sizeof "libucp.so.0");
        entry += 24;
    }
    return bytes;
}

/// Feeds `parse` with seeded mutations of `sample`. The sanitizers judge the rest.
template <typename Parse> void fuzz(std::string_view sample, Parse parse)
{
    std::mt19937 random(1);
    for (int round = 0; round < 3000; round++) {
        std::string text(sample);
        for (unsigned edits = random() % 6 + 1; edits > 0 && !text.empty(); edits--) {
            const size_t at = random() % text.size();
            const unsigned kind = random() % 4;
            if (kind == 0) {
                text[at] = static_cast<char>(random());
            } else if (kind == 1) {
                text.erase(at, random() % 40);
            } else if (kind == 2) {
                text.insert(at, sample.substr(random() % sample.size(), random() % 20));
            } else {
                text.resize(at);
            }
        }
        // An exact copy, so that reading past the end is seen.
        const std::vector<char> exact(text.begin(), text.end());
        EXPECT_NO_THROW(parse(std::string_view(exact.data(), exact.size()))) << printable(text);
    }
}

} // namespace

TEST(Text, PrintableKeepsUtf8AndEscapesTheRest)
{
    EXPECT_EQ(printable("caf\xc3\xa9 \x1b[0m\n\xff\xc2\x9b"), "caf\xc3\xa9 \\x1b[0m\\x0a\\xff\\xc2\\x9b");
}

TEST(Names, RenamedLibrariesAndModulesAreKnown)
{
    EXPECT_EQ(parse_library_name("libucs-2be8eb38.so.0.0.0")->suffix, "-2be8eb38");
    EXPECT_EQ(module_name(parse_library_name("libuct_ib_mlx5.so.0")->stem), "ib-mlx5");
    for (const char *other : {"libucc.so.1", "libuchardet.so.0", "libucp.la", "libucp.so.0.debug"}) {
        EXPECT_FALSE(parse_library_name(other)) << other;
    }
}

TEST(Headers, OnlyIncludesUnderAConditionAreOptional)
{
    const Directives found = read_directives(header);
    ASSERT_EQ(found.includes.size(), 2U);
    EXPECT_FALSE(found.includes[0].conditional);
    EXPECT_TRUE(found.includes[1].conditional && found.includes[1].quoted);
    EXPECT_EQ(found.probed, Strings{"ucs/maybe.h"});
    EXPECT_EQ(found.macros.at("FLAG"), "UCS_BIT(3)");
    EXPECT_EQ(found.macros.count("CALL"), 0U);
}

TEST(Headers, ACutAnywhereBeforeTheLastLineShows)
{
    for (size_t size = 0; size < header.rfind("#endif"); size++) {
        const Directives found = read_directives(header.substr(0, size));
        const bool is_before_guard = size <= header.find("ifndef") + 1;
        EXPECT_TRUE(found.is_cut_off || found.is_empty || is_before_guard) << size;
    }
    EXPECT_FALSE(read_directives(header).is_cut_off || read_directives(header).is_empty);
}

TEST(Headers, TagsAndMembersAreNotDeclarations)
{
    const auto names = top_level_names(header);
    EXPECT_EQ(names.count("function"), 1U);
    EXPECT_EQ(names.count("tag") + names.count("member"), 0U);
}

TEST(Metadata, VariablesExpand)
{
    EXPECT_EQ(words(parse_pc(pc_file, "/p").fields["libs"]), (Strings{"-L/p/../../lib", "-lucp"}));
    EXPECT_EQ(paths_in_cmake(cmake_file, "/c"), Strings{"/opt/libucp.so"});
}

TEST(Metadata, VariablesThatDoubleStaySmall)
{
    std::string text = "a=x\n";
    for (int i = 0; i < 100; i++) {
        text += "a=${a}${a}\n";
    }
    EXPECT_LT(parse_pc(text, "").variables["a"].size(), 100000U);
}

TEST(Claims, TheLastOptionWins)
{
    const Claim claim =
        parse_configure_line("--enable-mt --disable-assertions --disable-mt --enable-logging=info");
    EXPECT_EQ(claim.values.at("multi_thread"), "off");
    EXPECT_EQ(claim.values.at("assertions"), "off");
    EXPECT_EQ(claim.values.at("params_check"), "on");
    EXPECT_EQ(claim.values.at("max_log_level"), "info");
}

TEST(Packages, EachFormatTellsItsDependencies)
{
    Package deb;
    read_deb_control(deb_control, deb);
    EXPECT_EQ(deb.name + ": " + join(deb.dependencies, " "), "libucx0: libc6 libnuma1 libibverbs1 rdma-core");
    Package conda;
    read_conda_index(R"({"name": "ucx", "depends": ["rdma-core >=51", "libgcc"]})", conda);
    EXPECT_EQ(conda.name + ": " + join(conda.dependencies, " "), "ucx: rdma-core libgcc");
    const Package rpm = rpm_in(rpm_start());
    EXPECT_EQ(rpm.name + ": " + join(rpm.dependencies, " "), "ucx: libc.so.6 rdma-core");
}

TEST(Loader, TheCacheRanksWhatTheCpuSupportsFirst)
{
    const Strings with_v3{"glibc-hwcaps/x86-64-v3/", ""};
    EXPECT_EQ(parse_loader_cache(loader_cache(), "x86_64", {""})["libucp.so.0"], "/lib/libucp.so.0");
    EXPECT_TRUE(contains(parse_loader_cache(loader_cache(), "x86_64", with_v3)["libucp.so.0"], "hwcaps"));
    EXPECT_TRUE(parse_loader_cache(loader_cache(), "aarch64", with_v3).empty());
}

TEST(Loader, MapsShowReplacedLibrariesAndTwoInstalls)
{
    const ProgramLoading loading = loading_in_maps(this_machine(), maps);
    EXPECT_EQ(loading.libraries.at(1).path, "/b c/libucs.so.0");
    EXPECT_EQ(judge_loading(loading).at(0).severity, Severity::error);
}

TEST(X86, GuardedInstructionsAreBaseline)
{
    if (!can_decode_x86()) {
        GTEST_SKIP() << "built without Zydis";
    }
    // tzcnt, xgetbv, endbr64; popcnt; vzeroupper; vaddps on zmm.
    EXPECT_EQ(x86_level_of({"\xf3\x0f\xbc\xc0\x0f\x01\xd0\xf3\x0f\x1e\xfa"sv}).level, 1);
    EXPECT_EQ(x86_level_of({"\xf3\x0f\xb8\xc0"sv}).level, 2);
    EXPECT_EQ(x86_level_of({"\xc5\xf8\x77"sv}).level, 3);
    EXPECT_EQ(x86_level_of({"\x62\xf1\x7c\x48\x58\xc0"sv}).level, 4);
    // The constant of a mov is no vzeroupper.
    EXPECT_EQ(x86_level_of({"\xb8\xc5\xf8\x77\x00"sv}).level, 1);
}

TEST(Fuzz, NoParserCrashes)
{
    fuzz(header, read_directives);
    fuzz(header, top_level_names);
    fuzz(pc_file, [](std::string_view text) { parse_pc(text, "/p"); });
    fuzz(cmake_file, [](std::string_view text) { paths_in_cmake(text, "/c"); });
    fuzz("--enable-logging=info --disable-mt", parse_configure_line);
    fuzz("libuct_ib-2be8eb38.so.0", parse_library_name);
    fuzz(maps, [](std::string_view text) { loading_in_maps(this_machine(), text); });
    fuzz(loader_cache(), [](std::string_view text) { parse_loader_cache(text, "x86_64", {""}); });
    fuzz("((uint64_t)1ul << 0x3 | ~UCS_BIT(2) / 0)",
         [](std::string_view text) { audit::abi::evaluate(text, {}); });
    fuzz(deb_control, [](std::string_view text) {
        Package package;
        read_deb_control(text, package);
    });
    fuzz("\x62\xf1\x7c\x48\x58\xc0\xb8\x01\x02\x03\x04", [](std::string_view text) {
        x86_level_of({text, text});
    });
    fuzz("caf\xc3\xa9 \xe2\x80\xae \xf0\x9f\x98\x80",
         [](std::string_view text) { EXPECT_FALSE(contains(printable(text), "\x1b")); });
}

TEST(Fuzz, ADamagedSnapshotIsAnInputError)
{
    EXPECT_EQ(audit::abi::parse_snapshot(snapshot, "s").arch, "a");
    fuzz(snapshot, [](std::string_view text) {
        try {
            audit::abi::parse_snapshot(text, "name");
        } catch (const InputError &error) {
            EXPECT_TRUE(starts_with(error.what(), "name: "));
        }
    });
}

TEST(Fuzz, ADamagedRpmHeaderIsAnInputError)
{
    int refused = 0;
    fuzz(rpm_start(), [&](std::string_view text) {
        try {
            rpm_in(text);
        } catch (const InputError &) {
            refused++;
        }
    });
    EXPECT_GT(refused, 0);
}
