/* The sorter agrees with qsort, whatever its memory and however the keys are spread. */
#include "support/fixtures.h"

#include "io/sort/sorter.h"

enum { ROUNDS = 60, MOST_ENTRIES = 20000 };

static int by_key(const void *a, const void *b) {
    return sw_key_precedes(*(const sw_sort_key *)b, *(const sw_sort_key *)a) -
           sw_key_precedes(*(const sw_sort_key *)a, *(const sw_sort_key *)b);
}

/* An entry's content follows from its key. A few are larger than a small buffer. */
static size_t size_for(sw_sort_key key) { return sw_mix(key.major ^ key.minor) % (key.minor % 499 ? 90 : 9000); }
static char byte_for(sw_sort_key key, size_t i) { return (char)(key.major + 3 * key.minor + i); }

static void sort_once(sw_random *random, sw_sort_key *keys) {
    const size_t count = sw_random_below(random, MOST_ENTRIES) >> sw_random_below(random, 4) * 5;
    const int workers = 1 + (int)sw_random_below(random, 5);
    const uint64_t major_bits = sw_random_next(random) >> sw_random_below(random, 64);
    const uint64_t minor_bits = sw_random_next(random) >> (1 + sw_random_below(random, 63));
    sw_sorter *sorter;
    swathe_error err;
    assert_ok(sw_sorter_new((uint64_t)1 << (12 + sw_random_below(random, 12)), workers, ".", &sorter, &err), err);
    for (size_t i = 0; i < count; i++) {
        keys[i] = (sw_sort_key){sw_random_next(random) & major_bits, sw_random_next(random) & minor_bits};
        void *content;
        const int worker = (int)sw_random_below(random, (uint32_t)workers);
        assert_ok(sw_sorter_add(sorter, worker, keys[i], size_for(keys[i]), &content, &err), err);
        for (size_t at = 0; at < size_for(keys[i]); at++) ((char *)content)[at] = byte_for(keys[i], at);
    }
    assert_ok(sw_sorter_finish(sorter, &err), err);
    qsort(keys, count, sizeof *keys, by_key);
    const sw_sort_entry *entry;
    for (size_t i = 0; i < count; i++) {
        assert_ok(sw_sorter_next(sorter, &entry, &err), err);
        bool same = entry && by_key(&entry->key, keys + i) == 0 && entry->size == size_for(keys[i]);
        for (size_t at = 0; same && at < entry->size; at++) same = entry->content[at] == byte_for(keys[i], at);
        assert_true(same);
    }
    assert_ok(sw_sorter_next(sorter, &entry, &err), err);
    assert_null(entry);
    sw_sorter_free(sorter);
}

static void entries_come_back_whole_and_in_order(void **state) {
    (void)state;
    static sw_sort_key keys[MOST_ENTRIES];
    for (uint64_t seed = 1; seed <= ROUNDS; seed++) sort_once(&(sw_random){seed}, keys);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(entries_come_back_whole_and_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
