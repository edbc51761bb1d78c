/*
 * Preloaded into a command and all that it starts, this counts the steps that change
 * the disk, and spoils one of them.
 *
 *   FAULT_COUNTER  a file that grows by one byte a step
 *   FAULT_STEP     the number of the step
 *   FAULT          error: it fails.  full: from it on, all that needs space fails.
 *                  KILL, INT, TERM or HUP: the process group gets that signal.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum space { needs_none, needs_space };

static long count_step(void)
{
    int counter = (int)syscall(SYS_openat, AT_FDCWD, getenv("FAULT_COUNTER"), O_WRONLY | O_APPEND);
    syscall(SYS_write, counter, ".", 1);
    long step = lseek(counter, 0, SEEK_CUR);
    close(counter);
    return step;
}

/* True if this step is to fail; errno is then set. */
static bool fails(enum space space)
{
    static const struct {
        const char *name;
        int number;
    } signals[] = {{"KILL", SIGKILL}, {"INT", SIGINT}, {"TERM", SIGTERM}, {"HUP", SIGHUP}};
    const char *fault = getenv("FAULT"), *chosen = getenv("FAULT_STEP");
    if (fault == NULL || chosen == NULL) {
        return false;
    }
    long past = count_step() - strtol(chosen, NULL, 10);
    if (strcmp(fault, "full") == 0) {
        errno = ENOSPC;
        return past >= 0 && space == needs_space;
    }
    for (size_t i = 0; past == 0 && i < sizeof signals / sizeof signals[0]; i++) {
        if (strcmp(fault, signals[i].name) == 0) {
            kill(0, signals[i].number);
            return false;
        }
    }
    errno = EIO;
    return past == 0;
}

static bool is_missing(int directory, const char *path)
{
    return faccessat(directory, path, F_OK, AT_SYMLINK_NOFOLLOW) != 0;
}

static bool is_regular(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 && S_ISREG(status.st_mode);
}

/* Defines NAME as the C library's own function, unless FAILS is true. */
#define SPOIL(type, name, parameters, arguments, fails)                                                      \
    type spoiled_##name parameters __asm__(#name);                                                           \
    type spoiled_##name parameters                                                                           \
    {                                                                                                        \
        __typeof__(spoiled_##name) *real = dlsym(RTLD_NEXT, #name);                                          \
        return (fails) ? -1 : real arguments;                                                                \
    }

typedef const char *text;

SPOIL(int, mkdir, (text path, mode_t mode), (path, mode), is_missing(AT_FDCWD, path) && fails(needs_space))
SPOIL(int, rmdir, (text path), (path), fails(needs_none))
SPOIL(int, unlinkat, (int at, text path, int flags), (at, path, flags),
      !is_missing(at, path) && fails(needs_none))
SPOIL(int, rename, (text from, text to), (from, to), fails(needs_none))
SPOIL(int, renameat, (int a, text from, int b, text to), (a, from, b, to), fails(needs_none))
/* mv first tries this one, in the form that replaces nothing. */
SPOIL(int, renameat2, (int a, text from, int b, text to, unsigned flags), (a, from, b, to, flags),
      (flags == 0 || is_missing(b, to)) && fails(needs_none))
SPOIL(int, linkat, (int a, text from, int b, text to, int flags), (a, from, b, to, flags), fails(needs_space))
SPOIL(int, symlinkat, (text target, int at, text path), (target, at, path), fails(needs_space))
SPOIL(ssize_t, write, (int file, const void *bytes, size_t size), (file, bytes, size),
      file > STDERR_FILENO && is_regular(file) && fails(needs_space))

/* One step for a whole run of sync, and no waiting for the disk. */
int spoiled_fsync(int file) __asm__("fsync");
int spoiled_fsync(int file)
{
    static int calls;
    return file >= 0 && calls++ == 0 && fails(needs_none) ? -1 : 0;
}

/* The shell's own writes cannot be caught, so it is also stopped with its file still empty. */
int spoiled_open(text path, int flags, ...) __asm__("open");
int spoiled_open(text path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    bool creates = (flags & O_CREAT) != 0 && is_missing(AT_FDCWD, path);
    if (creates && fails(needs_space)) {
        return -1;
    }
    int file = (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
    /* Only the lock is opened to append. It is never written, so only a signal can come here. */
    return creates && fails(needs_space) && (flags & O_APPEND) == 0 ? -1 : file;
}
