"""swathe index: the references that it reads, and the file that it leaves."""
import gzip
import hashlib
import os
import random
import re
import unittest

from support import Case, Read, draw, fasta, fastq, varied_genome

GENOME = varied_genome()
READS = [Read(f"r{at}", GENOME["one"][at:at + 100]) for at in range(0, 25000, 250)]


class References(Case):
    genome = GENOME

    def mapped_with(self, content, *options):
        self.swathe("index", *options, self.write("other.fa", content))
        sam = self.map_reads(READS, reference="other.fa")
        return sam.header_lines("SQ"), sam.lines

    def test_files_as_people_save_them_give_the_same_result(self):
        clean = fasta(GENOME)
        wanted = self.mapped_with(clean)
        for name, content in {
            "CRLF": clean.replace("\n", "\r\n"),
            "lower case": re.sub(r"(?m)^[A-Z]+$", lambda line: line[0].lower(), clean),
            "one line a contig": "".join(f">{name} a note\n{letters}\n" for name, letters in GENOME.items())[:-1],
            "spaces and blank lines": "\n" + clean.replace("ACGTA", "AC GTA").replace("\n", " \n\n"),
            "byte order mark": "\ufeff" + clean,
            "gzip": gzip.compress(clean.encode()),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.mapped_with(content), wanted)

    def test_the_sample_of_suffixes_changes_no_record(self):
        self.assertEqual(self.mapped_with(fasta(GENOME), "--sample", 32), self.mapped_with(fasta(GENOME)))

    def test_every_contig_is_in_the_header_with_its_md5(self):
        contigs = {"all-n": "N" * 200, "tiny": "A", "HLA-A*01:01": "ACGTRYKMacgtn" * 9, **GENOME}
        header, lines = self.mapped_with(fasta(contigs))
        self.assertEqual([(line["SN"], int(line["LN"]), line["M5"]) for line in header],
                         [(name, len(letters), hashlib.md5(letters.upper().encode()).hexdigest())
                          for name, letters in contigs.items()])
        self.assertEqual(lines[:80], self.map_reads(READS).lines[:80])  # the later reads are in a repeat

    def test_a_reference_with_nothing_to_index_maps_nothing(self):
        self.assertEqual({line.split("\t")[1] for line in self.mapped_with(">n\n" + "N" * 99 + "\n")[1]}, {"4"})

    def test_a_name_that_sam_forbids_is_kept_with_a_warning(self):
        self.assertIn("warning", self.swathe("index", self.write("odd.fa", ">a,b\nACGT\n")).stderr)
        self.assertEqual(self.map_reads(READS, reference="odd.fa").header_lines("SQ")[0]["SN"], "a,b")

    def test_broken_references_are_refused(self):
        for content, phrases in (
            ("", ["no contigs"]),
            ("ACGT\n>a\nACGT\n", ["line 1", "before the first"]),
            (">\nACGT\n", ["line 1", "no name"]),
            (">a\nACGT\n>b\nAC\n>a\nGG\n", ["(a)", "line 5", "line 1"]),
            (">a\n>b\nACGT\n", ["(a)", "empty"]),
            (">a\nACGT\nAC-T\n", ["(a)", "line 3", "'-'"]),
            (">a\n1 ACGT\n", ["(a)", "line 2", "'1'"]),
            (">a\nMEEPQSDPSVEPPLSQETFSDLWKLLPENNVLSPLPSQ\n", ["protein"]),
            (fastq(READS), ["FASTQ"]),
            (gzip.compress(fasta(GENOME).encode())[:-200], ["damaged"]),
        ):
            with self.subTest(phrases):
                self.assert_refused(["index", self.write("bad.fa", content)], "bad.fa", *phrases)


class IndexFile(Case):
    genome = GENOME

    def setUp(self):
        self.write("reads.fq", fastq(READS))

    def test_the_file_does_not_depend_on_threads_or_tier(self):
        self.swathe("index", "-t", 1, "-p", "a", "ref.fa", env={"SWATHE_SIMD": "scalar"})
        self.swathe("index", "-t", 5, "-p", "b", "ref.fa")
        self.assertEqual(self.read("a.swathe"), self.read("b.swathe"))

    def test_loading_mapping_and_building_in_memory_agree(self):
        wanted = self.map("reads.fq").lines
        self.assertEqual(self.map("reads.fq", "--mmap").lines, wanted)
        self.assertEqual(self.map("reads.fq", reference="ref.fa.swathe").lines, wanted)
        done = self.swathe("map", self.write("bare.fa", fasta(GENOME)), "reads.fq")
        self.assertEqual(done.stdout.decode().splitlines()[-len(wanted):], wanted)
        self.assertIn("swathe index bare.fa", done.stderr)

    def test_the_fasta_file_may_be_gone_or_copied(self):
        self.index(GENOME, "moved.fa")
        os.utime(self.folder / "moved.fa", (1, 1))
        self.assertEqual(self.map("reads.fq", reference="moved.fa").lines, self.map("reads.fq").lines)
        (self.folder / "moved.fa").unlink()
        self.assertEqual(self.map("reads.fq", reference="moved.fa").lines, self.map("reads.fq").lines)

    def test_check_shows_what_it_holds(self):
        table = self.swathe("index", "--check", "ref.fa").stdout.decode()
        fields = dict(line.split("\t") for line in table.splitlines())
        bases = sum(map(len, GENOME.values()))
        self.assertEqual([fields[name] for name in ("status", "contigs", "bases", "indexed_bases", "bytes")],
                         ["ok", "3", str(bases), str(bases - 100), str(len(self.read("ref.fa.swathe")))])

    def test_a_stale_index_is_refused(self):
        for prefix, command in (("stale.fa", "swathe index stale.fa"), ("apart", "swathe index -p apart ")):
            self.swathe("index", "-p", prefix, self.write("stale.fa", fasta(GENOME)))
            self.write("stale.fa", fasta(GENOME).replace("AAC", "AAG", 1))
            os.utime(self.folder / "stale.fa", (1, 1))
            self.assert_refused(["map", prefix, "reads.fq"], "stale", command)

    def test_any_damage_is_refused_with_the_command_that_rebuilds(self):
        rng = random.Random(1)
        good = self.read(self.index(GENOME, "hurt.fa") + ".swathe")
        flips = [*range(0, 128, 9), *(rng.randrange(len(good)) for _ in range(10)), len(good) - 1]
        cases = [good[:at] + bytes([good[at] ^ 4]) + good[at + 1:] for at in flips]
        for number, content in enumerate(cases + [b"", good[:50], good[:-1], good + b"\0"]):
            self.write("hurt.fa.swathe", content)
            self.assert_refused(["map", "hurt.fa", "reads.fq"] + ["--mmap"] * (number % 2),
                                "hurt.fa.swathe", "swathe index hurt.fa")
        self.assert_refused(["index", "--check", "hurt.fa"], "damaged")

    def test_a_newer_format_and_bwas_files_are_named(self):
        good = self.read("ref.fa.swathe")
        self.write("new.swathe", good[:8] + b"\x63" + good[9:])
        self.assert_refused(["map", "new", "reads.fq"], "format 99", "newer")
        self.write("theirs.bwt", "")
        self.assert_refused(["map", "theirs", "reads.fq"], "bwa", "swathe index -p theirs")

    def test_a_full_disk_leaves_no_index(self):
        before = set(self.folder.iterdir())
        self.assert_failed(self.shell("ulimit -f 20; $SWATHE index -p full ref.fa", check=False), "full.swathe")
        self.assertEqual(set(self.folder.iterdir()), before)

    def test_a_budget_is_refused_with_the_least_that_works(self):
        name = self.write("large.fa", fasta({"c": draw(random.Random(2), 2000000)}))
        done = self.swathe("index", "--memory", "10M", name, check=False)
        self.assert_failed(done, "at least")
        least = int(re.search(r"at least (\d+)M", done.stderr)[1])
        self.assert_refused(["index", "--memory", f"{least - 1}M", name], f"{least}M")
        self.swathe("index", "--memory", f"{least}M", name)
        self.assertNotIn("sample\t1\n", self.swathe("index", "--check", name).stdout.decode())

    def test_a_hopeless_budget_is_refused_before_a_large_file_is_read(self):
        name = self.write("vast.fa", fasta({name: "ACGT" * 1100000 for name in "abc"}))
        os.truncate(self.folder / name, 3 << 30)  # a hole, which would be an error if it were read
        done = self.swathe("index", "-t1", "--memory", "10M", name, check=False)
        self.assert_failed(done, "needs about")
        self.assertIn(int(re.search(r"about (\d+)M", done.stderr)[1]), range(5000, 7000))


if __name__ == "__main__":
    unittest.main()
