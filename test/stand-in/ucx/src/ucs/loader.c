#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucs/stand_in.h>

enum { max_name = 256, max_directories = 16, scans_directories = MINOR_VERSION >= 22 };

struct search {
    const char *framework;
    /* That of the loaded libucs, from its first dot on. */
    const char *ending;
    char directories[max_directories][PATH_MAX];
    int directory_count;
};

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value != NULL ? value : otherwise;
}

/* UCX_MODULES is all, a list, or ^ and a list. */
static int is_selected(const char *name)
{
    const char *selection = setting("UCX_MODULES", "all");
    const int negated = selection[0] == '^';
    char list[PATH_MAX];
    char item[max_name + 2];
    snprintf(list, sizeof list, ",%s,", selection + negated);
    snprintf(item, sizeof item, ",%s,", name);
    return strcmp(selection, "all") == 0 || (strstr(list, item) != NULL) != negated;
}

static void add_directory(struct search *search, const char *start, size_t length, const char *end)
{
    if (length > 0 && search->directory_count < max_directories) {
        snprintf(search->directories[search->directory_count++], PATH_MAX, "%.*s%s", (int)length, start, end);
    }
}

#ifdef MODULE_DEEPBIND
enum { open_mode = RTLD_LAZY | RTLD_DEEPBIND };
#else
enum { open_mode = RTLD_LAZY };
#endif

/* The first that loads wins, and a failure is silent. */
static void load(const struct search *search, const char *start, size_t length)
{
    const char *const suffixes[] = {SONAME_SUFFIX, ""};
    char name[max_name];
    char path[2 * PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)length, start);
    for (int i = 0; i < 2 * search->directory_count && is_selected(name); i++) {
        snprintf(path, sizeof path, "%s/lib%s_%s%s%s", search->directories[i / 2], search->framework, name,
                 suffixes[i % 2], search->ending);
        if (dlopen(path, open_mode) != NULL) {
            return;
        }
    }
}

/* Loads every module of the framework, listed or not, in the directory's order. */
static void scan(const struct search *search, const char *path)
{
    char start[max_name];
    const size_t skip = (size_t)snprintf(start, sizeof start, "lib%s_", search->framework);
    DIR *directory = opendir(path);
    if (directory == NULL) {
        return;
    }
    for (const struct dirent *file = readdir(directory); file != NULL; file = readdir(directory)) {
        if (strncmp(file->d_name, start, skip) == 0) {
            const char *name = file->d_name + skip;
            const size_t length = strcspn(name, "_-.");
            if (name[length] != '_') {
                load(search, name, length);
            }
        }
    }
    closedir(directory);
}

void ucs_load_modules(const char *framework, const char *list)
{
    Dl_info self;
    /* A static program has its modules linked in. */
    if (dladdr((void *)load, &self) == 0 || strstr(self.dli_fname, "/libucs") == NULL) {
        return;
    }
    const char *file = strrchr(self.dli_fname, '/');
    const char *usual = setting("UCX_MODULE_DIR", MODULE_DIR);
    struct search search = {.framework = framework, .ending = strchr(file, '.')};
    for (const char *rest = scans_directories ? setting("UCX_PLUGIN_PATH", "") : ""; *rest != '\0';) {
        const size_t length = strcspn(rest, ":");
        add_directory(&search, rest, length, "");
        rest += length + (rest[length] == ':');
    }
    add_directory(&search, self.dli_fname, (size_t)(file - self.dli_fname), "/ucx");
    add_directory(&search, usual, strlen(usual), "");

    for (int i = 0; scans_directories && i < search.directory_count; i++) {
        scan(&search, search.directories[i]);
    }
    for (const char *mark = list; !scans_directories && *mark == ':'; mark += 1 + strcspn(mark + 1, ":")) {
        load(&search, mark + 1, strcspn(mark + 1, ":"));
    }
}
