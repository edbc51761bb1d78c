// What ucx-tune writes into a ucx.conf, and what it leaves there.
#include "base/text.h"
#include "tune/conf.h"

#include <gtest/gtest.h>

using namespace tune;

namespace {

const Library old_ucx{"", "1.13.1", false, "", "", {}};
const Library on_genoa{"", "1.22.0", false, "AMD", "Genoa", {}};
const Library on_milan{"", "1.22.0", false, "AMD", "Milan", {}};

std::string with(const std::string &text, const std::string &value, const Library &library)
{
    const std::string evidence = audit::join(audit::Strings(60, "faster"), " ");
    return with_proposals(text,
                          {{"UCX_A", value, evidence, "Free.", ""}, {"UCX_B", "1", "", "", "of the network"}},
                          library, "2026-01-02");
}

/// The lines that UCX acts on.
std::string meaning_of(const std::string &text)
{
    audit::Strings lines = audit::lines_of(text);
    lines.erase(
        std::remove_if(lines.begin(), lines.end(), [](const std::string &line) { return line[0] == '#'; }),
        lines.end());
    return audit::join(lines, "|");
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
    EXPECT_TRUE(audit::contains(text, "Measured on 2026-01-02 with UCX 1.22.0"));
    EXPECT_TRUE(audit::contains(text, "Free."));
    for (const std::string &line : audit::lines_of(text)) {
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
    const std::string saved = "\xEF\xBB\xBF" + audit::replace_all(with("", "1M", on_genoa), "\n", " \r\n");
    EXPECT_EQ(with(saved, "4M", on_genoa), with("", "4M", on_genoa));
}

TEST(TunedConf, LinesAddedInOrBelowAnEntryKeepTheirProcessors)
{
    const std::string before = "[x]\nCPU model=Rome\n";
    const std::string entry = meaning_of(with("", "4M", on_genoa));
    EXPECT_EQ(meaning_of(with(with(before, "1M", on_genoa) + "UCX_C=2\n", "4M", on_genoa)),
              "[x]|CPU model=Rome|[any processor]|UCX_C=2|" + entry);
    for (const std::string place : {"UCX_A=1M\n", "[any processor]\n"}) {
        const std::string edited =
            audit::replace_all(with(before, "1M", on_genoa), place, "UCX_C=2\n" + place);
        EXPECT_EQ(with(edited, "4M", on_genoa), edited + with("", "4M", on_genoa));
    }
}

TEST(TunedConf, WithNothingToWriteAFileIsLeftAlone)
{
    EXPECT_EQ(with_proposals("UCX_A=1", {}, on_genoa, "today"), "UCX_A=1");
    EXPECT_TRUE(audit::contains(with_proposals("", {}, on_genoa, "today"), "nothing to write"));
}
