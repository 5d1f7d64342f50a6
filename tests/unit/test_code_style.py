"""Rules for readable source that ruff cannot hold."""

import ast

import pytest
from radon.complexity import cc_visit
from radon.visitors import Function

from tests.made_up import ROOT

HIGHEST_COMPLEXITY = 20
SOURCE_FILES = [
    ROOT / "app.py",
    *sorted((ROOT / "pages").rglob("*.py")),
    *sorted((ROOT / "fairdash").rglob("*.py")),
]


def complex_functions(code):
    """Radon counts `and`, `or`, comprehensions and conditional expressions, which ruff does not."""
    pending = [block for block in cc_visit(code) if isinstance(block, Function)]
    while pending:
        function = pending.pop()
        pending.extend(function.closures)
        if function.complexity > HIGHEST_COMPLEXITY:
            yield function


def is_truth_value(node):
    match node:
        case ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return True
        case ast.Call(func=ast.Name(id="bool" | "any" | "all" | "isinstance")):
            return True
    return False


def is_text_or_list(node):
    match node:
        case ast.Constant(value=str()) | ast.JoinedStr() | ast.List() | ast.Tuple():
            return True
        case ast.ListComp() | ast.Call(func=ast.Attribute(attr="join")):
            return True
    return False


def is_call_of_bool(node):
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) == "bool"


def products_with_truth_values(code):
    """A plain name times a comparison is allowed, since that is how numpy masks an array."""
    for node in ast.walk(ast.parse(code)):
        if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)):
            continue
        sides = (node.left, node.right)
        repeats_text_or_list = any(map(is_text_or_list, sides)) and any(map(is_truth_value, sides))
        if repeats_text_or_list or any(map(is_call_of_bool, sides)):
            yield node


def places_found_by(check):
    return [
        f"{path.relative_to(ROOT)}:{offender.lineno}"
        for path in SOURCE_FILES
        for offender in check(path.read_text(encoding="utf-8"))
    ]


def test_no_function_is_too_complex():
    places = places_found_by(complex_functions)
    assert not places, f"Split the functions at {', '.join(places)}"


def test_no_multiplication_stands_in_for_a_conditional():
    places = places_found_by(products_with_truth_values)
    assert not places, f"Write a conditional at {', '.join(places)}"


@pytest.mark.parametrize(
    ("code", "is_refused"),
    [
        ("text * bool(names)", True),
        ("'s' * (count > 1)", True),
        ("(not names) * [item]", True),
        ("f' of {name}' * (name in names)", True),
        ("'-' * width", False),
        ("weights * (ratings > 3)", False),
    ],
)
def test_which_products_are_refused(code, is_refused):
    assert any(products_with_truth_values(code)) == is_refused


@pytest.mark.parametrize(("operands", "is_refused"), [(20, False), (21, True)])
def test_the_limit_holds_for_a_function_inside_a_method(operands, is_refused):
    condition = " or ".join(["x"] * operands)
    code = f"class A:\n def method(self):\n  def inner(x): return {condition}"
    assert any(complex_functions(code)) == is_refused
