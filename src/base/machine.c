#include "base/machine.h"

#include "base/array.h"

#include <limits.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* The number in a cgroup file, divided by the second if it has two; UINT64_MAX if it is absent or "max". */
static uint64_t read_limit(const char *mount, const char *group, const char *name) {
    char path[PATH_MAX + 128], line[64] = "", *rest;
    snprintf(path, sizeof path, "%s%s/%s", mount, group, name);
    FILE *file = fopen(path, "r");
    if (!file) return UINT64_MAX;
    uint64_t limit = fgets(line, sizeof line, file) ? strtoull(line, &rest, 10) : 0;
    fclose(file);
    if (!limit) return UINT64_MAX;
    uint64_t period = strtoull(rest, NULL, 10);
    return period ? (limit + period - 1) / period : limit;
}

/* The least limit from this process's cgroup up to the root. `marker` picks the line of /proc/self/cgroup. */
static uint64_t cgroup_limit(const char *marker, const char *mount, const char *name) {
    uint64_t least = UINT64_MAX;
    FILE *file = fopen("/proc/self/cgroup", "r");
    if (!file) return least;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *group = strstr(line, marker);
        if (!group) continue;
        group += strlen(marker);
        for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
            *end = '\0';
            uint64_t limit = read_limit(mount, group, name);
            least = SW_MIN(least, limit);
        }
    }
    fclose(file);
    return least;
}

int sw_thread_count(int wanted) {
    if (wanted > 0) return SW_MIN(wanted, SW_MOST_THREADS);
    uint64_t quota = cgroup_limit("0::", "/sys/fs/cgroup", "cpu.max"), cpus = (uint64_t)omp_get_num_procs();
    return (int)SW_MIN(SW_MIN(quota, cpus), SW_MOST_THREADS);
}

uint64_t sw_memory_allowed(void) {
    uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t version2 = cgroup_limit("0::", "/sys/fs/cgroup", "memory.max");
    uint64_t version1 = cgroup_limit(":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes");
    return SW_MIN(physical, SW_MIN(version1, version2));
}

void *sw_pages_take(size_t size) {
    void *pages = mmap(NULL, size + SW_PADDING, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return NULL;
    madvise(pages, size + SW_PADDING, MADV_HUGEPAGE); /* only advice: small pages work too */
    return pages;
}

void sw_pages_free(void *pages, size_t size) {
    if (pages) munmap(pages, size + SW_PADDING);
}

void sw_pages_trim(void *pages, size_t size, size_t kept) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), from = (kept + page - 1) / page * page;
    if (from < size) madvise((char *)pages + from, size - from, MADV_DONTNEED);
}

double sw_seconds(void) { return omp_get_wtime(); }
