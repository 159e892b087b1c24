"""Broken input or a failed write gives one line that names the cause, and no output that looks complete."""
import bz2
import gzip
import lzma
import os
import resource
import signal
import subprocess
import unittest

from support import BGZF_END, PATIENCE, SWATHE, Case, Read, bgzf, fastq, varied_genome, varied_pairs

GENOME = varied_genome()
PAIRS = varied_pairs(GENOME, 10000)
READS = [first for first, _ in PAIRS]
TEXT = fastq(READS).encode()
GOOD = fastq(READS[:2])


class BrokenInput(Case):
    genome = GENOME

    def assert_file_refused(self, content, *phrases):
        self.assert_refused(["map", "-o", "out.bam", "ref.fa", self.write("bad.fq", content)], "bad.fq", *phrases)

    def test_a_shorter_mate_file(self):
        for count in (0, 3, 4096, 9999):
            files = [self.write("long.fq", TEXT), self.write("short.fq", fastq(READS[:count]))]
            for order in (files, files[::-1]):
                self.assert_refused(["map", "-o", "out.sam", "ref.fa", *order],
                                    f"short.fq: the file ends after record {count},")

    def test_mates_with_other_names(self):
        pairs = PAIRS[:9000] + [(READS[1], READS[2])]
        self.assert_refused(["map", "-o", "out.bam", "ref.fa", *self.write_pairs(pairs)], "record 9001 (r2)", "r1")

    def test_an_output_named_as_if_compressed(self):
        self.assert_refused(["map", "-o", "out.sam.gz", "ref.fa", self.write("good.fq", GOOD)], "would not compress")

    def test_one_file_as_both_mates(self):
        os.link(self.folder / self.write("once.fq", GOOD), self.folder / "twice.fq")
        self.assert_refused(["map", "ref.fa", "once.fq", "twice.fq"], "one file")
        self.assert_refused(["map", "ref.fa", "-", "-"], "one file", input=GOOD.encode())

    def test_cut_gzip(self):
        packed = gzip.compress(TEXT, 1)
        for kept in (5, len(packed) // 2, len(packed) - 1):
            self.assert_file_refused(packed[:kept], "damaged", "record")

    def test_corrupt_gzip(self):
        for packed, at in ((gzip.compress(TEXT, 1), -6), (bgzf(TEXT), -34)):
            damaged = bytearray(packed)
            damaged[at] ^= 1
            self.assert_file_refused(bytes(damaged), "damaged", "record")
        self.assert_file_refused(gzip.compress(TEXT, 1) + GOOD.encode(), "damaged")

    def test_bgzf_cut_between_blocks(self):
        self.assert_file_refused(bgzf(TEXT)[:-len(BGZF_END)], "damaged", "end marker")

    def test_a_record_cut_anywhere(self):
        for rest in ("@", "@c", "@c\n", "@c\nACG", "@c\nACGT\n", "@c\nACGT\n+", "@c\nACGT\n+\n", "@c\nACGT\n+\nIII"):
            self.assert_file_refused(GOOD + rest, "record 3", "cut off")

    def test_malformed_records(self):
        for record, reason in (("@c\nACGT\n+\nIII\n", "4 letters but 3 qualities"),
                               ("@c\nACGT\n+\nIIIII\n", "4 letters but 5 qualities"),
                               ("@c\nACGT\nIIII\n", "no '+'"),
                               ("@c\nAC-T\n+\nIIII\n", "'-' is not a nucleotide"),
                               ("@c\nAC\0T\n+\nIIII\n", "0x00"),
                               ("@c\nACGT\n+\nI\x7fII\n", "0x7f is not a quality"),
                               ("stray\n", "must start with '@'")):
            self.assert_file_refused(GOOD + record + GOOD, "record 3", reason)

    def test_names(self):
        for name, rule in (("", "empty"), ("n" * 255, "254"), ("a@b", "'@'"), ("é", "ASCII")):
            self.assert_file_refused(GOOD + fastq([Read(name, "ACGT")]), "record 3", rule)
        self.assertEqual(self.map_reads([Read("n" * 254, "ACGT")]).records[0].name, "n" * 254)

    def test_other_kinds_of_file(self):
        text = GOOD.encode()
        for content, what in ((bz2.compress(text), "bzip2"), (lzma.compress(text), "xz"),
                              (GOOD.encode("utf-16"), "UTF-16"), (gzip.compress(gzip.compress(text)), "twice"),
                              (GOOD.replace("\n", "\r"), "CR"), ("sample,reads\n", "not FASTA or FASTQ")):
            self.assert_file_refused(content, what)

    def test_limits(self):
        self.assert_file_refused(GOOD + fastq([Read("c", "A" * 100001)]), "record 3", "100000")
        self.assert_failed(self.shell('"$SWATHE" map ref.fa <(printf @a; cat /dev/zero)', check=False), "limit")
        self.assert_failed(self.shell('"$SWATHE" map ref.fa <(echo @a; yes ACGT)', check=False), "limit")

    def test_paths(self):
        self.assert_refused(["map", "ref.fa", "absent.fq"], "absent.fq: No such file")
        self.assert_refused(["map", "-o", "", "ref.fa", "-"], "empty")
        self.assert_refused(["map", "ref.fa", "."], "Is a directory")
        self.assert_refused(["map", "-o", "absent/out.bam", "ref.fa", self.write("good.fq", GOOD)], "absent/out.bam")

    def test_options_are_refused_before_the_index_loads(self):
        for options in (["-R", "ID:a"], ["-R", r"@RG\tSM:s"], ["-t", "abc"], ["-Z"], ["--nonsense"], ["-I", "x"]):
            self.assert_refused(["map", *options, "no-index", "-"], " ".join(options))

    def test_an_earlier_output_survives(self):
        self.write("kept.sam", "earlier")
        self.assert_refused(["map", "-o", "kept.sam", "ref.fa", self.write("bad.fq", TEXT[:-9])], "cut off")
        self.assertEqual(self.read("kept.sam"), b"earlier")

    def test_a_stream_gets_no_end_marker(self):
        os.symlink("/dev/stdout", self.folder / "stream.bam")
        done = self.swathe("map", "-o", "stream.bam", "ref.fa", self.write("bad.fq", TEXT[:-9]), check=False)
        self.assert_failed(done, "cut off")
        self.assertFalse(done.stdout.endswith(BGZF_END))


def leak_rule(name):
    """htslib does not free a CRAM stream whose last write fails."""
    return {"ASAN_OPTIONS": "detect_leaks=0"} if name.endswith("cram") else {}


class FailedOutput(Case):
    genome = GENOME

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.write("reads.fq", TEXT)
        cls.execute("samtools", "faidx", "ref.fa")

    def test_the_output_is_an_input(self):
        for path in ("reads.fq", "ref.fa", "ref.fa.swathe"):
            before = self.read(path)
            self.assert_refused(["map", "-o", f"./{path}", "ref.fa", "reads.fq"], path, "overwrite")
            self.assertEqual(self.read(path), before)

    def test_a_full_disk(self):
        for ending in ("sam", "bam", "cram"):
            os.symlink("/dev/full", self.folder / f"full.{ending}")
            self.assert_refused(["map", "-o", f"full.{ending}", "ref.fa", "reads.fq"], f"full.{ending}: No space left",
                                env=leak_rule(ending))

    def test_a_write_that_fails_midway_or_at_the_last_byte(self):
        for name in ("out.sam", "out.bam", "out.cram"):
            arguments = ["map", "-t1", "-o", name, "ref.fa", "reads.fq"]  # on more, the size of CRAM varies
            self.swathe(*arguments)
            size = len(self.read(name))
            (self.folder / name).unlink()
            for limit in (size // 2, size - 1):
                self.assert_refused(arguments, name, "File too large", env=leak_rule(name),
                                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))

    def test_a_reader_that_has_gone(self):
        done = self.shell('"$SWATHE" map ref.fa reads.fq | head -c 1', check=False)
        self.assert_failed(done, "standard output: Broken pipe")

    def test_a_signal_leaves_nothing(self):
        (self.folder / "scratch").mkdir()
        before = set(self.folder.rglob("*"))
        command = [SWATHE, "map", "--sort", "--memory", "1M", "--tmp", "scratch", "-o", "out.bam", "ref.fa", "-"]
        with subprocess.Popen(command, cwd=self.folder, bufsize=0, stdin=subprocess.PIPE,
                              stderr=subprocess.DEVNULL) as process:
            process.stdin.write(TEXT * 2)
            process.terminate()
            process.stdin.close()
            self.assertEqual(process.wait(PATIENCE), -signal.SIGTERM)
        self.assertEqual(set(self.folder.rglob("*")), before)

    def test_no_room_to_sort(self):
        arguments = ["map", "--sort", "--mark-duplicates", "--report", "out.html", "-o", "out.bam", "ref.fa",
                     "reads.fq"]
        self.assert_refused(arguments, "temporary folder absent: No such file", env={"TMPDIR": "absent"})
        self.assert_refused(arguments + ["--tmp", ".", "--memory", "1M"], "temporary folder .: File too large",
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500000, 500000)))

    def test_a_side_file_that_fails_takes_the_rest_with_it(self):
        self.assert_refused(["map", "--sort", "--mark-duplicates", "--metrics", "/dev/full", "-o", "out.bam", "ref.fa",
                             "reads.fq"], "No space left")

    def test_lack_of_memory(self):
        def limit(megabytes):
            return lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))
        if self.swathe("--version", check=False, preexec_fn=limit(400)).returncode:
            self.skipTest("the sanitizers need more address space")
        self.assert_refused(["map", "-t1", "--sort", "--memory", "1G", "-o", "out.bam", "ref.fa", "reads.fq"],
                            "out of memory", preexec_fn=limit(400))


if __name__ == "__main__":
    unittest.main()
