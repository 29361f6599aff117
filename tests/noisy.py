"""A benchmark whose number is noisy in a way that a test can repeat."""

from tests.folder import ideal

# awk is quick to start, which matters over dozens of runs. The generator is Park and Miller's.
SCRIPT = """\
printf . >> {runs}
awk -v runs=$(wc -c < {runs}) -v machine=$(cat {runs}.machine) '{{
    state = {seed} * 7919 + 1
    for (step = 0; step < runs * 3 + 5; step++) {{
        third = second; second = state; state = state * 16807 % 2147483647
    }}
    printf "%.2f\\n", $1 * machine * (1 + 0.06 * ((state + second + third) / 2147483647 - 1.5))
}}' cost
"""


class Benchmark:
    """Prints the number in the file `cost`, with a standard deviation of 3%, and counts its runs."""

    def __init__(self, folder, seed=0):
        self._runs = folder / "runs"
        self._seed = seed
        self._runs.touch()
        self.move_to_machine(1)

    @property
    def runs(self):
        return self._runs.stat().st_size

    def move_to_machine(self, slowness):
        self._runs.with_suffix(".machine").write_text(str(slowness))

    def goal(self, lines, cost, *others):
        return {
            "IDEAL.md": ideal(f"run: sh bench.sh; {lines}; protect: bench.sh", *others),
            "bench.sh": SCRIPT.format(runs=self._runs, seed=self._seed),
            "cost": f"{cost}\n",
        }
