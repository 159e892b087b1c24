#include "base/machine.h"

#include "base/array.h"

#include <limits.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* The number in a cgroup file, and the second if it has two; UINT64_MAX if it is absent, "max" or -1. */
static uint64_t read_limit(const char *folder, const char *name, uint64_t *second) {
    char path[2 * PATH_MAX + 128], line[64] = "", *rest = line;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (!file) return UINT64_MAX;
    uint64_t limit = fgets(line, sizeof line, file) ? strtoull(line, &rest, 10) : 0;
    fclose(file);
    if (second) *second = strtoull(rest, NULL, 10);
    return limit ? limit : UINT64_MAX;
}

/* `marker` picks the line of /proc/self/cgroup. Version 1 keeps a quota's period in a file of its own. */
typedef struct {
    const char *marker, *mount, *name, *period_name;
} limit_kind;

/* The least limit from this process's cgroup up to the root. */
static uint64_t cgroup_limit(const char *root, limit_kind kind) {
    uint64_t least = UINT64_MAX;
    char line[PATH_MAX], folder[2 * PATH_MAX];
    snprintf(folder, sizeof folder, "%s/proc/self/cgroup", root);
    FILE *file = fopen(folder, "r");
    if (!file) return least;
    while (fgets(line, sizeof line, file)) {
        char *group = strstr(line, kind.marker);
        if (!group) continue;
        group += strlen(kind.marker);
        for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
            *end = '\0';
            snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s", root, kind.mount, group);
            uint64_t period = 0, limit = read_limit(folder, kind.name, &period);
            if (kind.period_name) period = read_limit(folder, kind.period_name, NULL);
            if (period && limit != UINT64_MAX) limit = (limit - 1) / period + 1;
            least = SW_MIN(least, limit);
        }
    }
    fclose(file);
    return least;
}

uint64_t sw_cgroup_cpus(const char *root) {
    const uint64_t version2 = cgroup_limit(root, (limit_kind){"0::", "", "cpu.max", NULL});
    const uint64_t alone = cgroup_limit(root, (limit_kind){":cpu:", "/cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"});
    const uint64_t joined =
        cgroup_limit(root, (limit_kind){":cpu,cpuacct:", "/cpu,cpuacct", "cpu.cfs_quota_us", "cpu.cfs_period_us"});
    return SW_MIN(version2, SW_MIN(alone, joined));
}

uint64_t sw_cgroup_memory(const char *root) {
    const uint64_t version2 = cgroup_limit(root, (limit_kind){"0::", "", "memory.max", NULL});
    const uint64_t version1 = cgroup_limit(root, (limit_kind){":memory:", "/memory", "memory.limit_in_bytes", NULL});
    return SW_MIN(version1, version2);
}

int sw_thread_count(int wanted) {
    if (wanted > 0) return SW_MIN(wanted, SW_MOST_THREADS);
    const uint64_t quota = sw_cgroup_cpus(""), cpus = (uint64_t)omp_get_num_procs();
    return (int)SW_MIN(SW_MIN(quota, cpus), SW_MOST_THREADS);
}

uint64_t sw_memory_allowed(void) {
    const uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t limit = sw_cgroup_memory("");
    return SW_MIN(physical, limit);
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
