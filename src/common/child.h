#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <sys/types.h>

namespace ucxkit {

struct ChildResult {
    enum class End { succeeded, failed, killed, timed_out };

    End end;
    /// The status with which it failed, or the signal that killed it.
    int code = 0;
    /// What it wrote to either stream.
    std::string output;
};

/// A copy of this process, which leaves no core file, and is killed with the object or with this thread.
class Child {
public:
    /// It fails if `work` returns false or throws. It runs no exit handler, unless `work` calls exit().
    explicit Child(const std::function<bool()> &work);
    ~Child();
    Child(const Child &) = delete;
    Child &operator=(const Child &) = delete;

    /// Call it once. After `limit` it kills the child, and any process group that the child leads.
    ChildResult wait(std::chrono::seconds limit);
    /// What it has written so far, up to 64 MiB.
    std::string output() const;
    pid_t id() const { return id_; }

private:
    /// A file in memory, since a full pipe would stop a child that nobody is waiting for.
    int output_;
    pid_t id_;
    bool is_waited_for_ = false;
};

ChildResult run_in_child(const std::function<bool()> &work, std::chrono::seconds limit);

} // namespace ucxkit
