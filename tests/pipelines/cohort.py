"""The installed workflow gives the records of direct runs, retries a lost job, and resumes."""
import csv
import gzip
import io
import os
import shlex
import unittest
from pathlib import Path

from support import SWATHE, Case, bgzf, fastq, varied_genome, varied_pairs

COHORT = Path(SWATHE).with_name("swathe-cohort")
WORKFLOW = Path(SWATHE).parents[1] / "share/swathe/workflow"
ODD = "it's $(touch x) {a} \\t `b`; \"é\""
OUT = "the results"


class Cohort(Case):
    """Three samples: one of two lanes, one gzipped, and one of single reads with an odd name and path."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        genome = varied_genome()
        cls.index(genome)
        (cls.folder / "ref.fa.swathe").unlink()

        def lane(stem, seed, pack=bytes, mates=(0, 1)):
            pairs = varied_pairs(genome, 3000, seed, f"r{seed}_")
            return [cls.write(f"{stem}_{mate}.fq", pack(fastq(pair[mate] for pair in pairs).encode()))
                    for mate in mates]
        cls.samples = {"first": ("first", [lane("a", 1), lane("b", 2, bgzf)]),
                       "second_one": ("second one", [lane("c", 3, gzip.compress)]),
                       "it_s___touch_x___a___t__b______": (ODD, [lane(ODD, 4, mates=[0])])}
        text = io.StringIO()
        csv.writer(text).writerows([["Sample", "FASTQ 1", "FASTQ 2"]] + [
            [name, *files] for name, lanes in cls.samples.values() for files in lanes])
        cls.write("sheet.csv", "\ufeff" + text.getvalue())

    def command(self, *options, sheet="sheet.csv"):
        return [str(COHORT), "-o", OUT, "-t1", "--shard-reads", "5000", sheet, "ref.fa", *options]

    def wrap_swathe(self, script):
        """Snakemake's options to run the shell code before each call of the program."""
        wrapper = self.folder / self.write("wrapper", f'#!/bin/bash\n{script}\nexec {shlex.quote(SWATHE)} "$@"\n')
        wrapper.chmod(0o755)
        return ["--", "--config", f"swathe={wrapper}"]

    def assert_as_direct(self, ending="bam"):
        for stem, (name, lanes) in self.samples.items():
            name = name.replace("\\", "\\\\")
            groups = [rf"-R@RG\tID:{name}.{i + 1}\tSM:{name}\tLB:{name}\tPL:ILLUMINA" for i in range(len(lanes))]
            direct = self.map("--sort", "--mark-duplicates", *groups,
                              *[word for lane in lanes for word in ["+", *lane]][1:])
            got = self.view(f"{OUT}/{stem}.{ending}", "-T", "ref.fa")
            self.assertEqual(got.header_lines("RG"), direct.header_lines("RG"))
            self.assert_same_lines(*(sam.lines if ending == "bam" else sam.fields for sam in (got, direct)))
            self.assertTrue(self.view(f"{OUT}/{stem}.{ending}", "-T", "ref.fa", "two").lines)
        self.assertEqual(got.header_lines("RG")[0]["SM"], ODD)
        self.assertEqual(list(self.folder.rglob("x")) + list((self.folder / OUT / "work").rglob("*.bam")), [])
        self.assertEqual(len(self.read(f"{OUT}/multiqc_report_data/multiqc_swathe_table.txt").splitlines()), 4)


class Local(Cohort):
    def calls(self, *options, **settings):
        """Runs the workflow, in which one shard dies once, and returns the commands that were started."""
        self.write("calls", "")
        wrapped = self.wrap_swathe('echo "$1" >>../calls; [[ $* == *"--shard 2/"* ]] && mkdir ../died && kill -9 $$')
        self.execute(*self.command(*options, *wrapped), **settings)
        return sorted(self.read("calls").decode().split())

    def test_a_bad_sheet_starts_nothing(self):
        done = self.execute(*self.command(sheet=self.write("bad.csv", "sample,fastq_1\na,a_0.fq\nb,none.fq")),
                            check=False)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "^swathe-cohort: error: .*bad.csv: row 3: .*none.fq.*\n$")
        self.assertEqual(list((self.folder / OUT).glob("logs/*")), [])

    def test_a_run_and_what_follows(self):
        first = self.calls()
        self.assert_as_direct()
        shards = len(list((self.folder / OUT).glob("logs/*.shard-*")))
        self.assertGreater(shards, 4)
        self.assertEqual(first, ["index"] + ["map"] * (shards + 1) + ["merge"] * 3)
        self.assertEqual(self.calls(), [])
        os.utime(self.folder / self.samples["it_s___touch_x___a___t__b______"][1][0][0])
        self.assertEqual(self.calls(), ["map", "merge"])
        self.assertNotIn("index", self.calls("--format", "cram"))
        self.assert_as_direct("cram")


if __name__ == "__main__":
    unittest.main()
