#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucs/stand_in.h>

enum { max_name = 256, max_folders = 16, scans_folders = MINOR_VERSION >= 22 };

struct search {
    const char *framework;
    /* That of the loaded libucs, from its first dot on. */
    const char *ending;
    char folders[max_folders][PATH_MAX];
    int folder_count;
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

static void add_folder(struct search *search, const char *start, size_t length, const char *end)
{
    if (length > 0 && search->folder_count < max_folders) {
        snprintf(search->folders[search->folder_count++], PATH_MAX, "%.*s%s", (int)length, start, end);
    }
}

/* The first that loads wins, and a failure is silent. */
static void load(const struct search *search, const char *start, size_t length)
{
    char name[max_name];
    char path[2 * PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)length, start);
    for (int i = 0; i < search->folder_count && is_selected(name); i++) {
        snprintf(path, sizeof path, "%s/lib%s_%s%s%s", search->folders[i], search->framework, name,
                 SONAME_SUFFIX, search->ending);
        if (dlopen(path, RTLD_LAZY) != NULL) {
            return;
        }
    }
}

/* Loads every module of the framework, listed or not, in the folder's order. */
static void scan(const struct search *search, const char *path)
{
    char start[max_name];
    const size_t skip = (size_t)snprintf(start, sizeof start, "lib%s_", search->framework);
    DIR *folder = opendir(path);
    if (folder == NULL) {
        return;
    }
    for (const struct dirent *file = readdir(folder); file != NULL; file = readdir(folder)) {
        if (strncmp(file->d_name, start, skip) == 0) {
            const char *name = file->d_name + skip;
            const size_t length = strcspn(name, "_-.");
            if (name[length] != '_') {
                load(search, name, length);
            }
        }
    }
    closedir(folder);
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
    for (const char *rest = scans_folders ? setting("UCX_PLUGIN_PATH", "") : ""; *rest != '\0';) {
        const size_t length = strcspn(rest, ":");
        add_folder(&search, rest, length, "");
        rest += length + (rest[length] == ':');
    }
    add_folder(&search, self.dli_fname, (size_t)(file - self.dli_fname), "/ucx");
    add_folder(&search, usual, strlen(usual), "");

    for (int i = 0; scans_folders && i < search.folder_count; i++) {
        scan(&search, search.folders[i]);
    }
    for (const char *mark = list; !scans_folders && *mark == ':'; mark += 1 + strcspn(mark + 1, ":")) {
        load(&search, mark + 1, strcspn(mark + 1, ":"));
    }
}
