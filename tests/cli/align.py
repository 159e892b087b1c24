"""swathe align and swathe bench, as users run them."""
import gzip
import json
import random
import sys
import unittest
from xml.etree import ElementTree

import support
from support import SWATHE, draw

SVG = "{http://www.w3.org/2000/svg}"
UNIT = ["--match", "1", "--mismatch", "1", "--gap-open", "0", "--gap-extend", "2"]
MATRIX = "# transitions\n   A  C  G  T\nA  2 -2 -1 -2\nC -2  2 -2 -1\nG -1 -2  2 -2\nT -2 -1 -2  2\n"


def mutated(rng, letters, rate):
    return "".join(c if rng.random() > rate else rng.choice(["", c + "A", *"ACGT"]) for c in letters)


def global_score(query, target):
    """Under UNIT."""
    row = [-2 * j for j in range(len(target) + 1)]
    for i, a in enumerate(query):
        last, row = row, [-2 * (i + 1)]
        for j, b in enumerate(target):
            row.append(max(last[j] + (1 if a == b else -1), last[j + 1] - 2, row[j] - 2))
    return row[-1]


class Case(support.Case):
    def setUp(self):
        self.rng = random.Random(1)
        self.write("q.fa", ">q\nATCGG\n")
        self.write("t.fa", ">t\nAGTCG\n")

    def fasta(self, name, sequences):
        return self.write(name, support.fasta({f"{name[0]}{i}": letters for i, letters in enumerate(sequences)}))

    def output(self, *words, **options):
        return self.swathe(*words, **options).stdout.decode(errors="replace")

    def rows(self, *words, **options):
        return [line.split("\t") for line in self.output(*words, **options).splitlines() if line[0] not in "#@"]

    def svg_texts(self, name):
        return [element.text for element in ElementTree.parse(self.folder / name).iter(SVG + "text")]


class Align(Case):
    def test_all_against_all_is_right_and_in_order_on_any_threads(self):
        for query_count, target_count in (70, 60), (2, 4500):
            queries = [draw(self.rng, self.rng.randrange(12)) for _ in range(query_count)]
            targets = [draw(self.rng, self.rng.randrange(12)) for _ in range(target_count)]
            files = self.fasta("q.fa", queries), self.fasta("t.fa", targets)
            expected = [[f"q{i}", f"t{j}", str(global_score(query, target))]
                        for i, query in enumerate(queries) for j, target in enumerate(targets)]
            self.assert_same_lines(self.rows("align", "-t", "3", "--score-only", *UNIT, *files), expected)
            self.assert_same_lines([row[:3] for row in self.rows("align", "-t", "1", *UNIT, *files)], expected)

    def test_pairs_are_the_same_on_any_tier_and_must_match_in_number(self):
        queries = [draw(self.rng, 40) for _ in range(5000)]
        targets = [mutated(self.rng, query, 0.1) for query in queries]
        files = self.fasta("q.fa", queries), self.fasta("t.fa", targets)
        rows = self.rows("align", "--paired", *UNIT, *files)
        self.assertEqual(rows[4999][:3], ["q4999", "t4999", str(global_score(queries[-1], targets[-1]))])
        scalar = {"SWATHE_SIMD": "scalar"}
        self.assert_same_lines(rows, self.rows("align", "--paired", *UNIT, *files, env=scalar))
        for count in 4096, 4999:
            fewer = self.fasta("fewer.fa", targets[:count])
            for order in ("q.fa", fewer), (fewer, "q.fa"), ("--format", "sam", "q.fa", fewer):
                self.assert_refused(["align", "--paired", "-o", "out", *order], f"fewer.fa ends after {count} records")

    def test_formats(self):
        words = "align", "--mode", "local", *UNIT, "q.fa", "t.fa"
        self.assertEqual(self.rows(*words), ["q t 3 1 4 2 5 3M".split()])
        self.assertEqual(self.rows(*words, "--ends-only"), ["q t 3 4 5".split()])
        self.assertEqual(self.rows(*words, "--format", "paf"),
                         ["q 5 1 4 + t 5 2 5 3 3 255 NM:i:0 AS:i:3 cg:Z:3M".split()])
        self.assertEqual(self.rows(*words, "--format", "sam"),
                         ["q 0 t 3 255 1S3M1S * 0 0 ATCGG * NM:i:0 AS:i:3".split()])
        self.assertIn("q 2 TCG 4\n    |||\nt 3 TCG 5\n", self.output(*words, "--format", "text"))
        self.assertEqual([row[2] for row in self.rows(*words, "--best", "2")], ["3", "1"])
        words = "align", *UNIT, "q.fa", "t.fa"
        self.assertIn("\nA   -2   [1] [-1]  -3   -5   -7 \n", self.output(*words, "--table"))
        self.assertEqual([row[7] for row in self.rows(*words, "--ties")], ["1M1D2M1I1M", "1M1D3M1I"])
        self.assertEqual(self.rows(*words, "--free-ends", "query-end,target-start"), ["q t 2 0 4 1 5 4M".split()])

    def test_samtools_agrees_with_the_sam(self):
        targets = [draw(self.rng, 300) for _ in range(3)]
        reads = [mutated(self.rng, targets[i % 3][50:200], 0.1).replace("ACG", "ANG").lower() for i in range(30)] + [""]
        self.write("q.fq", "".join(f"@r{i}\n{read}\n+\n{'I' * len(read)}\n" for i, read in enumerate(reads)))
        for mode in "local", "fit", "global":
            rows = self.rows("align", "--mode", mode, "--format", "sam", "q.fq", self.fasta("t.fa", targets))
            primary = [(row[1], row[2]) for row in rows if row[1] != "256"]
            self.assertEqual(primary, [("0", f"t{i % 3}") for i in range(30)] + [("4", "*")])
            self.output("align", "--mode", mode, "--format", "sam", "-o", "out.sam", "q.fq", "t.fa")
            checked = self.execute("samtools", "calmd", "out.sam", "t.fa")
            self.assertEqual(checked.stderr, "")

    def test_sam_refuses_what_it_cannot_hold(self):
        sam = ["align", "--format", "sam"]
        self.assert_refused([*sam, "q.fa", self.write("twice.fa", ">t\nAC\n>t\nAG\n")], "records 1 and 2")
        self.assert_refused([*sam, "q.fa", self.write("name.fa", ">t(1)\nAC\n")], "name.fa: record 1 (t(1))")
        self.assert_refused([*sam, self.write("name.fa", ">@SQ\nAC\n"), "t.fa"], "name.fa: record 1 (@SQ)")
        self.assert_refused([*sam, "--matrix", "PAM30", "q.fa", "t.fa"], "nucleotides")
        self.assertEqual(self.output(*sam, "q.fa", self.write("same.fa", ">t\nAC\n>t\nAC\n")).count("@SQ"), 1)

    def test_scoring_files_as_people_save_them(self):
        lines = MATRIX.splitlines()
        for content in (MATRIX, "\ufeff" + MATRIX.lower().replace("\n", "\r\n\r\n"), MATRIX.replace("  ", "\t"),
                        gzip.compress(MATRIX.encode()), "\n".join(lines[:2] + lines[:1:-1]),
                        MATRIX.replace("\n", "\r")):
            self.write("m", content)
            rows = self.rows("align", "--mode", "local", "--matrix", "m", "-", "t.fa", input=b">q\naucgg")
            self.assertEqual(rows[0][2], "6")
        self.fasta("long.fa", ["ATCGGAAAAAAA"])
        self.write("g", "# costs\n9\n10\n")
        self.assertEqual(self.rows("align", "--gap-table", "g", "q.fa", "long.fa")[0][2], "-5")
        second_piece = "--gap-open2", "8", "--gap-extend2", "1"
        self.assertEqual(self.rows("align", *second_piece, "q.fa", "long.fa")[0][2], "-5")
        bits = self.fasta("bits.fa", ["0110" * 30])
        self.assertEqual(self.rows("align", "--alphabet", "01", bits, bits)[0][2], "240")

    def test_bad_input_is_named(self):
        for content, part in ((MATRIX[:-14], "no row for T"),
                              (MATRIX.replace("C -2  2", "C -2"), "line 4: row C has 3"),
                              (MATRIX.replace("G -1", "G -1.5"), "line 5: -1.5"), (MATRIX + "A 1 1 1 1", "second row"),
                              (MATRIX.replace("T -2", "T 99999999999"), "line 6: 99999999999"), ("", "no matrix"),
                              (MATRIX.replace("G  T", "G  G"), "'G' twice"), (">q1\nACGT\n", "line 1")):
            self.assert_refused(["align", "--matrix", self.write("bad.mat", content), "q.fa", "t.fa"], "bad.mat", part)
        self.assert_refused(["align", "--matrix", "BLOSUM63", "q.fa", "t.fa"], "BLOSUM63")
        self.assert_refused(["align", "--gap-table", self.write("g", "1\n-2\n"), "q.fa", "t.fa"], "g: line 2: -2")
        self.assert_refused(["align", "q.fa", self.fasta("p.fa", ["A", "ACE"])],
                            "p.fa: record 2 (p1), line 3: 'E' at position 3")
        self.assert_refused(["align", "--gap-open", "-3", "q.fa", "t.fa"], "--gap-open -3")
        self.fasta("l.fa", ["A" * 99])
        self.assert_refused(["align", "--match", "16000000", "l.fa", "l.fa"], "(l0)", "could overflow")
        self.assert_refused(["align", "--xdrop", "5", "q.fa", "t.fa"], "extend mode")
        self.assert_refused(["align", "-o", "t.fa", "q.fa", "t.fa"], "overwrite")
        for command in (["align", "q.fa", "t.fa", "--dotplot"], ["bench", "--json"],
                        ["search", "--rounds", "2", "q.fa", "t.fa", "--save-profile"]):
            self.assert_refused([*command, "./both", "-o", "both"], "two outputs")
        self.assert_refused(["align", "--ties", *[self.fasta("l.fa", ["A" * 20000])] * 2], "2^28 cells")

    def test_two_sequences_of_200_kb_align_in_under_200_mb(self):
        query = draw(self.rng, 200000)
        files = self.fasta("q.fa", [query]), self.fasta("t.fa", [mutated(self.rng, query, 0.002)])
        peak = ("import resource, subprocess, sys; subprocess.check_call(sys.argv[1:]);"
                "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)")
        _, row, kilobytes = self.execute(sys.executable, "-c", peak, SWATHE, "align", *files).stdout.splitlines()
        self.assertGreater(int(row.split()[2]), 395000)
        self.assertLess(int(kilobytes), 200000)

    def test_a_dot_plot_has_the_shared_letters_and_keeps_names_as_text(self):
        self.write("x.fa", b"><b>&\xc3\xa9\xff\x01\nATCGG\n")
        self.output("align", "--dotplot", "d.svg", "x.fa", "t.fa")
        self.assertIn("query <b>&\u00e9??", self.svg_texts("d.svg"))
        dots = list(ElementTree.parse(self.folder / "d.svg").iter(SVG + "path"))[-1]
        self.assertEqual(dots.get("d").count("M"), sum(a == b for a in "ATCGG" for b in "AGTCG"))
        self.assert_refused(["align", "--dotplot", "d.svg", self.fasta("two.fa", "AC"), "t.fa"], "exactly one query")


class Bench(Case):
    def test_results_are_saved_and_compared(self):
        for only, unit in ("random-50", "GCUPS"), ("latency/16K", "ns"), ("index-locate", "M rows/s"):
            rows = self.rows("bench", "--seconds", "0.01", "-t", "2", "--only", only, "--json", "a.json")
            self.assertEqual(rows[0][:2], [only, unit])
        self.assertEqual([row[0] for row in self.rows("bench", "--seconds", "0.01", "-t", "2", "--only", "threads")],
                         ["threads/1", "all-threads"])
        saved = json.loads((self.folder / "a.json").read_text())
        self.assertTrue(saved["cpu"] and saved["results"][0]["value"] > 0)
        results = [{"case": "x", "tier": tier, "value": value, "unit": "GCUPS"}
                   for tier, value in (("neon", 7), ("scalar", 1))]
        self.write("b.json", json.dumps({**saved, "cpu": "<A&B>", "results": results}))
        rows = self.rows("bench", "--compare", "a.json", "b.json")
        self.assertIn(["x", "best", "GCUPS", "-", "7.00"], rows)
        self.assertLessEqual({"b.json: <A&B>, 2 threads", "7.0 GCUPS", "not measured"},
                             set(self.svg_texts("swathe-bench.svg")))
        self.write("c.json", json.dumps({**saved, "results": [{**results[0], "unit": "MCUPS"}]}))
        self.assert_refused(["bench", "--compare", "b.json", "c.json"], "c.json: result 1: x is in MCUPS")

    def test_bad_results_are_named(self):
        self.assert_refused(["bench", "--compare", self.write("a.json", "{")], "a.json: line 1")
        self.assert_refused(["bench", "--compare", self.write("a.json", "{}")], "a.json: not from swathe bench")
        self.assert_refused(["bench", "--compare", self.write("a.json", '{"format": 2}')], "later version")
        self.assert_refused(["bench", "--only", "nothing"], "no case")


if __name__ == "__main__":
    unittest.main()
