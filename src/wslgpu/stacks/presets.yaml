# After a change here, run `python -m wslgpu.locking.relock NAME...`.

presets:
  gym: [gym-2.19, gym-2.12]
  gym-cuda11: [gym-2.12]

shared:
  gym: &gym
    - doodleverse_utils
    # Later releases cannot load PyTorch's weights into the TensorFlow SegFormer; 5 has none.
    - transformers==4.37.2
    - chardet
    - h5py
    - ipykernel
    - ipython
    - joblib
    - matplotlib
    - natsort
    - pandas
    - plotly
    - scikit-image
    - tqdm

recipes:
  # The two installers. Neither goes into an env.
  tools:
    conda: [micromamba=2.9]
    pip: [uv==0.14.*]

  # The conda for hosts that have none.
  base:
    conda: [python=3.13, conda, pip]

  gym-2.19:
    conda: [python=3.11, pip, libstdcxx]
    pip: ["tensorflow[and-cuda]==2.19.1", tf-keras==2.19.*, *gym]
    # TensorFlow's own ptxas miscompiles for compute capability 9 and up.
    overrides: [nvidia-cuda-nvcc-cu12==12.6.85]
    settings:
      TF_USE_LEGACY_KERAS: "1"  # Keras 3 refuses the names of Gym's weight files
      TF_ENABLE_ONEDNN_OPTS: "0"  # oneDNN corrupts the heap in the residual U-Net on some CPUs

  gym-2.12:
    conda: [python=3.10, pip, libstdcxx, cudatoolkit=11.8]
    pip:
      - tensorflow==2.12.*
      - nvidia-cudnn-cu11==8.6.0.163
      - nvidia-cuda-nvcc-cu11  # cudatoolkit has no ptxas, and its libdevice is where XLA does not look
      - jax==0.4.16  # TensorFlow 2.12 accepts any JAX; later ones need a newer NumPy, earlier ones a build
      - *gym
    settings:
      TF_ENABLE_ONEDNN_OPTS: "0"
