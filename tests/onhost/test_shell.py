import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wslgpu.onhost.install.shell import switch_on, with_block
from wslgpu.onhost.probe.conda import switched_on


@pytest.mark.parametrize(
    ("script", "root"),
    [
        ("__conda_setup=\"$('/opt/mini conda/bin/conda' 'shell.bash' 'hook')\"", "/opt/mini conda"),
        ("source /opt/forge/etc/profile.d/conda.sh", "/opt/forge"),
        ('. "$HOME/anaconda3/etc/profile.d/conda.sh"', "{home}/anaconda3"),
        ('eval "$(~/miniconda3/bin/conda shell.bash hook)"', "{home}/miniconda3"),
        ("# source /opt/forge/etc/profile.d/conda.sh", None),
    ],
)
def test_the_conda_that_a_script_switches_on(tmp_path, script, root):
    assert switched_on(script) == ([root.format(home=tmp_path / "home")] if root else [])


def test_a_dotfile_keeps_its_link_its_mode_and_its_bytes(tmp_path):
    real, link = tmp_path / "dotfiles-bashrc", tmp_path / ".bashrc"
    real.write_bytes(b"# caf\xe9\r\nalias l=ls")
    real.chmod(0o600)
    link.symlink_to(real)
    switch_on("/old", [str(link)])
    switch_on("/new", [str(link)])
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o600
    assert real.read_bytes().endswith(b"<<<\n# caf\xe9\r\nalias l=ls")
    assert switched_on(real.read_text("latin-1")) == ["/new"]


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(name=st.text(" '\"$`;&*#\\é(a", min_size=1, max_size=8))
def test_an_odd_folder_name_stays_text_and_is_recognised(tmp_path_factory, name):
    root = tmp_path_factory.mktemp("odd") / name
    (root / "etc/profile.d").mkdir(parents=True)
    (root / "etc/profile.d/conda.sh").write_text("echo sourced")
    script = with_block("", str(root), fish=False)
    assert subprocess.check_output(["sh", "-c", script], text=True) == "sourced\n"
    assert switched_on(script) == [str(root)]
