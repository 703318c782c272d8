# Where the package at fault is one of compat-matrix/packages/, the solver chooses its build. The
# first entry that fits counts. Where the log has the facts, the plan takes the place of the first
# step with `resolve`.
referrals:
  - causes: [package-missing]
    absent: [torchcodec-is-absent]
    about: [provider]
    steps:
      - do: Install the build of {planned} that fits your torch and GPU. A plain install can replace torch.
        resolve: ["{spec}"]
        needs: [extension]
      - do: Install the build of {planned} that fits your GPU.
        resolve: ["{spec}"]
        absent: [extension]
    drops: '^Install |is a folder of the project'

  - causes: [package-version-skew]
    about: [wanted]
    steps:
      - do: Install a release of {planned} in that range that was built for your torch and GPU.
        resolve: ["{spec}"]
    drops: '^Install a release'

  - causes: [extension-abi-mismatch, extension-not-built, extension-built-without-cuda]
    absent: [torchtext-has-ended, source-for-an-older-torch]
    about: [owner, provider, package, caller]
    steps:
      # The broken build can have the right version, and the installer would then keep it.
      - do: Remove {planned}.
        run: python -m pip uninstall -y {planned}
      - do: Install the build of it that fits your torch and GPU.
        resolve: ["{planned}"]
      - &compile
        do: If no wheel fits, compile it against your torch. This also brings the CUDA compiler.
        run: envcheck install --build {spec}
        needs: [compiles]
    drops: '^(Uninstall the extension|If there is no such wheel|Otherwise install the wheel|Install the CUDA toolkit|Delete the extension)'

  - causes: [cuda-library-missing, cudnn-version-conflict]
    absent: [other-framework, in-ctranslate2]
    about: [owner, caller]
    steps:
      - do: Install the build of {planned} that fits the CUDA libraries of this environment.
        resolve: ["{planned}"]

  - causes: [no-wheel-for-python]
    about: [asked, requirement, package]
    steps:
      - do: See which releases of {planned} have a build for this Python and GPU, and where.
        resolve: ["{spec}"]
    drops: '^(Check the name|Install it from an index)'

  - causes: [build-failed, extension-compile-error, build-dependency-missing, torch-missing, toolkit-missing, toolkit-version-mismatch, host-compiler-missing, host-compiler-unsupported, host-memory-exhausted, msbuild-cuda-integration-missing, windows-path-too-long]
    about: [requirement, package]
    steps:
      - do: Install a prebuilt wheel of {planned}, so that nothing is compiled.
        resolve: ["{spec}"]
      - *compile
    drops: '^(Install a prebuilt wheel|Or avoid the build|First try a newer release)|^envcheck can compile'
