# labyard-driver. It leaves its words in its attempt's folder and waits there for the controller's answer,
# so it needs no port, cannot speak for another job, and outlasts any outage.

if [ ! -d "${LABYARD_ASKS%/*}" ]; then
  echo "labyard-driver: this works only in a job that was submitted as a driver" >&2
  exit 2
fi
folder=${LABYARD_ASKS%/*}
identify $$
ask=$LABYARD_ASKS/$identity

{ [ -d "$LABYARD_ASKS" ] || mkdir -p "$LABYARD_ASKS"; } && printf '%s\0' $# "$@" >"$ask.part" && mv "$ask.part" "$ask.ask" || exit
{ [ -p "$folder/../../events" ] && echo "asked ${folder##*/}" 1<>"$folder/../../events"; } 2>/dev/null

looks=0
until [ -e "$ask.answered" ]; do
  [ -d "$LABYARD_ASKS" ] || exit 1
  if [ $((looks += 1)) -lt 20 ]; then sleep 0.01; elif [ "$looks" -lt 120 ]; then sleep 0.1; else sleep 1; fi
done

# An answer is a line "STATUS out|error [ARCHIVE]", and then what to print.
{
  read -r status stream archive
  if [ "$stream" = out ]; then cat; else cat >&2; fi
} <"$ask.answer"
rm -f "$ask.answer" "$ask.answered"
if [ -n "$archive" ]; then
  mkdir -p "$folder/inputs" && cd "$folder/inputs" && TAR_OPTIONS='' tar -xmof "$folder/../../archives/$archive.tar" || exit
fi
exit "$status"
