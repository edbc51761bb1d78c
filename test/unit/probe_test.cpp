#include "probe/pair.h"

#include <csignal>
#include <gtest/gtest.h>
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
    } catch (const probe::PairFailed &failure) {
        EXPECT_STREQ(failure.what(), "crashed (Terminated), saying \"last words\",");
    }
}
