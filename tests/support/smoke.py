"""Touches each dependency through the product. It is run where pytest is not installed."""

import importlib
import json
import os
import pkgutil
from contextlib import closing
from pathlib import Path

import gentune
from gentune.cli import main
from gentune.toolchain.process import Timeout, run
from support.cluster import LocalCluster
from support.paths import DATA, FORMATS

LEAN = ("--isa=portable", "--backend=clmul")


def command(*words):
    assert main([*map(str, words)]) == 0, words


for module in pkgutil.walk_packages(gentune.__path__, "gentune."):
    if module.name != "gentune.__main__" and ".simulation." not in module.name:  # an extra
        importlib.import_module(module.name)

command("list")  # rich
command("show", DATA / "inputs" / "good" / "explicit.pem")  # asn1crypto
command("explain", "gf2_13", "--isa=portable")  # networkx
command("emit", FORMATS / "plan-v1.json", "-o", "bundle", *LEAN)  # jinja2

aes = gentune.load("0x11b", ops=["field_mul"], kernel="clmul-portable")  # filelock, numpy
assert aes.mul([0x57], [0x83]).tolist() == [0xC1]

with closing(LocalCluster(Path.cwd())) as cluster:  # distributed, archspec, msgspec, pyelftools
    cluster.add_workers("Oldest")
    options = ("--seconds=0.1", "--ops=field_mul", f"--scheduler={cluster.address}", *LEAN)
    command("compare", "0x11b", "-o", "compared", *options)
(result,) = json.loads(Path("compared/compare.json").read_text())["results"]
assert "Oldest" in json.dumps(result)

os.environ["GENTUNE_TIMEOUT"] = "0.1"
try:
    run(["sleep", "60"])  # psutil
except Timeout:
    pass
else:
    raise AssertionError("a hung program was not stopped")
