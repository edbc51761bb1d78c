#pragma once

#include "doctor/doctor.h"
#include "sound_tree.h"

/// A node on which all is well. It has a GPU and an mlx5 adapter, and the UCX in /ucx has their modules.
class Doctor : public Verify {
protected:
    Doctor();

    void add_adapter(const std::string &name, const std::string &driver);

    /// Sets `diagnosis`. Returns the exit status, then a line for each finding.
    std::string said(const ucxkit::Strings &needs = {});
    /// "usable", perhaps with " on DEVICES"; "unknown"; or "STEP: REASON; REMEDY".
    std::string verdict_on(const std::string &transport);

    ucxkit::audit::Environment environment;
    ucxkit::audit::Host host;
    ucxkit::audit::Diagnosis diagnosis;

private:
    void add_modules();
    void add_vocabulary();
};
