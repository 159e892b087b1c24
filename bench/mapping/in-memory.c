/* Times swathe_mapper_map on pairs that are already in memory, in calls of several sizes.
 *
 *     in-memory PREFIX READS MATES      plain FASTQ, four lines a record
 */
#include <swathe/map.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_READS = 400000, LINE_BYTES = 512 };

static swathe_read reads[MOST_READS];
static char lines[MOST_READS][4][LINE_BYTES];

static bool take_read(FILE *file, size_t i) {
    for (int line = 0; line < 4; line++)
        if (!fgets(lines[i][line], LINE_BYTES, file)) return false;
    const char *name = lines[i][0] + 1, *letters = lines[i][1];
    reads[i] = (swathe_read){
        name, letters, lines[i][3], (uint32_t)strcspn(name, "\n"), (uint32_t)strcspn(letters, "\n"), i % 2 == 0};
    return true;
}

static swathe_status time_calls(swathe_mapper *mapper, size_t count, size_t size, swathe_error *err) {
    const clock_t began = clock();
    size_t proper = 0;
    for (size_t done = 0; done < count; done += size) {
        const size_t now = count - done < size ? count - done : size;
        const swathe_mapping *mappings;
        swathe_status status = swathe_mapper_map(mapper, reads + done, now, &mappings, err);
        if (status != SWATHE_OK) return status;
        for (size_t i = 0; i < now; i++) proper += mappings[i].proper;
    }
    printf("C API, %zu reads a call\t%.2f\t%.2f%% proper\n", size,
           1e6 * (double)(clock() - began) / CLOCKS_PER_SEC / (double)count, 100 * (double)proper / (double)count);
    return SWATHE_OK;
}

int main(int argc, char **argv) {
    FILE *files[2] = {argc == 4 ? fopen(argv[2], "r") : NULL, argc == 4 ? fopen(argv[3], "r") : NULL};
    size_t count = 0;
    while (files[0] && files[1] && count < MOST_READS && take_read(files[0], count) && take_read(files[1], count + 1))
        count += 2;
    for (int i = 0; i < 2; i++)
        if (files[i]) fclose(files[i]);
    swathe_index *index = NULL;
    swathe_mapper *mapper = NULL;
    swathe_error err = {"usage: in-memory PREFIX READS MATES, with at least 4,096 pairs"};
    swathe_status status =
        count >= SWATHE_READS_TO_LEARN_FROM ? swathe_index_open(argv[1], NULL, &index, &err) : SWATHE_ERR_ARGUMENT;
    if (status == SWATHE_OK) status = swathe_mapper_new(index, NULL, &mapper, &err);
    if (status == SWATHE_OK) status = swathe_mapper_learn(mapper, reads, SWATHE_READS_TO_LEARN_FROM, &err);
    for (size_t size = 8192; size >= 2 && status == SWATHE_OK; size /= 64)
        status = time_calls(mapper, count, size, &err);
    if (status != SWATHE_OK) fprintf(stderr, "%s\n", err.message);
    swathe_mapper_free(mapper);
    swathe_index_close(index);
    return status != SWATHE_OK;
}
