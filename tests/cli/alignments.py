"""The reader and writer of multiple alignments, through swathe msa --convert."""
import gzip
import random
import unittest

from support import Case, draw, fasta

ROWS = {"alpha": "MKV-LAagw", "beta/1-8": "MRVQL-AGW", "c": "--VQIAA*W"}
FILES = {
    "fasta": fasta(ROWS),
    "clustal": "CLUSTAL W (1.83) multiple sequence alignment\n\n\nalpha     MKV-L 4\nbeta/1-8  MRVQL 5\n"
               "c         --VQI 3\n            * :\n\nalpha     Aagw 8\nbeta/1-8  -AGW 8\nc         AA*W 7\n",
    "stockholm": "# STOCKHOLM 1.0\n#=GF ID toy\n#=GS alpha AC P1\nalpha MKV-L\n#=GR alpha SS HHH-H\nbeta/1-8 MRVQL\n"
                 "c --VQI\n#=GC RF xxx.x\n\nalpha Aagw\nbeta/1-8 -AGW\nc AA*W\n#=GC RF .xxx\n//\n",
    "interleaved": " 3 9\nalpha     MKV-L\nbeta/1-8  MRVQL\nc         --VQI\n\nAa gw\n-A GW\nAA *W\n",
    "sequential": "3 9\nalpha MKV-L\nAagw\nbeta/1-8 MRVQL\n-AGW\nc --VQI\nAA*W\n",
}


class Alignments(Case):
    def convert(self, text, form="fasta"):
        data = text if isinstance(text, bytes) else text.encode()
        return self.swathe("msa", "--convert", "--format", form, "-", input=data).stdout.decode()

    def test_every_format_as_people_save_it(self):
        for form, text in FILES.items():
            for saved in (text, text.replace("\n", "\r\n"), "\ufeff\n" + text.rstrip(), text.replace("\n", " \n\n"),
                          gzip.compress(text.encode())):
                with self.subTest(form=form, saved=saved):
                    self.assertEqual(self.convert(saved), fasta(ROWS))

    def test_phylip_names_of_ten_characters(self):
        self.assertEqual(self.convert("2 4\nH. sapiensAC-T\nPan panis ACGT\n"),
                         fasta({"H. sapiens": "AC-T", "Pan panis": "ACGT"}))

    def test_phylip_dots_repeat_the_first_row(self):
        self.assertEqual(self.convert("2 4\na AC-T\nb .G..\n"), fasta({"a": "AC-T", "b": "AG-T"}))
        self.assertEqual(self.convert("2 4\na AC.T\nb .G.T\n"), fasta({"a": "AC.T", "b": ".G.T"}))

    def test_round_trips(self):
        rng = random.Random(1)
        text = fasta({f"{'long' * (i % 5)}name{i}": draw(rng, 2500, "ACGTacgt-") for i in range(40, 0, -1)})
        for form in "clustal", "stockholm", "phylip":
            self.assertEqual(self.convert(self.convert(text, form)), text, form)

    def test_names_with_spaces(self):
        described = fasta({"a first (one)": "AC", "b <second>": "AG"})
        self.assertEqual(self.convert(self.convert(described, "stockholm")), described)
        self.assertEqual(self.convert(described, "phylip"), " 2 2\na         AC\nb         AG\n")
        self.assertEqual(self.convert(fasta({"Mus a": "AC", "Mus b": "A."}), "phylip"),
                         " 2 2\nMus_a     AC\nMus_b     A-\n")

    def test_stockholm_keeps_its_name_and_reference(self):
        lines = self.convert(FILES["stockholm"], "stockholm").splitlines()
        self.assertIn("#=GF ID toy", lines)
        self.assertEqual(lines[-2].split(), ["#=GC", "RF", "xxx.x.xxx"])

    def test_clustal_marks_conservation(self):
        self.assertEqual(self.convert(fasta({"a": "WSCW-", "b": "WTSDA"}), "clustal").splitlines()[-1][10:], "*:.  ")

    def test_format_follows_the_ending(self):
        self.swathe("msa", "--convert", "-o", "out.sto", self.write("in.fa", FILES["fasta"]))
        self.assertTrue(self.read("out.sto").startswith(b"# STOCKHOLM 1.0\n"))

    def test_refusals(self):
        for text, *phrases in [("", "no sequences"),
                               ("hello\n", "not FASTA, Clustal, Stockholm or PHYLIP"),
                               (">a\nAC\n>b\nA\n", "record 2 (b)", "1 columns"),
                               (">a\nAC\n>b\nAC\n>a\nAG\n", "record 3 (a)", "repeated"),
                               (">a\nAC\n>\nAC\n", "record 2 has no name"),
                               (">a\nA7\n", "record 1 (a)", "'7'"),
                               ("CLUSTAL\n\na AC\na AG\n", "record 2 (a)", "repeated"),
                               (FILES["clustal"].replace("c         AA*W 7\n", ""), "record 3 (c)"),
                               (FILES["clustal"].replace("beta/1-8  -AGW", "delta -AGW"), "line 10 (delta)"),
                               (FILES["stockholm"][:-3], "cut off"),
                               (FILES["stockholm"] * 2, "several alignments"),
                               (FILES["interleaved"] * 2, "several alignments"),
                               (FILES["stockholm"].replace(".xxx\n", "x\n"), "RF line"),
                               ("2 4\na ACGT\nb ACG\n", "record 2 (b)", "header says 4"),
                               ("3 4\na ACGT\nb ACGT\n", "2 sequences"),
                               (">a b\nA\n>a c\nA\n>a_b\nA\n", "record 3 (a_b)"),
                               (">#a\nA\n", "Stockholm cannot hold")]:
            with self.subTest(text):
                self.assert_refused(["msa", "--convert", "-o", "no.sto", self.write("bad", text)], *phrases)


if __name__ == "__main__":
    unittest.main()
