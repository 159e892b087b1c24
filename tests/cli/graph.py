"""swathe graph, against a graph of sets and strings."""
import random
import re
import unittest
from collections import Counter

from support import Case, Read, draw, fasta, fastq, reverse_complement, substitute


def lesser(letters):
    return min(letters, reverse_complement(letters))


def kmers_of(letters, k):
    return [lesser(letters[at:at + k]) for at in range(len(letters) - k + 1) if "N" not in letters[at:at + k]]


def unitigs_of(kmers):
    """Sorted, each on its lesser strand; a cycle from its least k-mer."""
    strands = set(kmers) | set(map(reverse_complement, kmers))

    def ahead(kmer):
        return [kmer[1:] + base for base in "ACGT" if kmer[1:] + base in strands]

    def extension(kmer):
        letters = ""
        while len(ways := ahead(kmer)) == 1 and len(ahead(reverse_complement(kmer := ways[0]))) == 1 \
                and lesser(kmer) not in used:
            used.add(lesser(kmer))
            letters += kmer[-1]
        return letters
    used, unitigs = set(), []
    for kmer in sorted(kmers):
        if kmer not in used:
            used.add(kmer)
            after = extension(kmer)
            unitigs.append(lesser(reverse_complement(extension(reverse_complement(kmer))) + kmer + after))
    return sorted(unitigs)


def tangle(rng, k):
    """With branches, a hairpin, cycles long and short, a run of one base, N, and sequences that are too short."""
    core, ring, arm = draw(rng, 1300 if k > 7 else 40), draw(rng, 3 * k), draw(rng, k + 5)
    return [core, reverse_complement(substitute(core[:4 * k], k + 1)), core[k:3 * k] + "N" + core[:2 * k], "", "AC",
            ring + ring[:k + 3], arm + reverse_complement(arm), "C" * (k + 70), "AT" * k, "GAA" * k]


class Graph(Case):
    def text(self, sequences, *arguments, **options):
        source = self.write("in.fa", fasta(dict(enumerate(sequences))))
        return self.swathe("graph", source, *arguments, **options).stdout.decode()

    def unitigs(self, sequences, *arguments):
        return self.text(sequences, *arguments).splitlines()[1::2]

    def test_unitigs_counts_links_and_spectrum_equal_brute_force(self):
        for k, least in (3, 1), (5, 1), (7, 2), (11, 1), (15, 2), (31, 1), (31, 2), (33, 1), (63, 1), (63, 2):
            sequences = tangle(random.Random(k), k)
            counts = Counter(kmer for letters in sequences for kmer in kmers_of(letters, k))
            wanted = unitigs_of([kmer for kmer in counts if counts[kmer] >= least])
            lines = self.text(sequences, "-k", k, "--min-count", least, "--spectrum", "spectrum").splitlines()
            self.assertEqual(lines[1::2], wanted)
            strands = [(str(i), sign, letters) for i, own in enumerate(wanted)
                       for sign, letters in (("+", own), ("-", reverse_complement(own)))]
            links = {(*a[:2], *b[:2]) for a in strands for b in strands if a[2][1 - k:] == b[2][:k - 1]}
            for i, (header, letters) in enumerate(zip(lines[::2], wanted)):
                total = sum(counts[kmer] for kmer in kmers_of(letters, k))
                self.assertEqual(header.split()[:3], [f">{i}", f"LN:i:{len(letters)}", f"KC:i:{total}"])
                self.assertCountEqual(re.findall(r" L:(.):(\d+):(.)", header), [e[1:] for e in links if e[0] == str(i)])
            self.assertEqual(self.read("spectrum").decode().splitlines()[1:],
                             [f"{count}\t{n}" for count, n in sorted(Counter(counts.values()).items())])
            self.text(sequences, "-k", k, "--min-count", least, "-o", "out.gfa")
            rows = [line.split("\t") for line in self.read("out.gfa").decode().splitlines()]
            self.assertEqual([row[2] for row in rows if row[0] == "S"], wanted)
            other = {"+": "-", "-": "+"}
            listed = [{(a, s, b, t), (b, other[t], a, other[s])} for kind, a, s, b, t, overlap in
                      (row for row in rows if row[0] == "L") if overlap == f"{k - 1}M"]
            self.assertCountEqual([link for both in listed for link in both], links)

    def test_the_complete_graph(self):
        """Each of the 64 3-mers has four successors; as two strands are one vertex, there are 32."""
        cycle = self.swathe("graph", "--de-bruijn", 3).stdout.decode().split()[-1]
        text = self.text([cycle + cycle[:2]], "-k", 3)
        self.assertEqual((text.count(">"), text.count(" L:")), (32, 64 * 4))

    def test_de_bruijn_sequences(self):
        def sequence(*arguments):
            return self.swathe("graph", "--de-bruijn", *arguments).stdout.decode().splitlines()[1]
        self.assertEqual(sequence(1), "ACGT")
        self.assertEqual(sequence(2), "AACAGATCCGCTGGTT")
        self.assertEqual(sequence(3), "AAACAAGAATACCACGACTAGCAGGAGTATCATGATTCCCGCCTCGGCGTCTGCTTGGGTGTTT")
        cycle = sequence(12, "--alphabet", "01")
        self.assertEqual((len(cycle), len({(cycle + cycle[:12])[at:at + 12] for at in range(4096)})), (4096, 4096))
        self.assert_refused(["graph", "--de-bruijn", 21], "limit")
        self.assert_refused(["graph", "--de-bruijn", 2, "--alphabet", "ABA"], "differ")

    def test_reads_with_errors_give_the_genome_as_one_contig(self):
        rng = random.Random(3)
        genome = draw(rng, 3000)
        reads = [substitute(genome[at:at + 100], *rng.sample(range(100), rng.choice([0, 0, 1, 2]) * (100 < at < 2800)))
                 for at in range(0, 2901, 2)]
        reads += [genome[1000:1050] + genome[1052:1100], draw(rng, 40)]
        self.assertGreater(len(self.unitigs(reads, "-k", 21)), 1000)
        self.assertEqual(self.unitigs(reads, "-k", 21, "--contigs"), [lesser(genome)])

    def test_cleaning_keeps_real_branches_and_short_sequences(self):
        rng = random.Random(4)
        repeat = draw(rng, 60)
        sequences = [draw(rng, 200) + repeat + draw(rng, 200) for _ in range(2)] + [draw(rng, 40)]
        self.assertEqual(self.unitigs(sequences, "--contigs"), self.unitigs(sequences))

    def test_memory_threads_tier_order_and_strand_change_nothing(self):
        rng = random.Random(5)
        genome = draw(rng, 30000)
        reads = [genome[at:at + 500] for at in rng.choices(range(30000), k=400)] + tangle(rng, 31)
        self.write("reads.fq", fastq(Read("r", letters) for letters in reads if letters))
        wanted = self.text(map(reverse_complement, reversed(reads)), "-t", 1, env={"SWATHE_SIMD": "scalar"})
        self.assertEqual(self.swathe("graph", "-t", 3, "reads.fq").stdout.decode(), wanted)
        spilling = ["graph", "--memory", "32M", "--min-count", 30] + ["reads.fq"] * 30
        self.assertEqual(self.swathe(*spilling).stdout.decode().splitlines()[1::2], wanted.splitlines()[1::2])
        self.assert_refused(spilling, "temporary folder", env={"TMPDIR": "absent"})

    def test_a_crowded_bin_is_counted_in_slices(self):
        """All these k-mers hold one long word, so thousands share each of a few minimizers."""
        rng = random.Random(7)
        word = draw(rng, 40)
        flanks = rng.randbytes(44 * 12000).translate(b"ACGT" * 64).decode()
        reads = [flanks[at:at + 22] + word + flanks[at + 22:at + 44] for at in range(0, len(flanks), 44)]
        roomy, tight = (self.text(reads + reads[:50], "-k", 63, "--min-count", 2, *memory)
                        for memory in ([], ["--memory", "32M"]))
        self.assertEqual(tight, roomy)
        self.assertEqual(sorted(tight.splitlines()[1::2]), unitigs_of([k for r in reads[:50] for k in kmers_of(r, 63)]))

    def test_bad_input_is_refused(self):
        good = self.write("good.fa", ">a\nACGTT\n")
        self.assert_refused(["graph", "-k", 30, good], "odd")
        self.assert_refused(["graph", "--memory", "1M", good], "at least 32M")
        self.assert_refused(["graph", "-o", "out", "--spectrum", "s", good, self.write("bad.fq", "@a\nACGT\n+\nII\n")],
                            "bad.fq: record 1 (a)")
        self.assert_refused(["graph", "-o", good, good], "overwrite")
        self.assert_refused(["graph", "-o", "x", "--spectrum", "./x", good], "two outputs")
        self.assert_refused(["graph"], "usage")
        self.assertIn("empty", self.swathe("graph", good, "/dev/null").stderr)

    def test_a_graph_is_joined_on_the_way_if_memory_is_short_and_refused_if_that_does_not_do(self):
        letters = random.Random(6).randbytes(3000000).translate(b"ACGT" * 64).decode()
        self.write("large.fa", fasta({f"s{at}": letters[at:at + 100030] for at in range(0, 3000000, 100000)}))
        lines = self.swathe("graph", "--memory", "32M", "large.fa").stdout.decode().splitlines()
        self.assertTrue(lines == [">0 LN:i:3000000 KC:i:2999970 km:f:1.0", lesser(letters)])
        self.assert_refused(["graph", "--memory", "32M", "-k", 13, "-o", "out", "large.fa"], "does not fit in 32 MB")


if __name__ == "__main__":
    unittest.main()
