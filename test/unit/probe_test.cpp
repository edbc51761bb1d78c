#include "probe/pair.h"
#include "probe/ucx_text.h"

#include <csignal>
#include <gtest/gtest.h>
#include <poll.h>
#include <sys/shm.h>
#include <unistd.h>

using namespace ucxkit;

TEST(Pair, ACrashIsToldEvenIfTheOtherProcessEndsFirst)
{
    probe::Pair pair([](const probe::Pair::Member &member) {
        if (member.number == 1) {
            puts("last words");
            member.to_other.send("going");
            usleep(50000);
            raise(SIGTERM);
        }
        member.to_other.receive();
    });
    try {
        pair.hear(std::chrono::seconds(60));
        FAIL();
    } catch (const probe::CrewFailed &failure) {
        EXPECT_STREQ(failure.what(), "crashed (Terminated), saying \"last words\",");
    }
}

TEST(Child, ItEndsWithAParentThatIsKilledAtOnce)
{
    for (int round = 0; round < 20; round++) {
        std::array<int, 2> ends{};
        ASSERT_EQ(pipe(ends.data()), 0);
        run_in_child(
            [] {
                const Child orphan([] { return sleep(60) == 0; });
                return raise(SIGKILL) == 0;
            },
            std::chrono::seconds(60));
        close(ends[1]);
        // The orphan holds the other end for as long as it lives.
        pollfd end{ends[0], POLLIN, 0};
        ASSERT_EQ(poll(&end, 1, 30'000), 1);
        close(ends[0]);
    }
}

TEST(Pair, SystemVMemoryThatWasNotYetGivenUpIsRemoved)
{
    Strings segments;
    {
        probe::Pair pair([](const probe::Pair::Member &member) {
            member.to_parent.exchange(std::to_string(shmget(IPC_PRIVATE, 1, 0600)));
        });
        segments = pair.hear(std::chrono::seconds(60));
    }
    for (const std::string &segment : segments) {
        EXPECT_GE(std::stoi(segment), 0);
        EXPECT_EQ(shmctl(std::stoi(segment), IPC_RMID, nullptr), -1);
    }
}

TEST(UcxText, TheLastTableForTheOperationAndTheMemoryCounts)
{
    const char *log =
        "[1] | a cfg#0 | remote memory read by ucp_get* into host memory from host |\n"
        "[1] | 0..inf | software emulation | tcp/eth0 |\n"
        "[1] | a cfg#1 |\n[1] | remote memory read by ucp_get* into host memory from host |\n"
        "[1] | Range | Description | Config |\n[1] | 0..64 | copy-out | ud_mlx5/mlx5_0:1 |\n"
        "[1] | 65..inf | zero-copy | 50% on rc_mlx5/mlx5_0:1/path0 and 50% on rc_mlx5/mlx5_1:1 |\n"
        "[1] | a cfg#1 | remote memory read by ucp_get* into cuda/GPU0 from cuda/dev[0] |\n"
        "[1] | 0..inf | zero-copy | cuda_ipc/cuda |\n"
        "[1] | a cfg#1 | remote memory read by ucp_get* into host memory from cuda |\n"
        "[1] | 0..inf | copy-out | cuda_copy/cuda |\n";
    EXPECT_EQ(probe::transports_in_table(log, probe::Operation::get, false), (Strings{"ud_mlx5", "rc_mlx5"}));
    EXPECT_EQ(probe::transports_in_table(log, probe::Operation::get, true), Strings{"cuda_ipc"});
    EXPECT_FALSE(probe::transports_in_table(log, probe::Operation::put, false));
}
