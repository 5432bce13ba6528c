import type { Resources } from '../../model/resources'
import type { Host } from './host'

/** What each branch holds: the most that any node below has free, in amounts and as parts of its offer. */
const [CPU, MEMORY, GPUS, CPU_PART, MEMORY_PART, FIELDS] = [0, 1, 2, 3, 4, 5]
/** With a node in hand, a search looks at no more branches than this. So it is exact up to half as many nodes. */
const MOST_BRANCHES = 64

export interface HostSearch {
  need: Resources
  /** No node scores more than these times the parts of its CPUs and memory that are free. */
  cpuWeight: number
  memoryWeight: number
  /** The score that a node must now beat. */
  toBeat: number
  consider(host: Host): void
}

/** Finds the nodes with room for a task, the roomiest first, without looking at the others. */
export class HostTree {
  private readonly firstLeaf: number
  private readonly most: Float64Array
  private branchesLeft = 0

  constructor(private readonly hosts: Host[]) {
    this.firstLeaf = 2 ** Math.ceil(Math.log2(Math.max(1, hosts.length)))
    this.most = new Float64Array(2 * this.firstLeaf * FIELDS)
    hosts.forEach((host, index) => {
      host.onRoomChanged = () => this.update(host, this.firstLeaf + index)
      host.onRoomChanged()
    })
  }

  /** Of each resource, the most that any node has free. */
  get mostFree(): Resources {
    return {
      cpuMilli: this.at(FIELDS + CPU),
      memoryMiB: this.at(FIELDS + MEMORY),
      gpus: this.at(FIELDS + GPUS),
    }
  }

  search(search: HostSearch): void {
    this.branchesLeft = MOST_BRANCHES
    this.descend(search, 1, this.boundOf(search, 1))
  }

  private at(index: number): number {
    return this.most[index] ?? 0
  }

  private boundOf(search: HostSearch, branch: number): number {
    const at = branch * FIELDS
    const { cpuMilli, memoryMiB, gpus } = search.need
    if (cpuMilli > this.at(at + CPU) || memoryMiB > this.at(at + MEMORY) || gpus > this.at(at + GPUS))
      return -Infinity
    return search.cpuWeight * this.at(at + CPU_PART) + search.memoryWeight * this.at(at + MEMORY_PART)
  }

  private descend(search: HostSearch, branch: number, bound: number): void {
    if (bound <= search.toBeat || (search.toBeat >= 0 && this.branchesLeft-- <= 0)) return
    if (branch >= this.firstLeaf) {
      const host = this.hosts[branch - this.firstLeaf]
      if (host) search.consider(host)
      return
    }
    const left = this.boundOf(search, 2 * branch)
    const right = this.boundOf(search, 2 * branch + 1)
    this.descend(search, right > left ? 2 * branch + 1 : 2 * branch, Math.max(left, right))
    this.descend(search, right > left ? 2 * branch : 2 * branch + 1, Math.min(left, right))
  }

  private update({ reachable, free, offer }: Host, leaf: number): void {
    const { most } = this
    const at = leaf * FIELDS
    const cpuMilli = (most[at + CPU] = reachable ? Math.max(0, free.cpuMilli) : 0)
    const memoryMiB = (most[at + MEMORY] = reachable ? Math.max(0, free.memoryMiB) : 0)
    most[at + GPUS] = reachable ? Math.max(0, free.gpus) : 0
    most[at + CPU_PART] = cpuMilli && cpuMilli / offer.cpuMilli
    most[at + MEMORY_PART] = memoryMiB && memoryMiB / offer.memoryMiB
    for (let branch = leaf >> 1, hasChanged = true; branch > 0 && hasChanged; branch >>= 1) {
      hasChanged = false
      for (
        let field = branch * FIELDS, below = 2 * field, end = field + FIELDS;
        field < end;
        field++, below++
      ) {
        const value = Math.max(this.at(below), this.at(below + FIELDS))
        hasChanged ||= value !== most[field]
        most[field] = value
      }
    }
  }
}
