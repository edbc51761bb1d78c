#include "abi/compare.h"
#include "abi/extract.h"

#include <gtest/gtest.h>

using namespace ucxkit;
using namespace ucxkit::audit;
using namespace ucxkit::audit::abi;
using ucxkit::audit::Severity;

namespace {

/// A struct of 64-bit members, one after another.
Record record_of(std::initializer_list<const char *> names)
{
    Record record;
    for (const char *name : names) {
        record.members.push_back({name, record.bytes * 8, 64, {"long", "int64", {}}});
        record.bytes += 8;
    }
    return record;
}

Severity judge(const Record &old, const Record &now)
{
    return compare_records("s", old, now).at(0).severity;
}

/// What becomes of a function whose parameters are all pointers, or "".
std::string judge_function(const std::string &old, const std::string &now, const Renames &renames = {})
{
    const std::set<std::string> tags{"ep", "worker", "endpoint"};
    const Changes changes = compare_declarations("f", {old, "", tags}, {now, "", tags}, renames);
    return changes.empty() ? "" : name_of(changes.front().severity);
}

} // namespace

TEST(Records, OnlyAFieldMaskLetsAStructGrow)
{
    EXPECT_EQ(judge(record_of({"field_mask", "a"}), record_of({"field_mask", "a", "b"})), Severity::note);
    EXPECT_EQ(judge(record_of({"x", "a"}), record_of({"x", "a", "b"})), Severity::error);
}

TEST(Records, AFieldMaskExcusesNothingElse)
{
    EXPECT_EQ(judge(record_of({"field_mask", "a"}), record_of({"field_mask", "b", "a"})), Severity::error);
    EXPECT_EQ(judge(record_of({"field_mask", "a"}), record_of({"field_mask"})), Severity::error);
}

TEST(Records, ARenameIsANoteAndASwapABreak)
{
    EXPECT_EQ(judge(record_of({"a", "b"}), record_of({"a", "c"})), Severity::note);
    EXPECT_EQ(judge(record_of({"a", "b"}), record_of({"b", "a"})), Severity::error);
}

TEST(Records, ANewTypeOfTheSameSizeIsABreak)
{
    Record now = record_of({"a"});
    now.members[0].type = {"double", "float64", {}};
    EXPECT_EQ(judge(record_of({"a"}), now), Severity::error);
}

TEST(Enums, LastMayGrowAndItsAliasWarns)
{
    Abi now;
    now.enums["e"].values = {{"A", 0}, {"B", 1}, {"E_LAST", 2}, {"UNKNOWN", 2}};
    const Changes changes = compare_enum({"", {{"A", 0}, {"E_LAST", 1}, {"UNKNOWN", 1}}}, now);
    ASSERT_EQ(changes.size(), 2U);
    EXPECT_EQ(changes[0].severity, Severity::note);
    EXPECT_EQ(changes[1].severity, Severity::warning);
    EXPECT_EQ(compare_enum({"", {{"E_LAST", 3}}}, now).at(0).severity, Severity::error);
    EXPECT_EQ(compare_enum({"", {{"B", 0}}}, now).at(0).severity, Severity::error);
}

TEST(Functions, EachParameterCountsInItsPlaceAndAtItsDepth)
{
    const std::string old = "int (ep *, worker *, void *, char *)";
    EXPECT_EQ(judge_function(old, old), "");
    EXPECT_EQ(judge_function(old, "int (worker *, ep *, void *, char *)"), "error");
    EXPECT_EQ(judge_function(old, "int (ep *, worker *, char *, void *)"), "error");
    EXPECT_EQ(judge_function(old, "int (ep * *, worker *, void *, char *)"), "error");
    EXPECT_EQ(judge_function(old, "int (void *, worker *, void *, char *)"), "warning");
    EXPECT_EQ(judge_function(old, "int (ep *, worker *, void *, void *)"), "");
}

TEST(Functions, ATagMayBeRenamedButNotReplaced)
{
    EXPECT_EQ(judge_function("int (ep *)", "int (endpoint *)"), "error");
    EXPECT_EQ(judge_function("int (ep *)", "int (endpoint *)", {{"ep", "endpoint"}}), "");
}

TEST(Flags, EverySpellingOfANumberIsThatNumber)
{
    for (const char *spelling :
         {"UCS_BIT(4)", "(1ul << (4))", "0x10u", "16", "020", "0b10000", "(uint64_t)8 * 2", "EIGHT + EIGHT",
          "1 << 2 + 2", "~0 & 31 ^ 15", "-(-16)", "((uint64_t)16)", "(uint8_t)0x110", "(unsigned)0x100000010",
          "-(short)0xfff0"}) {
        EXPECT_EQ(evaluate(spelling, {{"EIGHT", 8}}), 16U) << spelling;
    }
    for (const char *other : {"", "\"16\"", "1.5", "UNKNOWN", "(1", "1 1", "sizeof(int)"}) {
        EXPECT_FALSE(evaluate(other, {})) << other;
    }
}

// The compiler gives the right value.
#define EXPECT_AS_COMPILED(expression) EXPECT_EQ(evaluate(#expression, {}), static_cast<uint64_t>(expression))

TEST(Flags, AnExpressionIsAsWideAsItsType)
{
    EXPECT_AS_COMPILED(1 << 31);
    EXPECT_AS_COMPILED(1U << 31);
    EXPECT_AS_COMPILED(1L << 31);
    EXPECT_AS_COMPILED(4U << 31UL);
    EXPECT_AS_COMPILED(~0U);
    EXPECT_AS_COMPILED(~0x80000000);
    EXPECT_AS_COMPILED(~2147483648);
    EXPECT_AS_COMPILED(0U - 1);
    EXPECT_AS_COMPILED(0U - 1L);
}

TEST(Flags, OneThatIsGoneOrChangedIsABreakWhereverItWent)
{
    Abi now;
    now.has_types = true;
    now.constants.emplace()["MACRO"] = "bit 1";
    now.enums["e"].values = {{"VALUE", 2}};
    for (const char *name : {"MACRO", "VALUE"}) {
        EXPECT_TRUE(compare_flag(name, "bit 1", now).empty()) << name;
        EXPECT_EQ(compare_flag(name, "bit 0", now).at(0).severity, Severity::error) << name;
    }
    EXPECT_EQ(compare_flag("GONE", "bit 1", now).at(0).severity, Severity::error);
}
