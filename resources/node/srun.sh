# Stands in for Slurm's srun in a script with #SBATCH lines. The script already holds all that it asked for.

while :; do
  case $1 in
  -n1 | -N1 | --ntasks=1 | --nodes=1 | --ntasks-per-node=1 | -u | --unbuffered | --exclusive | --cpu[-_]bind=* | \
    --cpus-per-task=* | --gres=* | --gpus=* | --mem=* | --export=ALL | --kill-on-bad-exit*) shift ;;
  -n | -N) if [ "$2" = 1 ]; then shift 2; else break; fi ;;
  *) break ;;
  esac
done
case $1 in
'' | -*)
  echo "srun: Labyard runs a command once, on this node, and cannot do what \"$1\" asks for" >&2
  exit 2
  ;;
esac
if [ "${LABYARD_SLURM_TASKS:-1}" != 1 ]; then
  echo "srun: Labyard runs a command once, not for each of several Slurm tasks. Use an array, or start it directly" >&2
  exit 2
fi
exec "$@"
