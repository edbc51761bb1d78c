#include "common/disk.h"
#include "common/error.h"
#include "tree/package.h"
#include "tree/tree.h"

#include <archive.h>
#include <archive_entry.h>
#include <gtest/gtest.h>

using namespace ucxkit;
using namespace ucxkit::audit;

struct Entry {
    std::string path;
    std::string content;
    enum { file, link, hard_link } kind = file;
};

std::string tar_of(const std::vector<Entry> &entries)
{
    std::string bytes(1U << 20U, '\0');
    size_t used = 0;
    archive *writer = archive_write_new();
    archive_write_set_format_pax_restricted(writer);
    archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
    for (const Entry &item : entries) {
        archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, item.path.c_str());
        archive_entry_set_filetype(entry, item.kind == Entry::link ? AE_IFLNK : AE_IFREG);
        if (item.kind == Entry::file) {
            archive_entry_set_size(entry, static_cast<la_int64_t>(item.content.size()));
        } else {
            (item.kind == Entry::link ? archive_entry_set_symlink
                                      : archive_entry_set_hardlink)(entry, item.content.c_str());
        }
        archive_write_header(writer, entry);
        archive_write_data(writer, item.content.data(), item.content.size());
        archive_entry_free(entry);
    }
    archive_write_free(writer);
    return bytes.substr(0, used);
}

class Unpack : public testing::Test {
protected:
    /// The error's message, or "".
    std::string problem_with(const std::vector<Entry> &entries, UnpackBudget budget = {}) const
    {
        const PrivateDirectory inside;
        disk::write(file, tar_of(entries));
        try {
            unpack(file, inside.path(), budget);
        } catch (const InputError &error) {
            return error.what();
        }
        return "";
    }

    PrivateDirectory outside;
    std::string file = outside.path() + "/archive";
};

TEST_F(Unpack, NothingIsWrittenOutside)
{
    const std::string escape = outside.path() + "/escaped";
    EXPECT_NE(problem_with({{"../../.." + escape, "x"}}), "");
    EXPECT_NE(problem_with({{"door", outside.path(), Entry::link}, {"door/escaped", "x"}}), "");
    EXPECT_NE(problem_with({{"twin", "../../.." + file, Entry::hard_link}}), "");
    EXPECT_EQ(problem_with({{escape, "x"}}), "");
    EXPECT_EQ(problem_with({{"name", escape, Entry::link}, {"name", "x"}}), "");
    EXPECT_EQ(disk::list(outside.path()), Strings{"archive"});
}

TEST_F(Unpack, LinksCannotReadOutside)
{
    disk::write(file, tar_of({{"link", file, Entry::link}, {"up", "../../.." + file, Entry::link}}));
    const Tree tree({file});
    EXPECT_FALSE(tree.has_file("/link") || tree.has_file("/up"));
}

TEST_F(Unpack, EachLimitIsEnforced)
{
    EXPECT_TRUE(contains(problem_with({{"a", "12345"}, {"b", "12345"}}, {9, 10, 2}), "8 GiB"));
    EXPECT_TRUE(contains(problem_with({{"a", ""}, {"b", ""}}, {9, 1, 2}), "200,000"));
    const std::string inner = tar_of({{"a", "x"}});
    EXPECT_EQ(problem_with({{"data.tar", inner}}), "");
    EXPECT_TRUE(contains(problem_with({{"data.tar", tar_of({{"data.tar", inner}})}}), "deeper"));
}
