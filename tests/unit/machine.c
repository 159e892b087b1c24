/* Threads and memory follow the affinity mask and the cgroup. */
#include "support/fixtures.h"

#include "base/machine.h"

#include <ftw.h>
#include <limits.h>
#include <sched.h>
#include <sys/stat.h>

static char root[PATH_MAX];

static void put(const char *name, const char *content) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(content, file) >= 0 && fclose(file) == 0);
}

static void version_2_takes_the_least_limit_above(void **state) {
    (void)state;
    put("proc/self/cgroup", "0::/job/step\n");
    put("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/job/step/memory.max", "max\n");
    assert_true(sw_cgroup_cpus(root) == UINT64_MAX && sw_cgroup_memory(root) == UINT64_MAX);
    put("sys/fs/cgroup/job/cpu.max", "250000 100000\n");
    put("sys/fs/cgroup/job/memory.max", "8589934592\n");
    put("sys/fs/cgroup/memory.max", "9589934592\n");
    assert_int_equal(sw_cgroup_cpus(root), 3);
    assert_int_equal(sw_cgroup_memory(root), 8589934592);
}

static void version_1_does_too(void **state) {
    (void)state;
    put("proc/self/cgroup", "5:memory:/a/b\n4:cpu,cpuacct:/a/b\n3:cpuset:/c\n");
    put("sys/fs/cgroup/cpu,cpuacct/a/b/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu,cpuacct/a/b/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu,cpuacct/a/cpu.cfs_quota_us", "200000\n");
    put("sys/fs/cgroup/cpu,cpuacct/a/cpu.cfs_period_us", "50000\n");
    put("sys/fs/cgroup/memory/a/b/memory.limit_in_bytes", "1048576\n");
    assert_int_equal(sw_cgroup_cpus(root), 4);
    assert_int_equal(sw_cgroup_memory(root), 1048576);
}

static void threads_follow_the_affinity_mask(void **state) {
    (void)state;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(sw_thread_count(0), 1);
    assert_int_equal(sw_thread_count(3), 3);
}

static int remove_one(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(version_2_takes_the_least_limit_above),
                                       cmocka_unit_test(version_1_does_too),
                                       cmocka_unit_test(threads_follow_the_affinity_mask)};
    snprintf(root, sizeof root, "machine-XXXXXX");
    if (!mkdtemp(root)) return 1;
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    return nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS) || failed;
}
