"""Rewrites each `<!-- figures: NAME -->` block of the docs from results/. It measures nothing."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from gentune.formats.curves.catalog import find
from gentune.measure.results import SWEEPS
from gentune.reports.growth import findings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_BLOCK = re.compile(r"(<!-- figures: (\S+) -->\n).*?(<!-- end of figures -->)", re.DOTALL)
_CELL = re.compile(r"\S+(?: \S+)*")  # columns are two spaces apart, or more

Row = dict[str, str]
B_CURVES = ("B-163", "B-233", "curve2251", "B-283", "B-409", "B-571")
K_CURVES = ("K-163", "K-233", "K-283", "K-409", "K-571")
CPUS = {"zen3": "Zen 3", "x86_64_v4": "Zen 4"}
TITLES = {
    **{"public_key": "Public key", "ecdsa_sign": "Signing"},
    **{"ecdh": "ECDH", "ecdsa_verify": "Verification"},
}


@cache
def recorded(file: str) -> list[Row]:
    """The rows of all its tables, by heading. `target` is that of the benchmark above."""
    rows, target, headings = [], "", list[re.Match[str]]()
    for line in (ROOT / "results" / f"{file}.txt").read_text("utf-8").splitlines():
        if len(cells := list(_CELL.finditer(line))) < 4:
            target = title[1] if (title := re.match(r"(\S+) on ", line)) else target
            headings = []
        elif not headings:
            headings = cells
        else:
            # Of two columns under one name, the first counts.
            pairs = ((above, cell) for above in reversed(headings) for cell in cells)
            row = {h[0]: c[0] for h, c in pairs if h.start() < c.end() and c.start() < h.end()}
            rows.append({"target": target} | row)
    return rows


def cpu(file: str) -> str:
    text = (ROOT / "results" / f"{file}.txt").read_text("utf-8")
    name: str = re.findall(r"(\S+)(?: \(.*?\))?(?:,| with) [^,\n]*(?:clang|gcc)", text)[0]
    return CPUS.get(name, name)


def canonical(name: str) -> str:
    return entry.name if (entry := find(name)) else name


def bench(file: str, target: str, operation: str, on: str = "default", n: int = 0) -> Row:
    """The one row that fits. A kernel or a peer has only one count."""
    wanted = {"target": canonical(target), "operation": operation, "on": on}
    wanted |= {"n": str(n)} if n else {}
    (row,) = (row for row in recorded(file) if wanted.items() <= row.items())
    return row


def provided(operation: str, curve: str) -> Row:
    name = "prime256v1" if curve == "P-256" else canonical(curve)
    return next(row for row in recorded("provider") if row.get(operation) == name)


def printed(curve: str, column: int) -> str:
    """A speed-up in Table 3 of "Batch Binary Weierstrass"."""
    name = "secp256r1" if curve == "P-256" else canonical(curve)
    lines = (ROOT / "results" / "paper.md").read_text("utf-8").splitlines()
    cells = [x for line in lines if f" {name} " in line for x in re.findall(r"\((.*?)x\)", line)]
    return f"{cells[column]}×"


def value(cell: str) -> float:
    return float(cell.rstrip("x%").replace(",", ""))


def times(cell: str) -> str:
    return f"{value(cell):,.0f}×" if value(cell) >= 30 else cell.replace("x", "×")


def cycles(row: Row) -> str:
    return row["cycles an item"]


def gain(slow: Row, fast: Row) -> str:
    return f"{value(cycles(slow)) / value(cycles(fast)):.2f}×"


def openssl(file: str, curve: str, operation: str, n: int, on: str = "default") -> str:
    return times(bench(file, curve, operation, on, n)["vs OpenSSL"])


def table(corner: str, headings: Iterable[str], rows: Mapping[str, Iterable[str]]) -> str:
    lines = [[corner, *headings], *([label, *cells] for label, cells in rows.items())]
    head, *body = (f"| {' | '.join(cells)} |" for cells in lines)
    return "\n".join([head, "|---|" + "---:|" * (len(lines[0]) - 1), *body])


def machines() -> Iterator[tuple[str, str]]:
    timed: dict[str, list[str]] = {}
    for file in sorted((ROOT / "results").glob("*.txt")):
        if file.stem != "small":  # simulated
            timed.setdefault(cpu(file.stem), []).append(f"`{file.name}`")
    lines = [f"- {name}: {', '.join(files)}" for name, files in timed.items()]
    yield "cpus", "\n".join(lines) if lines[1:] else f"All were timed on a {next(iter(timed))}."


def headline() -> Iterator[tuple[str, str]]:
    versions = {"crrl": "crrl 0.9.0", "OpenSSL": "OpenSSL 3.0"}
    rows = {
        title: [
            versions.get(peer, peer),
            *(times(bench(file, curve, op, n=n)[f"vs {peer}"]) for n in (1, 512)),
        ]
        for title, file, curve, op, peer in (
            ("B-233 ECDH", "curves", "B-233", "ecdh", "c-xs233"),
            ("K-233 ECDH", "koblitz", "K-233", "ecdh", "c-xs233"),
            ("GLS254 multiplication", "gls254", "gls254", "group_mul", "crrl"),
            ("B-233 signing", "curves", "B-233", "ecdsa_sign", "OpenSSL"),
            ("K-283 ECDH", "koblitz", "K-283", "ecdh", "OpenSSL"),
        )
    }
    signing = times(provided("hashing and signing, new context", "B-233")["speed-up"])
    title = "B-233 signing in an unmodified program, with a new EVP context each time"
    rows[title] = [versions["OpenSSL"], signing, ""]
    headings = ("Against", "One item", "Batch of 512")
    corner = f"On one {cpu('curves')} core with AVX2, and the shipped plans"
    yield "headline", table(corner, headings, rows)

    cases = [("curves", "B-233"), ("koblitz", "K-233")]
    columns = [(file, curve, op) for file, curve in cases for op in ("public_key", "ecdh")]
    rows = {"c-xs233, cycles": [cycles(bench(*column, "c-xs233")) for column in columns]}
    for n in (1, 512):
        rows[f"n = {n}"] = [times(bench(*column, n=n)["vs c-xs233"]) for column in columns]
    yield "xs233", table("", (f"{TITLES[op]}, {curve}" for _, curve, op in columns), rows)


def binary_curves() -> Iterator[tuple[str, str]]:
    rows = {
        f"{title}, n = {n}": [openssl("curves", curve, op, n) for curve in B_CURVES]
        for n in (512, 1)
        for op, title in TITLES.items()
    }
    yield "curves", table("", B_CURVES, rows)

    def ladder_against_own(file: str, curve: str, op: str) -> str:
        return gain(*(bench(file, curve, x, "bitsliced-avx2") for x in (f"{op} (ladder)", op)))

    rows = {
        f"{title}, n = {n}": [openssl("curves", c, "public_key (ladder)", n, on) for c in B_CURVES]
        for title, on, n in (
            ("Default context", "default", 512),
            ("Default context", "default", 1),
            ("`bitsliced-avx2`", "bitsliced-avx2", 256),
        )
    }
    rows['"Batch Binary Weierstrass", on its own CPU'] = [printed(c, 0) for c in B_CURVES]
    gains = [ladder_against_own("curves", curve, "public_key") for curve in B_CURVES]
    rows["Tables on `bitsliced-avx2`, against our ladder"] = gains
    yield "ladder", table("", B_CURVES, rows)

    rows = {
        f"{TITLES[op]}, n = {n}": [openssl("koblitz", curve, op, n) for curve in K_CURVES]
        for op, n in (("ecdh", 512), ("ecdh", 1), ("ecdsa_verify", 512))
    }
    gains = [ladder_against_own("koblitz", curve, "ecdh") for curve in K_CURVES]
    rows["ECDH on `bitsliced-avx2`, against our ladder"] = gains
    yield "koblitz", table("", K_CURVES, rows)

    rows = {}
    for n in (1, 512):
        mul, ecdh = (
            bench("koblitz", "koblitz4_149", x, n=n) for x in ("point_mul_unchecked", "ecdh")
        )
        rows[f"n = {n}"] = [cycles(mul), times(mul["vs crrl's GLS254"]), cycles(ecdh)]
    headings = ("`point_mul_unchecked`, cycles", "Against crrl's GLS254", "`ecdh`, cycles")
    yield "koblitz4", table("`koblitz4_149`", headings, rows)


def other_curves() -> Iterator[tuple[str, str]]:
    titles = {"mul": "Multiplication", "ecdh": "ECDH", "verify": "Verification"}
    titles |= {"mulgen": "Fixed base", "sign": "Signing", "hash": "Hash to curve"}
    titles |= {"validate": "Validation"}
    ops = [f"group_{name}" for name in titles]
    rows = {"crrl, cycles": [cycles(bench("gls254", "gls254", op, "crrl")) for op in ops]}
    for n in (1, 512):
        rows[f"n = {n}"] = [times(bench("gls254", "gls254", op, n=n)["vs crrl"]) for op in ops]
    for n in (1, 512):
        ratio = times(bench("gls254", "gls254", "group_verify_vartime", n=n)["vs crrl"])
        rows[f"n = {n}, in variable time"] = [ratio * (op == "group_verify") for op in ops]
    yield "gls254", table("", titles.values(), rows)

    rows, models = {}, ("generic_p61", "kummer_p61", "bk_p61")
    paper = [value(r["paper, IB"]) for r in recorded("genus2") if r.get("p") == "2^61 - 1"]
    for model, theirs in zip(models, paper, strict=True):
        row = bench("genus2", model, "point_mul_unchecked", n=1)
        ours = row.get("vs generic_p61")
        beside = [times(ours), f"{paper[0] / theirs:.1f}×"] if ours else ["", ""]
        rows[f"`{model}`"] = [cycles(row), *beside, times(row["vs OpenSSL's X25519"])]
    headings = ("Cycles", "Against `generic_p61`", "The same in the paper", "Against X25519")
    yield "genus2", table("p = 2^61 − 1", headings, rows)


def provider() -> Iterator[tuple[str, str]]:
    curves = ("B-163", "B-233", "B-283", "B-409", "B-571", "P-256")
    ops = [key for row in recorded("provider") for key, x in row.items() if x == "prime256v1"]
    titles = {op: _capital(op) for op in ops}
    rows = {titles[op]: [times(provided(op, curve)["speed-up"]) for curve in curves] for op in ops}
    rows["Key generation in the paper, on its own CPU"] = [printed(curve, 0) for curve in curves]
    rows["Signing in the paper"] = [printed(curve, 1) for curve in curves]
    yield "provider", table("", [*curves[:-1], "P-256, passed on"], rows)

    columns = ("plain OpenSSL", "provider, mean", "worst call")
    rows = {titles[op]: [provided(op, "B-233")[key] for key in columns] for op in ops[:2]}
    yield "pools", table("B-233, cycles", map(_capital, columns), rows)


def products() -> Iterator[tuple[str, str]]:
    kernels = {"bitsliced-avx2": "logic", "clmul-avx2": "multiplier"}
    rows = {}
    for kernel, limit in kernels.items():
        found = [bench("curves", curve, "block_mul", kernel) for curve in B_CURVES]
        found += [bench("gls254", "gls254", "block_mul", kernel) if limit != "logic" else {}]
        rows[f"`{kernel}`, cycles"] = [row.get("cycles an item", "") for row in found]
        rows[f"Share of the {limit} limit"] = [row.get("of limit", "") for row in found]
    degrees = [str(entry.field.degree) for entry in map(find, B_CURVES) if entry]
    yield "products", table("m", [*degrees, "254, GLS254's tower"], rows)

    sizes = ("8", "13", "24", "32", "40", "64", "127")
    rows = {
        f"`{kernel}`": [cycles(bench("fields", f"gf2_{m}", "block_mul", kernel)) for m in sizes]
        for kernel in kernels
    }
    yield "small-fields", table("m", sizes, rows)

    found = [bench("fields", f"gf2_{m}", "block_mul", "bitsliced-avx2") for m in (12, 13)]
    rows = {"`bitsliced-avx2`": [times(row["vs Classic McEliece"]) for row in found]}
    yield "mceliece", table("m", ("12", "13"), rows)

    sweep = SWEEPS.read(ROOT / "results" / "sweep" / SWEEPS.file)
    yield "sweep", "\n".join(f"- {finding}" for finding in findings(sweep))


def on_rows() -> Iterator[tuple[str, str]]:
    found = {_capital(row["work"]): row for row in recorded("rows") if "work" in row}
    found = {
        re.sub(r"^(Axpy|Scale|Solve|Mul|Dot|Horner)", _as_code, k): x for k, x in found.items()
    }
    rows = {
        work: [
            x["against"],
            *(f"{x[side]} {x['unit']}" for side in ("ours", "theirs")),
            times(x["speed"]),
        ]
        for work, x in found.items()
    }
    yield "rows", table("", ("Against", "Ours", "Theirs", "Speed"), rows)

    rows = {work: [x[0], x[-1]] for work, x in rows.items() if "0.1.0" not in x[0]}
    yield (
        "headline-fields",
        table(f"In constant time, on one {cpu('rows')} core", ("Against", "Speed"), rows),
    )

    rows = {
        _capital(x["measure"]): [x["first"], x["second"], times(x["ratio"])]
        for x in recorded("formulas")
    }
    yield "formulas", table("", ("First", "Second", "Ratio"), rows)

    grown = [row for row in recorded("rows") if "function" in row]
    headings = sorted(key for key in grown[0] if "MiB" in key)
    yield (
        "growth",
        table("", headings, {f"`{x['function']}`": map(x.__getitem__, headings) for x in grown}),
    )


def _as_code(word: re.Match[str]) -> str:
    return f"`{word[0].lower()}`"


def calls() -> Iterator[tuple[str, str]]:
    routes = [row for row in recorded("routing") + recorded("routing-small") if "difference" in row]
    worst = {row["target"]: "" for row in routes}
    for row in sorted(routes, key=lambda row: value(row["difference"])):
        worst[row["target"]] = row["difference"]
    rows = {"A default context against the best forced kernel, at worst": list(worst.values())}
    yield "routing", table("", (f"`{name}`" for name in worst), rows)

    long = [[bench("routing", "B-233", op, n=n) for n in (100_000, 10_000)] for op in TITLES]
    rows = {"An item's time at n = 100,000, over that at 10,000": [gain(*pair) for pair in long]}
    yield "scaling", table("B-233", TITLES.values(), rows)

    found = recorded("python")
    rows = {"gen-tune, nanoseconds a product": [row["gen-tune"] for row in found]}
    rows["galois"] = [row["galois"] for row in found]
    rows["Ratio"] = [times(row["ratio"]) for row in found]
    yield "python", table("m", (row["target"].removeprefix("gf2_") for row in found), rows)


def tool() -> Iterator[tuple[str, str]]:
    steps = {
        "emit B-233": "`emit B-233`",
        "compile it": "Compiling that bundle",
        "compile it lean": "Compiling `--kernels lean`, against the whole bundle",
        "first load of K-283": 'A first `gentune.load("K-283")`',
    }
    found = {row.get("processor seconds"): row for row in recorded("release")}
    rows = {
        title: [found[step]["other"], found[step]["this"], times(found[step]["ratio"])]
        for step, title in steps.items()
    }
    yield "tool", table("Processor seconds", ("0.1.0", "Now", "Ratio"), rows)

    calls = {
        "ecdsa_sign 1": "Signing",
        "ecdsa_verify 1": "Verification",
        "ecdsa_verify_vartime 1": "The same in variable time",
        "ecdh 512": "ECDH, n = 512",
    }
    signed = (row for row in recorded("release") if calls.keys() <= row.keys())
    rows = {
        row["default context, speed ratio"]: [f"{value(row[x]):.2f}×" for x in calls]
        for row in signed
    }
    yield "signatures", table("", calls.values(), rows)

    text = (ROOT / "results" / "gcc.txt").read_text("utf-8")
    titles, rows = TITLES | {"least": "The slowest function"}, {}
    for block in text.strip().split("\n\n")[2:]:
        (curve, *_), *lines = map(str.split, block.splitlines())
        ratios = {op: cells for op, *cells in lines}
        for i, n in enumerate((1, 512)):
            rows[f"{curve}, n = {n}"] = [f"{ratios[op][i]}×" for op in titles]
    yield "gcc", table("", titles.values(), rows)


def small_cores() -> Iterator[tuple[str, str]]:
    titles = TITLES | {"group_mul": "Multiplication", "group_mulgen": "Fixed base"}
    titles |= {"group_sign": "Signing", "group_verify": "Verification"}
    for name, mark in (("cores", "unit"), ("curves", "ecdh"), ("group", "group_mul")):
        found = [x for x in recorded("small") if mark in x and ("unit" in x) == (mark == "unit")]
        corner = "core" if mark == "unit" else "bundle"
        known = ("unit", "flash", "context", "stack", *reversed(titles))
        keys = [key for key in reversed(found[0]) if key in known]
        rows = {f"`{row[corner]}`": [row[key] for key in keys] for row in found}
        headings = (titles.get(key, _capital(key)) for key in keys)
        yield f"small-{name}", table("Simulated" + " cycles" * (mark != "unit"), headings, rows)


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


@cache
def blocks() -> dict[str, str]:
    sections = (
        machines,
        headline,
        binary_curves,
        other_curves,
        provider,
        products,
        calls,
        tool,
        small_cores,
        on_rows,
    )
    return dict(block for section in sections for block in section())


def current(text: str) -> str:
    return _BLOCK.sub(lambda block: f"{block[1]}{blocks()[block[2]]}\n{block[3]}", text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(current(page.read_text("utf-8")), "utf-8", newline="\n")
