import type { ValidInput } from '../../contract/inputs'
import { checkedName } from '../../model/names'
import { placeOf } from '../../model/node'
import { Refusal } from '../../model/notices'
import type { Conversation } from '../../nodes/executor'
import type { Context } from '../context'
import type { Fleet } from './fleet'

interface Arrival {
  name: string | undefined
  target: string
  place?: string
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
    const name = input.name === undefined ? undefined : checkedName(input.name)
    if (name && this.isTaken(name)) throw new Refusal('nameTaken', { name }, 'name')

    const arrival: Arrival = { name, target: target ?? 'this computer' }
    this.arrivals.add(arrival)
    try {
      const id = this.context.random().toString(36).slice(2, 12)
      const machine = {
        id,
        target,
        port,
        keyFile,
        sshConfig,
        fingerprint,
        settings: { cpuMilli, memoryMiB, folder, dedicated },
      }
      const found = await this.context.connector.onboard(machine, conversation, (place) =>
        this.claim(arrival, place),
      )
      const record = { ...found, name: name ?? this.unusedName(found.name) }
      const node = this.fleet.add(record)
      node.save(record)
      await node.connect()
      return { name: record.name }
    } finally {
      this.arrivals.delete(arrival)
    }
  }

  private claim(arrival: Arrival, place: string): void {
    const name =
      this.fleet.all().find(({ record }) => placeOf(record.ssh) === place)?.record.name ??
      [...this.arrivals].find((other) => other.place === place)?.target
    if (name !== undefined) throw new Refusal('alreadyAdded', { name }, 'target')
    arrival.place = place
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
