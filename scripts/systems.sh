# shellcheck shell=bash disable=SC2034
# The systems that a release is packed for.
# target  zig's name, with the oldest system  the extension  the wheel's tag  npm's os and cpu
systems="\
linux/amd64   x86_64-linux-gnu.2.17  dtree.so    manylinux_2_17_x86_64  linux  x64
linux/arm64   aarch64-linux-gnu.2.17 dtree.so    manylinux_2_17_aarch64 linux  arm64
windows/amd64 x86_64-windows-gnu     dtree.dll   win_amd64              win32  x64
darwin/arm64  aarch64-macos.12.0     dtree.dylib macosx_12_0_arm64      darwin arm64
darwin/amd64  x86_64-macos.12.0      dtree.dylib macosx_12_0_x86_64     darwin x64"
