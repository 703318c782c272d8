# What a project's other packages need, where no wheel's metadata says so.
sources:
  - The source archives on PyPI, by their setup.py, PKG-INFO or requires.txt
  - https://github.com/XPixelGroup/BasicSR/blob/v1.4.2/basicsr/data/degradations.py

# Packages of which PyPI has source archives, and no wheel that an installer would take. uv is given a
# stand-in for each. Any other such package is found by asking, which costs two more runs of uv.
#   requires    what the stand-in requires: those of the package's needs that bear on torch
#   complete    it is plain Python, and `requires` is all that it needs
#   with_torch  its setup.py imports torch, so it is built last, without build isolation
source_only:
  - {name: antlr4-python3-runtime, complete: true}
  - {name: docopt, complete: true}
  - {name: basicsr, requires: [torch>=1.7, torchvision]}
  - {name: encodec, requires: [numpy, torch, torchaudio, einops], complete: true}
  - {name: demucs, requires: [torch>=1.8.1, torchaudio>=0.8]}
  - {name: fairscale, requires: [torch]}
  - {name: openai-whisper, requires: [torch, numba]}
  - {name: deepspeed, requires: [torch]}
  - {name: flash-attn, requires: [torch, einops], with_torch: true}
  - {name: causal-conv1d, requires: [torch], with_torch: true}
  - {name: mamba-ssm, requires: [torch, einops], with_torch: true}
  - {name: torch-scatter, requires: [torch], with_torch: true}
  - {name: torch-sparse, requires: [torch], with_torch: true}
  - {name: torch-cluster, requires: [torch], with_torch: true}
  - {name: torch-spline-conv, requires: [torch], with_torch: true}

# Imports that fail with a later release of another package.
#   brought_by  well-known packages that require it, for a review without uv
import_limits:
  - package: basicsr
    brought_by: [gfpgan, realesrgan]
    needs: torchvision<0.17
    because: it imports torchvision.transforms.functional_tensor, which torchvision 0.17 removed
    workaround: After installing, change `functional_tensor` to `functional` in basicsr/data/degradations.py.

# What is known of packages that have no file under packages/.
names:
  # NVIDIA's libraries that torch brings, without the prefix and suffix of their wheel or conda package.
  cuda_libraries: [cublas, cuda-cupti, cuda-nvrtc, cuda-runtime, cudart, cudnn, cufft, cufile, curand, cusolver,
    cusparse, cusparselt, nccl, nvjitlink, nvshmem, nvtx]
  # What else torch brings in a version of its own choosing.
  with_torch: [triton, pytorch-triton, torchtriton, cuda-bindings, cuda-toolkit, cuda-libraries, libnpp, libnvjpeg,
    libnvfatbin]
  # What PyTorch's index has a copy of.
  on_pytorch_index: [certifi, cmake, filelock, fsspec, idna, jinja2, markupsafe, mpmath, networkx, numpy,
    packaging, pillow, requests, setuptools, sympy, tqdm, typing-extensions]
  # Their binaries are for one release of torch.
  tied: [detectron2, dgl, mmcv-full, pytorch3d, torchdata]
  # They install torch unasked, as the next two lists do with its companions.
  require_torch: [accelerate, kornia, lightning, openai-whisper, peft, pytorch-lightning, sentence-transformers,
    stable-baselines3, torchmetrics, trl]
  require_torchvision: [basicsr, clip-anytorch, clip-interrogator, easyocr, effdet, facenet-pytorch, facexlib,
    fastai, gfpgan, lpips, open-clip-torch, pretrainedmodels, pytorch-fid, realesrgan, segmentation-models-pytorch,
    timm, torch-fidelity, ultralytics]
  require_torchaudio: [demucs, encodec, pyannote-audio, speechbrain]
  # conda packages that are not Python packages.
  conda_only: [blas, bzip2, ca-certificates, cuda, ffmpeg, freetype, gcc, giflib, git, gmp, gnutls, gxx,
    intel-openmp, jpeg, lame, lcms2, lz4-c, mkl, ncurses, nettle, nodejs, openssl, readline, sqlite, tk, xz, zlib,
    zstd]
  # conda packages that have another name on PyPI.
  on_pypi_as: {msgpack-python: msgpack, opencv: opencv-python, py-opencv: opencv-python, pyg: torch-geometric,
    pytables: tables}
  # Extensions that PyPI has only as source, and whose build stops without nvcc.
  need_nvcc: [causal-conv1d, diff-gaussian-rasterization, flash-attention, flash-attn, fused-ssim, mamba-ssm,
    simple-knn, tiny-cuda-nn]
  # conda packages that put nvcc into the environment.
  bring_nvcc: [cuda, cuda-compiler, cuda-nvcc, cuda-toolkit, cudatoolkit-dev]
  # Their build from source needs nvcc only where a variable such as FORCE_CUDA is set.
  optional_cuda: [apex, detectron2, mmcv, pytorch-scatter, pytorch3d]
  # Parts of the names of hosts whose folders, such as whl/cu121, hold their own wheels and not PyTorch's.
  wheel_hosts: [dgl.ai, flashinfer, github.io, openmmlab, paddle, pyg.org, sglang, vllm]
