#include "common/error.h"
#include "doctor/cluster/host_list.h"
#include "doctor/host/survey.h"
#include "report/report.h"
#include "sound_tree.h"

#include <future>
#include <random>
#include <set>
#include <sstream>

using namespace ucxkit;
using namespace ucxkit::audit;

namespace {

/// A driver never answers for one path, and another path is refused.
class StuckFiles : public MemoryFiles {
public:
    std::string read(const std::string &path) const override
    {
        if (ends_with(path, "/state")) {
            released.wait();
        }
        if (ends_with(path, "/limits")) {
            throw InputError(path, "Permission denied");
        }
        return MemoryFiles::read(path);
    }

    std::shared_future<void> released;
};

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

/// The names that a host list stands for.
std::set<std::string> expand(const std::string &list)
{
    const size_t open = list.find('[');
    if (open == std::string::npos) {
        return {list};
    }
    std::set<std::string> names;
    for (const std::string &range : split(list.substr(open + 1, list.find(']') - open - 1), ',')) {
        const Strings ends = split(range, '-');
        for (int i = std::stoi(ends.front()); i <= std::stoi(ends.back()); i++) {
            std::string number = std::to_string(i);
            number.insert(0, ends.front().size() - std::min(ends.front().size(), number.size()), '0');
            names.insert(list.substr(0, open) + number + list.substr(list.find(']') + 1));
        }
    }
    return names;
}

} // namespace

TEST(Survey, AProbeThatHangsOrFailsLeavesTheOthersTheirAnswers)
{
    std::promise<void> release;
    const auto files = std::make_shared<StuckFiles>();
    files->released = release.get_future();
    files->texts = {{"/sys/class/infiniband/a/ports/1/state", ""},
                    {"/proc/self/status", ""},
                    {"/proc/self/limits", ""},
                    {"/proc/self/net/dev", "lo: 0"},
                    {"/dev/knem", ""}};
    const Node node = survey({files, files, "/proc/self", std::chrono::milliseconds(1500)}, {}, {});
    EXPECT_EQ(node.failures,
              (Strings{"cannot read the process's rights: /proc/self/limits: Permission denied",
                       "cannot read the RDMA adapters: no answer came within 1500 ms"}));
    EXPECT_FALSE(node.adapters.value);
    EXPECT_EQ(node.drivers.value.value_or(Drivers()).files["/dev/knem"].size(), 1U);
    EXPECT_TRUE(node.interfaces.value);
    release.set_value();
}

TEST(Survey, RightsOverAFileGoByOwnerGroupAndCapability)
{
    Rights rights;
    rights.user = 7;
    rights.groups = {9};
    EXPECT_TRUE(rights.may_read_and_write({0, 9, 0660}));
    EXPECT_FALSE(rights.may_read_and_write({0, 8, 0660}));
    EXPECT_FALSE(rights.may_read_and_write({7, 9, 0466}));
    rights.capabilities = ~uint64_t{0};
    EXPECT_TRUE(rights.may_read_and_write({0, 0, 0600}));
    rights.is_in_user_namespace = true;
    EXPECT_FALSE(rights.may_read_and_write({0, 0, 0600}));
}

TEST(HostList, IsWrittenAsSlurmWritesIt)
{
    EXPECT_EQ(host_list({"n03", "n01", "login", "n02", "n10", "gpu7"}), "gpu7,login,n[01-03,10]");
    EXPECT_EQ(host_list({"r1n9.site2.example", "r1n10.site2.example"}), "r1n[9-10].site2.example");
    EXPECT_EQ(host_list({"a.b rank 1", "a.b rank 0"}), "a.b rank [0-1]");
}

TEST(HostList, StandsForJustTheNamesGiven)
{
    std::mt19937 random(1);
    for (int round = 0; round < 300; round++) {
        std::set<std::string> names;
        for (unsigned count = 1 + random() % 60; count > 0; count--) {
            names.insert("n" + std::string(random() % 3, '0') + std::to_string(random() % 120 % (1 + round)) +
                         "-ib");
        }
        EXPECT_EQ(expand(host_list({names.begin(), names.end()})), names);
    }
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
