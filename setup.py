"""Has `make python` build the package, and tags the wheel for Python's stable ABI."""

import importlib.metadata
import os
import re
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


def dlpack_folder() -> Path:
    header = next(file for file in importlib.metadata.files("apache-tvm-ffi") or () if file.name == "dlpack.h")
    return Path(header.locate()).parents[1]


class Make(build_ext):
    def run(self) -> None:
        if self.inplace or self.editable_mode:
            sys.exit("kjit has no editable install; run `make python`, and add build/python to PYTHONPATH")
        package = Path(self.build_lib).resolve() / "kjit"
        flags = f"{os.environ.get('CPPFLAGS', '')} -isystem {dlpack_folder()}"
        command = ["make", f"-j{os.cpu_count()}", "python", f"PYTHON={sys.executable}", f"PACKAGE={package}"]
        subprocess.run(command, env={**os.environ, "CPPFLAGS": flags}, check=True)
        programs = [package / "bin/kjit", package / "libexec/kjit/kjit-worker", package / "lib/libkjit.so.0"]
        subprocess.run(["strip", "--strip-debug", *programs, package / "_kjit.abi3.so"], check=True)


setup(
    version=re.findall(r'#define KJIT_VERSION "(.*)"', Path("include/kjit.h").read_text())[0],
    packages=[],
    ext_modules=[Extension("kjit._kjit", sources=[], py_limited_api=True)],
    cmdclass={"build_ext": Make},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
