import type { ValidInput } from '../../contract/inputs'
import { isSameMachine, type Whereabouts } from '../../model/identity'
import { checkedName, checkedPlace } from '../../model/names'
import type { LabNode } from '../../model/node'
import { Refusal } from '../../model/notices'
import { hostsBeside, type ConfiguredHost } from '../../model/onboarding'
import type { Conversation, NewMachine } from '../../nodes/connector'
import type { Context } from '../context'
import type { Fleet } from './fleet'
import { withLogoutTried } from './logout'
import { refuseTwin } from './twins'

interface Arrival {
  name: string | undefined
  where?: Whereabouts
  ended: Promise<void>
}

/** The machine is being added under another name, which may yet fail. */
class Overlap extends Error {
  constructor(
    readonly other: Arrival,
    readonly where: Whereabouts,
  ) {
    super()
  }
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
    if (this.context.host.station && target === null) throw new Refusal('laptopOutOfReach', {})
    const name = input.name === undefined ? undefined : checkedName(input.name)
    if (name && this.isTaken(name)) throw new Refusal('nameTaken', { name }, 'name')

    let end = () => {}
    const arrival: Arrival = { name, ended: new Promise((resolve) => (end = resolve)) }
    this.arrivals.add(arrival)
    try {
      const machine = {
        labId: this.labId(),
        target,
        port,
        keyFile,
        sshConfig,
        fingerprint,
        introduced: input.introduced,
        settings,
      }
      const found = await this.onboard(arrival, machine, conversation)
      const tried = await withLogoutTried(this.context, found, conversation)
      const record = { ...tried, name: name ?? this.unusedName(found.name) }
      const node = this.fleet.add(record)
      node.save(record)
      await node.connect()
      return { name: record.name }
    } finally {
      this.arrivals.delete(arrival)
      end()
      this.dropUnusedPasswords()
    }
  }

  dropUnusedPasswords(): void {
    if (this.arrivals.size === 0)
      this.context.connector.keepPasswordsOf(this.fleet.all().map(({ record }) => record))
  }

  async configuredHosts(sshConfig: string | undefined): Promise<ConfiguredHost[]> {
    const nodes = this.fleet.all().map(({ record }) => record)
    return hostsBeside(await this.context.connector.configuredHosts(sshConfig), nodes)
  }

  private async onboard(
    arrival: Arrival,
    machine: Omit<NewMachine, 'others'>,
    conversation: Conversation,
  ): Promise<LabNode> {
    for (;;) {
      const others = this.fleet.all().map(({ record }) => record)
      try {
        return await this.context.connector.onboard({ ...machine, others }, conversation, (where) =>
          this.claim(arrival, where),
        )
      } catch (error) {
        if (!(error instanceof Overlap)) throw error
        // Nothing may wait for one that is waiting.
        arrival.where = undefined
        await error.other.ended
        refuseTwin(this.context, this.fleet.all(), error.where)
      }
    }
  }

  private claim(arrival: Arrival, where: Whereabouts): void {
    refuseTwin(this.context, this.fleet.all(), where)
    for (const other of this.arrivals) {
      if (other !== arrival && other.where && isSameMachine(where, { ...other.where, isConnected: true }))
        throw new Overlap(other, where)
    }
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
