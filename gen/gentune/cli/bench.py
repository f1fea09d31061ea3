"""The command `bench`."""

import shlex
import sys
from argparse import Namespace

from gentune.bench import genus2, measure
from gentune.cli.console import notify
from gentune.cli.options import load_target_or_plan, with_methods
from gentune.cli.tune import timeable_kernels, timing_machine
from gentune.plans.shipped import complete_plan
from gentune.reports.bench import print_benchmark, print_json, print_overview
from gentune.toolchain.machine import find_machine
from gentune.toolchain.race import Track
from gentune.toolchain.workshop import workshop

_BENCHMARKS = {"binary": measure.benchmark, "genus2": genus2.benchmark}


def bench(arguments: Namespace) -> None:
    plans = [load_target_or_plan(text) for text in arguments.targets]
    machine = timing_machine(find_machine(arguments.cc, arguments.runner))
    again = ["gen-tune", "bench", *arguments.targets, "--isa", ",".join(arguments.isa)]
    families = dict.fromkeys(plan.target.family for plan in plans)
    timeable = {f: timeable_kernels(machine, arguments, shlex.join(again), "", f) for f in families}
    benchmarks = []
    for given in plans:
        kernels, benchmark = timeable[given.target.family], _BENCHMARKS[given.target.family]
        plan = complete_plan(with_methods(given, arguments), kernels, notify=notify)
        with workshop({}) as folder:
            track = Track(machine, folder)
            extras = arguments.routing, arguments.scaling
            benchmarks.append(benchmark(track, plan, kernels, arguments.seconds, notify, *extras))
        if not arguments.json:
            print_benchmark(benchmarks[-1])
    if arguments.json:
        print_json(benchmarks, shlex.join(["gen-tune", *sys.argv[1:]]))
    else:
        print_overview(benchmarks)
