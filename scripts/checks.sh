# shellcheck shell=bash
# What the checks of a release share.

# ends_with LINE COMMAND… wants the command to succeed, and to print that line last.
ends_with() {
  local wanted=$1 printed
  shift
  printed=$("$@" | tr -d '\r' | tail -n 1)
  [ "$printed" = "$wanted" ] || { echo "\"$printed\", not \"$wanted\", from: $*" && exit 1; }
}

# run_readme SQLRUN runs the commands of both READMEs in an unpacked archive, and wants their report.
run_readme() {
  local page
  for page in README*.md; do
    grep '^\./sqlrun ' "$page" | sed "s|^\./sqlrun|'$1'|; s|\$| </dev/null|" | bash -e >readme.log 2>&1 || { cat readme.log && exit 1; }
    grep -q '<svg' loans.html
    rm loans.html readme.log
  done
}
