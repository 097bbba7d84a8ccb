"""The supervisor and the real checks, over a framework that does as each test says."""

import sys
from pathlib import Path

import numpy
import pytest

from wslgpu.diagnosis.checks import causes_of
from wslgpu.onhost import boot
from wslgpu.onhost.verify import nccl, supervisor
from wslgpu.report.model import EnvReport, HostReport
from wslgpu.run.verification import verdict


@pytest.fixture
def verify(tmp_path, monkeypatch):
    """Puts numpy_adapter.py in the place of JAX's."""
    adapter = Path(__file__).with_name("numpy_adapter.py").read_text()
    sources = {**boot.sources(), "wslgpu/onhost/verify/frameworks/jax_adapter.py": adapter}
    monkeypatch.setattr(boot, "sources", lambda: sources)
    monkeypatch.setattr(supervisor, "COLLECTIVE_PATIENCE", 1)
    monkeypatch.setenv("PYTHONPATH", str(Path(numpy.__file__).parents[1]))
    (tmp_path / "lib/python3.12/site-packages/jaxlib-1.dist-info").mkdir(parents=True)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python").symlink_to(sys.executable)

    def verify(where="", fault=""):
        monkeypatch.setenv("FAULT", f"{where}:{fault}")
        return supervisor.verify(str(tmp_path), gpus=[0, 2])

    return verify


def not_passed(outcome):
    return {
        (c.name, c.device): (c.status, c.reason) for c in outcome.checks if c.status != "passed"
    }


def judge(outcome):
    env = EnvReport("env", "", {}, outcome.checks)
    return verdict(HostReport("host", findings=causes_of("env", outcome.checks), envs=[env]))


def test_right_numbers_on_every_device_make_a_host_verified(verify):
    outcome = verify()
    assert not_passed(outcome) == {}
    assert {check.device for check in outcome.checks} == {"", "gpu:0", "gpu:2", "gpu:0,gpu:2"}
    assert judge(outcome) == "verified"


def test_a_crash_is_a_failed_check_with_its_last_output(verify):
    outcome = verify("conv", "if device == 1: print('last words'); os.abort()")
    assert not_passed(outcome) == {
        ("conv", "gpu:2"): ("failed", "crashed with SIGABRT\nlast words")
    }
    assert judge(outcome) == "failed"


@pytest.mark.parametrize("wrong", ["result * np.nan", "result[1:]", "a[:, 1:] @ b[1:]"])
def test_a_gpu_whose_gemm_is_wrong_is_not_tested_further(verify, wrong):
    found = not_passed(verify("matmul", f"if device == 0: result = {wrong}"))
    assert found.pop(("gemm", "gpu:0"))[1].startswith("wrong result")
    assert set(found.values()) == {("skipped", "gemm failed on gpu:0")}
    assert ("conv", "gpu:2") not in found


def test_a_framework_that_does_not_list_the_gpus_fails(verify):
    outcome = verify("start", "require_gpus('it', 0, 2)")
    assert not_passed(outcome) == {("start", ""): ("failed", "it lists 0 of the driver's 2 GPUs")}


def test_a_hanging_collective_is_cured_by_the_one_setting_that_does(verify):
    outcome = verify("all_reduce", "if 'NCCL_CUMEM_ENABLE' not in os.environ: time.sleep(99)")
    assert (not_passed(outcome), outcome.settings) == ({}, {"NCCL_CUMEM_ENABLE": "0"})


def test_with_no_cure_the_report_says_which_gpus_work_alone(verify):
    outcome = verify("all_reduce", "raise RuntimeError('an illegal memory access')")
    (found,) = causes_of("env", outcome.checks)
    assert (found.id, outcome.settings, judge(outcome)) == ("nccl-failure", None, "failed")
    assert "work alone: gpu:0, gpu:2" in found.evidence


def test_a_cure_of_several_settings_has_none_to_spare():
    needed = {"NCCL_P2P_DISABLE": "1", "NCCL_SHM_DISABLE": "1"}
    assert nccl.smallest_cure(lambda settings: needed.items() <= settings.items()) == needed


def test_an_env_that_we_did_not_make_is_tested_as_activated(verify, tmp_path):
    (tmp_path / "conda-meta").mkdir()
    (tmp_path / "etc/conda/activate.d").mkdir(parents=True)
    (tmp_path / "etc/conda/activate.d/cuda.sh").write_text("export CUDNN_PATH=$CONDA_PREFIX")
    assert not_passed(verify("start", f"assert os.environ['CUDNN_PATH'] == '{tmp_path}'")) == {}


def test_an_env_without_a_framework_proves_nothing(tmp_path):
    assert judge(supervisor.verify(str(tmp_path), gpus=[0])) == "unverified"
