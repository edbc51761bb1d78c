#pragma once

#include "probe/questions.h"
#include "tune/model.h"

#include <stdexcept>

namespace ucxkit::tune {

using probe::Library;

enum class Answer { proposed, right, needs_distance, noisy, busy, wrong_distance, interrupted };

/// UCX or the job crashed, hung or failed with these settings.
struct TrialFailed : std::runtime_error {
    TrialFailed(Settings failed, const std::string &how) : runtime_error(how), settings(std::move(failed)) {}

    Settings settings;
};

/// Nothing more can be measured. Its text gives the cause and a remedy.
struct Stopped : std::runtime_error {
    Stopped(Answer cause, const std::string &text) : runtime_error(text), answer(cause) {}

    Answer answer;
};

/// All that the search knows of the node or the job, so that tests can make one up.
class Meter {
public:
    explicit Meter(double seconds) : seconds_(seconds) {}
    virtual ~Meter() = default;

    /// What UCX logs with UCX_PROTO_INFO. This and measure() throw TrialFailed and Stopped.
    virtual std::string log_with(const Settings &settings) = 0;
    /// One round, in which the candidates take turns. Returns the times of each, or none if time has run out.
    virtual std::vector<Times> measure(const std::vector<Settings> &candidates) = 0;
    /// Learns about how many runs of one candidate are to come.
    virtual void expect(size_t /*runs*/) {}
    virtual double seconds_spent() const;
    /// Shows progress on standard error.
    virtual void announce(const std::string &step) const;

    double seconds_left() const { return seconds_ - seconds_spent(); }

    /// That of a job is known after the first log.
    Library library;
    /// Those at which a setting must not lose.
    Distances distances;
    std::set<int> cores;

protected:
    double seconds_;

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Throws Stopped if a signal such as Ctrl-C waits behind DeferredSignals.
void stop_if_interrupted();

} // namespace ucxkit::tune
