#!/bin/sh
# Starts the binary of this platform's package. Hooks run before every tool call, so Node is not started.
platform=$(uname -sm)
case $platform in
  # PLATFORMS
  *)
    echo "wtk-handoff: there is no package for $platform, only for Linux and macOS on x86-64 and arm64" >&2
    exit 1
    ;;
esac
folder=$(readlink -f -- "$0")
while [ -n "$folder" ]; do
  folder=${folder%/*}
  binary=$folder/node_modules/$package/bin/wtk-handoff
  if [ -x "$binary" ]; then exec "$binary" "$@"; fi
done
echo "wtk-handoff: $package, the package for $platform, is not installed; give npm that package too (on Linux it needs glibc)" >&2
exit 1
