import type { Machine } from '../../model/node'
import type { Abilities } from '../../model/reading'
import { count, groupByFile, hardware, sum, words, wordsAfter } from './text'

const MIB = 1024 ** 2
/** Sustained rates of ordinary devices. An admin who knows better sets the node's own. */
const DISK_RATES = { spinning: 150 * MIB, solid: 500 * MIB, nvme: 2048 * MIB }
const USUAL_MEGABITS = 1000

/** From a list such as `0-3,8`. */
function coresIn(list: string): number[] {
  return list.split(',').flatMap((range) => {
    const [first = 0, last = first] = range.split('-').map(count)
    return Array.from({ length: last - first + 1 }, (_, step) => first + step)
  })
}

/** Parses the agent's reply to `abilities`. */
export function parseAbilities(text: string): {
  abilities: Abilities
  rates: Pick<Machine, 'diskRate' | 'networkRate'>
} {
  const lines = text.split('\n')
  const files = groupByFile(lines)
  const { disks, ports } = hardware(lines)
  const ofDisk = (disk: string, file: string) => files(`/sys/block/${disk}/queue/${file}`).join()
  const kindOf = (disk: string) =>
    disk.startsWith('nvme') ? 'nvme' : ofDisk(disk, 'rotational') === '1' ? 'spinning' : 'solid'
  // A port that is down or wireless gives -1 or nothing.
  const megabits = sum(ports.map((port) => Math.max(0, count(files(`/sys/class/net/${port}/speed`)[0]))))
  const tools = wordsAfter(lines, 'tool')
  const hasScope = lines.some((line) => /^scope\b/.test(line))
  const allowed = words(files('/proc/self/status')[0])[1]

  return {
    abilities: {
      cgroups: hasScope ? 'inUse' : lines.includes('systemd Linger=no') ? 'needsLingering' : 'unavailable',
      memoryController: wordsAfter(lines, 'scope').includes('memory'),
      cpuSharedByLogin: words(files('/sys/fs/cgroup/user.slice/cgroup.subtree_control')[0]).includes('cpu'),
      ioPriority:
        tools.includes('ionice') &&
        disks.some((disk) => /\[(bfq|cfq|mq-deadline)]/.test(ofDisk(disk, 'scheduler'))),
      cores: tools.includes('taskset') && allowed ? coresIn(allowed) : [],
    },
    rates: {
      diskRate: Math.max(...disks.map((disk) => DISK_RATES[kindOf(disk)]), DISK_RATES.spinning),
      networkRate: ((megabits || USUAL_MEGABITS) * 1e6) / 8,
    },
  }
}
