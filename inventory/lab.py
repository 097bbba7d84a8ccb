"""pyinfra inventory/lab.py deploy/wsl_gpu.py

The hosts of ./lab.yaml if there is one, and otherwise those of the lab.yaml beside this file.
"""

from pathlib import Path

from wslgpu.run.inventory import from_lab_file

_own = Path("lab.yaml")
globals().update(from_lab_file(_own if _own.exists() else Path(__file__).with_name("lab.yaml")))
