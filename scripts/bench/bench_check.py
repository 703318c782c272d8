"""The measurements of bench/check.sh: bench_check.py ENVCHECK TORCH_VENV CROWDED_VENV."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

QUIET = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
DESCRIBED = ["--gpu", "RTX 3060", "--driver", "580", "--os", "linux"]


@dataclass
class Cost:
    """`mib` is the peak of the largest process, children included."""

    ms: float
    cpu_ms: float
    mib: float


def measure(argv: list[str], runs: int) -> Cost:
    """The first run is not counted: it fills the page cache, and Python's bytecode."""
    costs = sample(argv, runs + 1, os.environ)[1:]
    return Cost(*(statistics.median(column) for column in zip(*costs, strict=True)))


def sample(argv: list[str], runs: int, env: Mapping[str, str]) -> list[tuple[float, float, float]]:
    costs = []
    for _ in range(runs):
        start = time.perf_counter()
        child = os.posix_spawnp(argv[0], argv, env, file_actions=QUIET)
        _, status, usage = os.wait4(child, 0)
        seconds = time.perf_counter() - start
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            sys.exit(f"{' '.join(argv)} could not do its job")
        cpu = usage.ru_utime + usage.ru_stime
        costs.append((seconds * 1000, cpu * 1000, usage.ru_maxrss / 1024))
    return costs


def in_turns(rounds: int, *turns: tuple[list[str], int, Mapping[str, str]]) -> list[Cost]:
    """Means. A virtual machine's speed drifts by a third within a minute, so commands that are
    compared take turns. Each turn is a command, its number of runs and its variables."""
    samples: list[list[tuple[float, float, float]]] = [[] for _ in turns]
    for argv, _, env in turns:
        sample(argv, 1, env)
    for _ in range(rounds):
        for costs, turn in zip(samples, turns, strict=True):
            costs += sample(*turn)
    return [Cost(*map(statistics.mean, zip(*costs, strict=True))) for costs in samples]


def output(argv: list[str], env: Mapping[str, str] = os.environ) -> str:
    return subprocess.run(argv, env=env, capture_output=True, text=True, check=False).stdout


def against_rival(envcheck: str) -> list[Cost]:
    libraries = json.loads(output([envcheck, "probe"]))["libraries"]
    called = {one["name"] for one in libraries if one.get("source", "").startswith("cu")}
    if not called >= {"cuda", "cudart", "cudnn", "cublas"}:
        sys.exit(f"envcheck did not load every library: {libraries}")
    # Python may keep torch's bytecode, away from the shared venv.
    env = {**os.environ, "PYTHONPYCACHEPREFIX": str(Path("bytecode").resolve())}
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    rival = ["cuda-doctor", "diagnose"]
    if "2.16.0" not in output(rival, env):
        sys.exit("cuda-doctor did not see torch")
    return in_turns(10, ([envcheck], 5, env), (rival, 1, env))


def in_crowded(envcheck: str, venv: Path) -> list[Cost]:
    if len(list(venv.glob("lib/*/site-packages/*.dist-info"))) < 200:
        sys.exit(f"{venv} has fewer than 200 packages")
    env = {**os.environ, "VIRTUAL_ENV": str(venv), "PATH": f"{venv}/bin:{os.environ['PATH']}"}
    env["PYTHONPYCACHEPREFIX"] = str(Path("bytecode").resolve())
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    rival = [f"{venv}/bin/cuda-doctor", "diagnose"]
    return in_turns(10, ([envcheck], 5, env), (rival, 1, env))


def home_with_envs(argv: list[str], torch: Path, count: int) -> dict[str, str]:
    """Each environment is a link to the real torch's packages, and is read in full."""
    home = Path(f"home-{count}").resolve()
    for number in range(count):
        venv = home / "venvs" / str(number)
        venv.mkdir(parents=True)
        shutil.copy(torch / "pyvenv.cfg", venv)
        for folder in ("bin", "lib"):
            (venv / folder).symlink_to(torch / folder)
    env = {"HOME": str(home), "ENVCHECK_ROOT": str(home)}
    rows = json.loads(output(argv, env))["environments"]
    if sum(row["works"] is True and str(home) in row["prefix"] for row in rows) != count:
        sys.exit(f"--all-envs did not judge {count} environments")
    return env


def all_envs(envcheck: str, torch: Path) -> list[Cost]:
    argv = [envcheck, "--all-envs", "--json", *DESCRIBED]
    ten, hundred = (home_with_envs(argv, torch, count) for count in (10, 100))
    return in_turns(6, (argv, 10, ten), (argv, 1, hundred))


def main() -> None:
    envcheck, torch = sys.argv[1], Path(sys.argv[2])
    ours, theirs = against_rival(envcheck)
    ours_crowded, theirs_crowded = in_crowded(envcheck, Path(sys.argv[3]))
    described = [envcheck, "resolve", *DESCRIBED, "--python", "3.12"]
    resolve, true = in_turns(10, (described, 20, os.environ), (["/bin/true"], 20, os.environ))
    ten, hundred = all_envs(envcheck, torch)

    print("| Command | Wall, ms | CPU, ms |\n|---|--:|--:|")
    for name, cost in [
        ("`envcheck`", ours),
        ("`cuda-doctor diagnose`", theirs),
        ("`envcheck`, 200 packages", ours_crowded),
        ("`cuda-doctor diagnose`, 200 packages", theirs_crowded),
        ("`envcheck resolve`, described machine", resolve),
        ("`/bin/true`", true),
        ("`--all-envs`, 10 environments", ten),
        ("`--all-envs`, 100 environments", hundred),
    ]:
        print(f"| {name} | {cost.ms:.1f} | {cost.cpu_ms:.1f} |")

    memory = f"Largest process against cuda-doctor's ({ours.mib:.0f} and {theirs.mib:.0f} MiB)"
    targets = [
        ("Time against cuda-doctor's", ours.ms / theirs.ms, 1 / 15),
        ("The same with 200 packages", ours_crowded.ms / theirs_crowded.ms, 1 / 8),
        (memory, ours.mib / theirs.mib, 1 / 3),
        ("`resolve` against `/bin/true`", resolve.ms / true.ms, 10),
        ("100 environments against 10", hundred.ms / ten.ms, 10),
    ]
    print("\n| Ratio | Measured | At most | |\n|---|--:|--:|---|")
    for name, ratio, most in targets:
        print(f"| {name} | {ratio:.3g} | {most:.3g} | {'met' if ratio <= most else 'MISSED'} |")
    sys.exit(any(ratio > most for _, ratio, most in targets))


if __name__ == "__main__":
    main()
