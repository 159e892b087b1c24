"""Each of bwa mem's options acts, or is refused, or is said to have no effect; and pipelines' command lines work."""
import random
import unittest

from support import (MATE_REVERSE, PROPER, SECONDARY, SUPPLEMENTARY, UNMAPPED, Case, Read, Sam, draw, fastq, pair_from,
                     reverse_complement, substitute, varied_pairs)

RNG = random.Random(6)
UNIQUE, TWICE, NEAR, MANY = draw(RNG, 20000), draw(RNG, 200), draw(RNG, 100), draw(RNG, 100)
GENOME = {
    "one": UNIQUE + TWICE + draw(RNG, 3000) + NEAR + draw(RNG, 3000),
    "two": draw(RNG, 3000) + TWICE + draw(RNG, 3000) + substitute(NEAR, 50) + draw(RNG, 3000),
    "many": "".join(MANY + draw(RNG, 200) for _ in range(12)),
}
SPLIT = UNIQUE[1000:1040] + UNIQUE[5000:5060]


def unlike(letters):
    return substitute(letters, *range(len(letters)))


class Options(Case):
    genome = GENOME

    def records(self, letters, *options):
        return self.map_reads([Read("a", letters)], *options).records

    def record(self, letters, *options):
        return self.records(letters, *options)[0]

    def pair(self, first, second, *options):
        return self.map_pairs([(Read("a", first), Read("a", reverse_complement(second)))], *options).primaries


class Scores(Options):
    def test_match_scales_the_rest(self):
        read = substitute(UNIQUE[:100], 50)
        self.assertEqual([self.record(read, *options).tags["AS"] for options in ([], ["-A3"], ["-A3", "-B4"], ["-B3"])],
                         [95, 285, 293, 96])
        self.assertEqual(self.record(UNIQUE[:29], "-A3").flag, UNMAPPED)

    def test_gaps(self):
        deletion, insertion = UNIQUE[:50] + UNIQUE[52:102], UNIQUE[:49] + unlike(UNIQUE[49:51]) + UNIQUE[49:98]
        for options, scores in (([], (92, 90)), (["-O", "3,9"], (95, 87)), (["-E", "3,2"], (88, 88)),
                                (["-O2"], (96, 94))):
            self.assertEqual(tuple(self.record(read, *options).tags["AS"] for read in (deletion, insertion)), scores)

    def test_clipping(self):
        read = substitute(UNIQUE[100:200], 0, 99)
        for options, cigar in (([], "100M"), (["-L", "1"], "1S98M1S"), (["-L", "1,5"], "1S99M")):
            self.assertEqual(self.record(read, *options).cigar, cigar)
        self.assertEqual(self.record(reverse_complement(read), "-L", "1,5").cigar, "99M1S")

    def test_least_score_and_seed(self):
        self.assertEqual([self.record(UNIQUE[:25], *options).flag for options in ([], ["-T20"], ["-T20", "-k26"])],
                         [UNMAPPED, 0, UNMAPPED])
        self.assertEqual(self.record(UNIQUE[:100], "-T101").flag, UNMAPPED)

    def test_band(self):
        read = UNIQUE[:100] + UNIQUE[130:230]
        self.assertIn("30D", self.record(read).cigar)
        self.assertNotIn("D", self.record(read, "-w", "10").cigar)


class Alternatives(Options):
    def test_most_listed(self):
        self.assertEqual([self.record(MANY, "-h", most).tags.get("XA", "").count(";") for most in (10, 11)],
                         [0, 11])
        self.assertEqual(["XA" in self.record(TWICE[:100], *options).tags for options in ([], ["-h0"])], [True, False])

    def test_hit_cap(self):
        self.assertLess(len(self.records(MANY, "-a", "-c2")), len(self.records(MANY, "-a")))

    def test_share(self):
        self.assertEqual([self.record(NEAR, "-z", share).tags.get("XA") for share in ("0.7", "0.99")],
                         ["two,+6201,100M,1;", None])

    def test_scored(self):
        tags = self.record(NEAR, "-u", "-h9").tags
        self.assertEqual((tags.get("XA"), tags["XB"]), (None, "two,+6201,100M,1,95,0;"))

    def test_secondary_records(self):
        first, second = self.records(NEAR, "-a")
        self.assertEqual((first.contig, "XA" in first.tags), ("one", False))
        self.assertEqual((second.flag, second.contig, second.letters, second.mapq), (SECONDARY, "two", "*", 0))


class Pieces(Options):
    def test_clips_and_flags(self):
        for options, flag, cigar in (([], SUPPLEMENTARY, "H"), (["-Y"], SUPPLEMENTARY, "S"), (["-M"], SECONDARY, "H")):
            _, piece = self.records(SPLIT, *options)
            self.assertEqual((piece.flag, piece.cigar[-1], "SA" in piece.tags), (flag, cigar, True))
            self.assertEqual(piece.letters, SPLIT if cigar == "S" else SPLIT[:piece.end - piece.position])

    def test_five_prime(self):
        self.assertGreater(self.record(SPLIT).position, 4000)
        self.assertEqual(self.record(SPLIT, "-5").position, 1001)
        self.assertGreater(self.record(reverse_complement(SPLIT), "-5").position, 4000)

    def test_a_piece_keeps_its_mapq(self):
        read = TWICE[:90] + UNIQUE[3000:3060]
        self.assertEqual([record.mapq for record in self.records(read)], [0, 0])
        for option in ("-q", "-5"):
            self.assertGreater(self.records(read, option)[1].mapq, 30)


class Pairing(Options):
    def test_rescue(self):
        seedless = substitute(UNIQUE[300:400], *range(8, 100, 11))
        self.assertEqual(self.pair(UNIQUE[:100], seedless, "-k19")[1].position, 301)
        self.assertTrue(self.pair(UNIQUE[:100], seedless, "-k19", "-S")[1].flag & UNMAPPED)

    def test_no_pairing(self):
        self.assertTrue(self.pair(UNIQUE[:100], UNIQUE[300:400])[0].flag & PROPER)
        first, _ = self.pair(UNIQUE[:100], UNIQUE[300:400], "-SP")
        self.assertEqual((first.flag & (PROPER | MATE_REVERSE), first.mate_position, first.length),
                         (MATE_REVERSE, 301, 400))

    def test_unpaired_penalty(self):
        anchor = GENOME["two"][5900:6000]
        self.assertEqual([self.pair(anchor, NEAR, *options)[1].contig for options in ([], ["-U0"], ["-P"])],
                         ["two", "one", "one"])

    def test_insert_size(self):
        self.assertEqual([bool(self.pair(UNIQUE[:100], UNIQUE[2900:3000], *options)[0].flag & PROPER)
                          for options in ([], ["-I3000"], ["-I3000,100,2990"])], [False, True, False])


class Headers(Options):
    def test_real_tabs(self):
        self.assertEqual(self.record(NEAR, "-R", "@RG\tID:a b\tSM:s").tags["RG"], "a b")

    def test_extra_lines(self):
        self.write("lines.txt", "\ufeff@RG\tID:x\tSM:s\r\n\r\n@CO\tfrom a file\r\n")
        header = self.map("-H", r"@CO\tgiven", "-H", "lines.txt", "-").header
        self.assertEqual(header[4:-1], ["@CO\tgiven", "@RG\tID:x\tSM:s", "@CO\tfrom a file"])

    def test_a_dictionary_replaces_ours(self):
        self.shell("samtools dict -a build -o ref.dict ref.fa")
        lines = self.read("ref.dict").decode().splitlines()
        self.assertEqual(Sam(self.shell('"$SWATHE" map -H <(cat ref.dict) ref.fa -').stdout).header[:-1], lines)
        self.assertEqual(self.map("--sort", "-H", "ref.dict", "-").header[0], "@HD\tVN:1.0\tSO:coordinate")
        self.assertEqual(self.map("-H", r"@HD\tVN:1.5\tSO:coordinate", "-").header[0], "@HD\tVN:1.5\tGO:query")
        for wrong in (lines[:-1], lines + lines[-1:], lines[::-1],
                      [line.replace("LN:3600", "LN:36") for line in lines]):
            self.assert_refused(["map", "-H", self.write("wrong.dict", "\n".join(wrong)), "ref.fa", "-"], "-H", "@SQ")

    def test_bad_lines(self):
        for line in ("@XY", r"@RG\tSM:s", r"@SQ\tone", "absent.txt", self.write("text.txt", "words")):
            self.assert_refused(["map", "-H", line, "no-index", "-"], line)

    def test_comments(self):
        cases = [("BC:Z:AC GT\tXi:i:-5\tXf:f:1.5\tXb:B:C,1,2", "BC:Z:AC GT\tXi:i:-5\tXf:f:1.5\tXb:B:C,1,2"),
                 ("1:N:0:ACGT", "CO:Z:1:N:0:ACGT"), ("1:N:0:A RX:Z:AC BX:Z:T-1", "RX:Z:AC\tBX:Z:T-1\tCO:Z:1:N:0:A"),
                 ("Xi:i:1x\tXb:B:C,256\tCO:Z:note", "CO:Z:Xi:i:1x Xb:B:C,256 note"),
                 ("NM:i:9\tRX:Z:A\tRX:Z:C", "RX:Z:A"),
                 ("RG:Z:own\tRX:Z:" + "A" * 5000, "RX:Z:" + "A" * 5000), ("", "")]
        self.write("tagged.fq", fastq(Read(f"a {comment}", SPLIT) for comment, _ in cases))
        bare = self.map("-R", r"@RG\tID:g", "tagged.fq").lines
        wanted = [f"{line}\t{cases[i // 2][1]}".rstrip() for i, line in enumerate(bare)]
        for name in ("tagged.sam", "tagged.bam"):
            self.swathe("map", "-C", "-R", r"@RG\tID:g", "-o", name, "ref.fa", "tagged.fq")
            self.assertEqual(self.view(name).lines, wanted)
        self.assert_refused(["map", "-C", "ref.fa", self.write("bell.fq", "@a \a\nA\n+\nI\n")], "record 1", "control")


class Others(Options):
    def test_tuning_is_said_to_have_no_effect(self):
        for option in "dryDWm":
            self.assertIn(f"-{option} has no effect", self.swathe("mem", f"-{option}", "1", "ref.fa", "-").stderr)

    def test_what_cannot_be_obeyed_is_refused(self):
        for options in (["-x", "pacbio"], ["-V"]):
            self.assert_refused(["mem", *options, "ref.fa", "-"], f"{options[0]} is not supported")

    def test_verbosity(self):
        said = [self.swathe("mem", "-v", level, "ref.fa", "-",
                            input=fastq([Read("a", NEAR), Read("b", "")]).encode()).stderr
                for level in (1, 2, 3, 4)]
        self.assertEqual([text.count("\n") for text in said[:3]], [0, 1, 2])
        self.assertIn("stage", said[3])
        self.assertNotRegex("".join(said), "[\r\033]")

    def test_version(self):
        self.assertRegex(self.swathe("--version").stdout, rb"^swathe \d+\.\d+\.\d+\n$")

    def test_the_command_lines_of_pipelines(self):
        pairs = varied_pairs(GENOME, 300) + [pair_from("far", UNIQUE[:9000])]
        self.write_pairs(pairs)
        self.shell(r"""
            bwa() { "$SWATHE" "$@"; }
            group='@RG\tID:a\tSM:s\tLB:l\tPL:ILLUMINA'
            mkdir bwa; gzip -k ref.fa r_1.fq r_2.fq; samtools import -o u.bam r_1.fq r_2.fq
            bwa index -p bwa/genome -a bwtsw -6 ref.fa.gz
            bwa mem -K 100000000 -Y -R "$group" -t 16 bwa/genome r_1.fq.gz r_2.fq.gz | samtools sort -o 0.out -
            bwa mem -K 100000000 -Y -B 3 -R "$group" -t 16 bwa/genome r_1.fq.gz r_2.fq.gz >1.out
            samtools fastq u.bam | bwa mem -K 100000000 -p -v 3 -t 16 -Y ref.fa /dev/stdin - >2.out
            samtools fastq u.bam | bwa mem -t 16 -p -K 150000000 -Y ref.fa - >3.out
            bwa mem -5SP -T0 -t16 ref.fa r_1.fq r_2.fq -o 4.out
            bwa mem -SP5M ref.fa r_1.fq r_2.fq -f 5.out
            bwa mem -c 250 -M -t 16 -R "$group" -v 1 ref.fa <(zcat r_1.fq.gz) <(zcat r_2.fq.gz) >6.out""")
        for number in range(7):
            reads = self.view(f"{number}.out").primaries
            self.assertEqual(sorted(read.name for read in reads), sorted([first.name for first, _ in pairs] * 2))
            self.assertEqual(any(read.flag & PROPER for read in reads), number not in (4, 5))


if __name__ == "__main__":
    unittest.main()
