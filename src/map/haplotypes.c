#include "map/haplotypes.h"

#include "map/circle.h"

static bool is_alt(const sw_setup *setup, const swathe_placement *alignment) {
    return sw_contig_is(setup, alignment->contig, SWATHE_CONTIG_ALT);
}

/* An ALT hit that beats the primary becomes a further piece. The other ALT hits become its alternatives. */
static bool merge(swathe_mapper *mapper, swathe_mapping *main, const swathe_placement *lead) {
    const sw_setup *setup = &mapper->setup;
    const swathe_placement *primary = main->pieces;
    const size_t size = sizeof *primary, room = primary->alternative_count + lead->alternative_count + 1;
    swathe_placement *pieces =
        sw_arena_move(&mapper->result_memory, primary, main->piece_count * size, (main->piece_count + 1) * size);
    swathe_placement *others =
        sw_arena_move(&mapper->result_memory, primary->alternatives, primary->alternative_count * size, room * size);
    if (!pieces || !others) return false;
    main->pieces = pieces;
    pieces->alternatives = others;
    if (is_alt(setup, lead)) {
        swathe_placement *copy =
            lead->score > primary->score ? pieces + main->piece_count++ : others + pieces->alternative_count++;
        *copy = *lead;
        copy->alternative_count = 0;
        if (lead->score <= primary->score) copy->mapq = 0;
    }
    for (const swathe_placement *other = lead->alternatives; other < lead->alternatives + lead->alternative_count;
         other++)
        if (is_alt(setup, other)) others[pieces->alternative_count++] = *other;
    if (!setup->options.all_alignments && pieces->alternative_count > (uint32_t)setup->options.most_alternatives[1])
        pieces->alternative_count = 0;
    return true;
}

bool sw_merge_haplotypes(swathe_mapper *mapper, swathe_mapping *main, const swathe_mapping *all, size_t count) {
    const bool nowhere_else = !main[0].piece_count && !main[count - 1].piece_count;
    for (size_t i = 0; i < count; i++) {
        if (!all[i].piece_count) continue;
        if (main[i].piece_count) {
            if (!merge(mapper, main + i, all[i].pieces)) return false;
        } else {
            main[i] = all[i];
            main[i].proper &= nowhere_else;
        }
    }
    return true;
}
