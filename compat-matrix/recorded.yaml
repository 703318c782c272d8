# The packages that a snapshot records, beside those of packages/. A final `*` stands for any ending.
names: [cpuonly, cuda-*, cudatoolkit, cudnn, cupy*, jax*, libcublas, libcudnn, libtorch, mkl, ml-dtypes, nccl, numpy,
  nvidia-*, onnxruntime*, pytorch-cpu, pytorch-cuda, pytorch-gpu, pytorch-mutex, pytorch-triton*, tensorflow*, triton*]
