/* What this process may use: CPUs, memory and huge pages. */
#ifndef SW_BASE_MACHINE_H
#define SW_BASE_MACHINE_H

#include <swathe/core.h>

enum { SW_MOST_THREADS = 1024 };

/* The limits of this process's cgroup, or UINT64_MAX. /proc and /sys are sought under `root`, which is "" but in tests.
 */
uint64_t sw_cgroup_cpus(const char *root);
uint64_t sw_cgroup_memory(const char *root);

/* `wanted`, or if that is 0, the CPUs that the affinity mask and the cgroup allow. */
int sw_thread_count(int wanted);

/* The same, but no more than there are `shares`, each of which is worth the start of a thread. */
static inline int sw_threads_for(int wanted, uint64_t shares) {
    const int threads = sw_thread_count(wanted);
    return shares >= (uint64_t)threads ? threads : (int)shares + !shares;
}

/* The machine's memory or the cgroup's limit, whichever is less. */
uint64_t sw_memory_allowed(void);

/* Zeroed memory in huge pages where the system has them; NULL on failure. Release it with the same size. */
void *sw_pages_take(size_t size);
void sw_pages_free(void *pages, size_t size);

/* Gives the memory of all but the first `kept` bytes back to the system. They stay usable, and read as zero. */
void sw_pages_trim(void *pages, size_t size, size_t kept);

/* Seconds from some fixed moment. */
double sw_seconds(void);

#endif
