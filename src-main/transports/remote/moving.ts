import type { Client } from '../../contract/api'
import type { ValidInput } from '../../contract/inputs'
import { shutsOut } from '../../model/enrolment'
import { needsCode, withOwnKey, type SshAddress } from '../../model/login'
import { nodePath, type LabNode } from '../../model/node'
import { notice, problemOf, Refusal, type Notice } from '../../model/notices'
import { membersMark, type MoveStep } from '../../model/station'
import type { AgentConnector } from '../../nodes/agent-connector'
import { withChannel } from '../../nodes/agent/channel'
import { borrowed } from '../../nodes/agent/shell'
import { fingerprintOf } from '../../nodes/ssh/host-keys'
import { OwnKey } from '../../nodes/ssh/keys'
import { Site } from '../../nodes/station/site'
import { Turns } from '../../nodes/turns'
import type { Keeper } from '../keeper'
import type { Holder } from './computer'
import { sendFiles, sendLab } from './copies'
import { install, randomName } from './installing'
import type { FormerStation, KnownStation, Remotes } from './remotes'

const NODES_AT_ONCE = 16

/** The data folder on the admin's computer. */
export interface Base extends Pick<Holder, 'switchOver'> {
  keeper: Keeper
  connector: AgentConnector
  remotes: Remotes
  /** Those of the controller here, while one runs. */
  nodes(): LabNode[]
  /** Whether a member's task still runs under the node's own account. */
  hasGuests(node: LabNode): boolean
}

type Remote = LabNode & { ssh: SshAddress }

/** Gives every account the keys of this computer and of its stations. Returns why some nodes did not get them. */
export async function shareKeys(
  { connector, remotes }: Base,
  nodes: LabNode[],
): Promise<Map<string, Notice>> {
  connector.logins.peerKeys = peerKeysIn(remotes)
  const [turns, failures] = [new Turns(NODES_AT_ONCE), new Map<string, Notice>()]
  await Promise.all(
    nodes.map(async (node) => {
      if (!node.ssh || node.lost) return
      const endTurn = await turns.take()
      try {
        await connector.shareKeys(node)
        // A member who has shut Labyard out of their account must not keep the lab from moving.
        for (const enrolment of node.enrolments ?? [])
          await connector.shareKeys(node, enrolment).catch((error: unknown) => {
            if (!shutsOut(problemOf(error))) throw error
          })
      } catch (error) {
        failures.set(node.name, problemOf(error))
      }
      endTurn()
    }),
  )
  return failures
}

/** A former station keeps its way in until it has been cleared away, since that is how it learns to stand down. */
export const peerKeysIn = ({ ways, former }: Remotes): string[] | undefined =>
  ways && former.flatMap(({ station }) => station.publicKey ?? [])

const isShared = (base: Base, node: LabNode): boolean => node.sharedAccount === true || base.hasGuests(node)

/** Takes these stations' entries for members out of the account that `site` is in. */
export function shutMembersOut(
  { connector }: Base,
  site: Site,
  user: string,
  stations: FormerStation[],
): Promise<void> {
  return withChannel(borrowed(site.link), async (channel) => {
    for (const { station } of stations)
      await connector.logins.authorizedKeys.set(channel, user, membersMark(station), [])
  })
}

function remoteNodes(nodes: LabNode[]): Remote[] {
  return nodes.map((node) => {
    const { name, ssh } = node
    if (!ssh) throw new Refusal('stationIsLaptop', { name })
    if (needsCode(node) && !node.lost) throw new Refusal('stationNeedsCode', { name })
    return { ...node, ssh }
  })
}

/** The station's way to each node, by id. It refuses unless there is one to all. */
async function findWays(
  base: Base,
  site: Site,
  station: string,
  all: Remote[],
): Promise<Map<string, SshAddress>> {
  const nodes = all.filter(({ lost }) => !lost)
  const refuseFor = (failures: { name: string; why: Notice }[]) => {
    if (failures.length > 0) throw new Refusal('outOfStationsReach', { station, nodes: failures })
  }
  refuseFor([...(await shareKeys(base, nodes))].map(([name, why]) => ({ name, why })))
  const found = await site.ask(
    'reach',
    nodes.map(({ name, ssh }) => ({ name, to: withOwnKey(ssh) })),
  )
  const reaches = nodes.map((node, at) => ({ node, name: node.name, ...found[at] }))
  refuseFor(reaches.flatMap((each) => ('why' in each ? { name: each.name, why: each.why } : [])))
  const reached = reaches.flatMap((each) => ('ssh' in each ? each : []))
  const names = reached.filter(({ node, isNear }) => isNear && isShared(base, node)).map(({ name }) => name)
  if (names.length > 0) throw new Refusal('sharedWithStation', { names })
  const ways = new Map(all.map(({ id, ssh }) => [id, withOwnKey(ssh)]))
  for (const { node, ssh } of reached) ways.set(node.id, ssh)
  return ways
}

/**
 * The lab is this computer's until one save of `Remotes` makes it the station's. Before that the station
 * serves nothing, and after it this computer opens no database.
 */
export async function move(
  base: Base,
  { node: name, folder: chosen, runtime: archive }: ValidInput<'computer.move'>,
  { lab, signal, onStep }: { lab: Client; signal: AbortSignal; onStep: (step: MoveStep) => void },
): Promise<void> {
  const { keeper, connector, remotes } = base
  const { superseded, recovery } = await lab.call('lab.status', {})
  const why = superseded ?? (recovery && notice('recovering', { nodes: recovery.unheard }))
  if (why) throw new Refusal('moveWaits', { why })
  if (base.nodes().every((each) => each.name !== name)) throw new Refusal('unknownNode', { name }, 'node')
  const nodes = remoteNodes(base.nodes())
  const [node] = nodes.filter((each) => each.name === name) as [Remote]
  const { ssh, home } = node
  if (isShared(base, node)) throw new Refusal('sharedWithStation', { names: [name] })

  onStep('inspect')
  const id = randomName()
  const site = new Site(
    await connector.logins.linkTo(node),
    `${nodePath(chosen ?? node.settings.folder, home)}/controller-${id}`,
  )
  const giveUp = () => site.close()
  signal.addEventListener('abort', giveUp)
  try {
    const facts = await site.inspect(name)
    let station: KnownStation = {
      ...{ id, folder: site.folder, node: name, home, startsBy: facts.startsBy, version: '', build: '' },
      address: { user: ssh.user, host: ssh.host, port: ssh.port, fingerprint: fingerprintOf(ssh.hostKey) },
      recoveryKey: new OwnKey(keeper.dataFolder).publicKey(),
    }
    const others = remotes.former
    const ownWays = Object.fromEntries(nodes.map((each) => [each.name, each.ssh]))
    const noteAttempt = () => remotes.save(() => ({ former: [...others, { ssh, station }], ways: ownWays }))
    await noteAttempt()
    station = await install({ site, dataFolder: keeper.dataFolder, archive, signal, onStep }, station, facts)
    await noteAttempt()

    onStep('reach')
    const ways = await findWays(base, site, name, nodes)
    onStep('copy')
    // sshd goes by the first line that has a key.
    if (others.length > 0) await shutMembersOut(base, site, ssh.user, others)
    await site.ask('register')
    // Most of the bytes go while the lab still runs.
    await sendFiles(site, keeper.shelf)
    await base.switchOver(async () => {
      await sendLab(site, keeper.shelf, {
        wayTo(each) {
          const way = ways.get(each.id)
          if (!way) throw new Refusal('moveWaits', { why: notice('nodeChanging', { name: each.name }) })
          return way
        },
        entry: { at: Date.now(), change: notice('controllerMoved', { node: name }) },
      })
      onStep('start')
      signal.removeEventListener('abort', giveUp)
      await remotes.save(() => ({ current: { ssh, station }, former: others }))
      await site.ask('start').catch((error: unknown) => {
        throw new Refusal('movedButSilent', { name, why: problemOf(error) })
      })
    })
  } finally {
    site.close()
  }
}
