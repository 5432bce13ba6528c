import type { Machine } from '../../model/node'
import type { Abilities } from '../../model/reading'
import { hasScopesIn, parseLogoutRules } from './logind'
import { count, groupByFile, hardware, largest, MOST, sum, words, wordsAfter } from './text'

const MIB = 1024 ** 2
/** Sustained rates of ordinary devices. An admin who knows better sets the node's own. */
const DISK_RATES = { spinning: 150 * MIB, solid: 500 * MIB, nvme: 2048 * MIB }
const USUAL_MEGABITS = 1000

/** From a list such as `0-3,8`, which the kernel keeps in rising order. */
function coresIn(list: string): number[] {
  const cores: number[] = []
  for (const range of list.split(',')) {
    const [first = 0, last = first] = range.split('-').map(count).map(Math.floor)
    if (last >= MOST.cores || first > last || first <= (cores.at(-1) ?? -1)) return []
    for (let core = first; core <= last; core++) cores.push(core)
  }
  return cores
}

/** Parses the agent's reply to `abilities`. */
export function parseAbilities(text: string): {
  abilities: Abilities
  rates: Pick<Machine, 'diskRate' | 'networkRate'>
} {
  const lines = text.split('\n')
  const files = groupByFile(lines)
  const devices = hardware(lines)
  const [disks, ports] = [[...devices.disks], [...devices.ports]]
  const logout = parseLogoutRules(text)
  const ofDisk = (disk: string, file: string) => files(`/sys/block/${disk}/queue/${file}`).join()
  const kindOf = (disk: string) =>
    disk.startsWith('nvme') ? 'nvme' : ofDisk(disk, 'rotational') === '1' ? 'spinning' : 'solid'
  // A port that is down or wireless gives -1 or nothing.
  const megabits = sum(ports.map((port) => count(files(`/sys/class/net/${port}/speed`)[0])))
  const tools = wordsAfter(lines, 'tool')
  const allowed = words(files('/proc/self/status')[0])[1]

  return {
    abilities: {
      cgroups: hasScopesIn(lines) ? 'inUse' : logout?.mayGetScopes ? 'needsLingering' : 'unavailable',
      memoryController: wordsAfter(lines, 'scope').includes('memory'),
      cpuSharedByLogin: words(files('/sys/fs/cgroup/user.slice/cgroup.subtree_control')[0]).includes('cpu'),
      ioPriority:
        tools.includes('ionice') &&
        disks.some((disk) => /\[(bfq|cfq|mq-deadline)]/.test(ofDisk(disk, 'scheduler'))),
      cores: tools.includes('taskset') && allowed ? coresIn(allowed) : [],
      runsPrograms: !lines.includes('noexec'),
      logout,
    },
    rates: {
      diskRate: largest(disks.map((disk) => DISK_RATES[kindOf(disk)])) || DISK_RATES.spinning,
      networkRate: Math.min(MOST.rate, (Math.floor(megabits) || USUAL_MEGABITS) * 125_000),
    },
  }
}
