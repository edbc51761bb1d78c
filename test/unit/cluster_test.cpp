#include "report/report.h"
#include "sound_tree.h"

#include <random>
#include <sstream>

using namespace ucxkit;
using namespace ucxkit::audit;

namespace {

std::string report_of(const std::string &host, const std::string &threshold)
{
    Report report;
    Diagnosis &diagnosis = report.diagnosis.emplace();
    diagnosis.host = host;
    diagnosis.settings = {{"UCX_RNDV_THRESH", threshold, "a file"},
                          {"UCX_LOG_FILE", R"({"host":"x", "schema":1})", "a file"}};
    for (int i = 0; i < 9; i++) {
        diagnosis.transports.push_back(
            {"t" + std::to_string(i), nullptr, "uct", Obstacle{Step::built, "why: 1: so", "do"}});
    }
    return as_json(report);
}

std::string census_of(const std::string &text)
{
    std::istringstream input(text);
    Census census;
    census.read(input, "input");
    std::string summary;
    for (const NodeGroup &group : census.conclude()) {
        summary += group.nodes + lines_for(group.findings) + "\n";
    }
    return summary;
}

/// Cuts the reports of n0 to n7 into pieces and mixes those. n5's differs, and n0's comes first and whole.
std::string mixed_reports(std::mt19937 &random,
                          const std::function<std::string(size_t, const std::string &)> &label)
{
    std::string text = label(0, report_of("n0", "8k"));
    std::map<size_t, std::string> rests;
    for (size_t rank = 1; rank < 8; rank++) {
        rests[rank] = report_of("n" + std::to_string(rank), rank == 5 ? "1k" : "8k");
    }
    const size_t size = 100 + random() % 300;
    while (!rests.empty()) {
        const auto rest = std::next(rests.begin(), static_cast<long>(random() % rests.size()));
        // With no label, a last piece of under three bytes cannot be told from a cut.
        const size_t length = rest->second.size() < size + 3 ? rest->second.size() : size;
        text += label(rest->first, rest->second.substr(0, length));
        if (rest->second.erase(0, length).empty()) {
            rests.erase(rest);
        }
    }
    return text;
}

} // namespace

TEST(HostList, IsWrittenAsSlurmWritesIt)
{
    EXPECT_EQ(host_list({"n03", "n01", "login", "n02", "n10", "gpu7"}), "gpu7,login,n[01-03,10]");
    EXPECT_EQ(host_list({"r1n9.site2.example", "r1n10.site2.example"}), "r1n[9-10].site2.example");
    EXPECT_EQ(host_list({"a.b rank 1", "a.b rank 0"}), "a.b rank [0-1]");
    EXPECT_EQ(host_list({"n8-ib", "n9-ib", "n09-ib", "n10-ib", "n011-ib"}), "n[8-9,09-10,011]-ib");
}

TEST(Nodes, LabelledPiecesGiveTheSameAnswerHoweverTheyAreCutAndMixed)
{
    const std::string expected = "n[0-4,6-7]\nn5\nwarning: UCX_RNDV_THRESH is '1k', and on most nodes '8k'\n";
    std::mt19937 random(1);
    for (int round = 0; round < 40; round++) {
        EXPECT_EQ(census_of(mixed_reports(random,
                                          [](size_t rank, const std::string &piece) {
                                              return std::to_string(rank) + ": " + piece +
                                                     (piece.back() == '\n' ? "" : "\n");
                                          })),
                  expected);
        EXPECT_EQ(census_of(mixed_reports(random,
                                          [](size_t rank, const std::string &piece) {
                                              return "[1," + std::to_string(rank) + "]<stdout>:" + piece;
                                          })),
                  expected);
    }
}

TEST(Nodes, AnIndentedReportIsReadWhereverOpenMpiCutsIt)
{
    const std::string report = R"({
  "host": "n1", "rank": 1, "digest": "", "version": null, "libdir": null, "findings": [], "transports": [],
  "settings": [
    {
      "name": "UCX_A", "value": "{ }"
    }
  ]
}
)";
    const auto tagged = [](const std::string &text) {
        const std::string tag = "[1,1]<stdout>:";
        return tag + replace_all(text.substr(0, text.size() - 1), "\n", "\n" + tag) + text.back();
    };
    for (size_t cut = 1; cut < report.size(); cut++) {
        EXPECT_EQ(census_of(tagged(report.substr(0, cut)) + tagged(report.substr(cut))), "n1\n") << cut;
    }
}

TEST(Nodes, PiecesWithNoLabelStillShowWhichNodeIsOdd)
{
    std::mt19937 random(1);
    for (int round = 0; round < 40; round++) {
        const std::string text =
            mixed_reports(random, [](size_t, const std::string &piece) { return piece; });
        EXPECT_TRUE(starts_with(census_of(text), "n[0-4,6-7]\nn5\n")) << census_of(text);
        EXPECT_TRUE(contains(census_of(text.substr(0, text.size() - 5)), "error: the report is"));
    }
}
