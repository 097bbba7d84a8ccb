"""SSH works as people expect."""

import shutil
import subprocess

import pytest

from tests.hosts.host import wait_until

pytestmark = pytest.mark.hosts
FINE = (0, "unverified")


def look(controller, *hosts, **env):
    return controller.wslgpu("apply", "--dry-run", *hosts, **env)


def test_ssh_config_with_a_jump_host(start_host, controller):
    with start_host(small=True) as gate, start_host(small=True) as inner:
        inner.as_root("sed -i s/Debian/Inner/ /usr/lib/os-release")
        config = f"""
            Host gate
              Port {gate.port}
              StrictHostKeyChecking accept-new
            Host inner
              Port {inner.port}
              ProxyJump gate
            Host strict
              Port {inner.port}
              StrictHostKeyChecking yes
            Host *
              HostName 127.0.0.1
              User lab
              IdentityFile {gate.key}
            """
        controller.write("../home/.ssh/config", config)
        assert look(controller, "strict").outcome == (1, "refused", "host-key-unknown")
        result = look(controller, "inner")
        assert (result.outcome, result.host["system"].split()[0]) == (FINE, "Inner")
        assert "Accepted publickey" in (gate.folder / "sshd.log").read_text()


def test_a_key_from_the_agent(bare_host, controller, tmp_path):
    controller.lab(bare_host.login | {"key": None})
    assert look(controller).outcome == (3, "unreachable", "login-refused")
    address = str(tmp_path / "agent")
    with subprocess.Popen(["ssh-agent", "-D", "-a", address], stdout=subprocess.PIPE) as agent:
        try:
            agent.stdout.readline()
            subprocess.run(["ssh-add", bare_host.key], env={"SSH_AUTH_SOCK": address}, check=True)
            assert look(controller, SSH_AUTH_SOCK=address).outcome == FINE
        finally:
            agent.terminate()


def test_a_password_shows_nowhere(bare_host, controller):
    bare_host.as_root("echo lab:correct-horse | chpasswd")
    controller.lab(bare_host.login | {"key": None})
    assert look(controller, WSLGPU_SSH_PASSWORD="wrong").outcome == (
        3,
        "unreachable",
        "login-refused",
    )
    result = look(controller, WSLGPU_SSH_PASSWORD="correct-horse")
    assert result.outcome == FINE
    assert "correct-horse" not in result.stdout + result.stderr


def test_a_changed_host_key_is_refused(bare_host, controller):
    controller.lab(bare_host)
    assert look(controller).outcome == FINE
    bare_host.as_root("rm /etc/ssh/ssh_host_*; ssh-keygen -A; kill -HUP 1")
    log = bare_host.folder / "sshd.log"
    wait_until(lambda: log.read_text().count("Server listening") == 2, "sshd to start again")
    commands = bare_host.commands_run()
    assert look(controller).outcome == (1, "refused", "host-key-changed")
    assert controller.pyinfra("--dry").code == 1
    assert bare_host.commands_run() == commands


def test_a_key_with_a_passphrase(bare_host, controller, tmp_path):
    key = shutil.copy(bare_host.key, tmp_path)
    subprocess.run(["ssh-keygen", "-p", "-P", "", "-N", "open sesame", "-f", key], check=True)
    controller.lab(bare_host.login | {"key": key})
    assert look(controller, WSLGPU_KEY_PASSPHRASE="open sesame").outcome == FINE
