/* Times the calls that work in memory, which the commands' own times leave out or blur. Run it in a folder that
 * bench/commands has made, with the path of docs/cpg.json. The mapper's and the aligner's calls have benchmarks of
 * their own. */
#include <swathe/columns.h>
#include <swathe/dnds.h>
#include <swathe/find.h>
#include <swathe/hmm.h>
#include <swathe/markov.h>
#include <swathe/msa.h>
#include <swathe/quant.h>
#include <swathe/repeats.h>
#include <swathe/tree.h>

#include <divsufsort.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static swathe_error err = {"out of memory"};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void require(bool held) {
    if (!held) fprintf(stderr, "%s\n", err.message), exit(EXIT_FAILURE);
}

#define TIME_CHECKED(name, held)                                                                                       \
    do {                                                                                                               \
        const double began = now();                                                                                    \
        require(held);                                                                                                 \
        printf("%s\t%.4f\n", name, now() - began);                                                                     \
    } while (0)
#define TIME(function, ...) TIME_CHECKED(#function, function(__VA_ARGS__, &err) == SWATHE_OK)

/* Its pages are touched, so that no call pays for that. */
static void *room_for(size_t count, size_t size) {
    void *room = malloc(count * size + 1);
    require(room);
    return memset(room, 1, count * size);
}

static swathe_alignment *load(const char *path, bool aligned) {
    swathe_alignment *rows;
    require((aligned ? swathe_alignment_read : swathe_sequences_read)(path, &rows, &err) == SWATHE_OK);
    return rows;
}

static swathe_sequence sequence_of(swathe_row row) { return (swathe_sequence){row.letters, strlen(row.letters)}; }

static void time_suffixes(swathe_sequence genome, swathe_sequence strain) {
    const int32_t length = (int32_t)genome.length;
    int32_t *suffixes = room_for(genome.length + 1, sizeof *suffixes), their_row;
    char *transform = room_for(genome.length, 1), *text = room_for(genome.length, 1);
    size_t row, count;
    TIME(swathe_suffix_array, genome.letters, genome.length, SWATHE_SENTINEL_FIRST, suffixes, NULL);
    TIME_CHECKED("  divsufsort", divsufsort((const uint8_t *)genome.letters, suffixes, length) == 0);
    TIME(swathe_bwt, genome.letters, genome.length, SWATHE_SENTINEL_FIRST, transform, &row, NULL);
    TIME_CHECKED("  divbwt", (their_row = divbwt((const uint8_t *)genome.letters, (uint8_t *)text, NULL, length)) >= 0);
    TIME(swathe_bwt_invert, transform, genome.length, row, SWATHE_SENTINEL_FIRST, text, NULL);
    TIME_CHECKED("  inverse_bw_transform",
                 inverse_bw_transform((uint8_t *)transform, (uint8_t *)text, NULL, length, their_row) == 0);
    free(suffixes), free(transform), free(text);

    swathe_suffix_tree *tree;
    swathe_suffix_node *repeats, *common;
    swathe_unique_match *matches;
    const swathe_sequence both[] = {genome, strain};
    const swathe_suffix_tree_options options = {.dna = true, .reference_count = 1};
    TIME(swathe_suffix_tree_new, both, 2, &options, &tree);
    TIME(swathe_maximal_repeats, tree, 20, &repeats, &count);
    TIME(swathe_longest_common, tree, &common, &count);
    TIME(swathe_unique_matches, tree, 20, &matches, &count);
    free(repeats), free(common), free(matches), swathe_suffix_tree_free(tree);
}

static bool take_occurrences(void *user, size_t query, const swathe_occurrence *occurrences, uint64_t count) {
    return (void)user, (void)query, (void)occurrences, (void)count, true;
}

static bool take_transcripts(void *user, size_t fragment, const uint32_t *transcripts, size_t count) {
    return (void)user, (void)fragment, (void)transcripts, (void)count, true;
}

static void time_reads(swathe_sequence genome, swathe_sequence strain) {
    enum { PATTERN = 25, READ = 100, STRIDE = 50 };
    const size_t count = (strain.length - READ) / STRIDE;
    swathe_sequence *reads = room_for(count, sizeof *reads);
    swathe_index *index;
    swathe_transcripts *transcripts;
    swathe_graph *graph;
    for (size_t i = 0; i < count; i++) reads[i] = (swathe_sequence){strain.letters + i * STRIDE, PATTERN};
    TIME(swathe_index_build, "ref.fa", NULL, &index);
    TIME(swathe_find, index, reads, count, NULL, take_occurrences, NULL);
    for (size_t i = 0; i < count; i++) reads[i].length = READ;
    TIME(swathe_transcripts_open, "transcripts.fa", NULL, &transcripts);
    TIME(swathe_pseudoalign, transcripts, reads, count, false, SWATHE_UNSTRANDED, take_transcripts, NULL);
    TIME(swathe_graph_build, &genome, 1, NULL, &graph);
    free(reads), swathe_index_close(index), swathe_transcripts_free(transcripts), swathe_graph_free(graph);
}

static void time_taxa(void) {
    swathe_alignment *taxa = load("taxa.afa", true), *genes = load("genes.afa", true);
    double *distances = room_for(taxa->count * taxa->count, sizeof *distances);
    double *information = room_for(taxa->columns * taxa->columns, sizeof *information);
    const char **names = room_for(taxa->count, sizeof *names);
    swathe_dnds *pairs = room_for(genes->count * genes->count, sizeof *pairs);
    swathe_tree *tree;
    for (size_t i = 0; i < taxa->count; i++) names[i] = taxa->rows[i].name;
    TIME(swathe_distances, taxa, &(swathe_distance_options){0}, distances, NULL);
    TIME(swathe_tree_of_matrix, distances, names, taxa->count, &(swathe_tree_options){0}, &tree);
    TIME(swathe_dnds_pairs, genes, &(swathe_dnds_options){0}, pairs);
    TIME(swathe_columns_covariation, taxa, &(swathe_columns_options){0}, information, NULL);
    free(distances), free(information), free(names), free(pairs);
    swathe_tree_free(tree), swathe_alignment_free(taxa), swathe_alignment_free(genes);
}

static bool score_all(const swathe_hmm *model, const swathe_alignment *family) {
    swathe_hmm_likelihood likelihood;
    for (const swathe_row *row = family->rows; row < family->rows + family->count; row++)
        if (swathe_hmm_score(model, row->letters, strlen(row->letters), &likelihood, &err) != SWATHE_OK) return false;
    return true;
}

static void time_families(void) {
    swathe_alignment *family = load("family.fa", false), *known = load("family.afa", true), *aligned, *by_model;
    const swathe_hmm_build_options building = swathe_hmm_build_defaults();
    swathe_hmm *model;
    TIME(swathe_msa, family, &(swathe_msa_options){0}, &aligned);
    TIME(swathe_sum_of_pairs, aligned, &(swathe_msa_options){0}, &(int64_t){0});
    TIME(swathe_hmm_build, known, &building, &model);
    TIME(swathe_hmm_align, model, family, &(swathe_hmm_align_options){0}, &by_model);
    TIME_CHECKED("swathe_hmm_score", score_all(model, family));
    swathe_hmm_free(model), swathe_alignment_free(family), swathe_alignment_free(known);
    swathe_alignment_free(aligned), swathe_alignment_free(by_model);
}

int main(int argc, char **argv) {
    if (argc != 2) return fputs("usage: calls MODEL.json\n", stderr), EXIT_FAILURE;
    swathe_alignment *reference = load("ref.fa", false), *other = load("strain.fa", false);
    const swathe_sequence genome = sequence_of(reference->rows[0]), strain = sequence_of(other->rows[0]);
    swathe_markov *model;
    puts("#call\tseconds");
    time_suffixes(genome, strain);
    time_reads(genome, strain);
    time_taxa();
    time_families();
    require(swathe_markov_read(argv[1], &model, &err) == SWATHE_OK);
    TIME(swathe_markov_decode, model, genome.letters, genome.length, SWATHE_MARKOV_ALL_PATHS, &(double){0}, NULL);
    swathe_markov_free(model), swathe_alignment_free(reference), swathe_alignment_free(other);
    return EXIT_SUCCESS;
}
