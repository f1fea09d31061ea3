"""The methods on rows and matrices, against numpy's own on Python objects."""

import pickle
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np
import pytest

import gentune
from gentune.reference.field import Field

pytestmark = pytest.mark.xdist_group("rows")
DRAW = np.random.default_rng(1)


@dataclass(frozen=True)
class Element:
    field: Field
    value: int

    def __add__(self, other):
        return Element(self.field, self.value ^ other.value)

    def __mul__(self, other):
        return Element(self.field, self.field.mul(self.value, other.value))


@cache
def loaded(name):
    return gentune.load(name, kernel="clmul-portable")


@pytest.fixture(params=["0x1100b", "gf2_67"])
def f(request):
    return loaded(request.param)


def drawn(f, *shape):
    return f.from_ints(DRAW.integers(1, 2**16, shape).astype(object))


def objects(f, elements):
    shape = elements.shape if f.order == "uint" else elements.shape[:-1]
    return np.array([Element(f.target.field, x) for x in f.to_ints(elements)]).reshape(shape)


def assert_same(f, found, expected):
    assert objects(f, found).shape == np.shape(expected)
    assert (objects(f, found) == expected).all()


SHAPES = [((5,), (5,)), ((3, 5), (5,)), ((5,), (5, 2)), ((3, 5), (5, 7)), ((2, 1, 3, 4), (5, 4, 2))]


@pytest.mark.parametrize(("left", "right"), SHAPES)
@pytest.mark.parametrize("name", ["dot", "matmul"])
def test_products_follow_numpy(f, name, left, right):
    a, b = drawn(f, *left), drawn(f, *right)
    assert_same(f, getattr(f, name)(a, b), getattr(np, name)(objects(f, a), objects(f, b)))


def test_empty_sums_are_zero_and_views_are_read_as_they_look(f):
    assert f.to_ints(f.matmul(drawn(f, 2, 0), drawn(f, 0, 3))) == [0] * 6
    assert f.to_ints(f.dot(drawn(f, 0), drawn(f, 0))) == [0]
    a, b = drawn(f, 4, 3).swapaxes(0, 1), drawn(f, 8, 6)[::2, ::-1]
    assert_same(f, f.matmul(a, b), objects(f, a) @ objects(f, b))


@pytest.mark.parametrize(("left", "right"), [((4, 4), (4,)), ((4, 4), (4, 9)), ((2, 3, 3), (3, 2))])
def test_solve_undoes_matmul_and_keeps_its_arguments(f, left, right):
    a, b = drawn(f, *left), drawn(f, *right)
    before = a.copy(), b.copy()
    assert (f.matmul(a, f.solve(a, b)) == b).all()
    assert (a == before[0]).all() and (b == before[1]).all()


def test_horner_broadcasts_over_rows(f):
    state, h, x = drawn(f), drawn(f, 3), drawn(f, 2, 3, 20)
    start, factors = objects(f, state), objects(f, h)
    expected = reduce(lambda s, y: (s + y) * factors, np.moveaxis(objects(f, x), -1, 0), start)
    assert_same(f, f.horner(state, h, x), expected)


def test_one_coefficient(f):
    x, y, c = drawn(f, 2, 9), drawn(f, 2, 9), drawn(f)
    scaled = objects(f, x) * objects(f, c)
    for found in f.scale(x, c), f.mul(x, c), f.mul(c, x), f.dot(c, x):
        assert_same(f, found, scaled)
    assert objects(f, f.mul(drawn(f, 1, 1, 1), x)).shape == (1, 2, 9)
    expected = objects(f, y) + scaled
    assert_same(f, f.axpy(y, x, c), expected)
    assert_same(f, f.axpy(y, other := x.copy(), c, out=other), expected)
    assert f.axpy(y, x, c, out=y) is y
    assert_same(f, y, expected)
    expected = objects(f, x) * objects(f, x)[0, 0]
    assert_same(f, f.mul(x, x[0, 0, ...], out=x), expected)


def test_mul_by_one_element_takes_scale(f, monkeypatch):
    called = []
    monkeypatch.setattr(
        "gentune.api.native.Native.call", lambda _, name, *rest: called.append(name)
    )
    f.mul(drawn(f, 5), 3)
    f.mul(drawn(f, 5), drawn(f, 5))
    assert called == ["field_scale", "field_mul"]


def test_div_pow_and_sum(f):
    a, b = drawn(f, 2, 3), drawn(f, 3)
    assert (f.mul(f.div(a, b), b) == a).all()
    x, group = objects(f, b), 2**f.target.field.degree - 1
    assert_same(f, f.pow(b, 5), x * x * x * x * x)
    assert (f.pow(b, -1) == f.inv(b)).all() and (f.pow(b, 2 + 7 * group) == f.sqr(b)).all()
    assert f.to_ints(f.pow(0, [0, 1, -1, group])) == [1, 0, 0, 0]
    assert f.to_ints(f.pow([2, 3], [[0], [2]])) == [1, 1, 4, 5]
    for axis in None, 0, -1, (0, 1):
        assert_same(f, f.sum(a, axis), objects(f, a).sum(axis))


def test_shards_may_be_bytes_and_a_method_can_be_pickled():
    f, shards = loaded("0x11d"), [b"abc", bytearray(b"def"), np.uint8([1, 2, 3])]
    matmul = pickle.loads(pickle.dumps(f.matmul))
    assert matmul([[1, 1, 0], [0, 0, 2]], shards).tolist() == [[5, 7, 5], [2, 4, 6]]
    with pytest.raises(ValueError, match="different lengths"):
        f.matmul([[1, 1]], [b"ab", b"c"])


@pytest.mark.parametrize(
    ("name", "arguments", "error", "cause"),
    [
        ("matmul", ([[1, 2]], [[1], [2], [3]]), ValueError, "2 elements of a row with 3"),
        ("matmul", (1, [1]), ValueError, "at least a row"),
        ("dot", ([1, 2], [1]), ValueError, "2 elements of a row with 1"),
        ("solve", ([[1, 2], [1, 2]], [1, 1]), np.linalg.LinAlgError, "singular"),
        ("solve", ([[1, 2]], [1]), np.linalg.LinAlgError, "square"),
        ("scale", ([1, 2], [1, 2]), ValueError, "one element"),
        ("horner", ([1, 2], [1, 2, 3], [1]), ValueError, "cannot broadcast"),
        ("sum", ([1], 1), ValueError, "no axis 1"),
        ("pow", (2, 0.5), TypeError, "integer"),
    ],
)
def test_a_wrong_shape_is_named(name, arguments, error, cause):
    with pytest.raises(error, match=cause):
        getattr(loaded("0x1100b"), name)(*arguments)
