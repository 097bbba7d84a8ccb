import pytest

from tests.doctor.clinic import Clinic
from tests.doctor.look_alikes import LookAlike
from tests.hosts import wsl
from wslgpu.onhost import layout


class Ward(Clinic):
    """A sound Debian 13 that looks like WSL, where envs are look-alikes."""

    def env(self, name="work"):
        return LookAlike(self.host, name)

    def doctor(self, *arguments):
        self.host.as_root("chown -R lab /home/lab")
        return super().doctor(*arguments)


@pytest.fixture
def ward(bare_host, controller):
    wsl.disguise(bare_host)
    bare_host.as_root(f"ln -s {layout.WSL_LIB}/libcuda.so /usr/lib/libcuda.so")
    (bare_host.home / "miniforge3/envs").mkdir(parents=True)
    controller.lab(bare_host)
    return Ward(bare_host, controller)
