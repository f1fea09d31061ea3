"""The command `bench`."""

import shlex
from dataclasses import replace

from gentune.api.console import notify
from gentune.api.plans import load_target_or_plan, with_formulas, with_methods, with_profile
from gentune.api.requests import Bench
from gentune.api.timing import kernels_to_time, timeable_kernels, timing_machine
from gentune.backends.kernels import Kernel
from gentune.errors import InputError
from gentune.families.registry import family_of
from gentune.formats.shipped import complete_plan
from gentune.measure.bench import benchmarks
from gentune.measure.candidates import Setup
from gentune.plan import Plan, same_target
from gentune.reports.bench import print_benchmarks, print_json, print_overview
from gentune.toolchain.simulation.machine import chosen_machine, harness_for
from gentune.toolchain.temporary import temporary_directory


def bench(request: Bench) -> None:
    plans = [with_formulas(load_target_or_plan(text), request.formulas) for text in request.targets]
    if request.simulate and (request.routing or request.scaling):
        raise InputError(
            "--simulate counts one item, and --routing and --scaling many.", "Drop one."
        )
    machine = timing_machine(chosen_machine(request.cc, request.runner, request.simulate))
    again = ["gen-tune", "bench", *request.targets, "--isa", ",".join(request.isa)]
    timeable = [
        timeable_kernels(machine, request, family_of(p.target), shlex.join(again)) for p in plans
    ]
    groups: list[dict[str, tuple[Plan, list[Kernel]]]] = []
    for name, given, kernels in zip(request.targets, plans, timeable, strict=True):
        plan = with_methods(with_profile(given, request.profile), request)
        kernels = kernels_to_time(machine, replace(plan, selection=()), kernels)
        plan = complete_plan(plan, kernels, notify=notify)
        firsts = ((each, next(iter(each.values()))[0].target) for each in groups)
        alike = (
            g
            for g, x in firsts
            if same_target(x, plan.target) and x.formulas == plan.target.formulas
        )
        if not (group := next((each for each in alike if name not in each), {})):
            groups.append(group)
        group[name] = plan, kernels
    every = []
    for group in groups:
        with temporary_directory({}) as folder:
            harness = harness_for(machine, folder)
            setups = {name: Setup(harness, *each, notify) for name, each in group.items()}
            found = benchmarks(setups, request.seconds, request.routing, request.scaling)
        every += found
        if not request.json:
            print_benchmarks(found)
    if request.json:
        print_json(every, request.command_line)
    else:
        print_overview(every)
