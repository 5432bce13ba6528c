# A request is a line "NAME LINES" and then that many lines of payload, whose fields each end
# with byte 255. UTF-8 never holds that byte, so no text needs escaping and none is evaluated.
# A reply is whatever the request prints, closed by a line "NONCE STATUS".
# Events travel on standard error, kept as descriptor 3, so they never cut into a reply.

serve() {
  # Taken before anything is set, so that none of these scripts' variables replaces one of the account's.
  LABYARD_ENVIRONMENT=$(unset PWD OLDPWD && export -p)
  nonce=$1 generation=
  export LC_ALL=C
  separator=$(printf '\377')
  IFS=$blanks
  exec 3>&2 7<&0
  echo >&3
  printf '\n%s 0\n' "$nonce"

  while read -r request lines && IFS= read -r payload; do
    while [ "$lines" -gt 1 ]; do
      IFS= read -r line || exit
      payload=$payload$newline$line
      lines=$((lines - 1))
    done
    # Another controller has taken the node over.
    [ -z "$generation" ] || [ -e "$generation" ] || exit
    set -f
    IFS=$separator
    # shellcheck disable=SC2086
    set -- $payload
    IFS=$blanks
    set +f
    "on_$request" "$@" </dev/null 2>&1
    printf '\n%s %s\n' "$nonce" "$?"
    # What is left of their content after a failure must not be taken for requests.
    case $request in receive | unpack) exit ;; esac
  done
  exit
}
