"""The records keep the rules that downstream tools rely on, in every format, however the work is divided."""
import gzip
import itertools
import re
import unittest

from support import (BGZF_END, MATE_REVERSE, MATE_UNMAPPED, PAIRED, PROPER, READ1, READ2, REVERSE, SUPPLEMENTARY,
                     UNMAPPED, Case, Sam, interleave, reverse_complement, varied_genome, varied_pairs)

GROUP = ["-R", r"@RG\tID:a\tSM:s\tPL:ILLUMINA"]


def five_prime(record):
    return record.end if record.flag & REVERSE else record.position


class Records(Case):
    genome = varied_genome()

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.pairs = varied_pairs(cls.genome, 6000)
        cls.files = cls.write_pairs(cls.pairs)
        cls.swathe("map", *GROUP, "-o", "out.sam", "ref.fa", *cls.files)
        cls.sam = Sam(cls.read("out.sam"))
        cls.records = cls.sam.records
        cls.templates = [list(group) for _, group in itertools.groupby(cls.records, lambda record: record.name)]

    def test_the_reads_reach_every_case(self):
        for flag in (UNMAPPED, MATE_UNMAPPED, SUPPLEMENTARY, PROPER):
            self.assertTrue(any(record.flag & flag for record in self.records))
        for text in ("I", "D", "S", "H"):
            self.assertTrue(any(text in record.cigar for record in self.records))
        self.assertTrue(any("XA" in record.tags for record in self.records))

    def test_header(self):
        self.assertEqual(self.sam.header[0], "@HD\tVN:1.6\tGO:query")
        dictionary = Sam(self.execute("samtools", "dict", "ref.fa").stdout).header_lines("SQ")
        self.assertEqual(self.sam.header_lines("SQ"), [{key: line[key] for key in ("SN", "LN", "M5")}
                                                       for line in dictionary])
        self.assertEqual(self.sam.header_lines("RG"), [{"ID": "a", "SM": "s", "PL": "ILLUMINA"}])
        self.assertEqual({record.tags["RG"] for record in self.records}, {"a"})

    def test_the_command_line_stays_one_field(self):
        sam = self.map(self.write("a\tb\n@CO.fq", ""))
        self.assertEqual([line[:3] for line in sam.header], ["@HD", "@SQ", "@SQ", "@SQ", "@PG"])
        self.assertTrue(sam.header_lines("PG")[0]["CL"].endswith(r"a\tb\n@CO.fq"))

    def test_each_read_has_one_unaltered_primary_in_order(self):
        def as_sequenced(record):
            if record.flag & REVERSE:
                return record.name, reverse_complement(record.letters), record.qualities[::-1]
            return record.name, record.letters, record.qualities
        self.assert_same_lines([as_sequenced(record) for record in self.sam.primaries], interleave(self.pairs))
        for template in self.templates:
            order = [(record.flag & (READ1 | READ2), not record.is_primary) for record in template]
            self.assertEqual(order, sorted(order))

    def test_cigars(self):
        for record in self.records:
            if record.flag & UNMAPPED:
                self.assertEqual((record.cigar, record.mapq, record.flag & (PROPER | REVERSE)), ("*", 0, 0))
                self.assertTrue(record.is_primary)
                continue
            clip = "S" if record.is_primary else "H"
            self.assertRegex(re.sub(r"[1-9]\d*", "", record.cigar), f"^{clip}?M([ID]M)*{clip}?$")
            self.assertEqual(sum(length for length, kind in record.operations if kind in "MIS"), len(record.letters))
            self.assertTrue(1 <= record.position < record.end <= len(self.genome[record.contig]) + 1, record)
            self.assertLessEqual(record.mapq, 60)

    def test_mate_fields_describe_the_mates_primary(self):
        for template in self.templates:
            first, second = (record for record in template if record.is_primary)
            for record in template:
                mate = second if record.flag & READ1 else first
                same_contig = mate.contig == record.contig != "*"
                self.assertEqual((record.mate_contig, record.mate_position),
                                 ("=" if same_contig else mate.contig, mate.position), record)
                self.assertEqual((bool(record.flag & MATE_UNMAPPED), bool(record.flag & MATE_REVERSE)),
                                 (bool(mate.flag & UNMAPPED), bool(mate.flag & REVERSE)), record)
                self.assertEqual((record.tags.get("MC"), record.tags.get("MQ")),
                                 (None, None) if mate.flag & UNMAPPED else (mate.cigar, mate.mapq), record)
                apart = not same_contig or (record.flag | mate.flag) & UNMAPPED
                self.assertEqual(record.length, 0 if apart else five_prime(mate) - five_prime(record), record)
                if record.flag & UNMAPPED:
                    self.assertEqual((record.contig, record.position), (mate.contig, mate.position))

    def test_pieces_list_each_other(self):
        def entry(record):
            strand = "-" if record.flag & REVERSE else "+"
            cigar = record.cigar.replace("H", "S")
            return f"{record.contig},{record.position},{strand},{cigar},{record.mapq},{record.tags['NM']};"
        for _, group in itertools.groupby(self.records, lambda record: (record.name, record.flag & READ1)):
            pieces = list(group)
            for piece in pieces:
                self.assertEqual(piece.tags.get("SA", ""), "".join(entry(p) for p in pieces if p is not piece))
                self.assertRegex(piece.tags.get("XA", ""), r"^(\w+,[+-]\d+,(\d+[MIDS])+,\d+;)*$")

    def test_single_reads_have_no_mate_fields(self):
        for record in self.map(self.files[0]).records:
            self.assertFalse(record.flag & (PAIRED | PROPER | MATE_UNMAPPED | MATE_REVERSE | READ1 | READ2))
            self.assertEqual((record.mate_contig, record.mate_position, record.length), ("*", 0, 0))
            self.assertFalse({"MC", "MQ"} & set(record.tags))

    def test_calmd_finds_nothing_to_correct(self):
        self.shell("samtools sort -O sam -o by_place.sam out.sam")
        done = self.execute("samtools", "calmd", "by_place.sam", "ref.fa")
        self.assertEqual(done.stderr, "")
        self.assert_same_lines(Sam(done.stdout).fields, Sam(self.read("by_place.sam")).fields)

    def test_fixmate_finds_nothing_to_correct(self):
        fixed = Sam(self.execute("samtools", "fixmate", "-O", "sam", "out.sam", "-").stdout)
        # It gives a read whose mate is unmapped the MC "*", and moves supplementary records.
        fixed.lines = sorted(line.replace("\tMC:Z:*", "") for line in fixed.lines)
        self.assert_same_lines(fixed.fields, Sam("\n".join(sorted(self.sam.lines))).fields)

    def test_bam_has_the_same_records(self):
        self.swathe("map", *GROUP, "-o", "out.BAM", "ref.fa", *self.files)
        self.assertTrue(self.read("out.BAM").endswith(BGZF_END))
        bam = self.view("out.BAM")
        self.assertEqual(bam.header[:-1], self.sam.header[:-1])
        self.assert_same_lines(bam.lines, self.sam.lines)

    def test_bam_is_what_htslib_would_write(self):
        def records(name):
            content = gzip.decompress(self.read(name))
            return content[content.index(b"r0\0") - 36:]
        self.swathe("map", *GROUP, "-o", "ours.bam", "ref.fa", *self.files)
        self.execute("samtools", "view", "-o", "theirs.bam", "out.sam")
        self.assertTrue(records("ours.bam") == records("theirs.bam"))

    def test_levels_change_only_the_size(self):
        sizes = []
        for level in (0, 1, 6):
            done = self.swathe("map", *GROUP, "--format", "bam", "--level", level, "ref.fa", *self.files)
            self.assert_same_lines(self.view(self.write("level.bam", done.stdout)).lines, self.sam.lines)
            sizes.append(len(done.stdout))
        self.assertTrue(sizes[0] > sizes[1] > sizes[2], sizes)

    def test_paf_says_what_sam_does(self):
        self.swathe("map", "-o", "out.paf", "ref.fa", *self.files)
        rows = [line.split("\t") for line in self.read("out.paf").decode().splitlines()]
        self.assertEqual(len(rows), len(self.records))
        for row, record in zip(rows, self.records):
            self.assertEqual(row[:2], [record.name + ("/1" if record.flag & READ1 else "/2"), "100"])
            if record.flag & UNMAPPED:
                self.assertEqual(row[2:12], ["0", "0", "*", "*"] + ["0"] * 6)
                continue
            ends = record.operations[0], record.operations[-1]
            before, after = [length * (kind in "SH") for length, kind in ends][::-1 if record.flag & REVERSE else 1]
            columns = sum(length for length, kind in record.operations if kind in "MID")
            matches = sum(map(int, re.findall(r"\d+", record.tags["MD"])))
            wanted = [before, 100 - after, "-" if record.flag & REVERSE else "+", record.contig,
                      len(self.genome[record.contig]), record.position - 1, record.end - 1, matches, columns,
                      record.mapq, "tp:A:P", "cg:Z:" + re.sub(r"\d+[SH]", "", record.cigar)]
            self.assertEqual(row[2:14], [str(field) for field in wanted])

    def test_cram_has_the_same_records(self):
        self.swathe("map", *GROUP, "-o", "out.cram", "ref.fa", *self.files)
        self.execute("samtools", "quickcheck", "out.cram")
        self.assert_same_lines(self.view("out.cram", "-T", "ref.fa").fields, self.sam.fields)

    def test_the_index_alone_is_enough(self):
        self.swathe("index", "-p", "alone", "-", input=self.read("ref.fa"))
        self.assert_same_lines(self.map(*GROUP, *self.files, reference="alone").lines, self.sam.lines)
        self.swathe("map", *GROUP, "-o", "alone.cram", "alone", *self.files)
        self.assert_same_lines(self.view("alone.cram").fields, self.sam.fields)

    def test_threads_and_batches_change_nothing(self):
        for options in (["-t1"], ["-t", "5"], ["-t3", "-K", "700"], ["-K100000000"]):
            with self.subTest(options):
                self.assert_same_lines(self.map(*GROUP, *options, *self.files).lines, self.sam.lines)

    def test_tiers_change_nothing(self):
        for tier in ("scalar", "sse41", "avx2", "avx512", "neon"):
            with self.subTest(tier):
                done = self.swathe("map", *GROUP, "ref.fa", *self.files, env={"SWATHE_SIMD": tier}, check=False)
                if done.returncode and tier != "scalar":
                    self.assert_failed(done, tier)
                    self.skipTest(f"this CPU lacks {tier}")
                self.assert_same_lines(Sam(done.stdout).lines, self.sam.lines)


if __name__ == "__main__":
    unittest.main()
