"""Sorting, indexing, marking duplicates and reporting, against samtools."""
import json
import random
import re
import statistics
import unittest
from collections import Counter
from html.parser import HTMLParser

from support import (DUPLICATE, MATE_UNMAPPED, PROPER, READ1, READ2, REVERSE, UNMAPPED, Case, Read, Sam, draw,
                     reverse_complement, varied_genome, varied_pairs)

GENOME = varied_genome()


def crowded_pairs(count, seed):
    """Pairs of every orientation and of several lengths, from so few places that most have a rival."""
    rng = random.Random(seed)

    def read(name):
        contig, begin = GENOME[rng.choice(["one", "one", "two"])], 1000 + 10 * rng.randrange(4) + 300 * rng.randrange(2)
        letters = contig[begin:begin + rng.choice([80, 90])]
        letters = rng.choice([letters, reverse_complement(letters)])
        letters = rng.choice([letters] * 5 + [draw(rng, 10) + letters[10:], draw(rng, 80)])
        return Read(name, letters, rng.choice("+5I") * len(letters))
    return [(read(f"c{i}"), read(f"c{i}")) for i in rng.sample(range(count), count)]


class Finishing(Case):
    genome = GENOME

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.pairs = varied_pairs(GENOME, 4000) + crowded_pairs(2000, 1)
        cls.files = cls.write_pairs(cls.pairs)
        cls.swathe("map", "-o", "plain.sam", "ref.fa", *cls.files)
        cls.execute("samtools", "sort", "-o", "theirs.bam", "plain.sam")
        cls.plain, cls.sorted = Sam(cls.read("plain.sam")), cls.view("theirs.bam")


class Sorting(Finishing):
    def test_the_order_is_samtools_in_any_memory(self):
        for options in ([], ["--memory", "64K", "-t1"], ["--memory", "1M", "-t3", "-K", "5000"]):
            with self.subTest(options):
                sam = self.map("--sort", *options, *self.files)
                self.assertEqual(sam.header[0], "@HD\tVN:1.6\tSO:coordinate")
                self.assert_same_lines(sam.lines, self.sorted.lines)

    def test_a_record_larger_than_the_memory(self):
        reads = [Read("short", GENOME["two"][:50]), Read("long", GENOME["one"][:19000])]
        records = self.map_reads(reads, "--sort", "--memory", "64K", "-t8").records
        self.assertEqual([(r.name, r.letters, None) for r in records], reads[::-1])

    def test_the_bam_index_is_samtools(self):
        for level in ("0", "1"):
            self.swathe("map", "--sort", "--level", level, "-o", "ours.bam", "ref.fa", *self.files)
            self.assert_same_lines(self.view("ours.bam").lines, self.sorted.lines)
            self.execute("samtools", "index", "ours.bam", "theirs.bai")
            self.assertEqual(self.read("ours.bam.bai"), self.read("theirs.bai"))

    def test_the_cram_index_finds_regions(self):
        self.swathe("map", "--sort", "-o", "ours.cram", "ref.fa", *self.files)
        self.execute("samtools", "index", "theirs.bam")
        for region in ("one:1000-1200", "two", "three:3000-3001", "*"):
            wanted = self.view("theirs.bam", region).fields
            self.assertTrue(wanted)
            self.assert_same_lines(self.view("ours.cram", "-T", "ref.fa", region).fields, wanted)

    def test_no_reads(self):
        self.swathe("map", "--sort", "--mark-duplicates", "--report", "none.html", "-o", "none.bam", "ref.fa", "-")
        self.assertEqual(self.view("none.bam", "one:1-100").lines, [])

    def test_a_stale_index_goes(self):
        self.write("again.bam.csi", "stale")
        self.swathe("map", "--sort", "-o", "again.bam", "ref.fa", "-")
        self.assertEqual([path.name for path in self.folder.glob("again.bam.*")], ["again.bam.bai"])
        self.swathe("map", "-o", "again.bam", "ref.fa", "-")
        self.assertEqual(list(self.folder.glob("again.bam.*")), [])

    def test_contradictions(self):
        for options, phrase in ((["--sort", "-o", "a.paf"], "PAF"), (["--level", "3"], "--level"),
                                (["--sort", "--memory", "4"], "unit"), (["--metrics", "m"], "--mark-duplicates"),
                                (["--report", "r.txt"], ".html"), (["--report", "a.html", "-o", "./a.html"], "two"),
                                (["--mark-duplicates", "--metrics", "r_1.fq"], "overwrite")):
            self.assert_refused(["map", *options, "no-index", *self.files], phrase)


class Marking(Finishing):
    def markdup(self, name):
        self.shell(f"samtools fixmate -m {name} - | samtools sort | samtools markdup -f counts.txt - marked.bam")
        return self.marked(self.view("marked.bam"))

    @staticmethod
    def marked(sam):
        return sorted((record.name, record.flag) for record in sam.records if record.flag & DUPLICATE)

    def test_pairs_are_marked_as_samtools_marks_them(self):
        wanted = self.markdup("plain.sam")
        self.assertGreater(len(wanted), 2000)
        for options, unmarked in ((["--sort"], self.sorted), (["--sort", "--memory", "64K", "-t3"], self.sorted),
                                  ([], self.plain)):
            with self.subTest(options):
                sam = self.map("--mark-duplicates", *options, *self.files)
                self.assert_same_lines(self.marked(sam), wanted)
                self.assert_same_lines([(r.flag & ~DUPLICATE, r.line.split("\t", 2)[::2]) for r in sam.records],
                                       [(r.flag, r.line.split("\t", 2)[::2]) for r in unmarked.records])

    def test_single_reads_too(self):
        self.swathe("map", "-o", "single.sam", "ref.fa", self.files[0])
        self.assert_same_lines(self.marked(self.map("--mark-duplicates", self.files[0])), self.markdup("single.sam"))

    def test_metrics(self):
        self.markdup("plain.sam")
        theirs = dict(re.findall(r"^([A-Z_ ]+): (\d+)$", self.read("counts.txt").decode(), re.MULTILINE))
        self.swathe("map", "--sort", "--mark-duplicates", "-o", "ours.bam", "ref.fa", *self.files)
        names, row = (line.split("\t") for line in self.read("ours.bam.duplicates.tsv").decode().splitlines())
        ours = dict(zip(names, row))
        for name, factor, other in (("unpaired_reads", 1, "SINGLE"), ("pairs", 2, "PAIRED"),
                                    ("unpaired_duplicates", 1, "DUPLICATE SINGLE"),
                                    ("pair_duplicates", 2, "DUPLICATE PAIR")):
            self.assertEqual(int(ours[name]), int(theirs[other]) // factor)
        self.assertAlmostEqual(int(ours["estimated_library_size"]), int(theirs["ESTIMATED_LIBRARY_SIZE"]), delta=20)

    def test_duplicates_cross_lanes_but_not_libraries(self):
        lanes = [self.write_pairs(crowded_pairs(300, 5), stem) for stem in "abc"]
        groups = [rf"-R@RG\tID:{name}\tLB:{library}" for name, library in ("ax", "by", "cx")]
        sam = self.map("--mark-duplicates", "--metrics", "m.tsv", *groups, *lanes[0], "+", *lanes[1], "+", *lanes[2])
        counts = Counter(record.tags["RG"] for record in sam.records if record.flag & DUPLICATE)
        alone = len(self.marked(self.map("--mark-duplicates", *lanes[0])))
        mapped = [r for r in sam.primaries if r.tags["RG"] == "c" and not r.flag & UNMAPPED]
        self.assertEqual((counts["b"], counts["a"] + counts["c"]), (alone, alone + len(mapped)))
        self.assertTrue(all(r.flag & DUPLICATE for r in mapped if not r.flag & MATE_UNMAPPED))
        self.assertEqual([line[:2] for line in self.read("m.tsv").splitlines()[1:]], [b"x\t", b"y\t"])


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = Counter(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1

    def handle_data(self, data):
        self.texts.append(data)


class Reporting(Finishing):
    def test_the_figures_are_those_of_the_records(self):
        sam = self.map("--report", "r_mqc.json", "--mark-duplicates", "-R", r"@RG\tID:a\tSM:s", *self.files)
        report = json.loads(self.read("r_mqc.json"))
        reads = sam.primaries
        mapped = [r for r in reads if not r.flag & UNMAPPED]
        inserts = [abs(r.length) for r in mapped if r.flag & PROPER and r.flag & READ1]
        for name, part, whole in (("mapped", mapped, reads), ("mapq_20", [r for r in mapped if r.mapq >= 20], reads),
                                  ("proper", inserts * 2, reads),
                                  ("split", [r for r in mapped if "SA" in r.tags], mapped),
                                  ("clipped_reads", [r for r in mapped if "S" in r.cigar], mapped),
                                  ("duplicates", [r for r in mapped if r.flag & DUPLICATE], mapped)):
            self.assertAlmostEqual(report["data"]["s"][name], 100 * len(part) / len(whole), 3, name)
        self.assertEqual(report["data"]["s"]["insert_median"], statistics.median_low(inserts))

        seen, clipped, wrong = Counter(), Counter(), Counter()
        for record in (r for r in mapped if r.flag & READ2):
            kinds, place = "".join(kind * length for length, kind in record.operations), record.position - 1
            offset = 0
            for kind in kinds:
                if kind != "D":
                    cycle = len(record.letters) - 1 - offset if record.flag & REVERSE else offset
                    letter = record.letters[offset]
                    seen[cycle] += 1
                    clipped[cycle] += kind == "S"
                    wrong[cycle] += kind == "M" and (letter == "N" or letter != GENOME[record.contig][place])
                offset, place = offset + (kind != "D"), place + (kind in "MD")
        charts = {name: chart["series"][-1]["y"] for name, chart in report["charts"].items()}
        for cycle in range(100):
            self.assertAlmostEqual(charts["clipping_by_cycle"][cycle], 100 * clipped[cycle] / seen[cycle], 3)
            self.assertAlmostEqual(charts["mismatches_by_cycle"][cycle],
                                   100 * wrong[cycle] / (seen[cycle] - clipped[cycle]), 3)

    def test_a_report_leaves_the_records_alone(self):
        self.assert_same_lines(self.map("--report", "r.html", *self.files).lines, self.plain.lines)

    def test_names_stay_text(self):
        name = "</title><script>alert('é')</script> &amp; \"x\""
        for report in ("n.html", "n_mqc.json"):
            self.map_pairs(self.pairs[:200], "--report", report, "-R", rf"@RG\tID:a\tSM:{name}")
        page = Page(self.read("n.html").decode())
        self.assertIn(name, page.texts)
        self.assertEqual((page.tags["script"], page.tags["svg"]), (0, 5))
        report = json.loads(self.read("n_mqc.json"))
        self.assertEqual(report["sample"], name)
        self.assertNotRegex("".join(report["data"]), "[<>&\"']")


if __name__ == "__main__":
    unittest.main()
