"""The workflow and the array script on the Slurm cluster that scripts/check-slurm starts."""
import subprocess
import time
import unittest

from cohort import OUT, WORKFLOW, Cohort

PATIENCE = 600

# One shard gets its reads slowly, once, so that it is sure to be in the middle of its work when it is killed.
STALL = """
if [[ $* == *"--shard 2/"*second* ]] && mkdir ../stalled; then
  words=("$@")
  "$SWATHE" "${words[@]:0:$#-2}" <(cat "${words[-2]}") <(cat "${words[-1]}"; echo $SLURM_JOB_ID >../job; sleep 600)
  exit
fi"""


class Slurm(Cohort):
    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.3)

    def test_the_workflow_survives_a_killed_job(self):
        with open(self.folder / "log", "w") as log:
            run = subprocess.Popen(self.command("--slurm", *self.wrap_swathe(STALL)), cwd=self.folder, stderr=log)
        self.addCleanup(run.kill)
        self.wait_until(lambda: run.poll() is not None or ((self.folder / "job").exists() and self.read("job")))
        self.assertIsNone(run.poll(), self.read("log").decode())
        job = self.read("job").decode().strip()
        self.execute("scancel", job)
        self.assertEqual(run.wait(PATIENCE), 0, self.read("log").decode())
        self.assertIn(b"CANCELLED", self.read(f"{OUT}/logs/slurm-{job}.log"))
        self.assert_as_direct()

    def test_the_array_script(self):
        arguments = ["-R", r"@RG\tID:a\tSM:a b", "ref.fa", *self.samples["first"][1][0]]
        self.execute("sbatch", "--array=1-3", "--cpus-per-task=1", "--mem=500M", WORKFLOW / "array.sbatch", "a b.bam",
                     *arguments)
        self.wait_until(lambda: not self.execute("squeue", "--noheader").stdout)
        direct = self.swathe("map", "--sort", "--mark-duplicates", *arguments).stdout
        self.assert_same_lines(self.view("a b.bam").lines, self.view(self.write("direct.sam", direct)).lines)
        self.assertFalse((self.folder / "a b.bam.shards").exists())


if __name__ == "__main__":
    unittest.main()
