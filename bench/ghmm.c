/* GHMM is only a library, so bench/commands builds this program around it.
 *
 *   ghmm decode MODEL.json FASTA      the runs of each state along Viterbi's path
 *   ghmm ROUNDS MODEL.json FASTA      the transitions after so many rounds of Baum-Welch
 *
 * The model has "next" as lists and "emit" as objects. The file has one sequence of A, C, G and T, on one line. */
#include <ghmm/ghmm.h>
#include <ghmm/model.h>
#include <ghmm/reestimate.h>
#include <ghmm/sequence.h>
#include <ghmm/viterbi.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double next_of(const json_t *states, int from, int to) {
    return json_number_value(json_array_get(json_object_get(json_array_get(states, from), "next"), to));
}

static ghmm_dmodel *read_model(const char *path) {
    const json_t *states = json_object_get(json_load_file(path, 0, NULL), "states");
    int count = (int)json_array_size(states), *degrees = calloc(count + 1, sizeof *degrees);
    for (int i = 0; i < count; i++) degrees[i] = count;
    ghmm_dmodel *model = ghmm_dmodel_calloc(4, count, GHMM_kDiscreteHMM, degrees, degrees);
    for (int i = 0; i < count; i++) {
        const json_t *given = json_array_get(states, i);
        ghmm_dstate *state = model->s + i;
        state->pi = json_number_value(json_object_get(given, "start"));
        for (int base = 0; base < 4; base++)
            state->b[base] =
                json_number_value(json_object_get(json_object_get(given, "emit"), (char[]){"ACTG"[base], 0}));
        state->in_states = state->out_states = count;
        for (int j = 0; j < count; j++) {
            state->in_id[j] = state->out_id[j] = j;
            state->in_a[j] = next_of(states, j, i), state->out_a[j] = next_of(states, i, j);
        }
    }
    free(degrees);
    return model;
}

static ghmm_dseq *read_sequence(FILE *file) {
    char *line = NULL;
    size_t room = 0;
    if (getline(&line, &room, file) < 0 || getline(&line, &room, file) < 0) exit(1);
    const int length = (int)strcspn(line, "\n");
    ghmm_dseq *one = ghmm_dseq_calloc(1);
    one->seq[0] = malloc(length * sizeof(int)), one->seq_len[0] = length, one->seq_w[0] = 1;
    for (int i = 0; i < length; i++) one->seq[0][i] = line[i] >> 1 & 3;
    free(line);
    return one;
}

int main(int argc, char **argv) {
    FILE *file = argc == 4 ? fopen(argv[3], "r") : NULL;
    if (!file) return 2;
    ghmm_dmodel *model = read_model(argv[2]);
    ghmm_dseq *one = read_sequence(file);
    if (strcmp(argv[1], "decode") != 0) {
        if (ghmm_dmodel_baum_welch_nstep(model, one, atoi(argv[1]), 0)) return 1;
        for (int i = 0; i < model->N * model->N; i++) printf("%.10g\n", model->s[i / model->N].out_a[i % model->N]);
        return 0;
    }
    int length = one->seq_len[0];
    const int *path = ghmm_dmodel_viterbi(model, one->seq[0], length, &(int){0}, &(double){0});
    for (int begin = 0, end = 1; path && begin < length; end++)
        if (end == length || path[end] != path[begin]) printf("%d\t%d\t%d\n", begin, end, path[begin]), begin = end;
    return !path;
}
