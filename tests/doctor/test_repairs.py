"""`doctor --fix`: what it shows, what it keeps, and that all of it can be undone."""

import json
import shutil

import pytest

from tests.doctor.clinic import faults
from tests.hosts import wsl
from tests.hosts.host import HOME

pytestmark = pytest.mark.hosts


def make_package(host, name, depends=""):
    folder = host.root / "tmp" / name
    (folder / "DEBIAN").mkdir(parents=True, exist_ok=True)
    fields = f"Package: {name}\nVersion: 1\nArchitecture: all\nMaintainer: -\nDescription: -\n"
    (folder / "DEBIAN/control").write_text(fields + (f"Depends: {depends}\n" if depends else ""))
    host.as_root(f"dpkg-deb -b /tmp/{name}; dpkg -i /tmp/{name}.deb; ldconfig 2>/dev/null")


def test_nothing_is_changed_without_consent(ward):
    ward.add_to_bashrc("export CUDA_VISIBLE_DEVICES=-1")
    before = ward.host.fingerprint()
    result = ward.doctor("--fix")
    assert result.code == 2
    assert "take -1 out of CUDA_VISIBLE_DEVICES" in result.stderr
    assert "--yes" in result.stderr
    assert ward.host.fingerprint() == before


def test_variables_are_taken_out_of_their_lines_and_can_be_put_back(ward):
    env = ward.env().with_tensorflow()
    env.write(env.site / "numpy/__init__.py", "")
    env.write("etc/conda/activate.d/x.sh", 'export XLA_FLAGS="--xla_dump_to=x --xla_gone=1"\n')
    ward.host.put("vendored/numpy/__init__.py", "")
    ward.host.run("mkdir dotfiles; mv .bashrc dotfiles/rc; ln -s dotfiles/rc .bashrc")
    ward.add_to_bashrc('export PYTHONPATH="$HOME/vendored:$HOME/project"')
    ward.add_to_bashrc("if true; then\n  export PYTHONHOME=/gone\nfi")
    ward.add_to_bashrc("CUDA_VISIBLE_DEVICES=3; export CUDA_VISIBLE_DEVICES")
    original = ward.host.run("cat .bashrc")

    assert faults(ward.doctor())[:3] == ["gpu-hidden", "env-override", " python-broken"]
    result = ward.fix()  # with PYTHONHOME gone, a second round sees what PYTHONPATH shadows
    assert (result.outcome, faults(result)) == ((0, "unverified"), [])
    variables = ward.in_new_shell("echo $PYTHONPATH,$PYTHONHOME,$CUDA_VISIBLE_DEVICES")
    assert variables.endswith(f"\n{HOME}/project,,")
    script = env.folder / "etc/conda/activate.d/x.sh"
    assert script.read_text() == 'export XLA_FLAGS="--xla_dump_to=x"\n'
    assert (ward.host.home / ".bashrc").is_symlink()

    ward.undo(result)
    assert ward.host.run("cat .bashrc") == original
    assert "--xla_gone" in script.read_text()


def test_an_env_that_relied_on_a_removed_line_is_linked_instead(ward):
    old, work = ward.env("old").with_tensorflow(), ward.env().with_tensorflow()
    old.add_cudnn(90100, old.folder / "lib")
    ward.add_to_bashrc(f"export LD_LIBRARY_PATH={old.prefix}/lib")
    assert faults(ward.doctor("--env", "work")) == ["library-path-pollution", " cudnn-mismatch"]
    result = ward.fix("--env", "work")
    assert faults(result) == []
    assert (old.site / "_wslgpu_hook.pth").exists()
    ward.undo(result)
    assert [*old.site.glob("_wslgpu*"), *work.site.glob("_wslgpu*")] == []


def test_what_another_envs_activation_left_behind_is_traced_and_not_edited(ward):
    old, work = ward.env("old"), ward.env().with_tensorflow()
    old.add_cudnn(90100, old.folder / "lib")
    script = f"export LD_LIBRARY_PATH={old.prefix}/lib\n"
    old.write("etc/conda/activate.d/x.sh", script)
    old.write("conda-meta/state", json.dumps({"env_vars": {"CUDA_VISIBLE_DEVICES": ""}}))
    ward.add_to_bashrc(f". {old.prefix}/etc/conda/activate.d/x.sh")
    result = ward.fix()
    assert f"{old.prefix}/etc/conda/activate.d/x.sh:1" in result.stderr
    assert (old.folder / "etc/conda/activate.d/x.sh").read_text() == script
    assert (work.site / "_wslgpu_hook.pth").exists()
    assert faults(result) == ["gpu-hidden"]
    assert "conda env config vars unset" in result.finding("gpu-hidden")["fix"]


def test_packages_are_replaced_by_the_envs_own_pip_unless_a_job_uses_it(ward):
    env = ward.env().with_tensorflow()
    env.with_pip("transformers==5.0.0", "transformers==4.57.0", "tf-keras==2.19.0")
    ward.host.as_root(f"chown -R lab {HOME}; cp /bin/sleep {env.prefix}/bin")
    ward.host.run(f"{env.prefix}/bin/python -m pip install transformers==5.0.0")
    job = ward.host.run(f"nohup {env.prefix}/bin/sleep 60 >/dev/null 2>&1 & echo $!")
    assert ward.fix().host["changes"] == []
    ward.host.run(f"kill {job}")

    result = ward.fix()
    packages = result.host["envs"][0]["packages"]
    assert (faults(result), packages["transformers"], packages["tf-keras"]) == (
        [],
        "4.57.0",
        "2.19.0",
    )
    ward.undo(result)
    assert [path.name for path in env.site.glob("t*.dist-info") if "flow" not in path.name] == [
        "transformers-5.0.0.dist-info"
    ]


def test_a_linux_driver_is_removed_after_showing_what_goes_with_it(ward):
    ward.host.as_root("rm /usr/lib/libcuda.so")
    folder = ward.host.root / "tmp/libnvidia-compute-535/usr/lib/x86_64-linux-gnu"
    wsl.build_driver(folder, on_init="return 100")
    make_package(ward.host, "libnvidia-compute-535")
    make_package(ward.host, "nvidia-cuda-toolkit", depends="libnvidia-compute-535")
    assert faults(ward.doctor())[:2] == ["linux-driver-in-wsl", " linux-driver-in-wsl"]
    result = ward.fix()
    assert "remove libnvidia-compute-535, and with that nvidia-cuda-toolkit" in result.stderr
    assert faults(result) == []
    init = "python3 -c 'import ctypes; print(ctypes.CDLL(\"libcuda.so\").cuInit(0))'"
    assert ward.host.run(init) == "0"


def test_a_repair_that_fails_is_reported_and_the_others_are_made(ward):
    env = ward.env().with_tensorflow().with_pip()
    shutil.rmtree(env.site / "nvidia/cuda_nvcc")
    env.write("lib/libdevice.10.bc", "")
    ward.add_to_bashrc("export PYTHONPATH=/root/private")
    ward.host.as_root("rm /usr/lib/libcuda.so /etc/sudoers.d/lab")
    result = ward.fix()
    assert set(faults(result)) == {"install-failed", "needs-root", "ptxas-missing"}
    assert (env.folder / "nvvm/libdevice/libdevice.10.bc").is_symlink()
