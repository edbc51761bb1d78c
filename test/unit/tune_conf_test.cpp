// What ucx-tune writes into a ucx.conf, and what it leaves there.
#include "common/disk.h"
#include "tune/conf.h"

#include <gtest/gtest.h>

using namespace ucxkit;
using namespace ucxkit::tune;

namespace {

const Library old_ucx{"", "1.13.1", false, "", ""};
const Library on_genoa{"", "1.22.0", false, "AMD", "Genoa"};
const Library on_milan{"", "1.22.0", false, "AMD", "Milan"};

std::string with(const std::string &text, const std::string &value, const Library &library)
{
    const std::string evidence = join(Strings(60, "faster"), " ");
    return with_proposals(text,
                          {{"UCX_A", value, evidence, "Free.", ""}, {"UCX_B", "1", "", "", "of the network"}},
                          library, "2026-01-02");
}

/// The lines that UCX acts on.
std::string meaning_of(const std::string &text)
{
    Strings lines = lines_of(text);
    lines.erase(
        std::remove_if(lines.begin(), lines.end(), [](const std::string &line) { return line[0] == '#'; }),
        lines.end());
    return join(lines, "|");
}

/// What release 3a98631 wrote with UCX 1.22 and then with 1.13.
std::string format_1()
{
    return disk::read(STORED_FORMATS "/tuned-1.conf");
}

std::string cleaned(const std::string &text)
{
    return without_entries(text, harmful_entries(text));
}

std::string values_of(const std::vector<Entry> &entries)
{
    Strings values;
    for (const Entry &entry : entries) {
        values.push_back(entry.value);
    }
    return join(values, " ");
}

} // namespace

TEST(TunedConf, ItIsLimitedToTheProcessorWhereUcxCan)
{
    EXPECT_EQ(meaning_of(with("", "4M", old_ucx)), "[UCX_A]|UCX_A=4M");
    EXPECT_EQ(meaning_of(with("", "4M", on_genoa)),
              "[UCX_A on AMD Genoa]|CPU vendor=AMD|CPU model=Genoa|UCX_A=4M|[any processor]");
}

TEST(TunedConf, ItSaysWhatWasMeasuredInLinesThatUcxCanRead)
{
    const std::string text = with("", "4M", on_genoa);
    EXPECT_TRUE(contains(text, "Measured on 2026-01-02 with UCX 1.22.0"));
    EXPECT_TRUE(contains(text, "Free."));
    for (const std::string &line : lines_of(text)) {
        EXPECT_LT(line.size(), 200U);
    }
}

TEST(TunedConf, TheOtherLinesStayByteForByte)
{
    for (const std::string theirs :
         {"UCX_A=1\n", "UCX_A=1", "\xEF\xBB\xBF; site\r\n\r\n[x]\r\nCPU model=Rome\r\n UCX_C = 2 \r\n"}) {
        for (const Library &library : {old_ucx, on_genoa}) {
            const std::string once = with(theirs, "4M", library);
            EXPECT_EQ(once, theirs + (theirs.back() == '\n' ? "" : "\n") + with("", "4M", library));
            EXPECT_EQ(with(with(theirs, "1M", library), "4M", library), once);
        }
    }
}

TEST(TunedConf, EachProcessorKeepsItsOwnEntry)
{
    const std::string both = with(with("", "1M", on_genoa), "2M", on_milan);
    EXPECT_EQ(with(both, "4M", on_genoa), with(with("", "2M", on_milan), "4M", on_genoa));
}

TEST(TunedConf, AnEntryIsFoundAfterAnEditorHasSavedIt)
{
    const std::string saved = "\xEF\xBB\xBF" + replace_all(with("", "1M", on_genoa), "\n", " \r\n");
    EXPECT_EQ(with(saved, "4M", on_genoa), with("", "4M", on_genoa));
}

TEST(TunedConf, LinesAddedInOrBelowAnEntryKeepTheirProcessors)
{
    const std::string before = "[x]\nCPU model=Rome\n";
    const std::string entry = meaning_of(with("", "4M", on_genoa));
    EXPECT_EQ(meaning_of(with(with(before, "1M", on_genoa) + "UCX_C=2\n", "4M", on_genoa)),
              "[x]|CPU model=Rome|[any processor]|UCX_C=2|" + entry);
    for (const std::string place : {"UCX_A=1M\n", "[any processor]\n"}) {
        const std::string edited = replace_all(with(before, "1M", on_genoa), place, "UCX_C=2\n" + place);
        EXPECT_EQ(meaning_of(with(edited, "4M", on_genoa)),
                  replace_all(meaning_of(edited), "UCX_A=1M|", "") + "|" + entry);
    }
}

TEST(TunedConf, NoProposalOverridesAnEdit)
{
    const auto written_beside = [](const std::string &text, const Library &library) {
        std::vector<Proposal> proposals{
            {"UCX_0", "1", "", "", ""}, {"UCX_A", "4M", "", "", ""}, {"UCX_B", "1", "", "", ""}};
        yield_to_edits(proposals, edited_entries(text), library);
        const std::string after = with_proposals(text, proposals, library, "today");
        EXPECT_TRUE(starts_with(after, text));
        return values_of(tuned::entries_in(after.substr(text.size())));
    };
    const std::string entry = with("", "1M", on_genoa);
    for (const char *edit :
         {"UCX_A=2M", "UCX_A = 2M", "UCX_A: 2M", "UCX_A=1M ; mine", "UCX_A=2M\nUCX_A=1M"}) {
        SCOPED_TRACE(edit);
        const std::string edited = replace_all(entry, "\nUCX_A=1M", std::string("\n") + edit);
        // UCX_B was measured on top of UCX_A.
        EXPECT_EQ(written_beside(edited, on_genoa), "1");
        EXPECT_EQ(written_beside(edited, old_ucx), "1");
        EXPECT_EQ(written_beside(edited, on_milan), "1 4M 1");
    }
    EXPECT_EQ(written_beside(replace_all(entry, "model=Genoa", "model=*"), on_genoa), "1");
    EXPECT_EQ(written_beside(with("", "1M", old_ucx) + "UCX_A=2M\n", on_milan), "1");
}

TEST(TunedConf, TheHarmfulEntriesOfFormat1GoAndTheOthersAreReplaced)
{
    EXPECT_EQ(values_of(harmful_entries(format_1())), "intra:64K,inter:auto 32K 32K");
    const std::string rest = cleaned(format_1());
    EXPECT_EQ(meaning_of(rest), "[UCX_RNDV_THRESH]|UCX_RNDV_THRESH=64K");
    const std::vector<Proposal> proposals{{"UCX_RNDV_THRESH", "1M", "", "", ""}};
    EXPECT_EQ(with_proposals(rest, proposals, old_ucx, "today"),
              with_proposals("", proposals, old_ucx, "today"));
}

TEST(TunedConf, AHarmfulEntryGoesFromAmongTheUsersLines)
{
    const std::string theirs = "UCX_MM_SEG_SIZE=32K\n[x]\nCPU model=Rome\n";
    const std::string text =
        theirs + replace_all(format_1(), "UCX_RNDV_THRESH=intra", "UCX_C=1\nUCX_RNDV_THRESH=intra") +
        "UCX_D=2";
    EXPECT_EQ(meaning_of(cleaned(text)),
              meaning_of(theirs) +
                  "|[UCX_RNDV_THRESH on AMD Turin]|CPU vendor=AMD|CPU model=Turin|UCX_C=1|[any processor]"
                  "|[UCX_RNDV_THRESH]|UCX_RNDV_THRESH=64K|[UCX_MM_SEG_SIZE]|UCX_D=2");
}

TEST(TunedConf, AnEditInFormat1IsToldByTheCommentAndKeptInDoubt)
{
    const std::vector<std::array<const char *, 3>> edits = {{"=32K", "=16K", "16K 16K"},
                                                            {"=64K", "=64M", "64M"},
                                                            {"intra:64K", "intra:1M", "intra:1M,inter:auto"},
                                                            {"inter:auto", "inter:8K", "intra:64K,inter:8K"},
                                                            {" below ", " ", "intra:64K,inter:auto 64K"}};
    for (const auto &[from, to, kept] : edits) {
        EXPECT_EQ(values_of(edited_entries(cleaned(replace_all(format_1(), from, to)))), kept);
    }
    const std::string later = replace_all(format_1(), "format 1", "format 99");
    EXPECT_EQ(cleaned(later), later);
}

TEST(TunedConf, WithNothingToWriteAFileIsLeftAlone)
{
    EXPECT_EQ(with_proposals("UCX_A=1", {}, on_genoa, "today"), "UCX_A=1");
    EXPECT_TRUE(contains(with_proposals("", {}, on_genoa, "today"), "nothing to write"));
}
