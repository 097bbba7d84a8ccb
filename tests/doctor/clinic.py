"""A host to plant faults on, and the doctor that examines it."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.hosts.controller import Controller
from tests.hosts.host import Host


@dataclass
class Clinic:
    host: Host
    controller: Controller

    def doctor(self, *arguments):
        return self.controller.wslgpu("doctor", *arguments)

    def fix(self, *arguments):
        return self.doctor("--fix", "--yes", *arguments)

    def in_new_shell(self, command, check=True):
        """As after logging in at a terminal."""
        self.host.put(".command", command)
        return self.host.run("bash -lic '. ~/.command' 2>&1", check)

    def add_to_bashrc(self, line):
        """Gives its place."""
        with (self.host.home / ".bashrc").open("a") as file:
            file.write(f"{line}\n")
        return f".bashrc:{len((self.host.home / '.bashrc').read_text().splitlines())}"

    def undo(self, result):
        for line in result.host["changes"]:
            if line.startswith("to undo: "):
                self.host.run(line.removeprefix("to undo: "))


def faults(result):
    """The ids of errors and warnings, in order. A symptom's is indented."""
    found = [each for each in result.host["findings"] if each["severity"] != "info"]
    return [" " * bool(each["because"]) + each["id"] for each in found]


def build_library(path: Path, code="", *flags):
    path.parent.mkdir(parents=True, exist_ok=True)
    command = ["gcc", "-shared", "-fPIC", "-nostdlib", "-x", "c", "-", "-x", "none", "-o", path]
    subprocess.run([*command, f"-Wl,-soname,{path.name}", *flags], input=code.encode(), check=True)
    return path
