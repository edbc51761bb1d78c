#include "commands.h"
#include "common/command_line.h"

#include <iostream>
#include <unistd.h>

namespace ucxkit::audit {
namespace {

constexpr int could_not_judge = 2;

constexpr const char *overview =
    R"(A TARGET is a prefix, a staged root, one library, or an .rpm, .deb, .conda, .whl
or .tar.*. Only doctor runs or loads UCX.

Exit status: 0 no error, 1 an error was found, 2 could not judge or wrong usage.)";

void add_targets(cli::Command command, Request &request)
{
    command.add("TARGET", request.targets, "Several packages are read as one tree").required();
}

cli::Option add_root(cli::Command command, Request &request)
{
    return command.add("--root", request.root, "Judge against the system whose files are in this directory");
}

cli::Option add_pid(cli::Command command, Request &request)
{
    return command.add("--pid", request.pid, "A running process").positive();
}

void add_verify_options(cli::Command command, Request &request)
{
    Demands &demands = request.demands;
    const auto add_list = [&](const char *name, Strings &list, const char *help) {
        return command.add(name, list, help).comma_separated();
    };
    add_targets(command, request);
    command.add("--profile", demands.profile, "Require a profile; threading does not count")
        .one_of_in_any_case(profile_names());
    add_list("--switches", demands.switches, "Require these build options, as in assertions=off,tracing=off")
        .one_of_in_any_case(switch_demands())
        .unlisted();
    command.add("--threads", demands.threads, "Require this threading")
        .one_of_in_any_case({"single", "multi"});
    command.add("--cpu", demands.cpu, "Require that it runs on this baseline");
    add_list("--modules", demands.modules, "Require these modules or transports; 'none' lets any be missing");
    command.add("--static", demands.static_only, "Expect archives, not shared libraries");
    command.add("--packaged", demands.packaged, "Leave other libraries to the package manager");
    add_list("--library-path", demands.library_path, "Look here first for other libraries");
    add_root(command, request);
    add_list("--checks", demands.only, "Run only these checks").one_of(check_names());
    add_list("--skip", demands.skip, "Leave these checks out").one_of(check_names()).unlisted();
}

void add_abi_options(cli::Command command, Request &request)
{
    command.add("TARGET", request.targets, "OLD and NEW; a comma joins the packages of one side").required();
    const cli::Option consumer =
        command.add("--consumer", request.consumers, "Judge only what this binary uses").one_at_a_time();
    command.add("--save", request.snapshot, "Write a snapshot that can stand in for OLD").excludes(consumer);
}

void add_which_options(cli::Command command, Request &request)
{
    command.add("PROGRAM", request.targets, "A program, a plug-in, or an MPI launcher");
    add_pid(command, request);
    command.add("--expect", request.expected_prefix, "Require the UCX in this prefix");
    add_root(command, request);
}

void add_doctor_options(cli::Command command, Request &request)
{
    command.add("TARGET", request.targets, "A prefix or a program; by default, this shell's UCX");
    const cli::Option pid = add_pid(command, request);
    command.add("--need", request.needs, "Require these transports, aliases or modules").comma_separated();
    const cli::Option root = add_root(command, request).excludes(pid);
    const cli::Option no_run =
        command.add("--no-run", request.must_not_run, "Do not start UCX; judge from files alone");
    command.add("--run", request.must_run, "Start UCX even if its files belong to another user")
        .excludes(pid)
        .excludes(root)
        .excludes(no_run);
    command
        .add("--peers", request.meeting_place,
             "Send messages between the ranks of a launch, who meet in this shared directory")
        .excludes(pid)
        .excludes(root)
        .excludes(no_run);
    command
        .add("--timeout", request.run_seconds,
             "Seconds that each step of UCX's start may take; by default, 20")
        .positive();
}

void add_nodes_options(cli::Command command, Request &request)
{
    command.add("FILE", request.targets, "The output of doctor --json; by default, standard input");
}

struct Subcommand {
    const char *name;
    const char *summary;
    void (*add_options)(cli::Command, Request &);
    Report (*run)(const Request &);
    const char *examples;
};

constexpr std::array commands = {
    Subcommand{"show", "Tell what a UCX build is", add_targets, run_show,
               "  ucx-audit show /usr\n  ucx-audit show --explain ucx-1.22.0-h0b9aa6c_1.conda"},
    Subcommand{"verify", "Check that a build is complete, and is what you require", add_verify_options,
               run_verify,
               "  ucx-audit verify /opt/ucx --profile release --threads multi --modules cma,ib\n"
               "  ucx-audit verify packages/*.rpm --cpu x86-64-v2"},
    Subcommand{"abi", "Tell whether programs built against OLD run on NEW", add_abi_options, run_abi,
               "  ucx-audit abi /usr /opt/ucx --consumer /usr/lib64/libmpich.so.12\n"
               "  ucx-audit abi --save ucx.abi /usr && ucx-audit abi ucx.abi /opt/ucx"},
    Subcommand{
        "which", "Tell which UCX a program would load, and why", add_which_options, run_which,
        "  ucx-audit which ./solver\n  ucx-audit which mpirun --expect /opt/ucx\n  ucx-audit which --pid "
        "4242"},
    Subcommand{
        "doctor", "Tell which transports work on this node, and why the others do not", add_doctor_options,
        run_doctor,
        "  ucx-audit doctor --need rc,cuda\n  ucx-audit doctor /opt/ucx --no-run\n  ucx-audit doctor --pid "
        "4242"},
    Subcommand{"nodes", "Group the reports of many nodes, and name the odd ones", add_nodes_options,
               run_nodes,
               "  srun --label ucx-audit doctor --json | ucx-audit nodes\n"
               "  mpirun --tag-output ucx-audit doctor --json --peers /shared/meet | ucx-audit nodes"},
};

int run(const Strings &arguments)
{
    Request request;
    Style style{isatty(STDOUT_FILENO) != 0 && disk::environment("NO_COLOR").empty() &&
                disk::environment("TERM") != "dumb"};
    bool json = false;
    bool strict = false;
    const Subcommand *chosen = nullptr;

    cli::Parser parser("ucx-audit", "Inspects UCX builds, and tells which transports work on a node.");
    std::string examples = "Examples:\n";
    for (const Subcommand &command : commands) {
        cli::Command sub =
            parser.program().add_subcommand(command.name, command.summary, [&] { chosen = &command; });
        command.add_options(sub, request);
        sub.add("--json", json, "Print JSON");
        sub.add("--explain", style.explain, "Show the evidence");
        sub.add("--strict", strict, "Count a warning as an error");
        sub.set_footer(std::string("Examples:\n") + command.examples);
        examples += split(command.examples, '\n').front() + "\n";
    }
    parser.program().set_footer(examples + "\n" + overview);
    if (!parser.parse(arguments)) {
        return 0;
    }

    // As 'show' prints them.
    request.demands.modules = words(join(request.demands.modules, " "));
    const Report report = chosen->run(request);
    if (!(std::cout << (json ? as_json(report) : as_text(report, style)) << std::flush)) {
        throw std::runtime_error("cannot write the output");
    }
    return exit_status(report.findings, report.undecided, strict);
}

} // namespace
} // namespace ucxkit::audit

int main(int argc, char **argv)
{
    std::ios::sync_with_stdio(false);
    try {
        return ucxkit::audit::run(ucxkit::Strings(argv + 1, argv + argc));
    } catch (const std::exception &error) {
        std::cerr << "ucx-audit: " << ucxkit::printable(error.what()) << '\n';
        return ucxkit::audit::could_not_judge;
    }
}
