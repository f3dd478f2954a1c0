import ast
from collections import defaultdict
from pathlib import Path

import linreg_gui

PACKAGE = Path(linreg_gui.__file__).parent


def test_no_class_name_is_defined_twice():
    places = defaultdict(list)
    for file in PACKAGE.rglob("*.py"):
        place = file.relative_to(PACKAGE).as_posix()
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ClassDef):
                places[node.name].append(place)
    assert places["Experiment"] == ["experiment/document.py"]
    assert {name: files for name, files in places.items() if len(files) > 1} == {}
