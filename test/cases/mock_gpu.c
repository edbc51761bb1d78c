// Plays NVIDIA's driver for one GPU, well enough for UCX to send from its memory, which is a file in memory.
// test/lib/doctor.bash adds the functions that need only succeed, and makes all others fail.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { invalid_value = 1, device_memory = 2, unavailable = 46, most_blocks = 64 };

/// As with a real GPU, the host cannot touch `start`. The bytes are at `bytes`.
struct block {
    char *start;
    char *bytes;
    size_t size;
    int process;
    int file;
};

union handle {
    struct block block;
    char bytes[64];
};

static struct block blocks[most_blocks];
static int count;

static const struct block *block_at(const char *address)
{
    for (int i = 0; i < count; i++) {
        if (address >= blocks[i].start && address < blocks[i].start + blocks[i].size) {
            return &blocks[i];
        }
    }
    return NULL;
}

static int map_block(char **start, size_t size, int file)
{
    char *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    *start = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED || count == most_blocks) {
        return invalid_value;
    }
    blocks[count++] = (struct block){*start, bytes, size, getpid(), file};
    return 0;
}

int cuMemAlloc_v2(char **start, size_t size)
{
    const int file = memfd_create("gpu", 0);
    return ftruncate(file, (off_t)size) == 0 ? map_block(start, size, file) : invalid_value;
}

int cuIpcGetMemHandle(union handle *handle, const char *address)
{
    *handle = (union handle){*block_at(address)};
    return 0;
}

int cuIpcOpenMemHandle_v2(char **start, union handle handle)
{
    char *path = NULL;
    if (asprintf(&path, "/proc/%d/fd/%d", handle.block.process, handle.block.file) < 0) {
        return invalid_value;
    }
    const int file = open(path, O_RDWR);
    free(path);
    return map_block(start, handle.block.size, file);
}

int cuMemGetAddressRange_v2(char **start, size_t *size, const char *address)
{
    const struct block *block = block_at(address);
    if (block == NULL) {
        return invalid_value;
    }
    *start = block->start;
    *size = block->size;
    return 0;
}

/// The numbers are those of CUpointer_attribute.
int cuPointerGetAttribute(void *value, int attribute, const char *address)
{
    enum {
        context = 1,
        memory_type = 2,
        buffer_id = 7,
        ipc_capable = 10,
        start = 11,
        size = 12,
        handle_types = 14,
        pool = 17
    };
    const struct block *block = block_at(address);
    if (attribute == context || attribute == buffer_id || attribute == start) {
        *(const void **)value = block == NULL ? NULL : attribute == context ? (char *)blocks : block->start;
    } else if (attribute == size || attribute == handle_types || attribute == pool) {
        *(size_t *)value = block != NULL && attribute == size ? block->size : 0;
    } else {
        *(int *)value = block == NULL              ? 0
                        : attribute == memory_type ? device_memory
                                                   : attribute == ipc_capable;
    }
    return block == NULL ? invalid_value : 0;
}

int cuPointerGetAttributes(unsigned number, const int *attributes, void **values, const char *address)
{
    for (unsigned i = 0; i < number; i++) {
        cuPointerGetAttribute(values[i], attributes[i], address);
    }
    return 0;
}

static char *bytes_at(char *address)
{
    const struct block *block = block_at(address);
    return block == NULL ? address : block->bytes + (address - block->start);
}

int cuMemcpy(char *to, char *from, size_t size)
{
    mempcpy(bytes_at(to), bytes_at(from), getenv("MOCK_GPU_LOSES_BYTES") != NULL ? size / 2 : size);
    return 0;
}

int cuMemcpyAsync(char *, char *, size_t) __attribute__((alias("cuMemcpy")));
int cuMemcpyDtoDAsync_v2(char *, char *, size_t) __attribute__((alias("cuMemcpy")));

int cuCtxGetCurrent(void **handle)
{
    *handle = blocks;
    return 0;
}

int cuStreamCreate(void **) __attribute__((alias("cuCtxGetCurrent")));
int cuEventCreate(void **) __attribute__((alias("cuCtxGetCurrent")));

int cuDevicePrimaryCtxRetain(void **context)
{
    return getenv("MOCK_GPU_IS_TAKEN") != NULL ? unavailable : cuCtxGetCurrent(context);
}

int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *is_active)
{
    *flags = device;
    *is_active = 1;
    return 0;
}

int cuCtxGetId(const void *context, unsigned long long *id)
{
    *id = context != NULL;
    return 0;
}

int cuDeviceGetCount(int *number)
{
    *number = 1;
    return 0;
}

int cuDeviceGet(int *device)
{
    *device = 0;
    return 0;
}

int cuCtxGetDevice(int *) __attribute__((alias("cuDeviceGet")));
int cuDeviceGetAttribute(int *) __attribute__((alias("cuDeviceGet")));

int cuDeviceGetUuid_v2(long long *uuid)
{
    uuid[0] = uuid[1] = 1;
    return 0;
}

int cuDeviceTotalMem_v2(size_t *size)
{
    *size = 1U << 30U;
    return 0;
}

int cuDeviceGetName(char *name)
{
    *name = '\0';
    return 0;
}

int cuGetErrorString(int error, const char **text)
{
    *text = error == 0 ? "no error" : "the mock GPU cannot do that";
    return 0;
}

const char *nvmlErrorString(void)
{
    return "the mock GPU cannot do that";
}
