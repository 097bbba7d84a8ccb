/* A stand-in for NVIDIA's driver and its management library. It lists GPUs and cannot compute.
   Built with -DGPUS='{"name", major, minor, free MiB}, ...', -DCUDA=12080 and -DDRIVER='"572.16"'. */

#ifndef ON_INIT
#define ON_INIT return 0
#endif

enum { NO_DEVICE = 100, NOT_SUPPORTED = 801 };
static const unsigned long MEMORY = 8ul << 30;
static const struct { const char *name; int major, minor; unsigned long free; } gpus[] = {GPUS};
static int count = sizeof gpus / sizeof *gpus;

static int copy(char *to, const char *from) {
    while ((*to++ = *from++)) {}
    return 0;
}

char *getenv(const char *name);

int cuInit(unsigned flags) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (visible && (*visible == '-' || !*visible)) return NO_DEVICE;
    if (visible) count = visible[1] ? count : 1;
    ON_INIT;
}

int cuDriverGetVersion(int *version) { *version = CUDA; return 0; }
int cuDeviceGetCount(int *found) { *found = count; return 0; }
int cuDeviceGet(int *device, int index) { *device = index; return 0; }
int cuDeviceGetName(char *name, int size, int device) { return copy(name, gpus[device].name); }
int cuDeviceTotalMem_v2(unsigned long *bytes, int device) { *bytes = MEMORY; return 0; }
int cuGetErrorName(int code, const char **name) { *name = "CUDA_ERROR_NOT_SUPPORTED"; return 0; }
int cuGetErrorString(int code, const char **text) { *text = "operation not supported"; return 0; }
int cuDevicePrimaryCtxRetain(void **context, int device) { return NOT_SUPPORTED; }
int cuCtxGetCurrent(void **context) { *context = 0; return 0; }

int cuDeviceGetPCIBusId(char *id, int size, int device) {
    copy(id, "0000:01:00.0");
    id[6] += device;
    return 0;
}

int cuDeviceComputeCapability(int *major, int *minor, int device) {
    *major = gpus[device].major;
    *minor = gpus[device].minor;
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    *value = attribute == 75 ? gpus[device].major : attribute == 76 ? gpus[device].minor : 32;
    return 0;
}

int nvmlInit_v2(void) { return 0; }
int nvmlSystemGetDriverVersion(char *version, unsigned size) { return copy(version, DRIVER); }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, long *handle) { *handle = index + 1; return 0; }

int nvmlDeviceGetMemoryInfo(long handle, unsigned long *memory) {
    memory[0] = MEMORY;
    memory[1] = gpus[handle - 1].free << 20;
    memory[2] = memory[0] - memory[1];
    return 0;
}
