"""swathe hmm decode and train: against brute force over all paths, and against worked examples."""
import gzip
import itertools
import json
import math
import random
import unittest
from pathlib import Path

from support import Case, draw, fasta

TOSSES = "010111001010011"
CPG = Path(__file__).resolve().parents[2] / "docs/cpg.json"


def coins(switch=0.1, heads=0.8):
    return {"alphabet": "01", "states": [
        {"name": "fair", "start": 0.5, "emit": [0.5, 0.5], "next": [1 - switch, switch]},
        {"name": "loaded", "start": 0.5, "emit": {"0": 1 - heads, "1": heads},
         "next": {"fair": switch, "loaded": 1 - switch}}]}


def random_model(rng, count, ends):
    def chances(size, zeros):
        weights = [0 if rng.random() < zeros and i else rng.random() + 0.01 for i in range(size)]
        return [weight / sum(weights) for weight in weights]

    states = []
    for i, start in enumerate(chances(count, 0.2)):
        onward = chances(count + ends, 0.2 * (not ends))
        states.append({"name": f"s{i}", "start": start, "emit": chances(3, 0.3 * (i > 0)), "next": onward[:count],
                       **({"end": onward[count]} if ends else {})})
    return {"alphabet": "xyz", "states": states}


def all_paths(model, letters):
    states = model["states"]
    for path in itertools.product(range(len(states)), repeat=len(letters)):
        yield path, (states[path[0]]["start"] * states[path[-1]].get("end", 1) *
                     math.prod(states[i]["next"][j] for i, j in zip(path, path[1:])) *
                     math.prod(states[i]["emit"]["xyz".index(letter)] for i, letter in zip(path, letters)))


def forward_and_viterbi(model, letters):
    """By the textbook's recurrences, in logarithms."""
    def log_sum(terms):
        top = max(terms)
        return top + math.log(sum(math.exp(term - top) for term in terms)) if top > -math.inf else top

    def log(chance):
        return math.log(chance) if chance else -math.inf

    states = model["states"]
    ways_in = [[(i, log(state["next"][j])) for i, state in enumerate(states) if state["next"][j]]
               for j in range(len(states))]
    for join in log_sum, max:
        row = [log(state["start"]) for state in states]
        for at, letter in enumerate(letters):
            row = [join([row[i] + chance for i, chance in ways]) for ways in ways_in] if at else row
            row = [weight + log(state["emit"]["xyz".index(letter)]) for weight, state in zip(row, states)]
        yield join(row)


class Markov(Case):
    def inputs(self, model, sequences):
        sequences = sequences if isinstance(sequences, dict) else {"s": sequences}
        return self.write("m.json", json.dumps(model)), self.write("s.fa", fasta(sequences))

    def decode(self, *arguments):
        lines = self.swathe("hmm", "decode", *arguments).stdout.decode().splitlines()
        return [line.split("\t") for line in lines if line[0] != "#"]

    def likelihoods(self, *files):
        return [float(cell) for cell in self.decode("--format", "likelihood", *files)[0][2:]]

    def train(self, *arguments):
        """Returns the model, and each run's likelihoods."""
        model = json.loads(self.swathe("hmm", "train", "--history", "h.tsv", *arguments).stdout)
        rows = [line.split("\t") for line in self.read("h.tsv").decode().splitlines()[1:]]
        return model, [[float(row[2]) for row in run] for _, run in itertools.groupby(rows, lambda row: row[0])]

    def test_the_worked_coins(self):
        for heads, wanted in (0.5, 3.051758e-5), (0.8, 2.147484e-6):
            coin = {"alphabet": "01", "states": [{"name": "c", "start": 1, "emit": [1 - heads, heads], "next": [1]}]}
            self.assertAlmostEqual(self.likelihoods(*self.inputs(coin, TOSSES))[0], math.log(wanted), 5)
        files = self.inputs(coins(), TOSSES)
        forward, viterbi = self.likelihoods(*files)
        self.assertAlmostEqual(forward, math.log(1.521069e-5), 5)
        self.assertAlmostEqual(viterbi, math.log(3.490722e-6), 5)
        self.assertEqual(self.decode(*files), [["s", "0", "15", "fair"]])
        self.assertEqual(self.decode("--format", "posteriors", *files)[0], ["s", "1", "0", "0.725543", "0.274457"])
        states = self.train("--rounds", 1, *files)[0]["states"]
        self.assertEqual([round(state["next"][state["name"]], 6) for state in states], [0.923261, 0.825482])
        self.assertEqual([round(state["emit"]["1"], 6) for state in states], [0.496285, 0.633377])

    def test_decoding_and_training_equal_brute_force(self):
        for seed in range(16):
            rng = random.Random(seed)
            count, letters = rng.randint(1, 4), draw(rng, rng.randint(1, 6), "xyz")
            model = random_model(rng, count, seed % 2)
            files, paths = self.inputs(model, letters), dict(all_paths(model, letters))
            total = sum(paths.values())
            forward, viterbi = self.likelihoods(*files)
            self.assertAlmostEqual(forward, math.log(total), 5)
            self.assertAlmostEqual(viterbi, math.log(max(paths.values())), 5)
            best = [int(name[1]) for _, begin, end, name in self.decode(*files) for _ in range(int(begin), int(end))]
            self.assertAlmostEqual(math.log(paths[tuple(best)]), viterbi, 5)
            for at, row in enumerate(self.decode("--format", "posteriors", *files)):
                for state, cell in enumerate(row[3:]):
                    self.assertAlmostEqual(float(cell), sum(paths[p] for p in paths if p[at] == state) / total, 5)
            first = self.train("--rounds", 1, *files)[0]["states"][0]
            stays = sum(chance * list(zip(path, path[1:])).count((0, 0)) for path, chance in paths.items())
            leaves = sum(chance * (path if seed % 2 else path[:-1]).count(0) for path, chance in paths.items())
            if leaves:
                self.assertAlmostEqual(first["next"].get("s0", 0), stays / leaves, 6)

    def test_long_runs_of_full_and_sparse_models(self):
        """Each run is longer than the stretch between two checkpoints."""
        rng = random.Random(1)
        full, ring = random_model(rng, 11, False), random_model(rng, 60, False)
        for i, state in enumerate(ring["states"]):
            state.update(emit=[0.2, 0.3, 0.5][::1 - i % 2 * 2], next=[0.5 * ((j - i) % 60 < 2) for j in range(60)])
        for model, length in (full, 2049), (ring, 600):
            letters, states = draw(rng, length, "xyz"), model["states"]
            files, wanted = self.inputs(model, letters), list(forward_and_viterbi(model, letters))
            for got, likelihood in zip(self.likelihoods(*files), wanted):
                self.assertAlmostEqual(got, likelihood, 5)
            path = [int(name[1:]) for _, begin, end, name in self.decode(*files) for _ in range(int(begin), int(end))]
            chances = [states[path[0]]["start"], *(states[i]["next"][j] for i, j in zip(path, path[1:])),
                       *(states[i]["emit"]["xyz".index(letter)] for i, letter in zip(path, letters))]
            self.assertAlmostEqual(sum(map(math.log, chances)), wanted[1], 5)
            # A transition's expected count is the slope of the log likelihood in its logarithm.
            counts, trained = [], self.train("--rounds", 1, *files)[0]["states"][0]["next"]
            for j in 0, 1:
                states[0]["next"][j] *= math.exp(1e-6)
                counts.append(next(forward_and_viterbi(model, letters)) - wanted[0] - sum(counts))
            self.assertAlmostEqual(trained["s0"] / trained["s1"], counts[0] / counts[1], 3)

    def test_training_never_lowers_the_likelihood(self):
        for seed, method in itertools.product(range(6), ("baum-welch", "viterbi")):
            rng = random.Random(seed)
            files = self.inputs(random_model(rng, 4, seed % 2), {f"s{i}": draw(rng, 80, "xxyz") for i in range(3)})
            model, runs = self.train("--method", method, "--rounds", 30, "--tolerance", 0, "--restarts", 2, *files)
            self.assertEqual(len(runs), 3)
            for run in runs:
                self.assertEqual(run, sorted(run))
                self.assertGreater(run[-1], run[0])
            rows = self.decode("--format", "likelihood", self.write("t.json", json.dumps(model)), "s.fa")
            self.assertAlmostEqual(sum(float(row[2 + (method == "viterbi")]) for row in rows),
                                   max(run[-1] for run in runs), 4)

    def test_noise_and_restarts_leave_a_saddle(self):
        rng = random.Random(1)
        files = self.inputs(coins(heads=0.5), "".join(draw(rng, 100, "00001") + draw(rng, 100, "01111")
                                                      for _ in range(10)))
        stuck = self.train(*files)[1][0][-1]
        for options in (["--noise", 0.3], ["--noise", 0.3, "--cooling", "linear"], ["--restarts", 4]):
            model, runs = self.train(*options, *files)
            self.assertGreater(max(run[-1] for run in runs), stuck + 200)
            self.assertEqual(sorted(round(state["emit"]["1"], 1) for state in model["states"]), [0.2, 0.8])
        self.assertGreater(max(run[-1] for run in self.train("--states", 2, "--restarts", 4, "s.fa")[1]), stuck + 200)

    def test_training_depends_on_the_seed_alone(self):
        rng = random.Random(1)
        self.write("s.fa", fasta({f"s{i}": draw(rng, 20000, "AACGTacgt") + "NN" for i in range(6)}))
        models = [self.train("--states", 2, "--rounds", 2, "-t", threads, "--seed", seed, "s.fa")[0]
                  for threads, seed in ((1, 1), (3, 1), (1, 2))]
        self.assertEqual(models[0], models[1])
        self.assertNotEqual(models[0], models[2])
        self.assertEqual(models[0]["alphabet"], "ACGT")

    def test_states_that_drift_apart_do_not_underflow(self):
        """Each coin is in turn less likely than the other by far more than a double can hold."""
        for letters in "1" * 30000 + "0" * 15000, "0" * 15000 + "1" * 30000:
            files = self.inputs(coins(switch=0), letters)
            loaded = math.log(0.5) + 30000 * math.log(0.8) + 15000 * math.log(0.2)
            for likelihood in self.likelihoods(*files):
                self.assertAlmostEqual(likelihood, loaded, 4)
            for method in "viterbi", "posterior":
                self.assertEqual(self.decode("--method", method, *files), [["s", "0", "45000", "loaded"]])

    def test_islands_are_found_and_unknown_bases_are_left_out(self):
        rng = random.Random(1)
        ocean = [draw(rng, 20000).replace("CG", "TG") for _ in range(3)]
        letters = ocean[0] + draw(rng, 1000, "ACCGGT").lower() + ocean[1] + "N" * 5000 + ocean[2]
        self.write("s.fa.gz", gzip.compress(fasta({"chr": letters, "empty": ""}).replace("\n", "\r\n").encode()))
        for method in "viterbi", "posterior":
            rows = self.decode("--method", method, CPG, "s.fa.gz")
            self.assertEqual([row[3] for row in rows], ["ocean", "island", "ocean", "ocean"])
            self.assertLess(abs(int(rows[1][1]) - 20000) + abs(int(rows[1][2]) - 21000), 100)
            self.assertEqual([rows[2][2], *rows[3][1:3]], ["41000", "46000", "66000"])
        self.assertEqual(self.decode("--label", "ocean", "--min-length", 20000, "--method", "posterior", CPG,
                                     "s.fa.gz")[-1], rows[-1])
        self.assertEqual(self.decode("--label", "island", "--min-length", 2000, CPG, "s.fa.gz"), [])

    def test_bad_input_is_refused(self):
        for change, phrase in (({"emit": [0.5, 0.4]}, '"emit" sum to 0.9, not 1'), ({"next": [1, 1]}, "sum to 2"),
                               ({"emit": [1.5, -0.5]}, "must be 0, or a number"), ({"emit": [1]}, "a list of 2"),
                               ({"next": {"odd": 1}}, '"odd", which the model lacks'), ({"emits": 1}, "emits"),
                               ({"name": "fair"}, "earlier state"), ({"label": "a\tb"}, "without tabs")):
            model = coins()
            model["states"][1].update(change)
            self.assert_refused(["hmm", "decode", "-o", "out", *self.inputs(model, TOSSES)], "m.json: state 2", phrase)
        for change, phrase in (({"version": 2}, "version"), ({"alphabet": "00"}, "twice"), ({"states": []}, "no st")):
            self.assert_refused(["hmm", "decode", *self.inputs({**coins(), **change}, TOSSES)], "m.json: ", phrase)
        self.assert_refused(["hmm", "decode", self.write("m.json", '{\r\n"alphabet": "01",\r\n"st'), "s.fa"], "line 3")
        for command in "decode", "train":
            self.assert_refused(["hmm", command, "-o", "out", *self.inputs(coins(), "0102")], "(s)", "position 4")
            model = coins(heads=1)
            model["states"][0]["emit"] = [0, 1]
            self.assert_refused(["hmm", command, "-o", "out", *self.inputs(model, "11011")], "no path", "position 3")
        self.assert_refused(["hmm", "decode", "s.fa", "m.json"], "s.fa: this is FASTA")
        self.assert_refused(["hmm", "train", "s.fa"], "either a model")
        self.assert_refused(["hmm", "decode", "--label", "odd", *self.inputs(coins(), TOSSES)], "no label odd")


if __name__ == "__main__":
    unittest.main()
