"""swathe distance, tree and dnds."""
import gzip
import itertools
import math
import random
import re
import unittest
from xml.etree import ElementTree

from support import Case, draw, fasta, substitute

TOKEN = re.compile(r"'(?:[^']|'')*'|[(),:;]|[^(),:;]+")
FIVE = "5\na 0 5 9 9 8\nb 5 0 10 10 9\nc 9 10 0 8 7\nd 9 10 8 0 3\ne 8 9 7 3 0\n"
ODD_NAMES = ["Homo sapiens (human)", "a<b>&c", "it's [x]", "strain 12", "p:q,r;"]


def branches(newick):
    """The length and label of each branch, by the set of leaves below it."""
    found, stack, below, label = {}, [set()], None, None
    tokens = iter(TOKEN.findall(newick.strip()))
    for token in tokens:
        if token == "(":
            stack.append(set())
        elif token == ")":
            below, label = frozenset(stack.pop()), ""
        elif token == ":":
            found[below] = (float(next(tokens)), label)
            stack[-1] |= below
            below = None
        elif below and token != ";":
            label = token
        elif token not in ",;":
            below, label = frozenset([token[1:-1].replace("''", "'") if token[0] == "'" else token]), ""
    assert newick.endswith(");\n") and len(stack) == 1
    return found


def path_length(tree, one, other):
    return sum(length for below, (length, _) in tree.items() if (one in below) != (other in below))


def depth(tree, leaf):
    return path_length(tree, leaf, None)


def with_changes(length, transitions, transversions):
    return {"x": "A" * length, "y": ("G" * transitions + "C" * transversions).ljust(length, "A")}


def family(rng, count, length, changes):
    rows = [draw(rng, length, "AACGTTT")]
    while len(rows) < count:
        rows.append(substitute(rng.choice(rows), *rng.choices(range(length), k=changes)))
    return {f"t{i}": row for i, row in enumerate(rows)}


class Piped(Case):
    def text(self, command, given, *options, **how):
        given = fasta(given) if isinstance(given, dict) else given
        given = given.encode() if isinstance(given, str) else given
        return self.swathe(command, *options, "-", input=given, **how).stdout.decode()

    def refused(self, command, given, options, *phrases):
        given = fasta(given) if isinstance(given, dict) else given
        self.assert_refused([command, "-o", "out", *options, self.write("in", given)], *phrases)


class Distances(Piped):
    def between(self, rows, *options):
        return self.text("distance", rows, *options).splitlines()[1].split()[2]

    def test_worked_examples(self):
        ways = ["jc", "jc --variance", "k2p", "jc --gamma 0.5", "jc --gamma 0.5 --variance", "jc --invariant 0.2"]
        for counts, wanted in (((30, 2, 3), "0.188486 0.007653 0.188637 0.244898 0.020913 0.195253"),
                               ((177, 21, 11), "0.206869 0.001453 0.211115 0.276044 0.004379 0.215136"),
                               ((177, 3, 1), "0.022946 0.000133 0.023017 0.023663 0.000150 0.023035")):
            self.assertEqual([self.between(with_changes(*counts), "--model", *way.split()) for way in ways],
                             wanted.split())

    def test_every_model_recovers_a_distance_of_its_own(self):
        """Pairs of bases at their expected frequencies, from the series of exp(Qt)."""
        pi = dict(zip("AGCT", (.3, .2, .1, .4)))
        tn93 = {"AG": 3, "CT": 6}
        for model, rates in (("f81", {}), ("hky", {"AG": 4, "CT": 4}), ("tn93", tn93), ("gtr", tn93),
                             ("gtr", {"AG": 3, "CT": 6, "AC": 4, "GT": .2})):
            q = {a: {b: rates.get(min(a + b, b + a), 1) * pi[b] for b in pi if b != a} for a in pi}
            time = 0.3 / sum(pi[a] * sum(q[a].values()) for a in pi)
            for a in pi:
                q[a][a] = -sum(q[a].values())
            term = joint = {(a, b): pi[a] * (a == b) for a in pi for b in pi}
            for k in range(1, 20):
                term = {(a, b): sum(term[a, c] * q[c][b] for c in pi) * time / k for a, b in term}
                joint = {pair: joint[pair] + term[pair] for pair in joint}
            rows = {"xy"[i]: "".join(pair[i] * round(40000 * joint[pair]) for pair in joint) for i in (0, 1)}
            self.assertAlmostEqual(float(self.between(rows, "--model", model)), 0.3, delta=3e-4, msg=model)
            if model == "tn93":
                rated = [float(self.between(rows, "--model", m, "--gamma=1", "--invariant=.1")) for m in (model, "gtr")]
                self.assertAlmostEqual(*rated, delta=1e-3)

    def test_proteins(self):
        rows = {"x": "ACDEFGHIKLMNPQRSTVWY-X", "y": "WWWWWGHIKLMNPQRSTVWYAA"}
        for options, wanted in (([], -math.log(.75)), (["--model=p"], .25), (["--model=kimura"], -math.log(.7375)),
                                (["--model=jc"], -.95 * math.log(1 - .25 / .95)), (["--gamma=2"], 2 * (.75 ** -.5 - 1)),
                                (["--variance"], .25 / .75 / 20)):
            self.assertEqual(self.between(rows, *options), f"{wanted:.6f}")

    def test_gaps_case_and_rna(self):
        rows = {"x": "acguACGUAC", "y": "ACGTACGNTT", "z": "ACGTACGT--"}
        self.assertEqual(self.between(rows, "--model=p"), "0.222222")
        self.assertEqual(self.between(rows, "--model=p", "--complete-deletion"), "0.000000")

    def test_saturated_and_disjoint_pairs_are_no_numbers(self):
        for model in "jc", "k2p", "f81", "tn93", "gtr":
            self.assertEqual(self.between({"x": "AAAACCCCGGGGTTTT", "y": "ACGT" * 4}, "--model", model), "saturated")
        done = self.swathe("distance", "-", input=b">x\nACGT----\n>y\n----ACGT\n")
        self.assertEqual(done.stdout, b"    2\nx          0.000000 NA\ny          NA 0.000000\n")
        self.assertIn("no column in common", done.stderr)

    def test_a_large_matrix_is_right_on_any_threads_and_tier(self):
        rows = family(random.Random(1), 270, 70, 3)
        text = self.text("distance", rows, "--model=p", "-t3")
        self.assertEqual(self.text("distance", rows, "--model=p", "-t1", env={"SWATHE_SIMD": "scalar"}), text)
        for line in text.splitlines()[1::29]:
            name, *values = line.split()
            self.assertEqual(values, [f"{sum(map(str.__ne__, rows[name], row)) / 70:.6f}" for row in rows.values()])

    def test_bad_input(self):
        self.refused("distance", ">x\nACGT\n>short\nACG\n", [], "short")
        self.refused("distance", {"x": "MKLVEF", "y": "MKLVEW"}, ["--model=k2p"], "for DNA")
        self.refused("distance", with_changes(9, 1, 1), ["--model=kimura"], "for proteins")
        self.refused("distance", with_changes(9, 1, 1), ["--model=gtr", "--variance"], "no variance")
        self.refused("distance", with_changes(9, 1, 1), ["--model=p", "--gamma=1"], "no gamma")
        self.refused("distance", {"x": "AC--", "y": "--GT"}, ["--complete-deletion"], "in: no column")


class Trees(Piped):
    def tree(self, given, *options):
        return branches(self.text("tree", given, *options))

    def test_worked_examples(self):
        self.assertEqual(self.text("tree", FIVE, "--method=upgma"),
                         "((a:2.5,b:2.5):2.083333,(c:3.75,(d:1.5,e:1.5):2.25):0.833333);\n")
        tree, wanted = self.tree(FIVE), branches("(((a:2,b:3):3,c:4):2,d:2,e:1);\n")
        self.assertEqual(len(tree), 7)
        for pair in itertools.combinations("abcde", 2):
            self.assertEqual(path_length(tree, *pair), path_length(wanted, *pair))
        self.assertEqual(self.text("tree", "2\na\nb 3\n"), "(a:1.5,b:1.5);\n")

    def test_roots_keep_every_path(self):
        rng = random.Random(2)
        for count in 3, 4, 9, 30:
            between = [[0]]
            while len(between) < count:  # a random leaf splits in two
                old, kept, new = rng.randrange(len(between)), rng.randint(1, 30), rng.randint(1, 30)
                last = [d + new + kept * (i == old) for i, d in enumerate(between[old])]
                between = [[d + kept * ((i == old) != (j == old)) for j, d in enumerate(row)] + [last[i]]
                           for i, row in enumerate(between)] + [last + [0]]
            matrix = f"{count}\n" + "".join(f"{i} {' '.join(map(str, row))}\n" for i, row in enumerate(between))
            plain, middle, rooted = (self.tree(matrix, *how) for how in ([], ["--midpoint"], ["--outgroup=1"]))
            for tree, (i, j) in itertools.product((plain, middle, rooted), itertools.combinations(range(count), 2)):
                self.assertAlmostEqual(path_length(tree, str(i), str(j)), between[i][j], places=3)
            self.assertAlmostEqual(max(depth(middle, str(i)) for i in range(count)), max(map(max, between)) / 2, 3)
            self.assertIn(frozenset(map(str, range(count))) - {"1"}, rooted)
        for outgroup in "a,b", "c,d,e":
            self.assertEqual(self.text("tree", FIVE, "--outgroup", outgroup),
                             "((a:2,b:3):1.5,(c:4,(d:2,e:1):2):1.5);\n")

    def test_negative_branches(self):
        self.assertEqual(self.text("tree", "3\na\nb 1\nc 1 4\n"), "(a:-1,b:2,c:2);\n")
        self.assertEqual(self.text("tree", "3\na\nb 1\nc 1 4\n", "--no-negative"), "(a:0,b:2,c:2);\n")

    def test_matrices_as_people_save_them(self):
        wanted = self.text("tree", FIVE)
        for matrix in ("\ufeff\n  " + FIVE.replace("\n", "\r\n\r\n"), FIVE.replace(" ", "\t").strip(),
                       gzip.compress(FIVE.encode()), FIVE.replace(" 9 ", " 0.9E1\n  ").replace("10", "10.000"),
                       "5\na\nb 5\nc 9 10\nd 9 10\n8\ne 8 9 7 3\n",
                       "5\na 0\nb 5 0\nc 9 10 0\nd 9 10 8 0\ne 8 9 7 3 0\n"):
            self.assertEqual(self.text("tree", matrix), wanted, matrix)

    def test_names_survive(self):
        rows = dict(zip(ODD_NAMES, family(random.Random(3), 5, 100, 8).values()))
        direct, piped = self.tree(rows, "--svg=t.svg"), self.tree(self.text("distance", rows))
        for pair in itertools.combinations(ODD_NAMES, 2):
            self.assertGreater(path_length(direct, *pair), 0.01)
            self.assertAlmostEqual(path_length(direct, *pair), path_length(piped, *pair), delta=1e-5)
        self.assertLess(set(ODD_NAMES), {node.text for node in ElementTree.fromstring(self.read("t.svg"))})
        for given, name in ("Homo", ODD_NAMES[0]), ("p:q,r;", "p:q,r;"):
            self.assertIn(frozenset(ODD_NAMES) - {name}, self.tree(rows, "--outgroup", given))

    def test_bootstrap(self):
        """A split that rests on a single column is in 1 - 1/e of the replicates, and in a third of the rest."""
        rows = {"a": "CG", "b": "CG", "c": "AG", "d": "AG", "e": "AA", "f": "AA"}
        rows = {name: row[0] + row[1] * 20 + "T" * 80 for name, row in rows.items()}
        for method, root in ("nj", ["--outgroup=f"]), ("upgma", []):
            options = ["--bootstrap=300", "--model=p", "--method", method, *root]
            text = self.text("tree", rows, *options, "-t3")
            self.assertEqual(self.text("tree", rows, *options, "-t1"), text)
            self.assertNotEqual(self.text("tree", rows, *options, "--seed=2"), text)
            self.assertEqual(branches(text)[frozenset("abcd")][1], "100")
            self.assertIn(int(branches(text)[frozenset("ab")][1]), range(65, 85))
        tied = self.tree({name: "ACGT" for name in "abcd"}, "--bootstrap=200")
        self.assertIn(int(max(label for _, label in tied.values())), range(20, 47))

    def test_dates(self):
        matrix = "3\nhuman\nbaboon 0.023017\ndolphin 0.211115 0.211115\n"
        for how in [], ["--method=upgma"], ["--outgroup=dolphin"]:
            tree = self.tree(matrix, "--calibrate=human,baboon", "--age=28", "--ages=ages", "--svg=t.svg", *how)
            for leaf in "human", "baboon", "dolphin":
                self.assertAlmostEqual(depth(tree, leaf), 256.8, places=1)
            self.assertRegex(self.read("ages").decode(), r"\nhuman\tbaboon\t28.000000\nhuman\tdolphin\t256.8\d+\n$")
        self.assertIn(b">250</text>", self.read("t.svg"))
        tree = self.tree(FIVE, "--outgroup=a,b", "--calibrate=d", "--calibrate=e", "--age=3")
        self.assertEqual({round(depth(tree, leaf), 4) for leaf in "abcde"}, {9.1667})

    def test_pairs_without_a_distance(self):
        saturated = FIVE.replace("a 0 5 9 9", "a 0 5 9 saturated").replace("d 9", "d saturated")
        self.refused("tree", saturated, [], "saturated", "a and d")
        for matrix, options in (saturated, ["--estimate-saturated"]), (saturated.replace("saturated", "NA"), []):
            done = self.swathe("tree", "--method=upgma", *options, self.write("holed", matrix))
            self.assertIn("warning", done.stderr)
            self.assertEqual(set(branches(done.stdout.decode())), set(self.tree(FIVE, "--method=upgma")))

    def test_bad_input(self):
        for matrix, *phrases in ((FIVE.replace("d 9", "d 7"), "in: row 4 (d)", "asymmetric", "to a"),
                                 (FIVE.replace("e ", "b "), "row 5 (b)", "same name"),
                                 (FIVE.replace("c 9 10 0 8 7", "c 9 10 0 8"), "row 3 (c)", "expected 5"),
                                 (FIVE.replace("c 9 10 0", "c 9 10 1"), "row 3 (c)", "itself"),
                                 (FIVE.replace(" 5", " -5"), "row 1 (a)", "negative"),
                                 (FIVE.replace(" ", ","), "spaces between"),
                                 (FIVE.replace("a 0 5", "a 0 ?"), "row 1 (a 0 ?", "expected 5"),
                                 ("3\na 0 0,5 2\nb 0,5 0 2\nc 2 2 0\n", "row 1 (a 0 0,5", "0.25"),
                                 ("3\na\nb 0.1 0.2\nc 0.1 0.2\n", "row 2 (b)", "expected 1"),
                                 (FIVE[:FIVE.index("e")], "ends after 4"), (FIVE + FIVE, "line 7"),
                                 ("1\na 0\n", "at least 2"), ("99999999999\n", "at most"), ("", "in: ")):
            self.refused("tree", matrix, [], *phrases)
        for options, phrase in (("--bootstrap=5", "needs an alignment"), ("--model=jc", "need an alignment"),
                                ("--outgroup=a,d", "no branch"), ("--outgroup=a,b,c,d,e", "no branch"),
                                ("--outgroup=z", "no taxon is named z"), ("--calibrate=a,b", "an age"),
                                ("--calibrate=a --age=1", "two taxa"), ("--svg=out", "two outputs"),
                                ("--svg=in", "overwrite"), ("--method=upgma --midpoint", "own root")):
            self.refused("tree", FIVE, options.split(), phrase)


class Codons(Piped):
    GENES = {"x": "ATGCCTCAATCTACACGGCTT", "y": "ATGCCCCATAGTACATGCCTT"}

    def rows(self, given, *options):
        header, *lines = self.text("dnds", given, *options).splitlines()
        return [dict(zip(header[1:].split("\t"), line.split("\t"))) for line in lines]

    def test_worked_examples(self):
        for genes, numbers, distances in (
                (self.GENES, (29 / 6, 97 / 6, 1.5, 4.5, 9 / 29, 27 / 97), ["0.400562", "0.347878", "0.868475"]),
                ({"x": "GGACACATTGGCACATGG", "y": "GGACATATCAGTACATCC"}, (25 / 6, 83 / 6, 3.5, 2.5, .84, 15 / 83),
                 ["saturated", "0.206779", "NA"])):
            row, = self.rows(genes, "--stops=nonsynonymous")
            self.assertEqual(list(row.values())[5:], [f"{number:.6f}" for number in numbers] + distances)

    def test_stops_are_left_out_of_sites_and_paths(self):
        """TAC and TGG each have two stops as neighbours, and one of the two paths between them is through TAG."""
        row, = self.rows({"x": "TACTAA", "y": "TGGTGA"})
        self.assertEqual([row[key] for key in ("codons", "S", "Sd", "Nd")],
                         ["1", f"{3 / 14:.6f}", "0.000000", "2.000000"])
        self.assertEqual(self.rows({"x": "TGAATG", "y": "TGGATA"}, "--genetic-code=2")[0]["Sd"], "2.000000")

    def test_windows_and_pairs(self):
        genes = {**self.GENES, "z": "atg---NNNagtacatgcctt"}
        rows = self.rows(genes, "--window=4", "--step=2")
        self.assertEqual([(row["first"] + row["second"], row["start"], row["end"]) for row in rows],
                         [(pair, *span) for pair in ("xy", "xz", "yz") for span in ("14", "36", "57")])
        alone = self.rows({name: row[6:18] for name, row in genes.items()})
        self.assertEqual([list(row.values())[4:] for row in rows[1::3]], [list(row.values())[4:] for row in alone])
        self.assertEqual(alone[2]["codons"], "3")
        self.assertEqual([row["codons"] for row in self.rows(genes, "--complete-deletion")], ["5"] * 3)

    def test_bad_input(self):
        self.refused("dnds", {"x": "ATGCCTCAA", "bad": "ATGC-TCAA"}, [], "in: sequence bad", "frame", "column 4")
        self.refused("dnds", {"x": "ATGCCTCAA", "bad": "ATGTAACAA"}, [], "sequence bad", "stop codon TAA")
        self.refused("dnds", {"x": "ATGCCTCA", "y": "ATGCCTCA"}, [], "sequence x", "multiple of 3")
        self.refused("dnds", {"x": "MKLVEF", "y": "MKLVEW"}, [], "protein")
        self.refused("dnds", self.GENES, ["--step=2"], "window")


if __name__ == "__main__":
    unittest.main()
