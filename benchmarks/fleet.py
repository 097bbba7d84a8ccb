"""Times runs over SSH, on one host and on many. As root, from the repository:

.venv/bin/python -m benchmarks.fleet [no_change] [downloads] [transfer]
"""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import uv

from benchmarks.harness import PREFIX, compare, main, show, succeeded
from tests.hosts import windows
from tests.servers import answering, make_wheel
from wslgpu.onhost import files

HERE = Path(__file__).parent
SKIPPED = " ".join(
    f"-name {n} -prune -o" for n in ("include", "typeshed", "terminfo", "man", "tests")
)
SIZES = f"find {PREFIX} {SKIPPED} -type f ! -name '*.pyc' -printf '%p %s\\n' | sort | cksum"
FITTINGS = ("_wslgpu_hook.p[yt]*", "pyvenv.cfg", ".wslgpu/settings.json", "wslgpu-gym/kernel.json")


def no_change(bench):
    """Every name in the lab is a connection of its own, to one provisioned host."""
    host, controller = bench.host(), bench.controller
    controller.lab(host, apt=["python3-apt"])  # for Ansible
    succeeded(controller.apply())
    expected = controller.folder / "expected"
    expected.mkdir()
    listing = f"ls -d {PREFIX}/conda-meta/*.json {PREFIX}/lib/python3.11/site-packages/*.dist-info"
    (expected / "packages").write_text(host.run(f"{listing}; {SIZES}"))
    for path in (path for pattern in FITTINGS for path in host.home.rglob(pattern)):
        shutil.copy(path, expected)
    data = {"expected": str(expected), "sizes_command": SIZES}
    plain = ["hosts.py", HERE / "plain_pyinfra.py", "-y"]
    plain += [word for key, value in data.items() for word in ("--data", f"{key}={value}")]
    ansible = ansible_with_mitogen(bench, host, data)
    before = host.fingerprint()
    for count, rounds in ((1, 5), (20, 3)):
        controller.lab(*[host] * count)
        login = {
            "ssh_hostname": "127.0.0.1",
            "ssh_port": host.port,
            "ssh_user": "lab",
            "ssh_key": str(host.key),
        }
        controller.write("hosts.py", f"hosts = {[(f'pc-{n}', login) for n in range(count)]}")
        contestants = {
            "wslgpu apply": lambda: succeeded(controller.apply()),
            "pyinfra deploy/wsl_gpu.py": lambda: succeeded(
                controller.pyinfra("-y", "--data", "verify=false")
            ),
            "plain pyinfra operations": lambda: succeeded(controller.run("pyinfra", *plain)),
            "Ansible + Mitogen, 20 forks": lambda count=count: ansible(count),
        }
        compare(f"No change on {count}", rounds, contestants)
    assert host.fingerprint() == before
    for count in (20, 200):
        controller.lab(*[host] * count)
        began = time.perf_counter()
        running = controller.start("wslgpu", "apply", "--no-verify")
        output = running.stdout.read()
        _, status, usage = os.wait4(running.pid, 0)
        assert status == 0, output[:2000]
        memory = usage.ru_maxrss >> 10
        seconds, processor = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
        show(f"{count} hosts: {seconds:.1f} s; controller {processor:.1f} s, {memory} MiB")


def ansible_with_mitogen(bench, host, data):
    venv = bench.folder / "ansible"
    tool = [uv.find_uv_bin(), "--quiet", "--no-cache", "--system-certs"]
    subprocess.run([*tool, "venv", "--python", sys.executable, venv], check=True)
    packages = ["--compile-bytecode", "ansible-core", "mitogen"]
    subprocess.run([*tool, "pip", "install", "--python", venv, *packages], check=True)
    show(
        " and ".join(
            path.stem
            for name in ("ansible_core", "mitogen")
            for path in venv.rglob(f"{name}-*.dist-info")
        )
    )
    env = bench.controller.env | {
        "ANSIBLE_STRATEGY_PLUGINS": str(next(venv.rglob("ansible_mitogen/plugins/strategy"))),
        "ANSIBLE_STRATEGY": "mitogen_linear",
        "ANSIBLE_HOST_KEY_CHECKING": "False",
        "ANSIBLE_PYTHON_INTERPRETER": "/usr/bin/python3",
        "ANSIBLE_HOME": str(venv / "home"),
    }
    login = {"ansible_host": "127.0.0.1", "ansible_port": host.port, "ansible_user": "lab"}
    variables = json.dumps(data | login)

    def run(count):
        # Mitogen shares a connection between hosts whose settings are the same.
        hosts = {
            f"pc-{n}": {"ansible_ssh_extra_args": f"-o HostKeyAlias=pc-{n}"} for n in range(count)
        }
        (venv / "hosts.json").write_text(json.dumps({"all": {"hosts": hosts}}))
        options = [
            "-i",
            venv / "hosts.json",
            "-f",
            "20",
            "--private-key",
            host.key,
            "-e",
            variables,
        ]
        command = [venv / "bin/ansible-playbook", HERE / "playbook.yaml", *options]
        done = subprocess.run(
            command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        assert done.stdout.count("changed=0    unreachable=0    failed=0") == count, done

    return run


def big_wheel(folder, megabytes):
    wheel = make_wheel(folder, "big", "1.0")
    with zipfile.ZipFile(wheel, "a") as archive:
        archive.writestr("big.bin", os.urandom(megabytes * 1_000_000))
    return wheel


def downloads(bench):
    """Counts, at the server, the bytes of a wheel that several hosts need."""
    controller, wheel, served = bench.controller, big_wheel(bench.folder, 100), []
    content = wheel.read_bytes()
    link = f'<a href="{wheel.name}#sha256={files.sha256(wheel)}">{wheel.name}</a>'.encode()

    def respond(request):
        body = content if request.path.endswith(".whl") else link
        request.send_response(200)
        request.send_header("Content-Type", "text/html")
        request.send_header("Content-Length", str(len(body)))
        request.end_headers()
        with contextlib.suppress(ConnectionError):  # what was sent until then counts too
            for start in range(0, len(body) if request.command == "GET" else 0, 1 << 16):
                served.append(request.wfile.write(body[start : start + (1 << 16)]))

    hosts = [bench.host(in_memory=True) for _ in range(6)]
    with answering(respond) as server:
        controller.write("requirements.txt", f"--find-links {server}\nbig==1.0")
        controller.lab(*hosts, envs={"big": {"file": "requirements.txt"}})
        succeeded(controller.wslgpu("lock"))
        served.clear()
        succeeded(controller.apply())
    shutil.rmtree(controller.store / files.sha256(wheel))
    show(f"Upstream bytes for {len(hosts)} hosts: {sum(served) / len(content):.3f} of one copy")


def transfer(bench):
    """A 1 GB file from the store to a host, by the courier's own call."""
    direct, laptop, controller = bench.host(), bench.host(), bench.controller
    windows.install(laptop)
    through = windows.add_account(laptop, "anna", windows.add_powershell(laptop, bench.cache))
    wheel = big_wheel(bench.folder, 1000)
    for title, login in (("SFTP", direct), ("PowerShell and the stand-in wsl.exe", through)):
        controller.lab(login)
        result = controller.run(
            "pyinfra",
            controller.PYINFRA[0],
            HERE / "put_one_file.py",
            "--data",
            f"file={wheel}",
            "-y",
        )
        speed = wheel.stat().st_size / float(succeeded(result).stdout)
        show(f"Transfer by {title}: {speed / 1e6:.0f} MB/s")


if __name__ == "__main__":
    main(no_change, downloads, transfer)
