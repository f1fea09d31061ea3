"""The output of `gen-tune list` and `gen-tune show`."""

import json
import sys

from gentune.formats.curves.catalog import every_curve
from gentune.formats.curves.record import target_to_record
from gentune.reference import edwards, poly
from gentune.reference.genus2.target import Genus2Target
from gentune.reference.target import Target
from gentune.reports.sheets import Sheet, print_table


def print_list(as_json: bool) -> None:
    if as_json:
        print(json.dumps([_described(target) for target in every_curve()], indent=2))
        return
    rows = [
        {
            **{"name": target.name, "aliases": ", ".join(target.aliases)},
            **{"m": target.field_size, "order bits": str(curve.order.bit_length())},
            **{"cofactor": str(curve.cofactor), "OID": target.oid},
        }
        for target in every_curve()
        if (curve := target.curve)
    ]
    print_table(Sheet("", rows, ("name", "aliases", "OID")))


def print_target(target: Target, as_json: bool) -> None:
    if as_json:
        print(json.dumps(_described(target), indent=2))
    else:
        rows = [{"fact": key, "value": text} for key, text in _facts(target).items() if text]
        print_table(Sheet("", rows, ("fact", "value")), header=False)
    for weakness in target.weaknesses:
        print(f"warning: {weakness}", file=sys.stderr)


def _described(target: Target) -> dict[str, object]:
    labels = {"aliases": list(target.aliases), "oid": target.oid, "source": target.source}
    given = {key: value for key, value in labels.items() if value}
    return target_to_record(target) | given | {"warnings": target.weaknesses}


def _facts(target: Target) -> dict[str, str]:
    field, record = target.field, target_to_record(target)
    facts = {
        "name": target.name,
        "aliases": ", ".join(target.aliases),
        "OID": target.oid,
        "source": target.source,
    }
    if isinstance(target, Genus2Target):
        facts |= {"field": f"{field}; [re, im] is re + im*i", "curve": target.curve.equation}
    else:
        facts |= {
            "field": f"GF(2^{field.degree}), {field.byte_length}-byte elements",
            "modulus": poly.to_text(field.modulus),
            "tower": "u^2 = u + 1; [c0, c1] is c0 + c1*u" * (field != field.base),
            "curve": "y^2 + xy = x^3 + ax^2 + b" * bool(target.curve),
        }
    if (form := target.edwards) and target.curve:
        image = form.from_weierstrass(target.curve.generator) or ()
        facts |= {"curve": edwards.WEIERSTRASS, "Edwards curve": edwards.EQUATION}
        facts |= {"to (u, v)": edwards.FORWARD, "to (x, y)": edwards.BACKWARD}
        coordinates = (" + u * ".join(map(hex, field.halves(x))) for x in image)
        facts["Edwards generator"] = ", ".join(coordinates)
    facts |= {key: str(x).replace("'", "") for key, x in record.items() if key not in facts}
    if curve := target.curve:
        facts["sizes"] = (
            f"{curve.order.bit_length()}-bit order, {curve.scalar_bytes}-byte scalars, "
            f"{curve.point_bytes}-byte points"
        )
    return facts
