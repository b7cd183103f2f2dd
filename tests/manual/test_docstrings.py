"""Every public name has a docstring that makes sense alone, in a tooltip."""

import ast
import dataclasses
import inspect
import itertools
import re

import pytest

import ecsphys
from ecsphys import checks

LEAST_WORDS = 4
LEANING = re.compile(
    r"(The same|The reverse|The opposite|The size of that|So does|That of|Those of|Likewise|Ditto"
    r"|As above)\b|As `"
)
CLASSES = [name for name in ecsphys.__all__ if inspect.isclass(getattr(ecsphys, name))]


def fault_in(doc):
    """Say what is wrong with a docstring, or return None."""
    if len((doc or "").split()) < LEAST_WORDS:
        return f"is missing or too short: {doc!r}"
    if LEANING.match(doc.strip()):
        return f"leans on its neighbour: {doc!r}"
    return None


def attribute_docs(body):
    """The string after each assignment in some source, which editors show as its docstring."""
    docs = {}
    for statement, following in itertools.pairwise(body):
        match statement, following:
            case (
                ast.AnnAssign(target=ast.Name(id=name)) | ast.Assign(targets=[ast.Name(id=name)]),
                ast.Expr(value=ast.Constant(value=str(doc))),
            ):
                docs[name] = doc
    return docs


def method_docs(cls):
    """The docstring of each public method and property that ecsphys defines on a class."""
    docs = {}
    for base in reversed(cls.__mro__):
        if base.__module__.partition(".")[0] == "ecsphys":
            for name, member in vars(base).items():
                is_method = inspect.isfunction(member) or isinstance(
                    member, property | classmethod | staticmethod
                )
                if is_method and not name.startswith("_"):
                    docs[name] = member.__doc__
    return docs


def field_docs(cls):
    """The docstring of each public field of a named tuple or a dataclass."""
    if dataclasses.is_dataclass(cls):
        names = [field.name for field in dataclasses.fields(cls)]
        # Some classes give `ecsphys` as their module, for pickles, so go by a method's module.
        module = inspect.getmodule(getattr(cls, "__post_init__", cls))
    elif issubclass(cls, tuple):
        names, module = cls._fields, inspect.getmodule(cls)
    else:
        return {}
    (definition,) = (
        node
        for node in ast.parse(inspect.getsource(module)).body
        if isinstance(node, ast.ClassDef) and node.name == cls.__name__
    )
    docs = attribute_docs(definition.body)
    return {name: docs.get(name) for name in names if not name.startswith("_")}


def faults_in(docs):
    return {name: fault for name, doc in docs.items() if (fault := fault_in(doc))}


def test_every_public_name_has_a_docstring_that_stands_alone():
    docs = {name: getattr(ecsphys, name).__doc__ for name in ecsphys.__all__}
    docs["ALL"] = attribute_docs(ast.parse(inspect.getsource(checks)).body).get("ALL")
    assert faults_in(docs) == {}


@pytest.mark.parametrize("name", CLASSES)
def test_every_public_member_has_a_docstring_that_stands_alone(name):
    cls = getattr(ecsphys, name)
    assert faults_in(method_docs(cls) | field_docs(cls)) == {}


@pytest.mark.parametrize(
    "doc", [None, "", "Pixels.", "The same, but for `b`.", "So does a greater `torque`."]
)
def test_a_poor_docstring_is_caught(doc):
    assert fault_in(doc)


def test_each_kind_of_member_is_checked():
    assert {"circle", "area", "friction"} <= method_docs(ecsphys.Shape).keys()
    assert {"from_text", "cell_at"} <= method_docs(ecsphys.TileMap).keys()
    assert {"vx", "wake"} <= method_docs(ecsphys.Body).keys()
    assert field_docs(ecsphys.Vec2).keys() == {"x", "y"}
    assert field_docs(ecsphys.Motor).keys() == {"speed", "max_force"}
