"""Merged shards are the unsharded run, however the input lets them divide it; and nothing else can be merged."""
import gzip
import random
import unittest

from support import BGZF_END, Case, Read, Sam, bgzf, fastq, interleave, varied_genome, varied_pairs

GENOME = varied_genome()
PAIRS = varied_pairs(GENOME, 7000)
FINISH = ["--sort", "--mark-duplicates"]


class Sharding(Case):
    genome = GENOME

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.files = cls.write_pairs(PAIRS)

    def make_shards(self, arguments, count, stem="s", ending="bam", reference="ref.fa", **options):
        names = [f"{stem}{number}.{ending}" for number in range(1, count + 1)]
        for number, name in enumerate(names, 1):
            self.swathe("map", "--shard", f"{number}/{count}", "-t", number % 3 + 1, "-o", name, reference, *arguments,
                        **options)
        return names

    def merge(self, *arguments):
        return Sam(self.swathe("merge", *arguments).stdout)


class Merging(Sharding):
    def assert_merges(self, arguments, split, count=3, ending="bam", extra=(), finishes=([],), **options):
        names = self.make_shards([*arguments, *extra], count, ending=ending, **options)
        self.assertIn(f" split={split} ", self.view(names[0], "-H").header[-1])
        random.Random(count).shuffle(names)
        for finish in finishes:
            merged, whole = self.merge(*finish, *names), self.map(*finish, *arguments, **options)
            self.assert_same_lines(merged.lines, whole.lines)
            self.assertEqual(*([line for line in sam.header if line[:3] != "@PG"] for sam in (merged, whole)))
        return [len(self.view(name).primaries) for name in names]

    def packed(self, pack, pairs=PAIRS):
        return [self.write(f"packed_{mate}", pack(fastq(pair[mate] for pair in pairs).encode())) for mate in (0, 1)]

    def test_plain_files(self):
        sizes = self.assert_merges(self.files, "ranges", finishes=([], FINISH))
        self.assertLess(max(sizes) / min(sizes), 1.02)

    def test_gzip(self):
        sizes = self.assert_merges(self.packed(lambda text: gzip.compress(text, 1)), "stripes", finishes=([], FINISH))
        self.assertLess(max(sizes) / min(sizes), 1.5)

    def test_bgzf_whose_mates_drift_apart(self):
        def numbered(read, mate, padding):
            return read._replace(name=f"{read.name}.{mate} {'x' * padding}")
        pairs = [(numbered(a, 1, 0), numbered(b, 2, 900 * (i < 2000))) for i, (a, b) in enumerate(PAIRS)]
        files = self.write_pairs(pairs, "drift")
        self.assert_merges(files, "ranges", 4)
        self.assert_merges(self.packed(lambda text: bgzf(text[:9999], 777) + bgzf(text[9999:]), pairs), "ranges", 5)

    def test_interleaved_with_orphans(self):
        text = fastq(interleave(pair[:1] if i % 5 == 0 else pair for i, pair in enumerate(PAIRS))).encode()
        self.assert_merges(["-p", self.write("both.fq", text.replace(b"\n", b"\r\n"))], "ranges", 4)
        self.assert_merges(["-p", "-K", "9000", "-"], "stripes", 2, input=text)

    def test_names_that_say_nothing(self):
        pairs = [[read._replace(name=f"r{i % 50}") for read in pair] for i, pair in enumerate(PAIRS)]
        self.assert_merges(self.write_pairs(pairs, "same"), "stripes", 2, finishes=(FINISH,))

    def test_unaligned_bam(self):
        self.execute("samtools", "import", "-r", "ID:u", "-o", "u.bam", *self.files)
        self.assert_merges(["u.bam"], "stripes", 2)

    def test_lanes(self):
        lanes = [*self.write_pairs(PAIRS[:1001], "a"), "+", self.write_pairs(PAIRS[:333], "b")[0], "+"]
        groups = [rf"-R@RG\tID:{name}\tLB:{name < 'c'}" for name in "abc"]
        self.assert_merges([*groups, *lanes, *self.files], "ranges", 4, finishes=(FINISH,))
        self.assert_merges([*groups, *lanes, *self.packed(gzip.compress, PAIRS[:3000])], "stripes", 3)

    def test_more_shards_than_reads(self):
        for ending in ("sam", "bam"):
            self.assert_merges(self.write_pairs(PAIRS[:3], "few"), "ranges", 7, ending)
        self.assert_merges(self.packed(bgzf, PAIRS[:3]), "ranges", 4)
        self.assert_merges(["-"], "stripes", 2, "sam")

    def test_sorted_shards(self):
        self.assert_merges(self.files, "ranges", 2, extra=["--sort"], finishes=([], FINISH))
        self.assert_merges(self.packed(gzip.compress), "stripes", 2, "sam", ["--sort"], ([], FINISH))

    def test_cram_and_report(self):
        names = self.make_shards(self.files, 2)
        self.swathe("merge", *FINISH, "--reference", "ref.fa", "--report", "a_mqc.json", "-o", "out.cram", *names)
        self.swathe("map", *FINISH, "--report", "b_mqc.json", "-o", "out.bam", "ref.fa", *self.files)
        self.assert_same_lines(self.view("out.cram", "-T", "ref.fa", "two").fields, self.view("out.bam", "two").fields)
        self.assertEqual(self.read("a_mqc.json"), self.read("b_mqc.json"))
        self.assertEqual(self.read("out.cram.duplicates.tsv"), self.read("out.bam.duplicates.tsv"))
        self.write("other.fa", self.read("ref.fa").replace(b"ACGTA", b"ACGTC"))
        self.assert_failed(self.swathe("merge", "--reference", "other.fa", "-o", "b.cram", *names, check=False), "one")

    def test_a_contig_too_long_for_bai_gets_csi(self):
        records = self.map("--shard", "1/1", "-", input=fastq([Read("a", GENOME["two"][:80])]).encode())
        text = "\n".join(records.header + records.lines).replace("SN:two\tLN:", "SN:two\tLN:6000")
        self.swathe("merge", "--sort", "-o", "long.bam",
                    self.write("long.sam", text.replace("two\t1\t", "two\t600000001\t") + "\n"))
        self.assertEqual([path.name for path in self.folder.glob("long.bam.*")], ["long.bam.csi"])
        self.assertEqual([len(self.view("long.bam", region).lines) for region in ("two:600000080", "two:600000081")],
                         [1, 0])


class Refusing(Sharding):
    def assert_not_merged(self, names, *phrases):
        self.assert_refused(["merge", *FINISH, "-o", "out.bam", *names], *phrases)

    def test_missing_or_repeated(self):
        a, b, c = self.make_shards(self.files, 3)
        self.assert_not_merged([a, c], "shard 2/3 is missing")
        self.assert_not_merged([b, a], "shard 3/3 is missing")
        self.assert_not_merged([a, b, c, self.write("copy.bam", self.read(b))], "2/3 is repeated", "copy.bam")
        self.assert_refused(["merge", "-o", a, a, b, c], "overwrite")

    def test_foreign(self):
        first = self.make_shards(self.files, 2)[0]
        changed = self.write_pairs(PAIRS[:6000] + [(Read("r6000", "A" * 100), PAIRS[6000][1])] + PAIRS[6001:],
                                   "changed")
        other = self.index({**GENOME, "three": GENOME["three"][::-1]}, "other.fa")
        for arguments, phrase in ((["2/2", "ref.fa", *changed], "other reads"),
                                  (["2/2", other, *self.files], "reference"),
                                  (["2/3", "ref.fa", *self.files], "number"),
                                  *((["2/2", option, "ref.fa", *self.files], "options")
                                    for option in ("-B3", "-Y", "--sort", r"-R@RG\tID:a", "--circular=two"))):
            self.swathe("map", "-o", "foreign.bam", "--shard", *arguments)
            self.assert_not_merged([first, "foreign.bam"], "foreign.bam", phrase)
        self.swathe("map", "-o", "whole.bam", "ref.fa", *self.files)
        for name in ("whole.bam", self.files[0]):
            self.assert_not_merged([first, name], f"{name}: not a shard")
        self.execute("samtools", "sort", "-o", "resorted.bam", "s2.bam")
        self.assert_not_merged([first, "resorted.bam"], "another program")

    def test_cut(self):
        first, second = self.make_shards(self.files, 2)
        text = self.read(self.make_shards(self.files, 2, ending="sam")[1])
        packed = self.read(second)
        for content in (packed[:-len(BGZF_END)], packed[:len(packed) // 2], text[:text.rindex(b"\n", 0, -1) + 1],
                        text[:-30]):
            self.assert_not_merged([first, self.write("cut", content)], "cut: ", "cut off")
            self.assertEqual(self.swathe("merge", first, "cut", check=False).stdout, b"")
            self.assert_refused(["merge", "-o", "out.bam", first, "-"], "standard input", input=content)
        self.assert_not_merged([first, self.write("holed", packed[:9000] + packed[9001:])], "holed", "damaged")

    def test_broken_input_stops_some_shard(self):
        short = self.write("short.fq", fastq(pair[1] for pair in PAIRS[:4300] + PAIRS[4301:]))
        runs = [self.swathe("map", "--shard", f"{i}/3", "ref.fa", self.files[0], short, check=False) for i in (1, 2, 3)]
        self.assertEqual([done.returncode for done in runs], [0, 1, 0])
        self.assert_failed(runs[1], "short.fq")

    def test_options(self):
        for options, phrase in ((["0/2"], "I/N"), (["3/2"], "I/N"), (["1"], "I/N"),
                                (["1/2", "-o", "s.cram"], "SAM or BAM"),
                                (["1/2", "--mark-duplicates"], "duplicates cross shards")):
            self.assert_refused(["map", "--shard", *options, "no-index", *self.files], phrase)


if __name__ == "__main__":
    unittest.main()
