import { chmodSync, renameSync, rmSync } from 'node:fs'

/** Prints whatever the test has prepared for each query, and hangs where it says so. */
const TOOL = String.raw`#!/bin/sh
cd /home/lab/nvidia || exit
echo "$1" >>calls
if [ -e hang ]; then
  # A stuck driver's nvidia-smi cannot be killed, which a child that keeps its output open imitates.
  setsid sh -c 'while [ -e hang ]; do sleep 0.1; done' nvidia-stuck
fi
[ "$2" = --format=csv,noheader,nounits ] || exit 2
case $1 in --query-gpu=*) table=cards ;; --query-compute-apps=*) table=processes ;; *) exit 2 ;; esac
awk -F '\t' -v asked="${'$'}{1#*=}" '
  NR == 1 { for (n = 1; n <= NF; n++) column[$n] = n; fields = split(asked, field, ","); next }
  /^exit / { exit substr($0, 6) + 0 }
  NF == 1 { print; next }
  {
    for (n = 1; n <= fields; n++) {
      if (!(field[n] in column)) { print "Field \"" field[n] "\" is not a valid field to query."; exit 2 }
      printf "%s%s", $column[field[n]], (n < fields ? ", " : "\n")
    }
  }' "$table"
`

export const uuidOf = (index) => `GPU-${String(index).repeat(8)}-79ee-1016-8ea3-c1fff3f1c1d2`
export const RTX = { name: 'NVIDIA GeForce RTX 4090', 'memory.total': 24_564 }
export const A100 = { name: 'NVIDIA A100-SXM4-80GB', 'memory.total': 81_920, 'mig.mode.current': 'Disabled' }

/** A stand-in `nvidia-smi` on a test machine. Change `cards` or `processes`, then call `update`. */
export class Gpus {
  /** Each is `{ card, pid, used_memory, process_name }`. */
  processes = []

  constructor(machine, cards) {
    Object.assign(this, { machine, cards: cards.map((card) => ({ ...card })) })
    machine.write('bin/nvidia-smi', TOOL)
    chmodSync(machine.path('bin/nvidia-smi'), 0o755)
    this.update()
  }

  /** `complaint` is printed in place of the cards in `lost`, or of all of them. */
  update({ complaint, lost, exitCode = 0 } = {}) {
    const on = (index) => this.processes.filter(({ card }) => card === index)
    const cards = this.cards.map((card, index) => ({
      ...{ index, uuid: uuidOf(index), compute_mode: 'Default', 'mig.mode.current': '[N/A]' },
      'memory.used': on(index).reduce((sum, process) => sum + (Number(process.used_memory) || 0), 1),
      'utilization.gpu': on(index).length > 0 ? 97 : 0,
      ...card,
    }))
    const processes = this.processes.map(({ card, ...process }) => ({ gpu_uuid: uuidOf(card), ...process }))
    const kept = cards.filter(({ index }) => !complaint || (lost && !lost.includes(index)))

    for (const [file, rows] of Object.entries({ cards: kept, processes })) {
      const columns = Object.keys(rows[0] ?? {})
      const lines = [
        columns.join('\t'),
        ...(complaint ? [complaint] : []),
        ...rows.map((row) => columns.map((key) => row[key]).join('\t')),
        `exit ${exitCode}`,
      ]
      this.machine.write('nvidia/next', `${lines.join('\n')}\n`)
      renameSync(this.machine.path('nvidia/next'), this.machine.path(`nvidia/${file}`))
    }
  }

  hang() {
    this.machine.write('nvidia/hang', '')
  }

  recover() {
    rmSync(this.machine.path('nvidia/hang'))
  }
}
