"""Compiles the extension into the wheel."""
from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Extension(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if shutil.which("go") is None:
            raise RuntimeError("building sqlite-dtree needs Go and a C compiler; see https://go.dev/dl")
        self.folder = tempfile.TemporaryDirectory()
        environment = dict(os.environ)
        if sys.platform == "darwin":  # where Python may be for another processor than Go is
            environment.setdefault("DTREE_TARGET", "darwin/arm64" if os.uname().machine == "arm64" else "darwin/amd64")
        subprocess.run(["go", "run", "./packages/build", self.folder.name], cwd=self.root, env=environment, check=True)
        build_data["force_include"].update({str(file): f"sqlite_dtree/{file.name}" for file in Path(self.folder.name).iterdir()})
        # The extension is SQLite's and not Python's, so one wheel serves every Python of a system.
        platform = os.environ.get("DTREE_WHEEL_PLATFORM") or re.sub(r"[-.]", "_", sysconfig.get_platform())
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
