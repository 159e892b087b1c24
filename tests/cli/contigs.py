"""ALT and circular contigs, from their declaration to the records."""
import random
import unittest

from support import PROPER, SUPPLEMENTARY, Case, Read, Sam, draw, fastq, pair_from, substitute

RNG = random.Random(3)
MAIN, RING, NOVEL = draw(RNG, 9000), draw(RNG, 5000), draw(RNG, 500)
HAPLOTYPE = MAIN[2000:3000] + substitute(MAIN[3000:3100], 30, 60) + MAIN[3100:4000] + NOVEL
GENOME = {"main": MAIN, "ring": RING, "main_1_alt": HAPLOTYPE}
ALT_FILE = "@SQ\tSN:main\tLN:9000\r\nmain_1_alt\t0\tmain\t2001\t60\t2000M500S\t*\t0\t0\t*\t*\r\n"
SHARED = Read("shared", MAIN[2200:2300])


class Alt(Case):
    genome = GENOME

    def declare(self, content=ALT_FILE, name="ref.fa.alt"):
        self.addCleanup((self.folder / self.write(name, content)).unlink)

    def run_shared(self, *options):
        done = self.swathe("map", *options, "ref.fa", "-", input=fastq([SHARED]).encode())
        return Sam(done.stdout), done.stderr

    def test_a_hit_on_an_alt_contig_costs_no_mapq(self):
        self.declare()
        sam, said = self.run_shared()
        self.assertRegex(said, "read 1 ALT contigs")
        self.assertEqual([line.get("AH") for line in sam.header_lines("SQ")], [None, None, "*"])
        self.assertEqual([(r.contig, r.position, r.mapq) for r in sam.primaries], [("main", 2201, 60)])

    def test_a_better_hit_there_is_a_further_piece(self):
        self.declare(name="ref.fa.64.alt")
        primary, piece = self.map_reads([Read("a", HAPLOTYPE[1000:1100])]).records
        self.assertEqual((primary.contig, primary.position, primary.tags["NM"]), ("main", 3001, 2))
        self.assertEqual((piece.flag, piece.contig, piece.position), (SUPPLEMENTARY, "main_1_alt", 1001))
        self.assertEqual(self.map_reads([Read("b", NOVEL[:100])]).records[0].contig, "main_1_alt")

    def test_pairs_stay_on_the_main_assembly(self):
        self.declare()
        for record in self.map_pairs([pair_from(f"p{at}", HAPLOTYPE[at:at + 300])
                                      for at in range(0, 1600, 50)]).primaries:
            self.assertEqual((record.contig, record.flag & PROPER), ("main", PROPER), record)
            self.assertGreater(record.mapq, 30, record)

    def test_without_the_file_there_is_a_warning(self):
        sam, said = self.run_shared()
        self.assertRegex(said, "warning: main_1_alt .* ref.fa.alt")
        self.assertLessEqual(sam.records[0].mapq, 3)

    def test_the_file_can_be_ignored(self):
        self.declare()
        sam, said = self.run_shared("-j")
        self.assertNotIn("ALT", said)
        self.assertEqual((sam.records[0].mapq <= 3, "AH" in sam.header_lines("SQ")[2]), (True, False))

    def test_a_file_for_another_reference(self):
        self.declare("chr1_alt\n")
        self.assertRegex(self.run_shared()[1], "(?s)read 0 ALT contigs.*warning: .*chr1_alt")
        self.write("ref.fa.alt", ALT_FILE.encode("utf-16"))
        self.assert_refused(["map", "ref.fa", "-"], "ref.fa.alt", "UTF-8")


class Circular(Case):
    genome = GENOME

    def test_a_read_is_split_at_the_origin(self):
        sam = self.map_reads([Read("a", RING[-60:] + RING[:40])], "--circular", "ring")
        self.assertEqual([line.get("TP") for line in sam.header_lines("SQ")], [None, "circular", None])
        self.assertEqual([(r.position, r.cigar) for r in sam.records], [(4941, "60M40S"), (1, "60H40M")])

    def test_a_pair_across_it_is_proper(self):
        pair = pair_from("a", RING[-150:] + RING[:150])
        self.assertEqual([[bool(r.flag & PROPER) for r in self.map_pairs([pair], *options).records]
                          for options in (["--circular", "ring"], [])], [[True, True], [False, False]])

    def test_an_unknown_name(self):
        self.assert_refused(["map", "--circular", "chrM", "ref.fa", "-"], "--circular chrM")


if __name__ == "__main__":
    unittest.main()
