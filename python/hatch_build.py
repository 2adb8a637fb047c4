"""Builds the engine into the wheel. GOOS and GOARCH together choose another platform than this one."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags

COMMAND = "./cmd/hyptool"

# Go 1.26 needs macOS 12. On Linux the engine links to the C library, but only to load a GPU's driver.
PLATFORMS = {
    ("linux", "amd64"): "manylinux_2_17_x86_64",
    ("linux", "arm64"): "manylinux_2_17_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
}


class EngineHook(BuildHookInterface):
    """Adds hyptool/bin, with the engine and the licences of what it links."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Run before the wheel is packed."""
        if shutil.which("go") is None:
            raise SystemExit(
                "hyptool: building from source needs Go 1.26 or later, and there is no `go` on the PATH. "
                "Install Go (https://go.dev/dl, or conda-forge's go), or install a wheel, which needs none."
            )
        self.scratch = tempfile.TemporaryDirectory()
        folder = Path(self.scratch.name)
        if version == "editable":
            folder = Path(self.root, "python", "hyptool", "bin")
        else:
            build_data["force_include"][str(folder)] = "hyptool/bin"

        # Go names the file, with the ending of the platform.
        # The tag is that of the Makefile.
        flags = ["-buildvcs=false", "-ldflags=-s", "-tags=urfave_cli_no_docs"]
        self.go("build", *flags, "-o", f"{folder}{os.sep}", COMMAND)
        (folder / "THIRD_PARTY_LICENSES.txt").write_text(self.licences(), encoding="utf-8")

        target = os.environ.get("GOOS", ""), os.environ.get("GOARCH", "")
        build_data["tag"] = f"py3-none-{PLATFORMS.get(target) or next(iter(platform_tags()))}"
        build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        """Run after the wheel is packed."""
        self.scratch.cleanup()

    def go(self, *arguments: str) -> str:
        """Run Go, whose errors go to standard error."""
        environment = {**os.environ, "CGO_ENABLED": "0"}
        return subprocess.check_output(["go", *arguments], cwd=self.root, env=environment, encoding="utf-8")

    def licences(self) -> str:
        """Return the licences of the modules that the engine links, which ask to go with every copy."""
        template = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}"
        modules = self.go("list", "-deps", "-f", template, COMMAND).splitlines()
        modules.append("Go " + self.go("env", "GOROOT").strip())
        parts = []
        for module in sorted(set(modules) - {""}):
            name, folder = module.split(" ", 1)
            for file in sorted(Path(folder).iterdir()):
                if file.is_file() and file.name.upper().startswith(("LICEN", "COPYING", "NOTICE")):
                    parts.append(f"==== {name}: {file.name}\n\n{file.read_text(encoding='utf-8', errors='replace')}")
        return "\n".join(parts)
