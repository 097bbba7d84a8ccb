# Made by `python -m wslgpu.locking.relock`.
format: 1
name: tools
python: '3.11'
conda:
- {name: micromamba, version: 2.9.0, file: micromamba-2.9.0-0.tar.bz2, sha256: 8761c382127e6363bd9e0a2451aa3ef90d071a79133f736e2f759a3bf13040dd, size: 6988090, channel: conda-forge/linux-64}
wheels:
- {name: uv, version: 0.14.0, file: uv-0.14.0-py3-none-manylinux2014_x86_64.manylinux_2_17_x86_64.whl, sha256: db600d1278ae358b79cad74f956e1e147a9d234303dbf67c2749bb9f0446bb66, size: 17846710}
settings: {}
sources: []
