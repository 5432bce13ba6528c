// A controller on another machine has none of this computer's keys. So this computer logs in, and lets the controller's key in.
import { randomUUID } from 'node:crypto'
import type { Client } from '../../contract/api'
import type { EnrolmentOutcome } from '../../contract/enrolment'
import type { ValidInput } from '../../contract/inputs'
import { labelOf, titleOf, type Introduction, type SshAddress } from '../../model/login'
import { problemOf, Refusal } from '../../model/notices'
import { hostsBeside, type Ask, type ConfiguredHost } from '../../model/onboarding'
import { AgentChannel, withChannel } from '../../nodes/agent/channel'
import { linesMarked, loginLines } from '../../nodes/authorized-keys'
import type { Conversation } from '../../nodes/connector'
import type { NodeLogins } from '../../nodes/node-logins'
import { renewedRoute, resolveRoute, type Route } from '../../nodes/ssh/destination'
import type { Connection } from '../../nodes/ssh/handshake'
import type { Given } from '../../nodes/ssh/ssh-client'
import { configuredHosts } from '../../nodes/ssh/ssh-config'
import { Turns } from '../../nodes/turns'
import type { Remotes } from './remotes'

const ENROLLED_AT_ONCE = 4

export interface Introducer {
  lab: Client
  logins: NodeLogins
  remotes: Remotes
}

export async function logIn(
  { client }: NodeLogins,
  route: Route,
  source: SshAddress['source'],
  given: Given,
): Promise<{ connection: Connection; ssh: SshAddress }> {
  const session = await client.firstLogin(route, given)
  const { connection, via } = session
  return { connection, ssh: { ...session.keepSecrets(), source, via: via.length > 0 ? via : undefined } }
}

/** The keys stay only until `work` is done, by when the controller has lines of its own. */
async function introduce<T extends { name: string }>(
  { logins, remotes }: Introducer,
  keys: string[],
  { connection, ssh }: Awaited<ReturnType<typeof logIn>>,
  work: (introduced: Introduction) => Promise<T>,
): Promise<T> {
  const mark = `arriving-${randomUUID()}`
  // No login is held meanwhile, which would spoil the trial of what a logout does.
  await withChannel(connection, (channel) => {
    if (ssh.asks === 'code') throw new Refusal('stationNeedsCode', { name: titleOf(ssh) })
    return logins.authorizedKeys.set(channel, ssh.user, mark, loginLines(keys, mark))
  })
  try {
    const result = await work(ssh)
    // A secret would have to be typed again, and the recovery key is there now.
    const way: SshAddress = ssh.asks
      ? { ...ssh, login: { kind: 'ownKey' }, asks: undefined, remembered: undefined, system: undefined }
      : ssh
    if (remotes.current?.station)
      await remotes.save(({ ways }) => ({ ways: { ...ways, [result.name]: way } }))
    return result
  } finally {
    await logins.client
      .returningLogin(ssh)
      .then((again) =>
        withChannel(again, (channel) => logins.authorizedKeys.set(channel, ssh.user, mark, [])),
      )
      .catch(() => {})
  }
}

export async function addNode(
  introducer: Introducer,
  input: ValidInput<'nodes.add'>,
  { ask, batch, onStep }: Conversation,
) {
  const { lab, logins, remotes } = introducer
  const { target, port, sshConfig, keyFile, fingerprint } = input
  if (target === null) throw new Refusal('laptopOutOfReach', {})
  onStep('connect')
  const source = { target, port, sshConfig }
  const [{ keys, nodes }, route] = await Promise.all([lab.call('nodes.ways', {}), resolveRoute(source)])
  const others = nodes.flatMap(({ name, ssh }) => (ssh ? remotes.wayTo(name, ssh) : []))
  const login = await logIn(logins, route, source, { keyFile, fingerprint, ask, batch, others })
  return introduce(introducer, keys, login, (introduced) => lab.call('nodes.add', { ...input, introduced }))
}

export async function reconnectNode(
  introducer: Introducer,
  input: ValidInput<'nodes.reconnect'>,
  { ask }: Conversation,
): Promise<void> {
  const { lab, logins, remotes } = introducer
  const { name, keyFile, fingerprint } = input
  const { keys, nodes } = await lab.call('nodes.ways', {})
  const ssh = nodes.find((node) => node.name === name)?.ssh
  if (!ssh) throw new Refusal('unknownNode', { name }, 'name')
  const former = remotes.wayTo(name, ssh)
  const login = await logIn(logins, await renewedRoute(former), former.source, {
    keyFile,
    fingerprint,
    ask,
    former,
  })
  await introduce(introducer, keys, login, (introduced) =>
    lab.call('nodes.reconnect', { ...input, introduced }).then(() => ({ name })),
  )
}

export async function listHosts(
  { lab, remotes }: Introducer,
  sshConfig: string | undefined,
): Promise<ConfiguredHost[]> {
  const [hosts, { nodes }] = await Promise.all([configuredHosts(sshConfig), lab.call('nodes.ways', {})])
  return hostsBeside(
    hosts,
    nodes.map(({ name, ssh }) => ({ name, ssh: ssh && remotes.wayTo(name, ssh) })),
  )
}

function oneAtATime(ask: Ask): Ask {
  const turns = new Turns(1)
  return async (question) => {
    const endTurn = await turns.take()
    return ask(question).finally(endTurn)
  }
}

/** Does what the pasted command does, and undoes that wherever the controller refuses the account. */
export async function enrol(
  { lab, logins }: Introducer,
  { account, nodes, folder, keyFile, sshConfig }: ValidInput<'computer.enrol'>,
  conversation: Conversation,
): Promise<EnrolmentOutcome[]> {
  const [offer, aliases] = await Promise.all([
    lab.call('enrolment.offer', { account, nodes, folder }),
    configuredHosts(sshConfig),
  ])
  const given = { keyFile, batch: {}, ask: conversation.ask && oneAtATime(conversation.ask) }
  const turns = new Turns(ENROLLED_AT_ONCE)
  const opened = new Map<string, { undo(): Promise<void>; close(): void }>()
  const outcomes: EnrolmentOutcome[] = []

  async function authorize({
    name,
    host,
    port,
    fingerprint,
    mark,
    lines,
  }: (typeof offer.nodes)[number]): Promise<void> {
    // The member's own entry for that machine may name their key or a jump host.
    const alias = aliases.find((each) => each.host === host && each.port === port)?.alias
    const source = { target: `${account.trim()}@${alias ?? labelOf({ host, port })}`, sshConfig }
    const { connection, ssh } = await logIn(logins, await resolveRoute(source), source, {
      ...given,
      fingerprint,
    })
    try {
      const channel = await AgentChannel.open(connection)
      const set = (wanted: string[]) => logins.authorizedKeys.set(channel, ssh.user, mark, wanted)
      const before = await linesMarked(channel, mark)
      await set(lines)
      opened.set(name, { undo: () => set(before), close: () => (channel.close(), connection.close()) })
    } catch (error) {
      connection.close()
      throw error
    }
  }

  await Promise.all(
    offer.nodes.map(async (node) => {
      const endTurn = await turns.take()
      await authorize(node).catch((error: unknown) =>
        outcomes.push({ node: node.name, problem: problemOf(error) }),
      )
      endTurn()
    }),
  )
  try {
    if (opened.size > 0)
      outcomes.push(...(await lab.call('enrolment.check', { account, folder, nodes: [...opened.keys()] })))
    for (const { node, problem } of outcomes)
      if (problem)
        await opened
          .get(node)
          ?.undo()
          .catch(() => {})
    return offer.nodes.flatMap(({ name }) => outcomes.find(({ node }) => node === name) ?? [])
  } finally {
    for (const each of opened.values()) each.close()
  }
}
