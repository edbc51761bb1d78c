/* For each line NAME=VALUE of its input, prints the line and has UCX parse all its tables with that setting. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uct/api/uct.h>

int main(void)
{
    /* Later versions take a filter too. */
    extern void print_all(FILE *, const char *, int, void *, const char *) __asm__("ucs_config_parser_print_all_opts");
    extern char tables __asm__("ucs_config_global_list");
    FILE *nowhere = fopen("/dev/null", "w");
    uct_component_h *components;
    unsigned count;
    char line[256];

    uct_query_components(&components, &count);
    while (fgets(line, sizeof line, stdin) != NULL) {
        printf("> %s", line);
        line[strlen(line) - 1] = '\0';
        char *value = strchr(line, '=');
        *value++ = '\0';
        setenv(line, value, 1);
        print_all(nowhere, "UCX_", 0, &tables, NULL);
        unsetenv(line);
    }
    return 0;
}
