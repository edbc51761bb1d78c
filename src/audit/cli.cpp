#include "cli.h"

#include "commands.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <unistd.h>

namespace ucxkit::audit {
namespace {

constexpr int could_not_judge = 2;

constexpr const char *overview =
    R"(A TARGET is a prefix, a staged root, one library, or an .rpm, .deb, .conda, .whl
or .tar.*. Nothing that is read is run or loaded, but by doctor --run.

Exit status: 0 no error, 1 an error was found, 2 could not judge or wrong usage.)";

void add_targets(CLI::App &command, Request &request)
{
    command.add_option("TARGET", request.targets, "Several packages are read as one tree")->required();
}

CLI::Option *add_root(CLI::App &command, Request &request)
{
    return command.add_option("--root", request.root,
                              "Judge against the system whose files are in this folder");
}

void add_verify_options(CLI::App &command, Request &request)
{
    Demands &demands = request.demands;
    const auto add_list = [&](const char *name, Strings &list, const char *help) {
        return command.add_option(name, list, help)->delimiter(',')->allow_extra_args(false);
    };
    add_targets(command, request);
    command.add_option("--profile", demands.profile, "Demand a profile; threading does not count")
        ->transform(CLI::IsMember(profile_names(), CLI::ignore_case));
    add_list("--switches", demands.switches, "Demand these switches, as in assertions=off,tracing=off")
        ->transform(CLI::IsMember(switch_demands(), CLI::ignore_case).description(""));
    command.add_option("--threads", demands.threads, "Demand this threading")
        ->transform(CLI::IsMember(Strings{"single", "multi"}, CLI::ignore_case));
    command.add_option("--cpu", demands.cpu, "Demand that it runs on this baseline");
    add_list("--modules", demands.modules, "Demand these modules or transports; 'none' lets any be missing");
    command.add_flag("--static", demands.static_only, "Expect archives, not shared libraries");
    command.add_flag("--packaged", demands.packaged, "Leave other libraries to the package manager");
    add_list("--library-path", demands.library_path, "Look here first for other libraries");
    add_root(command, request);
    add_list("--checks", demands.only, "Run only these checks")->check(CLI::IsMember(check_names()));
    add_list("--skip", demands.skip, "Leave these checks out")
        ->check(CLI::IsMember(check_names()).description(""));
}

void add_abi_options(CLI::App &command, Request &request)
{
    command.add_option("TARGET", request.targets, "OLD and NEW; a comma joins the packages of one side")
        ->required();
    CLI::Option *consumer =
        command.add_option("--consumer", request.consumers, "Judge only what this binary uses")
            ->allow_extra_args(false);
    command.add_option("--save", request.snapshot, "Write a snapshot that can stand in for OLD")
        ->excludes(consumer);
}

void add_which_options(CLI::App &command, Request &request)
{
    command.add_option("PROGRAM", request.targets, "A program, a plug-in, or an MPI launcher");
    command.add_option("--pid", request.pid, "A running process")->check(CLI::PositiveNumber);
    command.add_option("--expect", request.expected_prefix, "Demand the UCX in this prefix");
    add_root(command, request);
}

void add_doctor_options(CLI::App &command, Request &request)
{
    command.add_option("TARGET", request.targets, "A prefix or a program; by default, this shell's UCX");
    CLI::Option *pid =
        command.add_option("--pid", request.pid, "A running process")->check(CLI::PositiveNumber);
    command.add_option("--need", request.needs, "Demand these transports, aliases or modules")
        ->delimiter(',')
        ->allow_extra_args(false);
    CLI::Option *root = add_root(command, request)->excludes(pid);
    CLI::Option *run =
        command.add_flag("--run", request.runs_ucx, "Have UCX confirm the answer, in child processes")
            ->excludes(pid, root);
    command.add_option("--timeout", request.run_seconds, "The seconds for each of those; by default, 20")
        ->check(CLI::PositiveNumber)
        ->needs(run);
}

void add_nodes_options(CLI::App &command, Request &request)
{
    command.add_option("FILE", request.targets, "The output of doctor --json; by default, standard input");
}

struct Command {
    const char *name;
    const char *summary;
    void (*add_options)(CLI::App &, Request &);
    Report (*run)(const Request &);
    const char *examples;
};

constexpr std::array commands = {
    Command{"show", "Tell what a UCX build is", add_targets, run_show,
            "  ucx-audit show /usr\n  ucx-audit show --explain ucx-1.22.0-h0b9aa6c_1.conda"},
    Command{"verify", "Check that it is whole, and as demanded", add_verify_options, run_verify,
            "  ucx-audit verify /opt/ucx --profile release --threads multi --modules cma,ib\n"
            "  ucx-audit verify packages/*.rpm --cpu x86-64-v2"},
    Command{"abi", "Tell whether programs built against OLD run on NEW", add_abi_options, run_abi,
            "  ucx-audit abi /usr /opt/ucx --consumer /usr/lib64/libmpich.so.12\n"
            "  ucx-audit abi --save ucx.abi /usr && ucx-audit abi ucx.abi /opt/ucx"},
    Command{"which", "Tell which UCX a program would load, and why", add_which_options, run_which,
            "  ucx-audit which ./solver\n  ucx-audit which mpirun --expect /opt/ucx\n  ucx-audit which --pid "
            "4242"},
    Command{"doctor", "Tell which transports work on this node, and why the others do not",
            add_doctor_options, run_doctor,
            "  ucx-audit doctor --need rc,cuda\n  ucx-audit doctor /opt/ucx --run\n  ucx-audit doctor --pid "
            "4242"},
    Command{"nodes", "Group the reports of many nodes, and name the odd ones", add_nodes_options, run_nodes,
            "  srun --label ucx-audit doctor --json | ucx-audit nodes\n"
            "  mpirun --tag-output ucx-audit doctor --json | ucx-audit nodes"},
};

int fail(const std::string &message)
{
    std::cerr << "ucx-audit: " << printable(message) << '\n';
    return could_not_judge;
}

int parse_and_run(int argc, const char *const *argv)
{
    Request request;
    Style style{isatty(STDOUT_FILENO) != 0 && disk::environment("NO_COLOR").empty() &&
                disk::environment("TERM") != "dumb"};
    bool json = false;
    bool strict = false;
    const Command *chosen = nullptr;

    CLI::App app("Tells what a UCX build is, whether it is whole, and whether it can replace another.",
                 "ucx-audit");
    app.set_version_flag("--version", "ucx-audit " UCXKIT_VERSION);
    app.require_subcommand(1);
    std::string examples = "Examples:\n";
    for (const Command &command : commands) {
        CLI::App &sub = *app.add_subcommand(command.name, command.summary);
        command.add_options(sub, request);
        sub.add_flag("--json", json, "Print JSON");
        sub.add_flag("--explain", style.explain, "Show the evidence");
        sub.add_flag("--strict", strict, "Count a warning as an error");
        sub.footer(std::string("Examples:\n") + command.examples);
        sub.callback([&] { chosen = &command; });
        examples += split(command.examples, '\n').front() + "\n";
    }
    app.footer(examples + "\n" + overview);

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success &success) {
        return app.exit(success);
    } catch (const CLI::ParseError &error) {
        return fail(std::string(error.what()) + "; see ucx-audit --help");
    }
    const Report report = chosen->run(request);
    std::cout << (json ? as_json(report) : as_text(report, style)) << std::flush;
    return std::cout ? exit_status(report.findings, report.undecided, strict)
                     : fail("cannot write the output");
}

} // namespace

int run_cli(int argc, const char *const *argv)
{
    std::ios::sync_with_stdio(false);
    try {
        return parse_and_run(argc, argv);
    } catch (const std::exception &error) {
        return fail(error.what());
    }
}

} // namespace ucxkit::audit
