#!/usr/bin/env bash
# A bare Debian, whose Python has neither pip nor venv. The printed plan must work there, and buildah must
# build our Dockerfile on it. The base images and the index are local.
set -euo pipefail
# shellcheck source=scripts/lib/lib.sh
source "$(dirname "$0")/../lib/lib.sh"
need_debian buildah debootstrap

make_debian() {
    local mirror
    mirror=$(sed -n 's/^URIs: *//p' /etc/apt/sources.list.d/debian.sources | head -1)
    as_root rm -rf "$LAB/debian"
    as_root debootstrap --variant=minbase --include=python3 bookworm "$LAB/debian" "$mirror" >/dev/null
}
once debian make_debian

tools=pip
# shellcheck source=scripts/lib/standin.sh
source "$ROOT/scripts/lib/standin.sh"
trap 'kill "$server"; as_root rm -rf "$work"' EXIT
buildah() {
    as_root env BUILDAH_ISOLATION=chroot buildah --root "$work/images" --runroot "$work/run" --storage-driver vfs "$@"
}

box=$(buildah from scratch)
buildah add --quiet "$box" "$LAB/debian" /
buildah copy --quiet "$box" "$ENVCHECK" /usr/local/bin/envcheck
buildah config --env PIP_INDEX_URL="$url/pypi" --env ENVCHECK_MIRROR="$url/whl" --env PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$box"
flags=(torch==2.5.1 torchvision --gpu 3060 --driver 470)
which_torch='import torch; print(torch.__version__)'
buildah run "$box" sh -c "cd /tmp && envcheck resolve ${flags[*]} 2>/dev/null" >plan
grep -q 'apt-get install -y python3.11-venv' plan || fail "the plan does not install venv: $(cat plan)"
run buildah run "$box" sh -ec "cd /tmp; $(cat plan)"
[ "$(buildah run "$box" /tmp/.venv/bin/python -c "$which_torch")" = 2.5.1+cu118 ] || fail "the plan installed another torch"
echo "The plan works on a bare Debian"

record=/tmp/.venv/lib/python3.11/site-packages/unsloth-1.0.dist-info
buildah run "$box" sh -c "mkdir $record && printf 'Name: unsloth\nVersion: 1.0\n' >$record/METADATA"
buildah run "$box" envcheck check --python /tmp/.venv --gpu 3060 --driver 470 >findings || true
grep -q 'apt install build-essential python3.11-dev' findings || fail "check misses what Triton needs: $(cat findings)"
echo "check sees that Triton would find no compiler and no headers there"

buildah run "$box" rm -r /tmp/.venv
buildah commit --quiet "$box" docker.io/library/python:3.11-slim-bookworm >/dev/null
mkdir context
"$ENVCHECK" resolve "${flags[@]}" --os linux --python 3.11 --format dockerfile >context/Dockerfile 2>/dev/null
run buildah build --pull-never --tag planned context
[ "$(buildah run "$(buildah from --pull-never planned)" python -c "$which_torch")" = 2.5.1+cu118 ] || fail "the image holds another torch"
echo "buildah builds the Dockerfile, and the image holds the planned torch"
