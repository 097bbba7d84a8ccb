#!/usr/bin/python3
"""A stand-in for wsl.exe, with its documented habits. Its distro is the host that it runs on.

~/distros.json lists the Windows account's distros, the default first. Windows is in German.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

LINUX_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/usr/lib/wsl/lib"


def say(text):
    """On stdout, errors too."""
    encoding = "utf-8" if os.environ.get("WSL_UTF8") == "1" else "utf-16-le"
    sys.stdout.buffer.write(f"{text}\n".replace("\n", "\r\n").encode(encoding))


def fail(text, token):
    say(f"{text}\nFehlercode: Wsl/{token}")
    sys.exit(-1)


def main(arguments):
    distros = json.loads((Path.home() / "distros.json").read_text())
    if arguments == ["--list", "--quiet"]:
        return say("\n".join(distros)) if distros else None
    options = {}
    while arguments[0] in ("-d", "-u"):
        flag, value, *arguments = arguments
        options[flag] = value  # quotes stay part of it
    if not distros:
        fail("Es sind keine Distributionen installiert.", "WSL_E_DEFAULT_DISTRO_NOT_FOUND")
    name = options.get("-d", next(iter(distros)))
    distro = {known.lower(): each for known, each in distros.items()}.get(name.lower())
    if distro is None:
        fail("Es ist keine Distribution mit dem Namen vorhanden.", "Service/WSL_E_DISTRO_NOT_FOUND")
    if distro.get("corrupt"):
        fail("Der Datenträger ist beschädigt.", "Service/CreateInstance/WSL_E_DISK_CORRUPTED")
    assert arguments[0] == "--exec", "anything else would go through the user's shell"
    sys.stderr.buffer.write("wsl: Eine Proxykonfiguration wurde erkannt.\r\n".encode("utf-16-le"))
    sys.stderr.flush()
    user = options.get("-u", distro["user"])
    home = Path(f"~{user}").expanduser()
    variables = [f"HOME={home}", f"USER={user}", f"PATH={LINUX_PATH}", f"WSL_DISTRO_NAME={name}"]
    become = ["sudo", "setpriv", "--reuid", user, "--regid", user, "--init-groups"]
    status = subprocess.call(
        [*become, "env", "-i", "SHELL=/bin/bash", *variables, *arguments[1:]], cwd="/mnt/c"
    )
    if status in (67, 87):
        fail("Falscher Parameter.", "E_INVALIDARG")
    return abs(status)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
