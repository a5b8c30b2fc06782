#include "resources.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The number at `index` on a file's first line. Infinite where there is none, or it says "max" or -1. */
static double read_number(const char *directory, const char *name, int index) {
    char path[2 * PATH_MAX], line[128] = "";
    snprintf(path, sizeof path, "%s/%s", directory, name);
    FILE *file = fopen(path, "re");
    if (!file) return INFINITY;
    char *at = fgets(line, sizeof line, file);
    fclose(file);
    double value = 0;
    for (int i = 0; at && i <= index; i++) value = strtod(at, &at);
    return value > 0 ? value : INFINITY;
}

/* Both read the file of cgroup v2 and that of v1. fmin passes over the NaN of an infinite quota and period. */
static double cpu_limit(const char *group) {
    return fmin(read_number(group, "cpu.max", 0) / read_number(group, "cpu.max", 1),
                read_number(group, "cpu.cfs_quota_us", 0) / read_number(group, "cpu.cfs_period_us", 0));
}

static double memory_limit(const char *group) {
    return fmin(read_number(group, "memory.max", 0), read_number(group, "memory.limit_in_bytes", 0));
}

/* The least limit of this process's control groups and all above them. A line of /proc/self/cgroup is
 * ID:CONTROLLERS:PATH. In a container PATH may not exist, and then the top of the mount is the container's own group.
 */
static double least_limit(const char *root, double limit_of(const char *group)) {
    char group[PATH_MAX], line[PATH_MAX / 2];
    snprintf(group, sizeof group, "%s/proc/self/cgroup", root);
    FILE *list = fopen(group, "re");
    double least = INFINITY;
    while (list && fgets(line, sizeof line, list)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *path = strsep(&rest, "\n");
        if (!path) continue;
        size_t top = strlen(root) + strlen("/sys/fs/cgroup/") + strlen(controllers);
        if ((size_t)snprintf(group, sizeof group, "%s/sys/fs/cgroup/%s%s/", root, controllers, path) >= sizeof group)
            continue;
        for (char *slash; (slash = strrchr(group + top, '/'));) {
            *slash = '\0';
            least = fmin(least, limit_of(group));
        }
    }
    if (list) fclose(list);
    return least;
}

uint64_t resources_cpus(const char *root) {
    cpu_set_t allowed;
    bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    double cpus = known ? CPU_COUNT(&allowed) : (double)sysconf(_SC_NPROCESSORS_ONLN);
    return (uint64_t)ceil(fmin(cpus, least_limit(root, cpu_limit)));
}

static double soft_limit(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? (double)limit.rlim_cur : INFINITY;
}

uint64_t resources_memory(const char *root) {
    double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double by_process = fmin(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA));
    return (uint64_t)fmin(fmin(installed, by_process), least_limit(root, memory_limit));
}

uint64_t resources_descriptors(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    return (uint64_t)fmin(soft_limit(RLIMIT_NOFILE), INT_MAX);
}
