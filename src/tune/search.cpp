#include "tune/search.h"

#include "common/sizes.h"
#include "tune/candidates.h"
#include "tune/protocols.h"

#include <fmt/format.h>

namespace ucxkit::tune {
namespace {

constexpr size_t survey_rounds = 5;
constexpr size_t confirming_rounds = 9;
/// For a candidate whose gain the noise has hidden so far.
constexpr size_t long_confirming_rounds = 20;

struct Candidate {
    Settings settings;
    /// As in "UCX_A=1".
    std::string name = {};
    Protocols protocols = {};
    Samples samples = {};
};

std::string evidence_of(const Verdict &verdict)
{
    Strings speeds;
    for (const Figure &figure : verdict.overall) {
        speeds.push_back(describe(figure));
    }
    const std::string most = verdict.ranges.empty() ? "" : describe(verdict.ranges.back());
    return "It is " + join(speeds, ", and ") + "." + (most.empty() ? "" : " At best it is " + most + ".");
}

std::string cost_of(const Knob &knob, const Verdict &verdict, size_t new_eager_limit)
{
    Strings sentences;
    for (const Figure &range : verdict.ranges) {
        if (range.speed.high < 1 && range.speed.typical < 1 - margin) {
            sentences.push_back("It is only " + describe(range) + ".");
        }
    }
    if (sentences.empty() && !verdict.ranges.empty()) {
        sentences.emplace_back("No pattern was measurably slower in any range of sizes.");
    }
    if (new_eager_limit != 0) {
        sentences.push_back(fmt::format("A message below {} that arrives before its receive is buffered "
                                        "whole: 64 of them take up to {}.",
                                        size_text(new_eager_limit), size_text(64 * new_eager_limit)));
    }
    sentences.push_back(knob.warning);
    return std::string(trim(join(sentences, " ")));
}

class Search {
public:
    Search(Meter &meter, const Aim &aim) : meter_(meter), aim_(aim) {}

    Outcome run()
    {
        try {
            best_.protocols = protocols_in(meter_.log_with({}));
            can_correct_model_ = !best_.protocols.rows.empty();
            note_present_protocols();
            spare_other_versions();
            set_old_thresholds_aside();
            size_t runs = 0;
            for (const Knob &knob : all_knobs()) {
                const size_t values = knob.values.size();
                runs += is_wanted(knob) ? values + survey_rounds * (values + 1) + 2 * confirming_rounds : 0;
            }
            meter_.expect(runs);
            for (const Knob &knob : all_knobs()) {
                if (is_wanted(knob)) {
                    try_knob(knob);
                }
            }
        } catch (const Stopped &stop) {
            for (const Candidate &candidate : candidates_) {
                note_progress(candidate);
            }
            outcome_.answer = stop.answer;
            outcome_.summary = stop.what();
        }
        if (!outcome_.proposals.empty() && outcome_.answer != Answer::interrupted) {
            outcome_.answer = Answer::proposed;
            outcome_.summary = "These settings were measured on this machine, and hold for this machine.";
        } else if (outcome_.answer == Answer::right) {
            outcome_.summary =
                "Keep the present settings: nothing that was tried is a significant and safe gain.";
        }
        return outcome_;
    }

private:
    void note_present_protocols()
    {
        if (!can_correct_model_ && !is_older(meter_.library.version, "1.16")) {
            outcome_.dropped.emplace_back("UCX printed no tables of protocols, so UCX_CMA_BW is not tried. "
                                          "Unset UCX_PROTO_ENABLE and UCX_PROTO_INFO.");
        }
    }

    /// No condition in a ucx.conf can name a version, so only the choice of the file keeps 1.18 from it.
    void spare_other_versions()
    {
        if (can_correct_model_ && aim_.is_for_every_ucx && !has(aim_.named, "UCX_CMA_BW")) {
            can_correct_model_ = false;
            outcome_.dropped.emplace_back(
                "UCX_CMA_BW is not tried for ~/ucx.conf: every UCX reads that file, and 1.18 would buffer "
                "huge messages with it. To try it, give --output the install's ucx.conf, or leave --output "
                "out and export the setting in the jobs that use this UCX.");
        }
    }

    void set_old_thresholds_aside()
    {
        if (can_correct_model_ && !aim_.old_thresholds.empty()) {
            for (const std::string &name : aim_.old_thresholds) {
                best_.settings[name] = "auto";
            }
            best_.protocols = protocols_in(meter_.log_with(best_.settings));
            outcome_.replaces_thresholds = true;
            outcome_.dropped.push_back("All was measured without the file's " +
                                       join(aim_.old_thresholds, " and ") + ".");
        }
    }

    /// A threshold that is in force would hide what a value does in 1.18, to one who reads the file without
    /// it.
    std::string objection_without_threshold(const Knob &knob, Settings settings)
    {
        if (knob.use != Knob::Use::for_new_ucx || !starts_with(meter_.library.version, "1.18")) {
            return "";
        }
        settings["UCX_RNDV_THRESH"] = "auto";
        Protocols alone;
        alone.eager_limit = protocols_in(meter_.log_with(settings)).eager_limit;
        return objection_to({}, alone);
    }

    bool is_wanted(const Knob &knob) const
    {
        const bool has_far_cores = !part_of(meter_.distances, false).empty() && !is_job();
        const bool is_usual = (knob.use == Knob::Use::for_new_ucx && can_correct_model_) ||
                              (knob.use == Knob::Use::for_old_ucx && !can_correct_model_) ||
                              (knob.use == Knob::Use::for_far_cores && has_far_cores);
        return has(aim_.named, knob.name) || (is_usual && !is_older(meter_.library.version, knob.since));
    }

    bool is_job() const { return has(meter_.distances, Distance::job); }

    void try_knob(const Knob &knob)
    {
        meter_.announce("trying values of " + knob.name);
        best_.samples = {};
        admit_values(knob);
        const double half_time = meter_.seconds_left() / 2;
        for (size_t round = 0; round < survey_rounds && add_round(); round++) {
            if (round + 1 >= least_rounds && meter_.seconds_left() < half_time) {
                break;
            }
        }
        if (outcome_.before.empty()) {
            outcome_.before = best_.samples;
        }
        keep_the_most_promising();
        confirm(knob);
        candidates_.clear();
    }

    /// The values that are safe, and that differ in their effect, become the candidates.
    void admit_values(const Knob &knob)
    {
        std::set<std::set<std::string>> seen{best_.protocols.rows};
        const bool has_tables = knob.picks_protocols && !best_.protocols.rows.empty();
        bool has_refused = false;
        for (const std::string &value : knob.values) {
            Candidate candidate{best_.settings, knob.name + "=" + value, best_.protocols};
            candidate.settings[knob.name] = value;
            try {
                candidate.protocols =
                    has_tables ? protocols_in(meter_.log_with(candidate.settings)) : best_.protocols;
            } catch (const TrialFailed &failure) {
                note_failure(candidate, failure);
                continue;
            }
            std::string objection = objection_to(best_.protocols, candidate.protocols);
            if (objection.empty() && has_tables) {
                objection = objection_without_threshold(knob, candidate.settings);
            }
            if (!objection.empty()) {
                outcome_.dropped.push_back(candidate.name + " is refused, since it " + objection + ".");
                has_refused = true;
            } else if (!has_tables || seen.insert(candidate.protocols.rows).second) {
                candidates_.push_back(candidate);
            }
        }
        if (candidates_.empty() && has_refused) {
            can_correct_model_ = false;
        } else if (candidates_.empty()) {
            outcome_.dropped.push_back("No working value of " + knob.name + " changes UCX's protocols here.");
        }
    }

    /// Returns false if the time has run out, or no candidate is left.
    bool add_round(Candidate *bystander = nullptr)
    {
        while (!candidates_.empty()) {
            std::vector<Candidate *> field{&best_};
            for (Candidate &candidate : candidates_) {
                field.push_back(&candidate);
            }
            if (bystander != nullptr) {
                field.push_back(bystander);
            }
            std::vector<Settings> settings(field.size());
            std::transform(field.begin(), field.end(), settings.begin(), std::mem_fn(&Candidate::settings));
            try {
                const std::vector<Times> times = meter_.measure(settings);
                for (size_t i = 0; i < times.size(); i++) {
                    for (const auto &[cell, time] : times[i]) {
                        field[i]->samples[cell].push_back(time);
                    }
                }
                return !times.empty();
            } catch (const TrialFailed &failure) {
                const auto failed =
                    std::find_if(candidates_.begin(), candidates_.end(),
                                 [&](const Candidate &other) { return other.settings == failure.settings; });
                if (failed == candidates_.end()) {
                    throw;
                }
                note_failure(*failed, failure);
                candidates_.erase(failed);
            }
        }
        return false;
    }

    Verdict verdict_on(const Candidate &candidate) const
    {
        return judge(best_.samples, candidate.samples, meter_.distances);
    }

    void keep_the_most_promising()
    {
        const Candidate *leader = nullptr;
        double lead = 1 + margin;
        for (const Candidate &candidate : candidates_) {
            const Verdict verdict = verdict_on(candidate);
            const bool may_win = verdict.kind == Verdict::Kind::wins || verdict.kind == Verdict::Kind::unsure;
            if (may_win && verdict.overall.back().speed.typical > lead) {
                leader = &candidate;
                lead = verdict.overall.back().speed.typical;
            }
        }
        for (const Candidate &candidate : candidates_) {
            if (leader == nullptr) {
                reject(candidate);
            } else if (&candidate != leader) {
                note_progress(candidate);
            }
        }
        candidates_ = leader == nullptr ? std::vector<Candidate>() : std::vector{*leader};
    }

    /// Rounds of its own, since those that picked it would flatter it.
    void confirm(const Knob &knob)
    {
        if (candidates_.empty()) {
            return;
        }
        note_progress(candidates_.front());
        const size_t note = outcome_.dropped.size() - 1;
        meter_.announce("confirming " + candidates_.front().name);
        // Its length is fixed beforehand: a run that stops when it looks good would find gains in noise.
        const bool is_clear = verdict_on(candidates_.front()).kind == Verdict::Kind::wins;
        size_t rounds_left = is_clear ? confirming_rounds : long_confirming_rounds;
        best_.samples = candidates_.front().samples = {};
        // The report compares all the proposals together with the present settings.
        Candidate present;
        const bool is_first = outcome_.proposals.empty();
        while (rounds_left > 0 && add_round(is_first ? nullptr : &present)) {
            rounds_left--;
        }
        for (const Candidate &candidate : candidates_) {
            if (verdict_on(candidate).kind == Verdict::Kind::wins) {
                outcome_.dropped.erase(outcome_.dropped.begin() + static_cast<ptrdiff_t>(note));
                outcome_.before = is_first ? best_.samples : present.samples;
                accept(knob, candidate);
            } else {
                reject(candidate);
            }
        }
    }

    void accept(const Knob &knob, const Candidate &winner)
    {
        const std::string &value = winner.settings.at(knob.name);
        // Without tables, only a rendezvous threshold moves the limit.
        const bool is_threshold = winner.protocols.rows.empty() && knob.use == Knob::Use::for_old_ucx;
        const size_t limit = is_threshold ? bytes_in(value).value_or(0) : winner.protocols.eager_limit;
        const std::string others = meter_.library.has_gpu ? "the network and GPU memory" : "the network";
        const bool is_withheld = knob.governs_network && !aim_.single_node;
        const Verdict verdict = verdict_on(winner);
        outcome_.proposals.push_back({knob.name, value, evidence_of(verdict),
                                      cost_of(knob, verdict, limit > best_.protocols.eager_limit ? limit : 0),
                                      is_withheld ? "it would also affect " + others : ""});
        outcome_.after = winner.samples;
        best_ = winner;
    }

    void reject(const Candidate &candidate)
    {
        const Verdict verdict = verdict_on(candidate);
        if (verdict.overall.empty()) {
            outcome_.dropped.push_back("There was no time to judge " + candidate.name + ".");
            conclude(Answer::noisy, "Nothing is proposed: the time ran out. Raise --seconds.");
            return;
        }
        std::string text = candidate.name + " is " + describe(verdict.decisive);
        if (verdict.kind == Verdict::Kind::unmeasured) {
            text += ", but these virtual cores can move to a distance that was not measured";
        } else if (verdict.kind == Verdict::Kind::unsure) {
            conclude(Answer::noisy, "Nothing is proposed: the times vary too much to tell. Try again when "
                                    "the machine is idle, and raise --seconds if they ran out.");
        }
        if (verdict.kind != Verdict::Kind::unmeasured &&
            distances_in(candidate.samples).size() < meter_.distances.size()) {
            text += ", and the other distance was not measured; to try that, give --distance";
        }
        for (const bool is_near : {true, false}) {
            const Verdict part = judge(best_.samples, candidate.samples, part_of(meter_.distances, is_near));
            if (part.kind == Verdict::Kind::wins && verdict.kind != Verdict::Kind::wins) {
                text += fmt::format(". For jobs that stay at one distance, --distance {} would gain a factor "
                                    "of {:.2f} overall, and up to {:.2f}",
                                    is_near ? "near" : "far", part.decisive.speed.typical,
                                    part.ranges.back().speed.typical);
                conclude(Answer::needs_distance,
                         fmt::format("Nothing is proposed for cores at any distance. If the ranks of each "
                                     "job {} L3 cache, run again with --distance {}.",
                                     is_near ? "share an" : "share no", is_near ? "near" : "far"));
            }
        }
        outcome_.dropped.push_back(text + ".");
    }

    /// A gain that --distance would bring matters more than doubt about another.
    void conclude(Answer answer, const std::string &summary)
    {
        if (outcome_.answer != Answer::needs_distance) {
            outcome_.answer = answer;
            outcome_.summary = summary;
        }
    }

    void note_progress(const Candidate &candidate)
    {
        for (const Distance distance : distances_in(candidate.samples)) {
            const Verdict verdict = judge(best_.samples, candidate.samples, {distance});
            if (!verdict.overall.empty()) {
                outcome_.dropped.push_back(candidate.name + " seemed " + describe(verdict.overall[0]) + ".");
            } else if (is_job()) {
                outcome_.dropped.push_back(
                    fmt::format("{} seemed {:.2f} times as fast, in too few rounds.", candidate.name,
                                speed_of(best_.samples, candidate.samples, whole_job)));
            }
        }
    }

    void note_failure(const Candidate &candidate, const TrialFailed &failure)
    {
        outcome_.dropped.push_back(candidate.name + " is ruled out, since " + failure.what() + ".");
    }

    Meter &meter_;
    const Aim &aim_;
    /// Whether UCX picks its protocols by a model that a safe setting can change.
    bool can_correct_model_ = false;
    /// All that has won so far, against which the candidates are judged.
    Candidate best_;
    std::vector<Candidate> candidates_;
    Outcome outcome_;
};

} // namespace

Outcome search(Meter &meter, const Aim &aim)
{
    try {
        return Search(meter, aim).run();
    } catch (const TrialFailed &failure) {
        const bool is_job = has(meter.distances, Distance::job);
        throw std::runtime_error(fmt::format("with {}, {}; {}", describe(failure.settings), failure.what(),
                                             is_job ? "run it alone to see why" : "run 'ucx-audit doctor'"));
    }
}

} // namespace ucxkit::tune
