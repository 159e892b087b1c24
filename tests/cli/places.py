"""Where reads are placed, and how: the situations in which mappers go wrong."""
import random
import unittest
from collections import Counter

from support import (PROPER, REVERSE, SUPPLEMENTARY, UNMAPPED, Case, Read, draw, pair_from, reverse_complement,
                     substitute)

RNG = random.Random(11)
ADAPTERS = "AGATCGGAAGAGCACACGTCTGAACTCCAGTCAC" + "G" * 100, "AGATCGGAAGAGCGTCGTGTAGGGAAAGAGTGT" + "G" * 100
REPEAT, NEAR_COPY, UNIT = draw(RNG, 700), draw(RNG, 400), draw(RNG, 7)


def flanked(*middles):
    return "".join(draw(RNG, 1500) + middle for middle in middles) + draw(RNG, 1500)


GENOME = {
    "plain": draw(RNG, 60000),
    "next": draw(RNG, 5000),
    "gapped": draw(RNG, 2000) + "NNN" + draw(RNG, 2000) + "N" * 500 + draw(RNG, 2000),
    "copies": flanked(REPEAT, reverse_complement(REPEAT), REPEAT, reverse_complement(REPEAT)),
    "near": flanked(NEAR_COPY, substitute(NEAR_COPY, 200)),
    "runs": flanked("C" + "A" * 12 + "G", "T" + "CAG" * 10 + "T", UNIT * 12),
    "satellite": flanked(draw(RNG, 171) * 300, "G" * 5000),
}
PLAIN = GENOME["plain"]


def both_strands(letters):
    return [Read("forward", letters), Read("reverse", reverse_complement(letters))]


def library(sizes, seed=1):
    rng = random.Random(seed)
    starts = [rng.randrange(len(PLAIN) - size) for size in sizes]
    return [pair_from(f"p{i}", PLAIN[at:at + size]) for i, (at, size) in enumerate(zip(starts, sizes))]


def usual_library():
    rng = random.Random(2)
    return library([int(rng.gauss(400, 40)) for _ in range(300)])


class Places(Case):
    genome = GENOME

    def assert_aligned(self, letters, contig, position, cigar, *options, md=None):
        """On both strands; the position counts from 0."""
        records = self.map_reads(both_strands(letters), *options).records
        self.assertEqual([(r.flag, r.contig, r.position - 1, r.cigar) for r in records],
                         [(flag, contig, position, cigar) for flag in (0, REVERSE)])
        if md:
            self.assertEqual([record.tags["MD"] for record in records], [md, md])
        return records

    def in_library(self, *pairs):
        """The pairs' records, when mapped with others that set the insert size."""
        return [r for r in self.map_pairs(usual_library() + list(pairs)).records if not r.name.startswith("p")]

    def test_an_overhang_is_clipped_and_never_runs_into_the_next_contig(self):
        self.assert_aligned(PLAIN[-80:] + GENOME["next"][:20], "plain", len(PLAIN) - 80, "80M20S")
        self.assert_aligned(PLAIN[-20:] + GENOME["next"][:80], "next", 0, "20S80M")

    def test_rescue_stays_inside_the_contig(self):
        first, second = self.in_library(pair_from("x", PLAIN[-200:] + GENOME["next"][:200]))
        self.assertEqual((first.contig, second.contig, second.position), ("plain", "next", 101))
        self.assertFalse(first.flag & PROPER)

    def test_a_few_n_are_aligned_through_and_shown(self):
        letters = GENOME["gapped"][1950:2050].replace("N", "A")
        self.assert_aligned(letters, "gapped", 1950, "100M", md="50N0N0N47")

    def test_a_long_run_of_n_clips_and_keeps_later_positions(self):
        self.assert_aligned(GENOME["gapped"][3933:4033].replace("N", "A"), "gapped", 3933, "70M30S")
        self.assert_aligned(GENOME["gapped"][4473:4573].replace("N", "A"), "gapped", 4503, "30S70M")

    def test_short_reads_are_unmapped_until_the_limits_are_lowered(self):
        reads = [Read(f"r{length}", PLAIN[500:500 + length]) for length in (1, 12, 20, 25, 29, 30)]
        self.assertEqual([not r.flag & UNMAPPED for r in self.map_reads(reads).records], [False] * 5 + [True])
        self.assert_aligned(PLAIN[500:520], "plain", 500, "20M", "-k", 15, "-T", 20)

    def test_adapters_are_clipped_to_the_base(self):
        for size in (35, 60, 90, 97, 99):
            fragment = PLAIN[7000:7000 + size]
            first, second = self.in_library((Read("x", (fragment + ADAPTERS[0])[:100]),
                                             Read("x", (reverse_complement(fragment) + ADAPTERS[1])[:100])))
            with self.subTest(size=size):
                self.assertEqual((first.cigar, second.cigar), (f"{size}M{100 - size}S", f"{100 - size}S{size}M"))
                self.assertEqual((first.length, second.length, first.flag & PROPER), (size, -size, PROPER))

    def test_mates_may_overlap_coincide_or_dovetail(self):
        for shift in (40, 0, -4):
            first, second = self.in_library(
                (Read("x", PLAIN[9000:9100]), Read("x", reverse_complement(PLAIN[9000 + shift:9100 + shift]))))
            with self.subTest(shift=shift):
                self.assertEqual((first.cigar, second.cigar, first.flag & PROPER), ("100M", "100M", PROPER))
                self.assertEqual((first.length, second.length), (100 + shift, -100 - shift))

    def test_every_peak_of_insert_sizes_is_proper(self):
        rng = random.Random(3)
        for peaks in ([167] * 90 + [334] * 8 + [501] * 2, [250]):
            sizes = [rng.choice(peaks) + (rng.randrange(-8, 9) if len(peaks) > 1 else 0) for _ in range(1000)]
            records = self.map_pairs(library(sizes + [5000])).records
            self.assertEqual([bool(r.flag & PROPER) for r in records], [True] * 2000 + [False] * 2)

    def test_an_outward_library_is_learned(self):
        pairs = [tuple(Read(read.name, reverse_complement(read.letters)) for read in pair)
                 for pair in library([3000 + i for i in range(200)])]
        self.assertTrue(all(record.flag & PROPER for record in self.map_pairs(pairs).records))

    def test_a_lone_pair_is_proper(self):
        self.assertEqual([r.flag for r in self.map_pairs(library([650])).records], [99, 147])

    def test_exact_repeats_get_mapq_0_and_are_spread_evenly(self):
        records = self.map_reads([Read(f"r{i}", REPEAT[100:200]) for i in range(400)]).records
        self.assertEqual({(r.mapq, r.tags["XS"], r.tags["XA"].count(";")) for r in records}, {(0, 100, 3)})
        counts = Counter((record.position, record.flag) for record in records)
        self.assertEqual(sorted(flag for _, flag in counts), [0, 0, REVERSE, REVERSE])
        self.assertTrue(all(70 < count < 130 for count in counts.values()), counts)

    def test_ties_do_not_depend_on_the_order_of_the_reads(self):
        reads = [Read(f"r{i}", REPEAT[i:i + 100]) for i in range(100)]
        self.assertEqual(self.map_reads(reads).lines, self.map_reads(reads[::-1]).lines[::-1])

    def test_the_quality_of_the_deciding_base_sets_mapq(self):
        letters = NEAR_COPY[150:250]
        good, bad = self.map_reads([Read("good", letters), Read("bad", letters, "I" * 50 + "#" + "I" * 49)]).records
        self.assertEqual((good.position, bad.position, good.tags["XS"]), (1651, 1651, 95))
        self.assertTrue(25 <= good.mapq <= 40 and 0 < bad.mapq < 15, (good, bad))

    def test_a_unique_mate_places_a_repeated_one(self):
        copies = GENOME["copies"]
        at = copies.rindex(REPEAT)
        first, second = self.in_library(pair_from("x", copies[at - 200:at + 200]))
        self.assertEqual((second.position - 1, second.flag & PROPER, first.mapq), (at + 100, PROPER, 60))
        self.assertGreaterEqual(second.mapq, 30)

    def test_a_mate_without_a_seed_is_rescued_and_no_surer_than_its_anchor(self):
        for source, mapq in ((PLAIN[20000:20400], 60), (REPEAT[100:500], 0)):
            anchor, mate = pair_from("x", source)
            first, second = self.in_library((anchor, Read("x", substitute(mate.letters, *range(5, 100, 10)))))
            self.assertEqual((second.cigar, second.flag & PROPER, abs(second.length)), ("100M", PROPER, 400))
            self.assertEqual(first.mapq, mapq)
            self.assertLessEqual(second.mapq, first.mapq)

    def test_one_mismatch_in_a_tandem_repeat_is_no_indel(self):
        runs = GENOME["runs"]
        at = runs.index(UNIT * 12)
        self.assert_aligned(substitute(runs[at - 30:at + 70], 45), "runs", at - 30, "100M")

    def test_satellites_and_homopolymers_get_mapq_0(self):
        reads = [Read("satellite", GENOME["satellite"][9000:9150]), Read("g", "G" * 150)]
        records = self.map_reads(reads).records
        self.assertEqual([(r.contig, r.cigar, r.mapq) for r in records], [("satellite", "150M", 0)] * 2)

    def test_a_mismatch_at_either_end_is_aligned(self):
        records = self.assert_aligned(substitute(PLAIN[100:200], 0, 99), "plain", 100, "100M")
        self.assertEqual([record.tags["AS"] for record in records], [98, 98])

    def test_a_gap_near_an_end_opens_only_if_it_beats_clipping(self):
        at = next(at for at in range(3000, 4000) if len(set(PLAIN[at - 1:at + 3])) == 4 and
                  all(PLAIN[at + i] != PLAIN[at + 2 + i] for i in range(8)))
        self.assert_aligned(PLAIN[at - 92:at] + PLAIN[at + 2:at + 10], "plain", at - 92, "92M2D8M")
        self.assert_aligned(PLAIN[at - 98:at] + PLAIN[at + 2:at + 4], "plain", at - 98, "98M2S")

    def test_gaps_in_repeats_are_leftmost(self):
        runs = GENOME["runs"]
        run, triplets = runs.index("C" + "A" * 12) + 1, runs.index("T" + "CAG" * 10) + 1
        for before in (15, 70):  # the longest seed lies on either side
            self.assert_aligned(runs[run - before:run + 5] + runs[run + 6:run - before + 101], "runs", run - before,
                                f"{before}M1D{100 - before}M")
            longer = runs[triplets - before:triplets + 9] + "CAG" + runs[triplets + 9:triplets - before + 117]
            self.assert_aligned(longer, "runs", triplets - before, f"{before}M3I{117 - before}M")

    def test_long_gaps_are_bridged(self):
        for gap in (20, 45):
            at = next(at for at in range(11000, 12000) if PLAIN[at - 1] != PLAIN[at + gap - 1])
            self.assert_aligned(PLAIN[at - 75:at] + PLAIN[at + gap:at + gap + 75], "plain", at - 75, f"75M{gap}D75M")

    def test_each_piece_of_a_split_read_earns_its_own_mapq(self):
        unique, repeated = self.map_reads([Read("x", PLAIN[30000:30090] + REPEAT[300:360])]).records
        self.assertEqual((unique.contig, unique.mapq), ("plain", 60))
        self.assertEqual((repeated.contig, repeated.mapq, repeated.flag & SUPPLEMENTARY), ("copies", 0, SUPPLEMENTARY))
        pieces = self.map_reads([Read("x", PLAIN[30000:30090] + reverse_complement(GENOME["next"][300:360]))]).records
        self.assertEqual([(r.flag, r.mapq) for r in pieces], [(0, 60), (SUPPLEMENTARY | REVERSE, 60)])

    def test_a_chance_match_stays_unmapped(self):
        rng = random.Random(5)
        reads = [Read(f"r{i}", draw(rng, 60) + PLAIN[i * 100:i * 100 + 20] + draw(rng, 70)) for i in range(100)]
        self.assertEqual({record.flag for record in self.map_reads(reads).records}, {UNMAPPED})

    def test_long_reads_align_whole_under_any_match_score(self):
        rng = random.Random(6)
        letters = ""
        for at in range(10000, 20000, 200):
            piece = substitute(PLAIN[at:at + 200], *rng.sample(range(20, 180), 3))
            rest = piece[100 + rng.randrange(1, 9):] if rng.random() < 0.7 else draw(rng, 3) + piece[100:]
            letters += piece[:100] + rest
        plain, scaled = (self.map_reads(both_strands(letters), "-A", match).records for match in (1, 100))
        self.assertEqual([(r.position, r.end, r.mapq, "S" in r.cigar) for r in plain], [(10001, 20001, 60, False)] * 2)
        self.assertEqual([(r.cigar, r.tags["AS"]) for r in scaled], [(r.cigar, 100 * r.tags["AS"]) for r in plain])


if __name__ == "__main__":
    unittest.main()
