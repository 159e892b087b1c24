/* Draws a small suffix tree in Graphviz's DOT. */
#ifndef SW_KMER_SUFFIX_DOT_H
#define SW_KMER_SUFFIX_DOT_H

#include "io/printer.h"
#include "kmer/suffix/tree.h"

/* The tree must have its child table. `names` has one for each sequence. */
void sw_draw_suffix_tree(const swathe_suffix_tree *tree, const swathe_sequence *names, sw_printer *out);

#endif
