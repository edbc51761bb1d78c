#include "abi/types.h"

#include <gtest/gtest.h>

using namespace audit::abi;
using audit::Severity;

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
