#include "cli.h"

int main(int argc, char **argv)
{
    return ucxkit::audit::run_cli(argc, argv);
}
