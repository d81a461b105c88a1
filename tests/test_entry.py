"""The package is cheap to enter, and still hands out every public name."""

import inspect
import subprocess
import sys
import typing

import pytest

import erstwhile
from erstwhile import public


def test_entering_the_package_imports_none_of_its_parts():
    code = (
        "import sys, erstwhile.__main__; print(*sorted(name for name in sys.modules if name.startswith('erstwhile')))"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert loaded.split() == ["erstwhile", "erstwhile.__main__", "erstwhile.core", "erstwhile.core.version"]


def test_every_public_name_is_handed_out():
    starred = {}
    exec("from erstwhile import *", starred)
    assert {name: starred[name] for name in public.__all__} == {name: getattr(public, name) for name in public.__all__}
    assert set(public.__all__) <= set(dir(erstwhile))
    with pytest.raises(AttributeError, match="'erstwhile' has no attribute 'Valut'"):
        erstwhile.Valut  # noqa: B018


def test_the_types_of_every_method_can_be_read_at_run_time():
    methods = [method for name, method in vars(erstwhile.Vault).items() if callable(method) and name[0] != "_"]
    for method in methods:
        assert typing.get_type_hints(method).keys() == {*inspect.signature(method).parameters, "return"} - {"self"}
        assert method.__qualname__ == f"Vault.{method.__name__}"
    assert typing.get_type_hints(erstwhile.Vault.remember)["return"] is erstwhile.Remembered
