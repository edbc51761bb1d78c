#pragma once

#include "checks/check.h"
#include "memory_tree.h"

#include <gtest/gtest.h>

/// A machine with a single-threaded release build of UCX in /ucx, which has the module cma.
class Verify : public testing::Test {
protected:
    Verify();

    /// Adds such a build to any prefix.
    void add_ucx(const std::string &prefix);
    /// For the four libraries in /ucx.
    void add_archives();
    /// Records all that lies in /ucx now.
    void write_manifest();

    MadeUpBinary &library(const std::string &stem)
    {
        return files.binaries.at("/ucx/lib/lib" + stem + ".so.0.0.0");
    }
    MadeUpBinary &cma() { return files.binaries.at("/ucx/lib/ucx/libuct_cma.so.0.0.0"); }
    /// A field that is added to it replaces the one before.
    std::string &pc() { return files.texts["/ucx/lib/pkgconfig/ucx.pc"]; }

    ucxkit::audit::Verification run();
    /// The check's status, then a line for each finding.
    std::string said_by(const std::string &check);

    MemoryFiles files;
    ucxkit::audit::Demands demands;
    ucxkit::audit::Tree::Origin origin = ucxkit::audit::Tree::Origin::directory;
    std::vector<ucxkit::audit::Package> packages;
};

/// A line for each, with a line break before it.
std::string lines_for(const ucxkit::audit::Findings &findings);
