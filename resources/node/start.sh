# Readies a task, in the shell that then runs its command. Its own variables have a prefix, since the rest are the task's.
# Arguments: ATTEMPT-FOLDER UPLOAD INPUTS KIND PREFIX INSTALLATION SET-UP MODE TEXT, then the command's words.
# Empty is none.

labyard_fail() {
  echo "labyard: $1" >&2
  exit 125
}

# Arguments: ARCHIVE FOLDER. A node whose clock is behind makes tar warn, so it is heard only if it fails.
labyard_unpack() {
  [ -d "$2" ] || PATH=/usr/bin:/bin:$PATH mkdir "$2" || return
  labyard_complaint=$(PATH=/usr/bin:/bin:$PATH TAR_OPTIONS=--no-unquote exec tar -xof "$1" -C "$2" 2>&1) || ! printf '%.500s\n' "$labyard_complaint"
}

# Arguments: KIND PREFIX INSTALLATION.
# shellcheck disable=SC1090,SC1091
labyard_activate() {
  labyard_prefix=$2
  if [ "$1" = venv ]; then
    . "$2/bin/activate"
  elif [ -n "$3" ]; then
    . "$3/etc/profile.d/conda.sh" && conda activate "$labyard_prefix"
  else
    # micromamba makes environments with no conda to activate them.
    export PATH="$2/bin:$PATH" CONDA_PREFIX="$2" CONDA_DEFAULT_ENV="${2##*/}" CONDA_SHLVL=1
    for labyard_script in "$2"/etc/conda/activate.d/*.sh; do [ ! -e "$labyard_script" ] || . "$labyard_script"; done
    return 0
  fi
}

[ -z "$2" ] || labyard_unpack "$2" . || labyard_fail "the attached folder could not be unpacked"
[ -z "$3" ] || labyard_unpack "$3" "$1/inputs" || labyard_fail "the inputs could not be unpacked"
[ "$8" != script ] || printf '%s\n' "$9" >"$1/script" || labyard_fail "the script could not be written"
[ -z "${LABYARD_ASKS-}${LABYARD_SLURM_TASKS-}" ] || PATH=${0%/*}:$PATH
[ -z "$4" ] || labyard_activate "$4" "$5" "$6" || labyard_fail "$5 could not be activated"

# A last line such as `[ -e x ] && y` is no failure.
labyard_setup="$7
:" labyard_mode=$8 labyard_text=$9
shift 9

# The command's words are put aside, because `source activate` would take them for its own.
labyard_count=0 labyard_words=''
for labyard_word; do
  labyard_count=$((labyard_count + 1))
  eval "labyard_$labyard_count=\$labyard_word"
  labyard_words="$labyard_words \"\$labyard_$labyard_count\""
done
set --
if [ -n "${BASH_VERSION-}" ]; then
  # Unlike set -e, this forgives what fails inside a file that a line sources.
  # shellcheck disable=SC2016,SC3047
  trap 'labyard_code=$?; [ ${#BASH_SOURCE[@]} -gt 1 ] || { echo "labyard: a set-up line failed: $BASH_COMMAND" >&2; exit $labyard_code; }' ERR
  eval "$labyard_setup"
  # shellcheck disable=SC3047
  trap - ERR
else
  set -e
  eval "$labyard_setup"
  set +e
fi

eval "set -- $labyard_words"
if [ "$labyard_mode" = line ]; then
  eval "$labyard_text"
  exit
fi
command -v -- "$1" >/dev/null || ! printf '%s: program not found\n' "$1" || exit 127
exec "$@"
