"""Each fault ends in a clear error or is overcome, and the next run converges."""

import hashlib
import subprocess

import pytest

from tests.hosts.host import wait_until
from tests.servers import make_wheel

pytestmark = pytest.mark.hosts


def assert_converges(lab, *arguments):
    assert lab.apply(*arguments).outcome == (0, "unverified")
    assert lab.python("import ssl, lab_core; print(lab_core.VERSION)") == "1.0"
    assert lab.apply(*arguments).host["changes"] == []


def stored_wheel(lab):
    wheel = lab.controller.folder / "wheels/lab_core-1.0-py3-none-any.whl"
    return lab.controller.store / hashlib.sha256(wheel.read_bytes()).hexdigest() / wheel.name


def test_a_file_with_the_wrong_hash_is_not_installed(unmade):
    stored_wheel(unmade).unlink()
    wheels = unmade.controller.folder / "wheels"
    make_wheel(wheels, "lab-core", "1.0", requires=["something-else"])
    result = unmade.apply()
    assert result.outcome == (1, "failed", "hash-mismatch")
    assert "lab_core-1.0-py3-none-any.whl" in result.finding("hash-mismatch")["evidence"]
    assert "lab_core-1.0" not in unmade.distributions()
    assert unmade.controller.wslgpu("verify").outcome == (1, "failed", "env-unfinished")
    make_wheel(wheels, "lab-core", "1.0", requires=["lab-helper"])
    assert_converges(unmade)


def test_files_that_rotted_in_a_store_are_fetched_again(unmade):
    stored_wheel(unmade).write_bytes(b"rot")
    unmade.host.run("rm -r .cache/wslgpu/unpacked; echo rot | tee .cache/wslgpu/store/*/libffi-*")
    assert_converges(unmade)
    assert stored_wheel(unmade).read_bytes() != b"rot"


def test_a_disk_that_fills_up_midway(on_bare_host):
    lab = on_bare_host
    lab.host.as_root("mount -t tmpfs -o size=2g,uid=1000 tmpfs /home/lab")
    running = lab.controller.start("wslgpu", "apply", "--no-verify")
    assert "System packages" in running.stderr.readline()  # the preflight has passed
    lab.host.as_root("mount -o remount,size=200m /home/lab")
    output = running.communicate()[0]
    assert running.returncode == 1
    assert "[disk-full]" in output
    assert "Log: " in output
    lab.host.as_root("mount -o remount,size=2g /home/lab")
    assert_converges(lab)


@pytest.mark.parametrize("sign", ["conda-meta/history", "lib/libz.so.1", "bin/python3.12"])
def test_a_run_that_is_killed_on_both_sides(unmade, sign):
    running = unmade.controller.start("wslgpu", "apply", "--no-verify")
    wait_until((unmade.host.home / "conda/envs/small" / sign).exists, sign)
    unmade.host.kill_the_users_processes()
    running.kill()
    running.communicate()
    assert "half made" in unmade.apply("--dry-run").host["changes"][0]
    assert_converges(unmade)


def test_a_connection_that_is_cut_while_conda_is_installed(on_bare_host):
    lab = on_bare_host
    running = lab.controller.start("wslgpu", "apply", "--no-verify")
    wait_until((lab.host.home / "conda/lib/libz.so.1").exists, "conda's first files")
    lab.host.kill_the_users_processes()
    output = running.communicate()[0]
    assert running.returncode == 3
    assert "[connection-lost]" in output
    assert_converges(lab)
    assert lab.host.run("conda activate small; which python") == f"{lab.prefix}/bin/python"


def test_two_runs_at_once(unmade):
    runs = [unmade.controller.start("wslgpu", "apply", "--no-verify") for _ in range(2)]
    outputs = [running.communicate() for running in runs]
    assert 0 in [running.returncode for running in runs], outputs
    assert_converges(unmade)


def test_a_held_dpkg_lock_is_waited_for(unmade):
    hold = "import fcntl; fcntl.lockf(f := open('/var/lib/dpkg/lock', 'w'), 2); print(); input()"
    unmade.define("lab-core==1.0", apt=["hello"], envs={})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(unmade.host.ssh(f'sudo python3 -uc "{hold}"'), **pipes) as holder:
        holder.stdout.readline()
        running = unmade.controller.start("wslgpu", "apply", "--no-verify")
        progress = [running.stderr.readline() for _ in range(2)]
        assert "System packages (" in progress[1]
        holder.communicate(b"\n")
    running.communicate()
    assert running.returncode == 0
    assert unmade.host.run("hello") == "Hello, world!"


def test_a_misspelt_apt_package_is_named(unmade):
    unmade.define("lab-core==1.0", apt=["unzipp"])
    result = unmade.apply()
    assert result.outcome == (1, "failed", "apt-failed")
    assert "unzipp" in result.finding("apt-failed")["evidence"]


def test_a_login_script_that_prints_does_no_harm(unmade):
    unmade.host.run(
        "cp .bashrc bashrc.old; sed -i '1i echo \"Bienvenue à {tous}\"; echo warning >&2' .bashrc"
    )
    try:
        assert unmade.apply().outcome == (0, "unverified")
    finally:
        unmade.host.run("mv bashrc.old .bashrc")
