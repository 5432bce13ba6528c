import type { ValidInput } from '../../contract/inputs'
import { checkedName, checkedPlace } from '../../model/names'
import { placeOf } from '../../model/node'
import { Refusal } from '../../model/notices'
import type { Conversation, Whereabouts } from '../../nodes/connector'
import type { Context } from '../context'
import type { Fleet } from './fleet'
import { withLogoutTried } from './logout'

interface Arrival {
  name: string | undefined
  target: string
  where?: Whereabouts
}

/** Another name for the same machine leads to the same SSH server, in the same boot. */
function isSameMachine(a: Whereabouts, b: Whereabouts): boolean {
  const server = ({ ssh, bootId }: Whereabouts) => [bootId, ssh?.hostKey, ssh?.port].join()
  return placeOf(a.ssh) === placeOf(b.ssh) || (a.bootId !== undefined && server(a) === server(b))
}

/** Brings new machines into the lab, several at once if asked, and never the same one twice. */
export class Onboarding {
  private readonly arrivals = new Set<Arrival>()

  constructor(
    private readonly context: Context,
    private readonly fleet: Fleet,
  ) {}

  async add(input: ValidInput<'nodes.add'>, conversation: Conversation): Promise<{ name: string }> {
    const { target, port, keyFile, sshConfig, fingerprint, cpuMilli, memoryMiB, folder, dedicated } = input
    const { reserveCpuMilli, reserveMemoryMiB, diskRate, networkRate, pinning, owner, workingHours } = input
    const settings = {
      ...{ cpuMilli, memoryMiB, folder, dedicated, ...checkedPlace(input) },
      ...{ reserveCpuMilli, reserveMemoryMiB, diskRate, networkRate, pinning, owner, workingHours },
    }
    const name = input.name === undefined ? undefined : checkedName(input.name)
    if (name && this.isTaken(name)) throw new Refusal('nameTaken', { name }, 'name')

    const arrival: Arrival = { name, target: target ?? 'this computer' }
    this.arrivals.add(arrival)
    try {
      const machine = { labId: this.labId(), target, port, keyFile, sshConfig, fingerprint, settings }
      const found = await this.context.connector.onboard(machine, conversation, (where) =>
        this.claim(arrival, where),
      )
      const tried = await withLogoutTried(this.context, found, conversation)
      const record = { ...tried, name: name ?? this.unusedName(found.name) }
      const node = this.fleet.add(record)
      node.save(record)
      await node.connect()
      return { name: record.name }
    } finally {
      this.arrivals.delete(arrival)
    }
  }

  private claim(arrival: Arrival, where: Whereabouts): void {
    const name =
      this.fleet
        .all()
        .find(({ record, executor }) => isSameMachine(where, { ssh: record.ssh, bootId: executor?.bootId }))
        ?.record.name ??
      [...this.arrivals].find(
        (other) => other !== arrival && other.where && isSameMachine(where, other.where),
      )?.target
    if (name !== undefined) throw new Refusal('alreadyAdded', { name }, 'target')
    arrival.where = where
  }

  private labId(): string {
    const { store, random } = this.context
    const id = store.document('labId') ?? random().toString(36).slice(2)
    store.saveDocument('labId', id)
    return id
  }

  private isTaken(name: string): boolean {
    return this.fleet.find(name) !== undefined || [...this.arrivals].some((arrival) => arrival.name === name)
  }

  private unusedName(wish: string): string {
    let name = wish
    for (let number = 2; this.isTaken(name); number++) name = `${wish}-${number}`
    return name
  }
}
