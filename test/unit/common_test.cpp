#include "common/child.h"
#include "common/disk.h"
#include "common/private_directory.h"
#include "common/sizes.h"

#include <gtest/gtest.h>
#include <unistd.h>

using namespace ucxkit;
using namespace std::chrono_literals;

TEST(Child, ItsEndAndItsLastWordsAreKept)
{
    const ChildResult failed = run_in_child([]() -> bool { throw std::runtime_error("no"); }, 60s);
    EXPECT_EQ(failed.end, ChildResult::End::failed);
    EXPECT_EQ(failed.output, "error: no\n");
    const ChildResult killed = run_in_child([] { return printf("so far") + raise(SIGTERM) > 0; }, 60s);
    EXPECT_EQ(killed.code, SIGTERM);
    EXPECT_EQ(killed.output, "so far");
    EXPECT_EQ(run_in_child([] { return pause() == 0; }, 0s).end, ChildResult::End::timed_out);
}

TEST(Sizes, TheyAreReadAsUcxDoesAndPrintedWithLittleLoss)
{
    EXPECT_EQ(bytes_in("16mB"), 16U << 20U);
    EXPECT_FALSE(bytes_in("16x") || bytes_in("k"));
    EXPECT_EQ(size_as_setting(1536 << 10U), "1536K");
    EXPECT_EQ(size_in_words(1536) + ", " + size_in_words(65537), "1536 bytes, 64 KiB");
}

TEST(Sha256, ItAgreesWithTheStandard)
{
    const PrivateDirectory directory;
    directory.write("file", std::string(1000000, 'a'));
    EXPECT_EQ(disk::sha256_of(directory.path() + "/file"),
              "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}
